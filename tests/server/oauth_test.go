package server_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// application is an OAuth client that has registered itself.
type application struct {
	oauth2.Config
	t        *testing.T
	server   *harness.Server
	verifier string
}

func register(t *testing.T, server *harness.Server, redirect string) (status int, clientID string) {
	body, err := json.Marshal(map[string]any{"client_name": "Chat", "redirect_uris": []string{redirect}})
	require.NoError(t, err)
	status, reply := fetchOnce(t, "POST", server.URL+"/oauth/register", string(body), "")
	var registered struct {
		ID string `json:"client_id"`
	}
	require.NoError(t, json.Unmarshal([]byte(reply), &registered))
	return status, registered.ID
}

// fetchOnce follows no redirect.
func fetchOnce(t *testing.T, method, address, body, token string) (int, string) {
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	require.NoError(t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + token}}
	reply, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	return reply.StatusCode, string(text)
}

func newApplication(t *testing.T, server *harness.Server) application {
	const redirect = "https://chat.example/back"
	_, id := register(t, server, redirect)
	endpoint := oauth2.Endpoint{AuthURL: server.URL + "/oauth/authorize", TokenURL: server.URL + "/oauth/token", AuthStyle: oauth2.AuthStyleInParams}
	return application{oauth2.Config{ClientID: id, RedirectURL: redirect, Endpoint: endpoint}, t, server, oauth2.GenerateVerifier()}
}

func (a application) query() url.Values {
	address, err := url.Parse(a.AuthCodeURL("a state", oauth2.S256ChallengeOption(a.verifier), oauth2.SetAuthURLParam("resource", a.server.URL+"/mcp")))
	require.NoError(a.t, err)
	return address.Query()
}

func (a application) code(person *harness.Client) string {
	consent := models.ConsentRequest{Request: a.query().Encode(), Project: "acme", Agent: "chat", TTLSeconds: 86400}
	back, err := url.Parse(harness.Decode[models.Consent](person.Do("POST", "/consents", consent).Want(201)).URL)
	require.NoError(a.t, err)
	assert.Equal(a.t, []string{"a state", a.server.URL}, []string{back.Query().Get("state"), back.Query().Get("iss")})
	return back.Query().Get("code")
}

func (a application) exchange(code string, options ...oauth2.AuthCodeOption) (*oauth2.Token, error) {
	return a.Exchange(a.t.Context(), code, append(options, oauth2.VerifierOption(a.verifier))...)
}

func (a application) connect(person *harness.Client) *oauth2.Token {
	token, err := a.exchange(a.code(person))
	require.NoError(a.t, err)
	return token
}

func (a application) refresh(token *oauth2.Token) (*oauth2.Token, error) {
	return a.TokenSource(context.Background(), &oauth2.Token{RefreshToken: token.RefreshToken}).Token()
}

