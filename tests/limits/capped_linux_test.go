package limits_test

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/tests/harness"
)

const (
	mib = 1 << 20
	// memoryCap is the memory that docs/limits.md asks for. The kernel applies it separately to bothyd and to each
	// child process.
	memoryCap = 1536 * mib

	routes    = "/api/v1/repos/acme/files"
	gitRoutes = "/git/acme/files.git"
)

var long = flag.Bool("long", false, "go past the limits that take long to reach") //nolint:gochecknoglobals // A test flag must be a global.

func onlyLong(t *testing.T) {
	if !*long {
		t.Skip("needs -long")
	}
}

// cappedServer is a server with a limit on its memory, and a client that calls it directly, bypassing the load
// balancer.
type cappedServer struct {
	*harness.Client
	t      *testing.T
	server *harness.Server
}

func newUncapped(t *testing.T, flags ...string) cappedServer {
	return startUncapped(t, harness.Options{Flags: flags})
}

func startUncapped(t *testing.T, options harness.Options) cappedServer {
	server := harness.Start(t, options)
	c := cappedServer{harness.NewClient(t, server.Direct(), server.AdminToken()), t, server}
	c.CreateProject("acme")
	return c
}

// newCapped starts a server under memoryCap, and checks its peak memory when the test ends.
func newCapped(t *testing.T, flags ...string) cappedServer {
	return startCapped(t, harness.Options{Flags: flags})
}

// onBothBackends runs a test on a capped single machine, and on a capped replica of a cell.
func onBothBackends(t *testing.T, test func(*testing.T, cappedServer), flags ...string) {
	t.Run("embedded", func(t *testing.T) { test(t, newCapped(t, flags...)) })
	t.Run("cell", func(t *testing.T) {
		s3 := services.S3(t)
		stores := []string{"--redis", services.Redis(t).URL, "--s3-bucket", s3.Bucket, "--s3-endpoint", s3.Endpoint}
		test(t, startCapped(t, harness.Options{Flags: append(stores, flags...), Env: s3.Env()}))
	})
}

func startCapped(t *testing.T, options harness.Options) cappedServer {
	c := startUncapped(t, options)
	c.limitMemory(memoryCap)
	t.Cleanup(func() {
		peak := statusBytes(c.server.Process().Pid, "VmHWM")
		t.Logf("bothyd peaked at %d MiB", peak/mib)
		assert.Positive(t, peak, "bothyd is still running")
		// The kernel allows the allocation that crosses the cap and refuses only the next one, so a server that
		// survived may still have exceeded it.
		assert.Less(t, peak, memoryCap)
	})
	return c
}

// forSubtest returns the same server with a new client, which reports failures to the subtest.
func (c cappedServer) forSubtest(t *testing.T) cappedServer {
	return cappedServer{harness.NewClient(t, c.URL, c.Token), t, c.server}
}

// asAgent returns the same server with the client of a new agent token for acme.
func (c cappedServer) asAgent(request models.CreateAgentTokenRequest) cappedServer {
	return cappedServer{harness.NewClient(c.t, c.URL, c.CreateAgentToken("acme", request).Token), c.t, c.server}
}

func (c cappedServer) limitMemory(bytes uint64) {
	require.NoError(c.t, unix.Prlimit(c.server.Process().Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: bytes, Max: bytes}, nil))
}

// statusBytes reads a size from /proc/PID/status. It returns 0 for a process that has ended.
func statusBytes(pid int, field string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	found := regexp.MustCompile(field + `:\s+(\d+) kB`).FindSubmatch(status)
	if found == nil {
		return 0
	}
	kib, _ := strconv.Atoi(string(found[1]))
	return kib << 10
}

func (c cappedServer) children() (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", c.server.Process().Pid))
	for _, list := range lists {
		content, _ := os.ReadFile(list) // A thread may have ended.
		for field := range strings.FieldsSeq(string(content)) {
			pid, _ := strconv.Atoi(field)
			pids = append(pids, pid)
		}
	}
	return pids
}

func (c cappedServer) call(method, path string, body any) harness.Reply {
	c.t.Helper()
	reply, err := c.Try(method, path, body)
	require.NoError(c.t, err)
	return reply
}

func (c cappedServer) head() models.Head {
	c.t.Helper()
	return harness.Decode[models.Head](c.call(http.MethodGet, routes+"/head", nil).Want(http.StatusOK))
}

// requireRefusal expects that the reply contains wantText, that the head has not moved, and that the server
// accepts the next write.
func (c cappedServer) requireRefusal(wantText string, send func() harness.Reply) {
	c.t.Helper()
	require.NotEmpty(c.t, wantText, "every reply contains the empty string")
	before := c.head()
	reply := send()
	require.Contains(c.t, string(reply.Body[:min(len(reply.Body), 4096)]), wantText)
	require.Equal(c.t, before, c.head())
	c.requireStillServing()
}

func (c cappedServer) requireStillServing() {
	c.t.Helper()
	c.call(http.MethodPost, routes+"/submit", `{"changes": [{"op": "append", "path": "log.md", "text": "alive\n"}]}`).Want(http.StatusOK)
}

func TestAMemoryCapThatIsTooLowEndsTheServer(t *testing.T) {
	c := newUncapped(t)
	c.limitMemory(uint64(statusBytes(c.server.Process().Pid, "VmData") + 16*mib))
	_, err := c.Try(http.MethodPost, routes+"/submit", paddedSubmit(60*mib))
	require.Error(t, err, "a body that is within the limits, but not within this cap")
	require.Eventually(t, func() bool { return strings.Contains(c.server.Log(), "fatal error:") }, harness.Patience, harness.Tick)
	assert.Regexp(t, "out of memory|cannot allocate memory", c.server.Log())
}
