package server_test

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// browserOf returns a client that sends the session cookie that a reply set, as the server's own pages do.
func browserOf(t *testing.T, server *harness.Server, reply harness.Reply) *harness.Client {
	cookie, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
	require.NoError(t, err)
	assert.True(t, cookie.HttpOnly)
	assert.Equal(t, http.SameSiteStrictMode, cookie.SameSite)
	assert.NotContains(t, string(reply.Body), cookie.Value, "a script must not see the session")
	browser := server.As("")
	browser.Header.Set("Cookie", cookie.Name+"="+cookie.Value)
	browser.Header.Set("Origin", server.URL)
	return browser
}

func TestABrowserFromFirstLinkToSignOut(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	link := regexp.MustCompile(`/#/signin/(\w+)`).FindStringSubmatch(server.Greeting())
	require.NotNil(t, link, server.Greeting())
	admin := browserOf(t, server, server.As("").Do("POST", "/session", models.SignInRequest{Code: link[1]}).Want(200))
	admin.CreateProject("acme")

	invitation := harness.Decode[models.OneTimeLink](admin.Do("POST", "/projects/acme/invitations", `{"role": "writer"}`).Want(201))
	assert.Equal(t, server.URL+"/#/invite/"+invitation.Code, invitation.URL)
	noor := browserOf(t, server, server.As("").Do("POST", "/invitations/accept", models.AcceptInvitationRequest{Code: invitation.Code, User: "noor"}).Want(200))
	noor.Do("PUT", "/repos/acme/files/file?path=hello.md&message=Hello", "hello").Want(200)

	for name, value := range map[string]string{"Origin": "http://127.0.0.1:1", "Sec-Fetch-Site": "same-site"} {
		elsewhere := server.As("")
		elsewhere.Header = noor.Header.Clone()
		elsewhere.Header.Set(name, value)
		elsewhere.Do("PUT", "/repos/acme/files/file?path=forged.md&message=Forged", "forged").Want(403)
		elsewhere.Do("DELETE", "/session", nil).Want(403)
		assert.Empty(t, elsewhere.Do("GET", "/me", nil).Header.Get("Access-Control-Allow-Origin"), "CORS is off")
		elsewhere.Header.Del("Cookie")
		elsewhere.Do("POST", "/session", models.SignInRequest{Token: server.AdminToken()}).Want(403)
	}
	git, err := noor.Try("GET", "/git/acme/files.git/info/refs?service=git-upload-pack", nil)
	require.NoError(t, err)
	git.Want(401)

	server.Restart()
	assert.NotContains(t, server.Greeting(), "signin")
	assert.Equal(t, "hello", string(noor.Do("GET", "/repos/acme/files/file?path=hello.md", nil).Want(200).Body))
	assert.Contains(t, noor.Do("DELETE", "/session", nil).Want(204).Header.Get("Set-Cookie"), "1970")
	noor.Do("GET", "/repos/acme/files/head", nil).Want(401)
}

func TestCORSLetsANamedOriginUseATokenButNoCookie(t *testing.T) {
	t.Parallel()
	const origin = "https://dashboard.example.com"
	server := harness.Start(t, harness.Options{Env: []string{"BOTHYD_CORS_ORIGIN=" + origin + "/"}})
	page := server.As("")
	page.Header = http.Header{"Origin": {origin}, "Access-Control-Request-Method": {"POST"}, "Access-Control-Request-Headers": {"authorization,content-type"}}
	preflight := page.Do("OPTIONS", "/projects", nil).Want(204)
	assert.Equal(t, origin, preflight.Header.Get("Access-Control-Allow-Origin"))
	assert.Empty(t, preflight.Header.Get("Access-Control-Allow-Credentials"))

	page.Token = server.AdminToken()
	page.CreateProject("acme")
	head := page.Do("GET", "/repos/acme/files/head", nil).Want(200)
	assert.Equal(t, []string{origin}, head.Header.Values("Access-Control-Allow-Origin"))
	assert.Contains(t, head.Header.Get("Access-Control-Expose-Headers"), "Bothy-Version")
	page.Header.Set("Origin", "https://other.example.com")
	assert.Empty(t, page.Do("GET", "/me", nil).Want(200).Header.Get("Access-Control-Allow-Origin"))
}
