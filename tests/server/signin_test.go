package server_test

import (
	"net/http"
	"net/url"
	"regexp"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// withCookies returns a client that has the cookies that some replies set.
func withCookies(t *testing.T, server *harness.Server, replies ...harness.Reply) *harness.Client {
	client := server.As("")
	for _, reply := range replies {
		for _, line := range reply.Header.Values("Set-Cookie") {
			cookie, err := http.ParseSetCookie(line)
			require.NoError(t, err)
			assert.True(t, cookie.HttpOnly)
			client.Header.Add("Cookie", cookie.Name+"="+cookie.Value)
		}
	}
	return client
}

// visitProvider follows the reply of beginOIDC, and returns what the provider sends the browser back with.
func visitProvider(t *testing.T, begun harness.Reply) models.FinishOIDCRequest {
	reply, err := harness.NewClient(t, harness.Decode[models.Redirection](begun.Want(200)).URL, "").Try("GET", "", nil)
	require.NoError(t, err)
	back, err := url.Parse(reply.Want(http.StatusFound).Header.Get("Location"))
	require.NoError(t, err)
	return models.FinishOIDCRequest{Code: back.Query().Get("code"), State: back.Query().Get("state")}
}

func TestASignInAtTheProviderCountsOnlyWhereItBegan(t *testing.T) {
	t.Parallel()
	provider, options := harness.OIDCProvider(t)
	options.Flags = append(options.Flags, "--oidc-signup")
	server := harness.Start(t, options)
	begin := func(client *harness.Client, body string) harness.Reply {
		return client.Do("POST", "/session/oidc", body)
	}
	const finish = "/session/oidc/finish"
	for _, next := range []string{`https://example.com`, `//example.com`, `/\\example.com`, `/\t/example.com`} {
		begin(server.As(""), `{"next": "`+next+`"}`).Want(400)
	}

	mine, other := begin(server.As(""), `{"next": "/#/account"}`), begin(server.As(""), `{}`)
	back := visitProvider(t, mine)
	server.As("").Do("POST", finish, back).Want(401)
	withCookies(t, server, other).Do("POST", finish, back).Want(401)
	signedIn := withCookies(t, server, mine).Do("POST", finish, back).Want(200)
	assert.Equal(t, "/#/account", harness.Decode[models.Redirection](signedIn).URL)
	assert.Equal(t, "jane.doe", harness.Decode[models.Identity](withCookies(t, server, signedIn).Do("GET", "/me", nil).Want(200)).User.Name)
	withCookies(t, server, mine).Do("POST", finish, back).Want(401)

	// A code from one attempt is no good in another, even with that one's state.
	stolen := visitProvider(t, begin(server.As(""), `{}`))
	stolen.State = visitProvider(t, other).State
	withCookies(t, server, other).Do("POST", finish, stolen).Want(401)

	// An attempt to connect that one user prepared does nothing for another.
	mallory := server.Admin().CreateUser("mallory")
	prepared := begin(mallory, `{"connect": true}`)
	provider.QueueUser(&mockoidc.MockUser{Subject: "mallory"})
	back = visitProvider(t, prepared)
	planted := withCookies(t, server, prepared)
	planted.Token = server.AdminToken()
	planted.Do("POST", finish, back).Want(401)
	planted.Token = mallory.Token
	planted.Do("POST", finish, back).Want(200)

	expired := begin(server.As(""), `{}`)
	provider.FastForward(-time.Hour)
	withCookies(t, server, expired).Do("POST", finish, visitProvider(t, expired)).Want(401)
	assert.NotContains(t, server.Log(), provider.ClientSecret)
	assert.NotContains(t, server.Log(), back.Code)

	require.NoError(t, provider.Server.Close())
	server.Restart()
	begin(server.As(""), `{}`).Want(503)
}

func TestGuessingStopsStrangersButNotTheUsersOwnBrowser(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	const password = "seven otters rowing"
	own := withCookies(t, server, server.Admin().Do("PUT", "/me/password", models.SetPasswordRequest{Password: password}).Want(204))
	var refusals []string
	for _, name := range []string{"admin", "nobody"} {
		for range 10 {
			refusals = append(refusals, string(server.As("").Do("POST", "/session", models.SignInRequest{User: name, Password: "wrong"}).Want(401).Body))
		}
		throttled := server.As("").Do("POST", "/session", models.SignInRequest{User: name, Password: password}).Want(429)
		assert.NotEmpty(t, throttled.Header.Get("Retry-After"))
	}
	assert.Equal(t, refusals[0], refusals[10], "nothing shows which names exist")
	own.Do("POST", "/session", models.SignInRequest{User: "admin", Password: password}).Want(200)
	assert.NotContains(t, server.Log(), password)
}

func TestEachStartPrintsALinkUntilOneIsUsed(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	printed := func() models.SignInRequest {
		return models.SignInRequest{Code: regexp.MustCompile(`bothy_\w+`).FindString(server.Greeting())}
	}
	first := printed()
	server.Restart()
	server.As("").Do("POST", "/session", first).Want(401)
	server.As("").Do("POST", "/session", printed()).Want(200)
	server.Restart()
	assert.Empty(t, printed())
}
