package control_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/problem"
)

type agentRequest = models.CreateAgentTokenRequest

func TestWritePathsApplyToEachRepository(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	for name, c := range map[string]struct {
		request agentRequest
		write   bool
		folders []string
	}{
		"everything":         {agentRequest{}, true, nil},
		"read-only":          {agentRequest{ReadOnly: true}, false, nil},
		"folders":            {agentRequest{WritePaths: []string{"files/notes/", "brain", "files/a/b"}}, true, []string{"notes", "a/b"}},
		"the whole and part": {agentRequest{WritePaths: []string{"files/notes", "files/"}}, true, nil},
		"another repository": {agentRequest{WritePaths: []string{"brain/files"}}, false, nil},
	} {
		c.request.Run = "night-7"
		grant := p.grant(p.agent(owner, c.request).Token, "files")
		assert.Equal(t, c.write, grant.Write, name)
		assert.Equal(t, c.folders, grant.WritePaths, name)
		assert.False(t, grant.Own, name)
		assert.Equal(t, access.Actor{User: "olga", Agent: "analyst", Run: "night-7"}, grant.Actor, name)
	}
}

func TestABadAgentTokenRequestSaysWhatIsWrong(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	paths := func(paths ...string) agentRequest { return agentRequest{Agent: "a", WritePaths: paths} }
	before := p.entries()
	for want, request := range map[string]agentRequest{
		"not a valid agent name":           {Agent: "a <b@c>"},
		"not a valid run name":             {Agent: "a", Run: "one\ntwo"},
		"cannot have write paths":          {Agent: "a", ReadOnly: true, WritePaths: []string{"files"}},
		"does not start with a repository": paths("notes"),
		`"" does not start`:                paths("/"),
		`contains ".."`:                    paths("files/../brain"),
		"is a pattern":                     paths("files/notes/**"),
		"longer than 4096":                 paths(strings.Repeat("x", 5000)),
	} {
		_, err := p.CreateAgentToken(t.Context(), owner, "acme", request)
		assert.Equal(t, problem.InvalidRequest, code(err), want)
		assert.ErrorContains(t, err, want)
	}
	assert.Equal(t, before, p.entries())
}

func TestAnAgentsRightsFollowItsUsers(t *testing.T) {
	p := newPlane(t)
	p.acme()
	mira, token := p.user("mira")
	assert.Equal(t, problem.NotFound, p.tradeCode(token))

	p.setRole("mira", models.RoleOwner)
	agent := p.agent(mira, agentRequest{}).Token
	assert.True(t, p.grant(token, "files").Own)
	assert.True(t, p.grant(agent, "files").Write)

	p.setRole("mira", models.RoleReader)
	assert.False(t, p.grant(agent, "files").Write)
	ofAReader := p.agent(mira, agentRequest{}).Token
	p.setRole("mira", models.RoleWriter)
	assert.False(t, p.grant(ofAReader, "files").Write, "a promotion does not widen what was delegated")

	require.NoError(t, p.RemoveMember(t.Context(), mira, "acme", "mira"))
	assert.Equal(t, problem.NotFound, p.tradeCode(token))
	p.setRole("mira", models.RoleWriter)
	assert.Equal(t, problem.Unauthorized, p.tradeCode(agent), "coming back does not revive it")
}

func TestARevocationInAnotherProcessHoldsAtOnce(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	agent := p.agent(owner, agentRequest{})
	first := must(p.Trade(t.Context(), agent.Token, "acme", "files"))(t)
	p.advance(time.Minute)
	assert.Equal(t, first, must(p.Trade(t.Context(), agent.Token, "acme", "files"))(t), "a young credential is reused")
	p.advance(2 * time.Minute)
	assert.Equal(t, p.now.Add(5*time.Minute), must(p.Trade(t.Context(), agent.Token, "acme", "files"))(t).ExpiresAt)

	require.NoError(t, p.replica().RevokeAgentToken(t.Context(), owner, "acme", agent.ID))
	assert.Equal(t, problem.Unauthorized, p.tradeCode(agent.Token))
}

