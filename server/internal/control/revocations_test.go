package control_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
)

func TestEachRevocationEndsJustTheGrantsThatRestOnIt(t *testing.T) {
	for name, c := range map[string]struct {
		revoke func(p *plane, secrets map[string]string) error
		ends   []string
	}{
		"an agent token": {func(p *plane, s map[string]string) error {
			return p.RevokeAgentToken(t.Context(), p.admin, "acme", p.caller(s["agent"]).Identity().Token.ID)
		}, []string{"agent"}},
		"a user token": {func(p *plane, s map[string]string) error {
			return p.RevokeUserToken(t.Context(), p.admin, "mira", p.caller(s["mira"]).Identity().Token.ID)
		}, []string{"mira", "session"}},
		"a session": {func(p *plane, s map[string]string) error { return p.SignOut(t.Context(), s["session"]) }, []string{"session"}},
		"a member": {func(p *plane, _ map[string]string) error {
			return p.RemoveMember(t.Context(), p.admin, "acme", "mira")
		}, []string{"mira", "session", "agent"}},
		"a demotion": {func(p *plane, _ map[string]string) error {
			return p.trySetRole(p.admin, "mira", models.RoleReader)
		}, []string{"mira", "session", "agent"}},
		"a promotion": {func(p *plane, _ map[string]string) error {
			return p.trySetRole(p.admin, "mira", models.RoleOwner)
		}, nil},
		"a user who is no member": {func(p *plane, _ map[string]string) error {
			return p.DeleteUser(t.Context(), p.admin, "root")
		}, []string{"root's agent"}},
		"a project": {func(p *plane, _ map[string]string) error {
			return p.DeleteProject(t.Context(), p.admin, "acme")
		}, []string{"mira", "session", "agent", "root's agent"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlane(t)
			p.acme()
			mira, token := p.user("mira")
			p.setRole("mira", models.RoleWriter)
			root := p.caller(must(p.CreateUser(t.Context(), p.admin, models.CreateUserRequest{Name: "root", Admin: true}))(t).Token)
			secrets := map[string]string{
				"mira": token, "session": must(p.SignIn(t.Context(), models.SignInRequest{Token: token}))(t).Token,
				"agent": p.agent(mira, agentRequest{}).Token, "root's agent": p.agent(root, agentRequest{}).Token,
			}
			credentials := map[string]string{}
			for who, secret := range secrets {
				credentials[who] = must(p.Trade(t.Context(), secret, "acme", "files"))(t).Credential
			}
			require.NoError(t, c.revoke(p, secrets))
			var ended []string
			for who, credential := range credentials {
				if codeOf(p.verifier("east").Verify(t.Context(), credential)) == problem.Unauthorized {
					ended = append(ended, who)
				}
				if p.tradeCode(secrets[who]) == "" {
					p.grant(secrets[who], "files") // A credential issued afterwards, even in the same instant, holds.
				}
			}
			assert.ElementsMatch(t, c.ends, ended)
		})
	}
}

func TestARevocationJustBeforeTheSigningStillCounts(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	agent := p.agent(owner, agentRequest{})
	authenticated := p.caller(agent.Token)
	require.NoError(t, p.RevokeAgentToken(t.Context(), owner, "acme", agent.ID))
	late := must(p.Locate(t.Context(), authenticated, "acme", "files"))(t)
	assert.Equal(t, problem.Unauthorized, codeOf(p.verifier("east").Verify(t.Context(), late.Credential)))
}

func TestACellsRevocationsArePagedForgottenAndReset(t *testing.T) {
	p := newPlane(t)
	ctx := t.Context()
	p.acme()
	known := p.revocations()
	mira, _ := p.user("mira")
	p.setRole("mira", models.RoleWriter)
	var ids []string
	for i := range 1100 {
		ids = append(ids, p.agent(mira, agentRequest{Run: fmt.Sprint(i)}).ID)
	}
	require.NoError(t, p.RemoveMember(ctx, mira, "acme", "mira"))
	require.NoError(t, known.Refresh(ctx))
	for _, id := range ids {
		require.Error(t, known.Check(access.Basis{Subjects: []string{id}}))
	}

	p.advance(2 * time.Hour)
	require.NoError(t, p.Sweep(ctx))
	require.NoError(t, known.Refresh(ctx))
	assert.Empty(t, must(p.Revocations(ctx, "east", 0))(t).Items)
	assert.NoError(t, known.Check(access.Basis{Subjects: ids}))

	project := must(p.GetProject(ctx, p.admin, "acme"))(t)
	require.NoError(t, p.DeleteProject(ctx, p.admin, "acme"))
	require.NoError(t, known.Refresh(ctx))
	require.Error(t, known.Check(access.Basis{Subjects: []string{project.ID}}))
	p.Service = newPlane(t).Service // This is as if an older backup had been restored.
	require.NoError(t, known.Refresh(ctx))
	assert.NoError(t, known.Check(access.Basis{Subjects: []string{project.ID}}))
}
