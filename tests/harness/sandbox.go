package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Sandbox is a folder in which a user runs bothy or stock Git. No method ends the test,
// so goroutines may call them.
type Sandbox struct {
	Dir string
	Env []string

	t testing.TB
}

// NewSandbox makes an empty folder and a home directory, and an environment with the client's URL and token.
func NewSandbox(t testing.TB, client *Client) *Sandbox {
	Bin(t)
	s := &Sandbox{Dir: t.TempDir(), t: t, Env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "BOTHY_URL=" + client.URL, "BOTHY_TOKEN=" + client.Token,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0",
		"GIT_AUTHOR_NAME=Mira Example", "GIT_AUTHOR_EMAIL=mira@example.com", "GIT_COMMITTER_NAME=Mira Example", "GIT_COMMITTER_EMAIL=mira@example.com",
	}}
	if defaultBuild(t) == Race {
		s.failOnDataRaces()
	}
	return s
}

// failOnDataRaces sends the race detector's reports to files, and fails the test at its end if there
// are any. The exit status would not show a race in a command that is killed or is expected to fail.
func (s *Sandbox) failOnDataRaces() {
	reports := s.t.TempDir()
	// By default a program that is built with the race detector sleeps for a second before it exits.
	s.Env = append(s.Env, fmt.Sprintf("GORACE=atexit_sleep_ms=0 log_path=%q", filepath.Join(reports, "race")))
	s.t.Cleanup(func() {
		entries, err := os.ReadDir(reports)
		assert.NoError(s.t, err)
		for _, entry := range entries {
			report, err := os.ReadFile(filepath.Join(reports, entry.Name()))
			assert.NoError(s.t, err)
			s.t.Errorf("the race detector reported on bothy:\n%s", report)
		}
	})
}

// GitURL returns the Git URL of a project's "files" repository, with the client's token as the password.
func (c *Client) GitURL(project string) string {
	return strings.Replace(c.URL, "://", "://me:"+c.Token+"@", 1) + "/git/" + project + "/files.git"
}

// Command prepares a program to run in the folder.
func (s *Sandbox) Command(program string, args ...string) *exec.Cmd {
	if program == "bothy" {
		program = filepath.Join(Bin(s.t), program)
	}
	command := exec.CommandContext(s.t.Context(), program, args...)
	command.Dir = s.Dir
	command.Env = s.Env
	return command
}

// Try runs a program and returns its output. If the program fails, the error includes that output too.
func (s *Sandbox) Try(program string, args ...string) (string, error) {
	output, err := s.Command(program, args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, output)
	}
	return string(output), err
}

// Run runs a program and returns its output. The test fails if the program does.
func (s *Sandbox) Run(program string, args ...string) string {
	s.t.Helper()
	output, err := s.Try(program, args...)
	assert.NoError(s.t, err)
	return output
}

// Write makes or replaces a file, and the folders above it.
func (s *Sandbox) Write(path, content string) {
	s.t.Helper()
	path = filepath.Join(s.Dir, path)
	assert.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	assert.NoError(s.t, os.WriteFile(path, []byte(content), 0o600))
}

// Read returns a file's content.
func (s *Sandbox) Read(path string) string {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.Dir, path))
	assert.NoError(s.t, err)
	return string(content)
}
