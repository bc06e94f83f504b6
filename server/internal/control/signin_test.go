package control_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/control/oidc"
	"bothy.example/bothy/server/internal/control/password"
	"bothy.example/bothy/server/internal/problem"
)

const (
	otters = "seven otters rowing"
	herons = "nine herons wading"
	issuer = "https://login.example.com"
)

func (p *plane) accept(name, secret, code string) (models.Project, control.Session, error) {
	return p.AcceptByName(p.t.Context(), models.AcceptInvitationRequest{User: name, Password: secret, Code: code}, password.Guesser{})
}

func (p *plane) invite(role models.Role) string {
	return must(p.CreateInvitation(p.t.Context(), p.admin, "acme", models.CreateInvitationRequest{Role: role}))(p.t).Token
}

func (p *plane) signIn(name, secret string) (control.Session, error) {
	return p.SignInWithPassword(p.t.Context(), models.SignInRequest{User: name, Password: secret}, password.Guesser{})
}

func (p *plane) followLink(maker control.Caller, name string) string {
	link := must(p.CreateSignInCode(p.t.Context(), maker, name))(p.t)
	return must(p.SignIn(p.t.Context(), models.SignInRequest{Code: link.Token}))(p.t).Token
}

func (p *plane) setPassword(secret, current, next string) problem.Code {
	return codeOf(p.SetPassword(p.t.Context(), p.caller(secret), models.SetPasswordRequest{CurrentPassword: current, Password: next}))
}

func (p *plane) useProvider(signUp bool) {
	p.Service = control.New(control.Config{
		Catalog: catalog.New(p.store, p.journal), Now: func() time.Time { return p.now }, OIDCIssuer: issuer, OIDCSignUp: signUp,
	})
}

func TestAnInvitationJoinsAnExistingUserOnlyWithTheirPassword(t *testing.T) {
	p := newPlane(t)
	p.acme()
	_, first, err := p.accept("noor", "", p.invite("reader"))
	require.NoError(t, err)
	assert.True(t, first.Identity.NeedsPassword)
	second := p.invite("writer")
	for _, attempt := range [][2]string{{"noor", ""}, {"noor", otters}, {"admin", otters}} {
		_, _, err = p.accept(attempt[0], attempt[1], second)
		assert.Equal(t, problem.AlreadyExists, code(err), attempt)
	}

	require.Empty(t, p.setPassword(first.Token, "", otters))
	_, _, err = p.accept("noor", herons, second)
	assert.Equal(t, problem.AlreadyExists, code(err))
	project, again, err := p.accept("noor", otters, second)
	require.NoError(t, err)
	assert.Equal(t, models.RoleWriter, project.Role)
	assert.Equal(t, first.Identity.User.ID, again.Identity.User.ID)
	assert.False(t, again.Identity.NeedsPassword)
	for _, entry := range p.entries() {
		assert.NotContains(t, string(entry.Value), otters)
	}
}

func TestOnlyTheCurrentPasswordOrAnAdministratorsLinkReplacesAPassword(t *testing.T) {
	p, ctx := newPlane(t), t.Context()
	owner := p.acme()
	_, token := p.user("mira")
	p.setRole("mira", "writer")
	require.Empty(t, p.setPassword(token, "", otters))
	stolen := must(p.signIn(" Mira ", otters))(t).Token
	assert.Equal(t, problem.Forbidden, p.setPassword(stolen, "", herons))
	assert.Equal(t, problem.Forbidden, p.setPassword(stolen, "a wrong guess", herons))
	assert.Equal(t, problem.Forbidden, p.setPassword(p.followLink(p.caller(stolen), "mira"), "", herons))
	assert.Equal(t, problem.Forbidden, codeOf(p.CreateSignInCode(ctx, owner, "mira")))
	late := p.followLink(p.admin, "mira")
	p.advance(time.Hour)
	assert.Equal(t, problem.Forbidden, p.setPassword(late, "", herons))

	spare := must(p.CreateSignInCode(ctx, p.caller(stolen), "mira"))(t).Token
	reset := p.followLink(p.admin, "mira")
	require.Empty(t, p.setPassword(reset, "", herons))
	assert.Equal(t, problem.Forbidden, p.setPassword(reset, "", otters), "a link resets once")
	assert.Equal(t, problem.Unauthorized, p.tradeCode(stolen))
	assert.Equal(t, problem.Unauthorized, codeOf(p.SignIn(ctx, models.SignInRequest{Code: spare})))
	assert.Empty(t, p.tradeCode(token))
	assert.Equal(t, problem.Unauthorized, codeOf(p.signIn("mira", otters)))
	must(p.signIn("mira", herons))(t)
}

