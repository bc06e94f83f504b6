package control_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
)

func TestASetUpTokenEndsAfterADayButWhatItMadeLasts(t *testing.T) {
	p, ctx := newPlaneWith(t, true), t.Context()
	_, mira := p.user("mira")
	lasting := must(p.CreateUserToken(ctx, p.admin, "admin", models.CreateUserTokenRequest{}))(t)
	cell := must(p.CreateCellToken(ctx, p.admin, "west"))(t)
	link := must(p.CreateSignInCode(ctx, p.admin, "mira"))(t)
	linked := must(p.SignIn(ctx, models.SignInRequest{Code: link.Token}))(t)
	pasted := must(p.SignIn(ctx, models.SignInRequest{Token: p.welcome.Token}))(t)
	must(p.SetPassword(ctx, p.caller(pasted.Token), models.SetPasswordRequest{Password: "a long and private phrase"}))(t)
	require.Equal(t, p.now.Add(day), must(p.FindToken(ctx, p.welcome.Token))(t).ExpiresAt)

	for range 2 {
		p.advance(day)
		_, err := p.Authenticate(ctx, p.welcome.Token)
		require.Equal(t, problem.Unauthorized, code(err))
		require.Contains(t, problem.From(err).Hint, "bothyd admin-token")
		require.Equal(t, problem.Unauthorized, codeOf(p.Authenticate(ctx, pasted.Token)))
		for _, secret := range []string{mira, lasting.Token, linked.Token} {
			p.caller(secret)
		}
		require.NoError(t, p.AuthenticateCell(ctx, cell.Token, "west"))
		p.advance(10 * day)
		require.NoError(t, p.Sweep(ctx))
	}
}

func TestASingleMachinesFirstTokenLasts(t *testing.T) {
	p := newPlane(t)
	p.advance(1000 * day)
	p.caller(p.welcome.Token)
}
