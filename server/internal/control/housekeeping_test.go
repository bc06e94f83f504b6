package control_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

func (p *plane) credentialCode(credential string) problem.Code {
	return codeOf(p.verifier("east").Verify(p.t.Context(), credential))
}

func TestAFormerNameLeadsToItsProjectUntilItIsReleased(t *testing.T) {
	p, ctx := newPlane(t), t.Context()
	owner := p.acme()
	agent := p.agent(owner, models.CreateAgentTokenRequest{}).Token
	invitation := must(p.CreateInvitation(ctx, owner, "acme", models.CreateInvitationRequest{Role: "reader"}))(t)
	before := must(p.Trade(ctx, agent, "acme", "files"))(t)
	must(p.RenameProject(ctx, owner, "acme", "apex"))(t)
	after := must(p.Trade(ctx, agent, "apex", "files"))(t)

	assert.Equal(t, before.RepoID, p.grant(agent, "files").Repo.ID)
	assert.Equal(t, "apex", must(p.PreviewInvitation(ctx, invitation.Token))(t).Project)
	stranger, _ := p.user("sam")
	must(p.CreateProject(ctx, stranger, "other"))(t)
	assert.Equal(t, problem.AlreadyExists, codeOf(p.RenameProject(ctx, stranger, "other", "acme")))

	require.NoError(t, p.ReleaseProjectName(ctx, owner, "apex", "acme"))
	must(p.RenameProject(ctx, stranger, "other", "acme"))(t)
	assert.Equal(t, problem.NotFound, p.tradeCode(agent))
	assert.Equal(t, problem.Unauthorized, p.credentialCode(before.Credential), "it would make the name mean the old project")
	assert.Empty(t, p.credentialCode(after.Credential))
}

func TestFormerNamesAreFewAndGoWithTheirProject(t *testing.T) {
	p, ctx := newPlane(t), t.Context()
	owner := p.acme()
	for i := range 10 {
		must(p.RenameProject(ctx, owner, "acme", fmt.Sprint("n", i)))(t)
	}
	assert.Equal(t, problem.Conflict, codeOf(p.RenameProject(ctx, owner, "acme", "more")))
	assert.NotContains(t, must(p.RenameProject(ctx, owner, "n3", "acme"))(t).FormerNames, "acme")

	require.NoError(t, p.DeleteProject(ctx, owner, "acme"))
	taker := must(p.CreateProject(ctx, owner, "n0"))(t)
	back := must(p.UndeleteProject(ctx, owner, "acme"))(t)
	assert.Equal(t, taker.ID, must(p.GetProject(ctx, owner, "n0"))(t).ID)
	assert.Equal(t, back.ID, must(p.GetProject(ctx, owner, "n1"))(t).ID)
	assert.NotContains(t, back.FormerNames, "n0")
}

func TestATokenForADeletedRepositoryNeverReachesAnotherOfItsName(t *testing.T) {
	p, ctx := newPlane(t), t.Context()
	owner := p.acme()
	forBrain := models.CreateAgentTokenRequest{WritePaths: []string{"brain/notes"}}
	first, unlimited := p.agent(owner, forBrain).Token, p.agent(owner, models.CreateAgentTokenRequest{}).Token
	old := must(p.Trade(ctx, first, "acme", "brain"))(t)
	require.NoError(t, p.DeleteRepo(ctx, owner, "acme", "brain"))
	assert.Equal(t, problem.Unauthorized, p.credentialCode(old.Credential))
	assert.Contains(t, must(catalog.New(p.store, p.journal).RepoNames(ctx, "east"))(t), old.RepoID, "backups and checks still cover it")
	must(p.UndeleteRepo(ctx, owner, "acme", "brain", ""))(t)
	assert.True(t, p.grant(first, "brain").Write)

	require.NoError(t, p.DeleteRepo(ctx, owner, "acme", "brain"))
	p.advance(time.Second)
	must(p.CreateRepo(ctx, owner, "acme", models.CreateRepoRequest{Name: "brain"}))(t)
	assert.Equal(t, problem.Unauthorized, p.tradeCode(first))
	second := p.agent(owner, forBrain).Token
	require.NoError(t, p.DeleteRepo(ctx, owner, "acme", "brain"))
	must(p.UndeleteRepo(ctx, owner, "acme", old.RepoID, ""))(t)
	assert.Equal(t, problem.Unauthorized, p.tradeCode(second))
	assert.Equal(t, old.RepoID, p.grant(unlimited, "brain").Repo.ID)

	p.advance(7 * day)
	assert.Equal(t, problem.NotFound, codeOf(p.UndeleteRepo(ctx, owner, "acme", "brain", "late")))
}

func TestUsingATokenWritesNothingUntilTheUsesAreSaved(t *testing.T) {
	p, ctx := newPlane(t), t.Context()
	owner := p.acme()
	agent := p.agent(owner, models.CreateAgentTokenRequest{}).Token
	lastUse := func(s *control.Service) *time.Time {
		return must(s.ListAgentTokens(ctx, owner, "acme", "", control.Paging{}))(t).Items[0].LastUsedAt
	}
	assert.Nil(t, lastUse(p.Service))
	commits := must(p.store.Revision(ctx))(t)
	credential := must(p.Trade(ctx, agent, "acme", "files"))(t).Credential
	p.advance(time.Minute)
	must(p.Trade(ctx, agent, "acme", "files"))(t)
	assert.Equal(t, commits, must(p.store.Revision(ctx))(t))
	assert.Equal(t, &p.now, lastUse(p.Service))

	require.NoError(t, p.SaveUses(ctx))
	assert.Equal(t, &p.now, lastUse(p.replica()))
	assert.Equal(t, credential, must(p.Trade(ctx, agent, "acme", "files"))(t).Credential, "saving leaves the cache of credentials valid")
}

func TestEntriesAboutTokensAreDroppedAfterAYear(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	entries := func(action string) []models.AuditEntry {
		return must(p.ListAudit(t.Context(), owner, "acme", audit.Query{Action: action, Limit: 10}))(t).Items
	}
	var ids []string
	for range 3 {
		ids = append(ids, p.agent(owner, models.CreateAgentTokenRequest{}).ID)
		p.advance(200 * day)
	}
	kept := entries("token")
	require.Len(t, kept, 2)
	assert.Equal(t, []string{ids[2], ids[1]}, []string{kept[0].Subject, kept[1].Subject})
	assert.Len(t, entries("member"), 1)
}
