package limits_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

const (
	// burst is how many requests a token may make at once under the lowest rate limit.
	burst   = 10
	refusal = "past its limit of 1 requests a second"
)

// newRateLimitedAgent starts a server that allows each token one request a second, and returns it with an agent
// that has made no request yet.
func newRateLimitedAgent(t *testing.T) (*harness.Server, *harness.Client) {
	t.Parallel()
	server := harness.Start(t, harness.Options{Env: []string{"BOTHYD_RATE_LIMIT=1"}})
	server.Admin().CreateProject("acme")
	return server, newAgent(server)
}

func newAgent(server *harness.Server) *harness.Client {
	return server.As(server.Admin().CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "bot"}).Token)
}

// exhaust repeats a request until the rate limit refuses it.
func exhaust(t *testing.T, client *harness.Client, method, path string, body any) (allowed int, refused harness.Reply) {
	for ; allowed < 1000; allowed++ {
		reply, err := client.Try(method, path, body)
		require.NoError(t, err)
		if reply.Status == http.StatusTooManyRequests {
			return allowed, reply
		}
		reply.Want(http.StatusOK)
	}
	require.FailNow(t, "never refused")
	return allowed, refused
}

func TestEachKindOfRouteCountsARequestOnceAgainstItsToken(t *testing.T) {
	server, _ := newRateLimitedAgent(t)
	for _, route := range [][3]string{
		{"GET", "/api/v1/me", ""},
		{"GET", "/api/v1/repos/acme/files/head", ""},
		{"GET", "/git/acme/files.git/info/refs?service=git-receive-pack", ""},
		{"POST", "/git/acme/files.git/info/lfs/objects/batch", `{"operation": "download", "objects": []}`},
	} {
		agent := newAgent(server)
		began := time.Now()
		allowed, reply := exhaust(t, agent, route[0], route[1], route[2])
		assert.GreaterOrEqual(t, allowed, burst, route[1])
		assert.LessOrEqual(t, allowed, burst+int(time.Since(began).Seconds()), route[1])
		assert.Equal(t, "1", reply.Header.Get("Retry-After"))
		assert.Contains(t, string(reply.Body), refusal)
		assert.Contains(t, string(reply.Body), "--rate-limit")
	}
}

func TestSigningInCountsAgainstTheToken(t *testing.T) {
	server, _ := newRateLimitedAgent(t)
	_, reply := exhaust(t, server.As(""), "POST", "/api/v1/session", models.SignInRequest{Token: server.AdminToken()})
	assert.Contains(t, string(reply.Body), refusal)
}

func TestCredentialsCountAgainstTheirToken(t *testing.T) {
	server, agent := newRateLimitedAgent(t)
	server.Admin().Do("POST", "/projects/acme/repos", `{"name": "brain"}`).Want(http.StatusCreated)
	began := time.Now()
	files, brain := server.As(agent.Locate("acme/files").Credential), server.As(agent.Locate("acme/brain").Credential)
	brain.Header.Set("Bothy-Hop", "1")
	first, _ := exhaust(t, files, "GET", "/api/v1/repos/acme/files/head", nil)
	second, _ := exhaust(t, brain, "GET", "/api/v1/repos/acme/brain/head", nil)
	third, _ := exhaust(t, agent, "GET", "/api/v1/me", nil)
	assert.LessOrEqual(t, 2+first+second+third, burst+int(time.Since(began).Seconds()))
}

// The CLI retries through the SDK.
func TestTheCLIWaitsItsTurn(t *testing.T) {
	server, agent := newRateLimitedAgent(t)
	sandbox := harness.NewSandbox(t, agent)
	sandbox.Run("bothy", "checkout", "acme", ".")
	sandbox.Write("a.md", "text")
	exhaust(t, agent, "GET", "/api/v1/me", nil)
	sandbox.Run("bothy", "submit", "-m", "Add")
	assert.EqualValues(t, 1, harness.Decode[models.Head](server.Admin().Do("GET", "/repos/acme/files/head", nil)).Version)
}

func TestGitShowsTheRefusalAndGitLFSWaits(t *testing.T) {
	testenv.Program(t, "git-lfs", "install Git LFS")
	server, agent := newRateLimitedAgent(t)
	server.Admin().Do("PUT", "/repos/acme/files/file?path=a.bin", "large\x00").Want(http.StatusOK)
	sandbox := harness.NewSandbox(t, agent)
	sandbox.Run("git", "clone", agent.GitURL("acme"), ".")
	sandbox.Run("git", "lfs", "install", "--local")

	require.Eventually(t, func() bool {
		exhaust(t, agent, "GET", "/api/v1/me", nil)
		output, err := sandbox.Try("git", "ls-remote")
		return err != nil && strings.Contains(output, "remote: this token is "+refusal)
	}, harness.Patience, harness.Tick)
	exhaust(t, agent, "GET", "/api/v1/me", nil)
	sandbox.Run("git", "lfs", "pull")
	assert.Equal(t, "large\x00", sandbox.Read("a.bin"))
}
