package cell_test

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// user works in one folder, with bothy or with stock Git.
type user struct {
	t   *testing.T
	dir string
	env []string
}

func newUser(t *testing.T, client *harness.Client) *user {
	return &user{t: t, dir: t.TempDir(), env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "BOTHY_URL=" + client.URL, "BOTHY_TOKEN=" + client.Token,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0",
	}}
}

func checkout(t *testing.T, client *harness.Client, project string) *user {
	u := newUser(t, client)
	u.must("bothy", "checkout", project, ".")
	return u
}

func clone(t *testing.T, client *harness.Client, project string) *user {
	testenv.Program(t, "git-lfs", "install the package git-lfs")
	u := newUser(t, client)
	u.must("git", "config", "--global", "user.name", "Mira Example")
	u.must("git", "config", "--global", "user.email", "mira@example.com")
	u.must("git", "lfs", "install", "--skip-repo")
	u.must("git", "clone", strings.Replace(client.URL, "://", "://me:"+client.Token+"@", 1)+"/git/"+project+"/files.git", ".")
	return u
}

// run returns all that a program prints, and its exit status.
func (u *user) run(program string, args ...string) (string, int) {
	if program == "bothy" {
		program = filepath.Join(harness.Bin(u.t), program)
	}
	command := exec.CommandContext(u.t.Context(), program, args...)
	command.Dir, command.Env = u.dir, u.env
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		return err.Error(), -1
	}
	return string(output), command.ProcessState.ExitCode()
}

// must does not end the test, so goroutines may call it.
func (u *user) must(program string, args ...string) string {
	u.t.Helper()
	output, status := u.run(program, args...)
	assert.Zero(u.t, status, "%s %s:\n%s", program, strings.Join(args, " "), output)
	return output
}

func (u *user) commit(message string) {
	u.must("git", "add", "--all")
	u.must("git", "commit", "--message", message)
}

func (u *user) write(path, content string) {
	assert.NoError(u.t, os.WriteFile(filepath.Join(u.dir, path), []byte(content), 0o600))
}

func (u *user) read(path string) string {
	content, err := os.ReadFile(filepath.Join(u.dir, path))
	require.NoError(u.t, err)
	return string(content)
}

// binary returns new content that belongs in LFS.
func binary() string { return "\x00" + rand.Text() }