func TestAccessThatMustEndAddsNoLastingWayIn(t *testing.T) {
	p, ctx := newPlane(t), t.Context()
	p.useProvider(false)
	owner := p.acme()
	brief := must(p.CreateUserToken(ctx, owner, "olga", models.CreateUserTokenRequest{TTLSeconds: 60}))(t)
	for _, secret := range []string{brief.Token, p.followLink(p.caller(brief.Token), "olga"), p.agent(owner, models.CreateAgentTokenRequest{}).Token} {
		assert.Equal(t, problem.Forbidden, p.setPassword(secret, "", otters))
		assert.Equal(t, problem.Forbidden, code(p.ConnectOIDC(ctx, p.caller(secret), oidc.Person{Issuer: issuer, Subject: "1"})))
	}
	login := p.BeginLogin()
	require.NoError(t, p.ApproveLogin(ctx, p.caller(brief.Token), login.Code))
	assert.Equal(t, brief.ExpiresAt, must(p.CollectLogin(ctx, models.CollectLoginRequest{Secret: login.Secret}))(t).ExpiresAt)
}

func TestALoginGivesOneTokenToTheHolderOfItsSecret(t *testing.T) {
	p, ctx := newPlane(t), t.Context()
	owner := p.acme()
	commits := must(p.store.Revision(ctx))(t)
	login, other := p.BeginLogin(), p.BeginLogin()
	collect := func(secret string) (*models.NewToken, error) {
		return p.CollectLogin(ctx, models.CollectLoginRequest{Secret: secret})
	}
	assert.Nil(t, must(collect(login.Secret))(t))
	assert.Equal(t, commits, must(p.store.Revision(ctx))(t), "a stranger writes nothing")
	for _, mistyped := range []string{"", login.Code[1:], login.Code[:13] + "U"} {
		assert.Equal(t, problem.InvalidRequest, code(p.ApproveLogin(ctx, owner, mistyped)))
	}

	require.NoError(t, p.ApproveLogin(ctx, owner, strings.ToLower(strings.NewReplacer("-", " ", "0", "O").Replace(login.Code))))
	assert.Equal(t, problem.Conflict, code(p.ApproveLogin(ctx, p.admin, login.Code)))
	assert.Nil(t, must(collect(other.Secret))(t))
	assert.Equal(t, problem.Unauthorized, codeOf(collect(login.Code)))
	assert.Equal(t, problem.Unauthorized, p.tradeCode("login "+strings.ReplaceAll(login.Code, "-", "")))
	assert.Equal(t, "olga", p.caller(must(collect(login.Secret))(t).Token).Identity().User.Name)
	assert.Nil(t, must(collect(login.Secret))(t))

	p.advance(10 * time.Minute)
	require.NoError(t, p.ApproveLogin(ctx, owner, other.Code))
	assert.Equal(t, problem.Unauthorized, codeOf(collect(other.Secret)))
}

