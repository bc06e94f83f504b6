package journeys_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

func TestADirectWriteThatIsRunAgainAfterALostReplyTakesEffectOnce(t *testing.T) {
	t.Parallel()
	admin := harness.Start(t, harness.Options{}).Admin()
	admin.CreateProject("acme")
	address, err := url.Parse(admin.URL)
	require.NoError(t, err)
	var losesReply atomic.Bool
	relay := httputil.NewSingleHostReverseProxy(address)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !losesReply.Swap(false) {
			relay.ServeHTTP(w, r)
			return
		}
		relay.ServeHTTP(httptest.NewRecorder(), r)
		// The CLI would not wait this long to try again.
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusGatewayTimeout)
	}))
	defer proxy.Close()
	agent := harness.NewSandbox(t, harness.NewClient(t, proxy.URL, admin.Token))
	run := func(args ...string) int {
		command := agent.Command("bothy", append(args, "-R", "acme")...)
		command.Stdin = strings.NewReader("done\n")
		_ = command.Run() // The status says how it ended.
		return command.ProcessState.ExitCode()
	}
	for _, args := range [][]string{{"append", "a.log"}, {"put", "task.md"}, {"move", "task.md", "mine.md"}} {
		losesReply.Store(true)
		assert.Equal(t, 7, run(args...), args)
		assert.Zero(t, run(args...), args)
	}
	assert.Zero(t, run("append", "a.log"), "a third run is a new write")
	assert.Equal(t, "done\ndone\n", agent.Run("bothy", "cat", "-R", "acme", "a.log"))
}
