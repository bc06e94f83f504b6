package faults_test

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// trace attaches strace to a server. It returns a function that detaches strace and returns the trace.
func trace(t *testing.T, server *harness.Server, options ...string) (detach func() string) {
	log := filepath.Join(t.TempDir(), "trace")
	options = append(options, "-f", "-y", "-o", log, "-p", strconv.Itoa(server.Process().Pid))
	command := exec.Command(testenv.Program(t, "strace", "apt-get install strace"), options...)
	messages, err := command.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Process.Kill() })
	if first, _ := bufio.NewReader(messages).ReadString('\n'); !strings.Contains(first, "attached") {
		testenv.Missing(t, "leave to trace a process", "run as root, or set kernel.yama.ptrace_scope to 0: "+first)
	}
	return func() string {
		require.NoError(t, command.Process.Signal(os.Interrupt))
		_ = command.Wait() // It ends by that signal.
		seen, err := os.ReadFile(log)
		require.NoError(t, err)
		return string(seen)
	}
}

func (r *rig) appendOnce(line string) harness.Reply {
	r.admin.Header.Set("Idempotency-Key", line)
	defer r.admin.Header.Del("Idempotency-Key")
	return r.call(http.MethodPost, "/submit", models.Submission{Message: line, Changes: []models.Change{{Op: models.ChangeOpAppend, Path: "log", Text: new(line + "\n")}}})
}

// Killing a process does not lose the page cache, so only the order of its system calls shows what a power cut
// would leave on disk.
func TestEachStepIsOnDiskBeforeTheNextBegins(t *testing.T) {
	r := embedded(t)
	server := r.start()
	r.seed()
	detach := trace(t, server, "-e", "trace=fsync,fdatasync,renameat,renameat2,pwrite64,write", "-s", "12")
	r.appendOnce("traced").Want(http.StatusOK)
	calls := detach()

	position := func(pattern string) int {
		found := regexp.MustCompile(pattern).FindStringIndex(calls)
		require.NotNil(t, found, "no %s in:\n%s", pattern, calls)
		return found[0]
	}
	published := position(`rename.*\.idx"`)
	require.Less(t, position(`sync\(\d+<[^>]*\.pack>`), published)
	require.Less(t, position(`sync\(\d+<[^>]*\.git/tmp/`), published)
	require.IsIncreasing(t, []int{
		published, position(`sync\(\d+<[^>]*/objects/pack>`), position(`sync\(\d+<[^>]*/ledger\.db-wal>`),
		position(`pwrite64\(\d+<[^>]*/journal>`), position(`sync\(\d+<[^>]*/journal>`), position(`refs/heads/main"`), position(`"HTTP/1.1 200`),
	})
}

func TestAFailingDiskAcknowledgesNothingAndLosesNothing(t *testing.T) {
	r := embedded(t)
	server := r.start()
	r.seed()
	repos, err := filepath.Glob(filepath.Join(r.storage.Data, "repos", "*.git"))
	require.NoError(t, err)
	var want string
	for _, fault := range []struct{ name, calls, errno, path string }{
		{"every-sync", "fsync,fdatasync", "EIO", ""},
		{"folder-sync", "fsync", "EIO", filepath.Join(repos[0], "objects", "pack")},
		{"ledger-sync", "fsync,fdatasync", "EIO", filepath.Join(r.storage.Data, "ledger.db-wal")},
		{"journal-sync", "fsync", "EIO", filepath.Join(repos[0], "journal")},
		{"no-room-for-names", "renameat,renameat2", "ENOSPC", ""},
		{"ledger-full", "pwrite64", "ENOSPC", filepath.Join(r.storage.Data, "ledger.db-wal")},
		{"journal-full", "pwrite64", "ENOSPC", filepath.Join(repos[0], "journal")},
	} {
		options := []string{"-e", "trace=" + fault.calls, "-e", "inject=" + fault.calls + ":error=" + fault.errno}
		if fault.path != "" {
			options = append(options, "-P", fault.path)
		}
		detach := trace(t, server, options...)
		refused := r.appendOnce(fault.name)
		detach()
		require.Equal(t, http.StatusServiceUnavailable, refused.Status, "%s: %s", fault.name, refused.Body)

		r.appendOnce(fault.name).Want(http.StatusOK)
		want += fault.name + "\n"
	}
	server.Kill()
	server.Start()
	require.Equal(t, want, string(r.call(http.MethodGet, "/file?path=log", nil).Body))
	r.check()
}
