package server_test

import (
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

func TestASlowUploadDoesNotOutliveItsToken(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	admin := server.Admin()
	admin.CreateProject("acme")
	for _, revoked := range []bool{true, false} {
		token := admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "bot"})
		body, sender := io.Pipe()
		request, err := http.NewRequest(http.MethodPut, server.Direct()+"/api/v1/repos/acme/files/file?path=a.md", body)
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+token.Token)
		request.Header.Set("Expect", "100-continue")
		go func() {
			defer sender.Close()
			// The client takes this once the server has admitted the request, and asks for its body.
			_, _ = sender.Write([]byte("late"))
			if revoked {
				_, _ = admin.Try("DELETE", "/api/v1/projects/acme/tokens/"+token.ID, nil)
			}
			time.Sleep(1100 * time.Millisecond)
		}()
		request.ContentLength, request.TransferEncoding = -1, []string{"chunked"}
		reply, err := (&http.Transport{ExpectContinueTimeout: harness.Patience}).RoundTrip(request)
		require.NoError(t, err)
		reply.Body.Close()
		assert.Equal(t, !revoked, admin.Do("GET", "/repos/acme/files/file?path=a.md", nil).Status == http.StatusOK)
	}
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