func TestAnIdentityIsItsIssuerAndSubjectAndNeverItsName(t *testing.T) {
	p, ctx := newPlane(t), t.Context()
	p.useProvider(false)
	owner := p.acme()
	nameOf := func(person oidc.Person, invitation string) string {
		return must(p.SignInWithOIDC(ctx, person, invitation))(t).Identity.User.Name
	}
	pretender := oidc.Person{Issuer: issuer, Subject: "1", Username: "admin"}
	assert.Equal(t, problem.Forbidden, codeOf(p.SignInWithOIDC(ctx, pretender, "")))
	assert.Equal(t, problem.NotFound, codeOf(p.SignInWithOIDC(ctx, pretender, "made up")))
	assert.Equal(t, "admin-2", nameOf(pretender, p.invite("reader")))
	assert.Equal(t, "admin-2", nameOf(oidc.Person{Issuer: issuer, Subject: "1", Username: "olga"}, ""))
	assert.Equal(t, problem.Forbidden, codeOf(p.SignInWithOIDC(ctx, oidc.Person{Issuer: issuer + "/other", Subject: "1"}, "")))

	olga := oidc.Person{Issuer: issuer, Subject: "2"}
	assert.Equal(t, problem.Conflict, code(p.ConnectOIDC(ctx, owner, pretender)))
	require.NoError(t, p.ConnectOIDC(ctx, owner, olga))
	assert.Equal(t, problem.Conflict, code(p.ConnectOIDC(ctx, owner, oidc.Person{Issuer: issuer, Subject: "3"})))
	session := must(p.SignInWithOIDC(ctx, olga, ""))(t)
	assert.Equal(t, "olga", session.Identity.User.Name)
	assert.False(t, session.Identity.NeedsPassword)
	assert.Equal(t, problem.Conflict, code(p.DisconnectOIDC(ctx, owner, "olga")), "she would be locked out")
	require.NoError(t, p.DisconnectOIDC(ctx, p.admin, "olga"))
	assert.Equal(t, problem.Unauthorized, p.tradeCode(session.Token))
	require.NoError(t, p.DeleteUser(ctx, p.admin, "admin-2"))
	for _, gone := range []oidc.Person{olga, pretender} {
		assert.Equal(t, problem.Forbidden, codeOf(p.SignInWithOIDC(ctx, gone, "")))
	}

	p.useProvider(true)
	for i, names := range [][3]string{
		{"admin", "", "admin-3"}, {"José Núñez", "", "jose-nunez"}, {"李明", "Li.Ming@example.com", "li.ming"}, {"", "", "user"},
		{"x.git", "", "x.git-2"}, {strings.Repeat("a", 99), "", strings.Repeat("a", 50)},
	} {
		user := must(p.SignInWithOIDC(ctx, oidc.Person{Issuer: issuer, Subject: fmt.Sprint("new ", i), Username: names[0], Email: names[1]}, ""))(t).Identity.User
		assert.Equal(t, names[2], user.Name)
		assert.False(t, user.Admin || user.CanCreateProjects)
	}
}

func TestAFirstLinkIsRenewedUntilOneIsUsed(t *testing.T) {
	p, ctx := newPlane(t), t.Context()
	use := func(link string) problem.Code { return codeOf(p.SignIn(ctx, models.SignInRequest{Code: link})) }
	second := must(p.RenewFirstLink(ctx, 0))(t)
	assert.Equal(t, problem.Unauthorized, use(p.welcome.SignInCode))
	p.advance(30 * day)
	require.NoError(t, p.Sweep(ctx))
	assert.Equal(t, problem.Unauthorized, use(second))

	third, fourth := must(p.RenewFirstLink(ctx, time.Minute))(t), must(p.RenewFirstLink(ctx, time.Minute))(t)
	assert.Empty(t, use(third), "another replica's start spares it")
	assert.Equal(t, problem.Unauthorized, use(fourth))
	must(p.CreateSignInCode(ctx, p.admin, "admin"))(t)
	assert.Empty(t, must(p.RenewFirstLink(ctx, 0))(t))
}

func TestTheUnusedFirstLinkOfFormat1IsRenewed(t *testing.T) {
	p, ctx := newPlane(t), t.Context()
	require.NoError(t, catalog.New(p.store, p.journal).Update(ctx, func(tx *catalog.Tx) error {
		for hash, token := range tx.Tokens().All() {
			token.First, token.Resets = false, false
			tx.Tokens().Put(hash, token)
		}
		return nil
	}))
	assert.NotEmpty(t, must(p.RenewFirstLink(ctx, time.Minute))(t))
}