func TestACredentialEndsWithItsToken(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	before := p.entries()
	agent := p.agent(owner, agentRequest{TTLSeconds: 10})
	assert.Equal(t, *agent.ExpiresAt, must(p.Trade(t.Context(), agent.Token, "acme", "files"))(t).ExpiresAt)

	p.advance(10 * time.Second)
	require.NoError(t, p.Sweep(t.Context()))
	_, err := p.Trade(t.Context(), agent.Token, "acme", "files")
	assert.ErrorContains(t, err, "the token expired at 2026-12-01T09:00:10Z")
	assert.Empty(t, must(p.ListAgentTokens(t.Context(), owner, "acme", "", control.Paging{}))(t).Items)

	p.advance(8 * day)
	require.NoError(t, p.Sweep(t.Context()))
	assert.Len(t, p.entries(), len(before)+1-1, "only its audit entry stays, and the first link leaves the list of expiries")
}

func TestNothingThatATokenCreatesOutlivesIt(t *testing.T) {
	p := newPlane(t)
	ctx := t.Context()
	p.acme()
	brief := must(p.CreateUserToken(ctx, p.admin, "admin", models.CreateUserTokenRequest{TTLSeconds: 60}))(t)
	link := must(p.CreateSignInCode(ctx, p.caller(brief.Token), "admin"))(t)
	byLink := must(p.SignIn(ctx, models.SignInRequest{Code: link.Token}))(t)
	secrets := map[string]string{
		"itself":        brief.Token,
		"its-session":   must(p.SignIn(ctx, models.SignInRequest{Token: brief.Token}))(t).Token,
		"a-link":        byLink.Token,
		"links-session": must(p.SignIn(ctx, models.SignInRequest{Token: byLink.Token}))(t).Token,
	}
	var made []string
	for name, secret := range secrets {
		c := p.caller(secret)
		user := must(p.CreateUser(ctx, c, models.CreateUserRequest{Name: name, Admin: true}))(t)
		made = append(made, secret, user.Token)
		assert.Equal(t, brief.ExpiresAt, user.TokenExpiresAt, name)
		for _, token := range []models.NewToken{
			must(p.CreateUserToken(ctx, c, "admin", models.CreateUserTokenRequest{}))(t),
			must(p.CreateUserToken(ctx, c, "olga", models.CreateUserTokenRequest{TTLSeconds: 3600}))(t),
			p.agent(c, agentRequest{}),
			must(p.CreateSignInCode(ctx, c, "olga"))(t),
			must(p.CreateInvitation(ctx, c, "acme", models.CreateInvitationRequest{Role: models.RoleOwner}))(t),
		} {
			assert.Equal(t, brief.ExpiresAt, token.ExpiresAt, name)
			made = append(made, token.Token)
		}
		assert.Equal(t, p.now.Add(time.Second), *p.agent(c, agentRequest{TTLSeconds: 1}).ExpiresAt, name)
		assert.Equal(t, problem.Forbidden, codeOf(p.CreateCellToken(ctx, c, "west")), name)
	}
	p.advance(time.Minute)
	for _, secret := range made {
		assert.Equal(t, problem.Unauthorized, p.tradeCode(secret))
	}

	person := p.caller(must(p.SignIn(ctx, models.SignInRequest{Code: p.welcome.SignInCode}))(t).Token)
	assert.Nil(t, must(p.CreateUserToken(ctx, person, "admin", models.CreateUserTokenRequest{}))(t).ExpiresAt, "a person who has only a session can get a lasting token")
}

func TestOnlyOwnersSeeOtherPeoplesAgentTokens(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	mira, _ := p.user("mira")
	p.setRole("mira", models.RoleWriter)
	owners := p.agent(owner, agentRequest{Run: "one"})
	p.advance(time.Second)
	miras := p.agent(mira, agentRequest{Run: "two"})
	listed := func(by control.Caller, run string) (ids []string) {
		for _, token := range must(p.ListAgentTokens(t.Context(), by, "acme", run, control.Paging{}))(t).Items {
			ids = append(ids, token.ID)
		}
		return ids
	}
	assert.Equal(t, []string{owners.ID, miras.ID}, listed(owner, ""))
	assert.Equal(t, []string{miras.ID}, listed(owner, "two"))
	assert.Equal(t, []string{miras.ID}, listed(mira, ""))
	assert.Equal(t, problem.NotFound, code(p.RevokeAgentToken(t.Context(), mira, "acme", owners.ID)))
	assert.NoError(t, p.RevokeAgentToken(t.Context(), owner, "acme", miras.ID))
}

