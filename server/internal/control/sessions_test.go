package control_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/problem"
)

func TestASignInCodeWorksOnce(t *testing.T) {
	p := newPlane(t)
	p.acme()
	request := models.SignInRequest{Code: p.welcome.SignInCode}
	session := must(p.SignIn(t.Context(), request))(t)
	assert.Equal(t, "admin", session.Identity.User.Name)
	assert.Equal(t, problem.Unauthorized, codeOf(p.SignIn(t.Context(), request)))
	assert.Equal(t, problem.Unauthorized, codeOf(p.SignIn(t.Context(), models.SignInRequest{Code: p.welcome.Token})))

	p.advance(29 * day)
	assert.Empty(t, p.tradeCode(session.Token))
	p.advance(day)
	assert.Equal(t, problem.Unauthorized, p.tradeCode(session.Token))
}

func TestASessionNeverExceedsItsToken(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	agent := p.agent(owner, agentRequest{ReadOnly: true})
	session := must(p.SignIn(t.Context(), models.SignInRequest{Token: " " + agent.Token + "\n"}))(t)
	second := must(p.SignIn(t.Context(), models.SignInRequest{Token: session.Token}))(t)
	for _, secret := range []string{session.Token, second.Token} {
		assert.False(t, p.grant(secret, "files").Write)
		assert.Equal(t, problem.Forbidden, codeOf(p.CreateProject(t.Context(), p.caller(secret), "mine")))
	}
	assert.Equal(t, agent.ExpiresAt, second.ExpiresAt)

	require.NoError(t, p.SignOut(t.Context(), second.Token))
	require.NoError(t, p.SignOut(t.Context(), agent.Token))
	assert.Equal(t, problem.Unauthorized, p.tradeCode(second.Token))
	assert.Empty(t, p.tradeCode(session.Token), "signing out ends one session, and never a token")

	require.NoError(t, p.RevokeAgentToken(t.Context(), owner, "acme", agent.ID))
	assert.Equal(t, problem.Unauthorized, p.tradeCode(session.Token))
}

func TestInvitations(t *testing.T) {
	p := newPlane(t)
	owner := p.acme()
	invite := func(role models.Role) string {
		return must(p.CreateInvitation(t.Context(), owner, "acme", models.CreateInvitationRequest{Role: role}))(t).Token
	}
	first := invite(models.RoleWriter)
	_, _, err := p.accept("olga", "", first)
	assert.Equal(t, problem.AlreadyExists, code(err))
	_, session, err := p.accept("noor", "", first)
	require.NoError(t, err, "a refused name does not use the invitation up")
	assert.True(t, p.grant(session.Token, "files").Write)
	assert.False(t, session.Identity.User.Admin)
	_, _, err = p.accept("again", "", first)
	assert.Equal(t, problem.NotFound, code(err))

	noor := p.caller(session.Token)
	assert.Equal(t, models.RoleWriter, must(p.AcceptInvitation(t.Context(), noor, invite(models.RoleReader)))(t).Role, "nobody is demoted")
	assert.Equal(t, models.RoleOwner, must(p.AcceptInvitation(t.Context(), noor, invite(models.RoleOwner)))(t).Role)

	old := invite(models.RoleReader)
	p.advance(7 * day)
	assert.Equal(t, problem.NotFound, codeOf(p.PreviewInvitation(t.Context(), old)))

	ofAFormerOwner := invite(models.RoleOwner)
	assert.Equal(t, "olga", must(p.PreviewInvitation(t.Context(), ofAFormerOwner))(t).InvitedBy)
	p.setRole("olga", models.RoleReader)
	assert.Equal(t, problem.NotFound, codeOf(p.AcceptInvitation(t.Context(), owner, ofAFormerOwner)))
}

func TestSomeoneWhoWasInvitedNeedsLeaveToCreateProjects(t *testing.T) {
	p := newPlane(t)
	ctx := t.Context()
	owner := p.acme()
	invite := func() string {
		return must(p.CreateInvitation(ctx, owner, "acme", models.CreateInvitationRequest{Role: models.RoleReader}))(t).Token
	}
	allow := func(by control.Caller, user string, allowed bool) problem.Code {
		return codeOf(p.UpdateUser(ctx, by, user, models.UpdateUserRequest{CanCreateProjects: &allowed}))
	}
	_, session, err := p.accept("noor", "", invite())
	require.NoError(t, err)
	create := func(name string) problem.Code { return codeOf(p.CreateProject(ctx, p.caller(session.Token), name)) }
	assert.False(t, session.Identity.User.CanCreateProjects)
	assert.Equal(t, problem.Forbidden, create("one"))
	assert.Equal(t, problem.Forbidden, allow(p.caller(session.Token), "noor", true))
	assert.Equal(t, problem.Forbidden, allow(owner, "noor", true))

	assert.Empty(t, allow(p.admin, "noor", true))
	must(p.AcceptInvitation(ctx, p.caller(session.Token), invite()))(t)
	assert.Empty(t, create("one"), "a later invitation takes no leave away")
	assert.Empty(t, allow(p.admin, "noor", false))
	assert.Equal(t, problem.Forbidden, create("two"))
	assert.Equal(t, problem.Conflict, allow(p.admin, "admin", false))
}
