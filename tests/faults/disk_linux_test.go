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
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/internal/testenv/slowfs"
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
		_ = command.Process.Signal(os.Interrupt) // It may have ended with the server.
		_ = command.Wait()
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
	// After a restart, the server has to begin a new object log.
	server.Restart()
	detach := trace(t, server, "-e", "trace=fsync,fdatasync,renameat,renameat2,unlinkat,pwrite64,write", "-s", "12")
	r.appendOnce("traced").Want(http.StatusOK)
	server.Stop()
	calls := detach()

	position := func(pattern string) int {
		found := regexp.MustCompile(pattern).FindStringIndex(calls)
		require.NotNil(t, found, "no %s in:\n%s", pattern, calls)
		return found[1]
	}
	require.IsIncreasing(t, []int{
		position(`sync\(\d+<[^>]*/object-logs>`), position(`pwrite64\(\d+<[^>]*\.log>`), position(`sync\(\d+<[^>]*\.log>`), position(`sync\(\d+<[^>]*/ledger\.db-wal>`),
		position(`pwrite64\(\d+<[^>]*/journal>`), position(`(?s)pwrite64\(\d+<[^>]*/journal>.*?sync\(\d+<[^>]*/journal>`), position(`"HTTP/1.1 200`),
	})
	published := position(`rename.*\.idx"`)
	require.Less(t, position(`sync\(\d+<[^>]*\.pack>`), published)
	require.Less(t, position(`sync\(\d+<[^>]*\.git/tmp/`), published)
	require.IsIncreasing(t, []int{published, position(`sync\(\d+<[^>]*/objects/pack>`), position(`refs/heads/main"`), position(`unlink.*\.log"`)})
}

func TestALoneSubmitWaitsForFiveFilesystemCalls(t *testing.T) {
	folder := slowfs.Mount(t)
	r := embedded(t)
	r.storage = harness.Options{Data: filepath.Join(folder.Dir, "data"), Flags: []string{"--redis", services.Redis(t).URL}}
	defer r.start().Stop()
	r.seed()
	// A token would also have the control plane look at its journal.
	r.admin.Token = r.admin.Locate("acme/files").Credential
	// Background work and a busy machine can only add calls, so one submit with the fewest is enough.
	var trace slowfs.Trace
	for attempt := 0; attempt < 100 && (attempt == 0 || trace.Rounds > 5); attempt++ {
		trace = folder.Record(5*time.Millisecond, func() { r.appendOnce(strconv.Itoa(attempt)).Want(http.StatusOK) })
	}
	require.LessOrEqual(t, trace.Rounds, 5, "%v", trace.Calls)
	require.Subset(t, trace.Calls, []string{"write", "fsync", "setlk"})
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
		{"folder-sync", "fsync", "EIO", filepath.Join(repos[0], "object-logs")},
		{"ledger-sync", "fsync,fdatasync", "EIO", filepath.Join(r.storage.Data, "ledger.db-wal")},
		{"journal-sync", "fsync", "EIO", filepath.Join(repos[0], "journal")},
		{"disk-full", "pwrite64", "ENOSPC", ""},
		{"ledger-full", "pwrite64", "ENOSPC", filepath.Join(r.storage.Data, "ledger.db-wal")},
		{"journal-full", "pwrite64", "ENOSPC", filepath.Join(repos[0], "journal")},
	} {
		if fault.name == "folder-sync" {
			// Only a new object log needs its folder synced.
			server.Restart()
		}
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

func TestAPackThatTheDiskFailedToStoreLeavesItsLog(t *testing.T) {
	r := embedded(t)
	server := r.start()
	r.seed()
	var want string
	for _, calls := range []string{"fsync", "renameat,renameat2"} {
		r.appendOnce(calls).Want(http.StatusOK)
		want += calls + "\n"
		detach := trace(t, server, "-e", "trace="+calls, "-e", "inject="+calls+":error=EIO")
		// A stop packs what the server has logged.
		server.Stop()
		detach()
		harness.Fsck(t, r.storage.Data)
		server.Start()
		require.Equal(t, want, string(r.call(http.MethodGet, "/file?path=log", nil).Body))
	}
	r.check()
}
