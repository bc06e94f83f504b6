package harness

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

const (
	// Patience is how long to wait for a condition on a loaded machine.
	Patience = 90 * time.Second
	// Tick is how often to poll for a condition.
	Tick = 20 * time.Millisecond

	shownLogBytes = 8 << 10
)

var (
	listening = regexp.MustCompile(`listening on (\S+)\n`)
	// No log may hold a token, a credential, a link's signature or a panic.
	forbiddenInLog = regexp.MustCompile(`bothy_[a-z2-7]{26}|eyJ[\w-]+\.eyJ|(?i:signature=)\w|panic[: ].*`)
	// The race detector ends each report with a line of equals signs.
	raceReport = regexp.MustCompile(`(?s)DATA RACE.*?(={18}|\z)`)
)

// Options describes a "bothyd serve". The zero value is the embedded default.
type Options struct {
	// Data is the data folder. It is a new temporary folder unless set.
	Data string
	// Build is the build of bothyd to run. By default, tests run TestHooks and benchmarks run Release.
	Build Build
	// Flags go at the end of the command line, so they override the harness's own. Every build but
	// Release also has the flags for tests, which are in server/bothyd/flags_testhooks.go.
	Flags []string
	// Env holds more environment variables, as NAME=value. The server does not inherit the test's BOTHYD_ and AWS_
	// variables.
	Env []string
	// OCR lets the server use tesseract. Otherwise it finds no language, so that results do not depend on the machine.
	OCR bool
	// Front is a load balancer that the server shares with other replicas. Its URL becomes --public-url.
	Front *Front
	// Unready makes Start return as soon as the process listens, without waiting for /readyz.
	Unready bool
}

// Server is one bothyd process, which keeps its URL and its data across restarts. It is stopped when the test
// ends.
type Server struct {
	// URL is the address of the load balancer. While no server behind it runs, connections are refused.
	URL string
	// Options may be changed before the next Start.
	Options

	t       testing.TB
	front   *Front
	logs    string
	command *exec.Cmd
	exited  chan struct{}
	direct  string
}

// Start starts a server, and returns once it is ready.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	testenv.Program(t, "git", "install Git")
	s := &Server{Options: options, t: t, front: options.Front, logs: t.TempDir()}
	s.Data = onNextMount(t, cmp.Or(s.Data, filepath.Join(t.TempDir(), "data")))
	if s.front == nil {
		s.front = NewFront(t)
	}
	s.URL = s.front.URL
	t.Cleanup(func() {
		if s.command == nil {
			return // It never started, so there is no log.
		}
		// SIGTERM lets the server stop its child processes before their folders are removed.
		s.end(syscall.SIGTERM)
		log := s.Log()
		assert.Empty(t, forbiddenInLog.FindString(log), "in the server's log")
		assert.Empty(t, raceReport.FindString(log), "the race detector reported on bothyd")
		if t.Failed() {
			t.Logf("the end of the log of bothyd %s:\n%s", strings.Join(s.Flags, " "), log[max(0, len(log)-shownLogBytes):])
		}
	})
	s.Start()
	return s
}

// Command prepares a command line for the default build of bothyd.
func Command(t testing.TB, args ...string) *exec.Cmd { return defaultBuild(t).Command(t, args...) }

// Command prepares a command line for this build of bothyd, in an environment that reaches nothing outside the test.
func (b Build) Command(t testing.TB, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(b.Bin(t), "bothyd"), args...)
	command.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "BOTHYD_") || strings.HasPrefix(variable, "AWS_")
	}), "AWS_EC2_METADATA_DISABLED=true", "BOTHY_PARSER_CACHE="+cacheDir(t, "parser"))
	testenv.EndWithTests(command)
	return command
}

// Start starts the server again after it has stopped.
func (s *Server) Start() {
	s.t.Helper()
	args := []string{"serve", "--data", s.Data, "--listen", "127.0.0.1:0"}
	if s.Front != nil {
		args = append(args, "--public-url", s.URL)
	}
	command := cmp.Or(s.Build, defaultBuild(s.t)).Command(s.t, append(args, s.Flags...)...)
	exited := make(chan struct{})
	stdout, stderr := s.open("stdout", os.O_TRUNC), s.open("stderr", os.O_APPEND)
	defer stdout.Close()
	defer stderr.Close()
	if !s.OCR {
		command.Env = append(command.Env, "TESSDATA_PREFIX="+s.logs)
	}
	command.Env = append(command.Env, s.Env...)
	command.Stdout = stdout
	command.Stderr = stderr
	require.NoError(s.t, command.Start())
	s.command = command
	s.exited = exited
	go func() {
		_ = command.Wait() // Stop reads the status.
		close(exited)
	}()
	s.await("listen", func() bool { return listening.MatchString(s.Greeting()) })
	s.direct = listening.FindStringSubmatch(s.Greeting())[1]
	if !s.Unready {
		s.await("be ready", s.Ready)
	}
	s.front.attach(s.direct)
}

