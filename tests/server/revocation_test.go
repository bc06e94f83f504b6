package server_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// sendSlowly sends a request's body once the server has admitted the request, calls meanwhile, and only then ends
// the body. It returns the reply's status.
func sendSlowly(t *testing.T, server *harness.Server, token, method, route, content string, meanwhile func()) int {
	body, sender := io.Pipe()
	request, err := http.NewRequest(method, server.Direct()+"/api/v1"+route, body)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Expect", "100-continue")
	go func() {
		defer sender.Close()
		_, _ = sender.Write([]byte(content))
		meanwhile()
	}()
	request.ContentLength = -1
	request.TransferEncoding = []string{"chunked"}
	reply, err := (&http.Transport{ExpectContinueTimeout: harness.Patience}).RoundTrip(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	return reply.StatusCode
}

func TestASlowRequestDoesNotOutliveItsToken(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	admin := server.Admin()
	admin.CreateProject("acme")
	for _, revoked := range []bool{true, false} {
		token := admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "bot"})
		sendSlowly(t, server, token.Token, http.MethodPut, "/repos/acme/files/file?path=a.md", "late", func() {
			if revoked {
				_, _ = admin.Try("DELETE", "/api/v1/projects/acme/tokens/"+token.ID, nil)
			}
			time.Sleep(1100 * time.Millisecond)
		})
		assert.Equal(t, !revoked, admin.Do("GET", "/repos/acme/files/file?path=a.md", nil).Status == http.StatusOK)
	}

	leaked := harness.Decode[models.NewToken](admin.Do("POST", "/users/admin/tokens", "{}").Want(http.StatusCreated))
	server.As("").Do("POST", "/session", models.SignInRequest{Token: leaked.Token}).Want(http.StatusOK)
	assert.Equal(t, http.StatusUnauthorized, sendSlowly(t, server, leaked.Token, http.MethodPost, "/users/admin/tokens", "{}", func() {
		_, _ = admin.Try("DELETE", "/api/v1/users/admin/tokens/"+leaked.ID, nil)
	}))
	assert.NotContains(t, string(admin.Do("GET", "/users/admin/tokens", nil).Want(http.StatusOK).Body), "browser session")
}

func TestASlowSubmitOutlivesItsCredential(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{Flags: []string{"--credential-lifetime=2s"}})
	server.Admin().CreateProject("acme")
	assert.Equal(t, http.StatusOK, sendSlowly(t, server, server.AdminToken(), http.MethodPost, "/repos/acme/files/submit",
		`{"changes": [{"op": "put", "path": "a.md", "text": "late"}]}`, func() { time.Sleep(3500 * time.Millisecond) }))
}

func TestATokenGivenForItsIDIsNotLogged(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	server.Admin().Do("DELETE", "/users/admin/tokens/"+server.AdminToken(), nil).Want(http.StatusNotFound)
	server.Stop()
	assert.Contains(t, server.Log(), "/tokens/bothy_…")
}

func TestATokenHasFewSessions(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	for range 25 {
		server.As("").Do("POST", "/session", models.SignInRequest{Token: server.AdminToken()}).Want(http.StatusOK)
	}
	assert.Equal(t, 20, strings.Count(string(server.Admin().Do("GET", "/users/admin/tokens", nil).Body), "browser session"))
}

func TestAnEventStreamEndsWhenItsUsersReadPathsNarrow(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	admin := server.Admin()
	admin.CreateProject("acme")
	kit := admin.CreateUser("kit")
	admin.SetMember("acme", "kit", "reader")
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.URL+"/api/v1/repos/acme/files/events", nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+kit.Token)
	stream, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer stream.Body.Close()
	require.Equal(t, http.StatusOK, stream.StatusCode)

	admin.Do("PUT", "/projects/acme/members/kit", `{"role": "reader", "read_paths": ["files/open"]}`).Want(200)
	_, err = io.ReadAll(stream.Body)
	assert.NoError(t, err)
}