func (a application) list(secret string) int {
	status, reply := fetchOnce(a.t, "POST", a.server.URL+"/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"list"}}`, secret)
	assert.Equal(a.t, status == 200, strings.Contains(reply, "acme/files at version"), reply)
	return status
}

func refusal(_ *oauth2.Token, err error) string {
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refused.Response.StatusCode == http.StatusBadRequest {
		return refused.ErrorCode
	}
	return "not refused"
}

func linkKey(as *harness.Client, request models.CreateFileLinkRequest) string {
	_, key, _ := strings.Cut(harness.Decode[models.FileLink](as.Do("POST", "/projects/acme/links", request).Want(201)).URL, "key=")
	return key
}

func TestOAuth(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	admin := server.Admin()
	admin.CreateProject("acme")

	t.Run("only safe addresses register", func(t *testing.T) {
		for redirect, want := range map[string]int{
			"https://chat.example/a?b=c": 201, "http://127.0.0.1:1/a": 201, "http://localhost/a": 201, "editor://connect/back": 201, "com.example.app:/back": 201,
			"http://chat.example/a": 400, "javascript:alert(1)": 400, "JavaScript://a/%0aalert(1)": 400, "data:text/html,a": 400, "/back": 400,
			"https://chat.example/#a": 400, "https://chat.example@other.example/": 400, "https:/back": 400, "http://localhost.example/": 400,
		} {
			status, _ := register(t, server, redirect)
			assert.Equal(t, want, status, redirect)
		}
	})

	t.Run("a bad request never leads to the client", func(t *testing.T) {
		a := newApplication(t, server)
		authorize := func(change url.Values) int {
			query := a.query()
			maps.Copy(query, change)
			status, _ := fetchOnce(t, "GET", a.Endpoint.AuthURL+"?"+query.Encode(), "", "")
			if status != http.StatusFound {
				admin.Do("POST", "/consents", models.ConsentRequest{Request: query.Encode(), Project: "acme", Agent: "chat", TTLSeconds: 60}).Want(400)
			}
			return status
		}
		assert.Equal(t, 302, authorize(url.Values{"scope": {"openid offline_access"}, "resource": nil}))
		_, local := register(t, server, "http://127.0.0.1:1/back")
		assert.Equal(t, 302, authorize(url.Values{"client_id": {local}, "redirect_uri": {"http://127.0.0.1:2/back"}}))
		for _, change := range []url.Values{
			{"redirect_uri": {a.RedirectURL + "/"}}, {"redirect_uri": {"https://chat.example:444/back"}}, {"redirect_uri": nil}, {"redirect_uri": {a.RedirectURL, "https://other.example"}},
			{"client_id": {"made-up"}}, {"code_challenge": nil}, {"code_challenge_method": {"plain"}}, {"code_challenge_method": nil},
			{"response_type": {"token"}}, {"resource": {"https://other.example/mcp"}},
		} {
			assert.Equal(t, 400, authorize(change), change)
		}
	})

	t.Run("a code works once, for its own client", func(t *testing.T) {
		a := newApplication(t, server)
		code := a.code(admin)
		otherVerifier, otherClient, otherAddress := a, a, a
		otherVerifier.verifier, otherClient.ClientID, otherAddress.RedirectURL = oauth2.GenerateVerifier(), "other", "https://chat.example/other"
		for _, other := range []application{otherVerifier, otherClient, otherAddress} {
			assert.Equal(t, "invalid_grant", refusal(other.exchange(code)))
		}
		assert.Equal(t, "invalid_request", refusal(a.Exchange(t.Context(), code)))
		assert.Equal(t, "invalid_target", refusal(a.exchange(code, oauth2.SetAuthURLParam("resource", "https://other.example/mcp"))))
		assert.Equal(t, "invalid_grant", refusal(a.refresh(&oauth2.Token{RefreshToken: code})))
		assert.Equal(t, "access_denied", refusal(a.PasswordCredentialsToken(t.Context(), "admin", "x")))
		token, err := a.exchange(code)
		require.NoError(t, err)
		assert.EqualValues(t, 3600, token.ExpiresIn)
		assert.Equal(t, []int{200, 401, 401}, []int{a.list(token.AccessToken), a.list(token.RefreshToken), a.list(code)})
		assert.Equal(t, "invalid_grant", refusal(a.exchange(code)))
		assert.Equal(t, 401, a.list(token.AccessToken))
	})

	t.Run("refresh tokens rotate, and a second use revokes", func(t *testing.T) {
		a := newApplication(t, server)
		token := a.connect(admin)
		server.Restart()
		for range 30 {
			next, err := a.refresh(token)
			require.NoError(t, err)
			require.NotEqual(t, token.RefreshToken, next.RefreshToken)
			token = next
		}
		assert.Equal(t, 200, a.list(token.AccessToken))
		var winners atomic.Int32
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() {
				if _, err := a.refresh(token); err == nil {
					winners.Add(1)
				}
			})
		}
		all.Wait()
		assert.EqualValues(t, 1, winners.Load())
		assert.Equal(t, 401, a.list(token.AccessToken))
		assert.NotContains(t, server.Log(), token.RefreshToken)
	})

	t.Run("a connection ends with its person's membership", func(t *testing.T) {
		a, wim := newApplication(t, server), admin.CreateUser("wim")
		admin.SetMember("acme", "wim", "writer")
		token := a.connect(wim)
		admin.Do("POST", "/session", models.SignInRequest{Token: token.AccessToken}).Want(401)
		admin.Do("DELETE", "/projects/acme/members/wim", nil).Want(204)
		assert.Equal(t, 401, a.list(token.AccessToken))
		assert.Equal(t, "invalid_grant", refusal(a.refresh(token)))
	})

	t.Run("a link stays with its repository, and stores no name", func(t *testing.T) {
		create := func() { admin.Do("POST", "/projects/acme/repos", `{"name": "brief"}`).Want(201) }
		create()
		link := server.URL + "/transfer?key=" + linkKey(admin, models.CreateFileLinkRequest{Repo: "brief", Path: "quux.md", Upload: true})
		empty, err := http.NewRequestWithContext(t.Context(), http.MethodPut, link, io.MultiReader())
		require.NoError(t, err)
		empty.TransferEncoding = []string{"chunked"}
		reply, err := http.DefaultClient.Do(empty)
		require.NoError(t, err)
		defer reply.Body.Close()
		assert.Equal(t, 400, reply.StatusCode)

		admin.Do("DELETE", "/projects/acme/repos/brief", nil).Want(204)
		create()
		status, _ := fetchOnce(t, "PUT", link, "text", "")
		assert.Equal(t, 403, status)
		journal, err := os.ReadFile(filepath.Join(server.Data, "catalog.journal"))
		require.NoError(t, err)
		assert.NotContains(t, string(journal), "quux")
	})

	t.Run("each door takes only its own secrets", func(t *testing.T) {
		a := newApplication(t, server)
		key, access := linkKey(admin, models.CreateFileLinkRequest{Repo: "files", Path: ".gitignore"}), a.connect(admin).AccessToken
		assert.Equal(t, []int{401, 401}, []int{a.list(key), a.list("~" + access)})
		for secret, want := range map[string]int{key: 200, access: 403, admin.Token: 403, "": 403} {
			status, _ := fetchOnce(t, "GET", server.URL+"/transfer?key="+secret, "", "")
			assert.Equal(t, want, status)
		}
		limited := server.As(admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "a", ReadPaths: []string{"files/own"}}).Token)
		limited.Do("POST", "/projects/acme/links", models.CreateFileLinkRequest{Repo: "files", Path: "other.md", Upload: true}).Want(403)
		admin.Do("PUT", "/repos/acme/files/file?path=other.md", "Hidden").Want(200)
		status, _ := fetchOnce(t, "GET", server.URL+"/transfer?key="+linkKey(limited, models.CreateFileLinkRequest{Repo: "files", Path: "other.md"}), "", "")
		assert.Equal(t, 404, status)
	})
}