func (s *Server) open(name string, mode int) *os.File {
	file, err := os.OpenFile(filepath.Join(s.logs, name), os.O_CREATE|os.O_WRONLY|mode, 0o600)
	require.NoError(s.t, err)
	return file
}

func (s *Server) await(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.After(Patience); !done(); {
		select {
		case <-s.exited:
			s.t.Fatalf("bothyd ended before it could %s: %v", what, s.command.ProcessState)
		case <-deadline:
			s.t.Fatalf("bothyd did not %s in %v", what, Patience)
		case <-time.After(Tick):
		}
	}
}

// Ready reports whether this process answers /readyz with success. It bypasses the load balancer.
func (s *Server) Ready() bool {
	reply, err := (&http.Client{Timeout: Patience}).Get(s.direct + "/readyz")
	if err != nil {
		return false
	}
	defer reply.Body.Close()
	return reply.StatusCode == http.StatusOK
}

// Metric returns the value of one series in this process's /metrics. It bypasses the load balancer.
func (s *Server) Metric(series string) float64 {
	s.t.Helper()
	reply, err := NewClient(s.t, s.direct, "").Try(http.MethodGet, "/metrics", nil)
	require.NoError(s.t, err)
	_, rest, _ := strings.Cut(string(reply.Body), "\n"+series+" ")
	var value float64
	_, err = fmt.Sscan(rest, &value)
	require.NoError(s.t, err, series)
	return value
}

// Stop sends SIGTERM, and expects a clean exit.
func (s *Server) Stop() {
	s.t.Helper()
	s.end(syscall.SIGTERM)
	s.Wait()
}

// Wait waits for a process that has been told to stop, and expects a clean exit.
func (s *Server) Wait() {
	s.t.Helper()
	s.end(syscall.Signal(0))
	assert.Zero(s.t, s.command.ProcessState.ExitCode(), "the exit status of bothyd")
}

// Kill ends the process as a crash would.
func (s *Server) Kill() { s.end(syscall.SIGKILL) }

// RequireCrashed ends the test unless the process has ended by SIGKILL, as it does at a crash point.
// Call it only once the process has ended.
func (s *Server) RequireCrashed() {
	s.t.Helper()
	s.end(syscall.Signal(0))
	state := s.command.ProcessState
	require.Equal(s.t, syscall.SIGKILL, state.Sys().(syscall.WaitStatus).Signal(), "bothyd ended with %v", state)
}

// Restart is Stop and Start.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	s.Start()
}

func (s *Server) end(signal syscall.Signal) {
	if s.command == nil {
		return
	}
	s.front.detach(s.direct)
	_ = s.command.Process.Signal(signal) // It may have ended already.
	select {
	case <-s.exited:
	case <-time.After(Patience):
		s.t.Errorf("bothyd outlived %v by %v", signal, Patience)
		_ = s.command.Process.Kill()
		<-s.exited
	}
}

// Process returns the running process, so that a test can send it other signals.
func (s *Server) Process() *os.Process { return s.command.Process }

// Direct returns the process's own URL, which bypasses the load balancer. It changes with each start.
func (s *Server) Direct() string { return s.direct }

// Greeting returns what the server has printed on standard output since it was last started.
func (s *Server) Greeting() string { return s.read(filepath.Join(s.logs, "stdout")) }

// Log returns what the server has logged, over all its starts.
func (s *Server) Log() string { return s.read(filepath.Join(s.logs, "stderr")) }

// AdminToken reads the administrator's token from the data folder. Only a server with the control role writes one.
func (s *Server) AdminToken() string {
	return strings.TrimSpace(s.read(filepath.Join(s.Data, "admin.token")))
}

// Admin returns a client that calls the API as the administrator.
func (s *Server) Admin() *Client { return s.As(s.AdminToken()) }

// As returns a client that calls the API with a token or a credential.
func (s *Server) As(token string) *Client { return NewClient(s.t, s.URL, token) }

func (s *Server) read(path string) string {
	content, err := os.ReadFile(path)
	require.NoError(s.t, err)
	return string(content)
}

// Fsck runs "git fsck --strict" on every repository in a data folder whose servers have stopped.
// It fails the test if the folder holds no repository.
func Fsck(t testing.TB, data string) {
	t.Helper()
	checked := 0
	err := filepath.WalkDir(filepath.Join(data, "repos"), func(path string, entry os.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || !strings.HasSuffix(path, ".git") {
			return err
		}
		output, err := exec.Command("git", "--git-dir", path, "fsck", "--strict").CombinedOutput()
		assert.NoError(t, err, "git fsck --strict in %s:\n%s", path, output)
		checked++
		return filepath.SkipDir
	})
	assert.NoError(t, err)
	assert.NotZero(t, checked, "there is no repository to check in %s", data)
}