func TestTokensBindToIdsNotNames(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	agent := p.agent(owner, agentRequest{}).Token
	require.NoError(t, p.DeleteProject(t.Context(), owner, "acme"))
	must(p.CreateProject(t.Context(), owner, "acme"))(t)
	assert.Equal(t, problem.NotFound, p.tradeCode(agent))

	_, token := p.user("mira")
	p.setRole("mira", models.RoleWriter)
	require.NoError(t, p.DeleteUser(t.Context(), p.admin, "mira"))
	assert.Equal(t, problem.Unauthorized, p.tradeCode(token))
}

func TestADeletedUsersNameIsNeverGivenOutAgain(t *testing.T) {
	p := newPlane(t)
	invitation := must(p.CreateInvitation(t.Context(), p.acme(), "acme", models.CreateInvitationRequest{Role: models.RoleReader}))(t)
	p.user("mira")
	require.NoError(t, p.DeleteUser(t.Context(), p.admin, "mira"))
	assert.Equal(t, problem.AlreadyExists, codeOf(p.CreateUser(t.Context(), p.admin, models.CreateUserRequest{Name: "mira"})))
	_, _, err := p.accept("mira", "", invitation.Token)
	assert.ErrorContains(t, err, "was a deleted user's")
}

func TestNoNameIsGivenOutUntilAnOlderCellHasSentItsAuthors(t *testing.T) {
	p := newPlane(t)
	ctx := t.Context()
	p.acme()
	assert.False(t, p.register("east").SendAuthors)
	// This leaves the catalog as format 1 would, after the creator of a repository was deleted.
	require.NoError(t, catalog.New(p.store, p.journal).Update(ctx, func(tx *catalog.Tx) error {
		cell, _ := tx.Cells().Get("east")
		cell.AuthorsKnown = false
		tx.Cells().Put("east", cell)
		tx.Users().Delete("olga")
		return nil
	}))
	create := func(name string) problem.Code {
		return codeOf(p.CreateUser(ctx, p.admin, models.CreateUserRequest{Name: name}))
	}

	assert.True(t, must(p.Heartbeat(ctx, "east", models.HeartbeatRequest{Authors: []string{"admin", "rex"}}))(t).SendAuthors)
	assert.Equal(t, problem.Unavailable, create("wim"))
	assert.False(t, must(p.Heartbeat(ctx, "east", models.HeartbeatRequest{Authors: []string{"wim"}, AuthorsDone: true}))(t).SendAuthors)
	for _, name := range []string{"olga", "rex", "wim"} {
		assert.Equal(t, problem.AlreadyExists, create(name), name)
	}
	assert.Empty(t, create("noor"))
}

func TestSecretsAreStoredHashedAndKeepToTheirPurpose(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	others := []string{
		p.welcome.SignInCode,
		must(p.CreateInvitation(t.Context(), owner, "acme", models.CreateInvitationRequest{Role: models.RoleReader}))(t).Token,
		must(p.CreateCellToken(t.Context(), p.admin, "east"))(t).Token,
	}
	for _, secret := range others {
		assert.Equal(t, problem.Unauthorized, p.tradeCode(secret))
	}
	for _, entry := range p.entries() {
		assert.NotContains(t, entry.Key+string(entry.Value), "bothy_")
	}
}

func BenchmarkTrade(b *testing.B) {
	p := newPlane(b)
	token := p.agent(p.acme(), agentRequest{}).Token
	for b.Loop() {
		if _, err := p.Trade(b.Context(), token, "acme", "files"); err != nil {
			b.Fatal(err)
		}
	}
}
