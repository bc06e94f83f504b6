package release_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

func TestTheReleaseRefusesTheFlagsForTests(t *testing.T) {
	for _, flag := range []string{
		"--crash-at", "--collection-grace", "--credential-lifetime", "--link-lifetime", "--maintenance-interval", "--stall-timeout", "--undelete-window",
	} {
		// With --help, a bothyd that accepts the flag prints its usage and starts no server.
		args := []string{"serve", flag + "=1s", "--help"}
		output, err := harness.TestHooks.Command(t, args...).CombinedOutput()
		require.NoError(t, err, "the build for tests accepts %s: %s", flag, output)

		release := harness.Release.Command(t, args...)
		output, err = release.CombinedOutput()
		assert.Equal(t, 2, release.ProcessState.ExitCode(), "%s: %v", flag, err)
		assert.Contains(t, string(output), "unknown flag: "+flag)
	}
}

// Even a stripped Go program holds the names of its functions and source files, for stack traces.
func TestTheReleaseHoldsNoCodeThatKillsItself(t *testing.T) {
	read := func(build harness.Build, program string) []byte {
		content, err := os.ReadFile(filepath.Join(build.Bin(t), program))
		require.NoError(t, err)
		return content
	}
	withHooks, server, cli := read(harness.TestHooks, "bothyd"), read(harness.Release, "bothyd"), read(harness.Release, "bothy")
	for _, text := range []string{"crashpoint.killProcess", "_testhooks.go", "crash-at"} {
		require.True(t, bytes.Contains(withHooks, []byte(text)), "the build for tests lacks %q, so its absence from the release would prove nothing", text)
		assert.False(t, bytes.Contains(server, []byte(text)), "bothyd holds %q", text)
		assert.False(t, bytes.Contains(cli, []byte(text)), "bothy holds %q", text)
	}
}

func TestTheQuickStartInTheREADMEWorks(t *testing.T) {
	const defaultURL = "http://127.0.0.1:7420"
	readme, err := os.ReadFile(filepath.Join(testenv.ModuleRoot(t), "README.md"))
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)```sh\n(export PATH=.*?)```").FindSubmatch(readme)
	require.NotNil(t, block, "the README has no block of commands that begins by setting the PATH")
	script := string(block[1])
	require.Contains(t, script, defaultURL)

	// The folder is laid out as "make run" leaves it. Only the server's port differs.
	dir := t.TempDir()
	require.NoError(t, os.Symlink(harness.Release.Bin(t), filepath.Join(dir, "bin")))
	server := harness.Start(t, harness.Options{Build: harness.Release, Data: filepath.Join(dir, "bothy-data")})
	terminal := harness.NewSandbox(t, server.As(""))
	terminal.Dir = dir
	terminal.Env = append(terminal.Env, "TMPDIR="+t.TempDir())

	output := terminal.Run("sh", "-ec", strings.ReplaceAll(script, defaultURL, server.URL)+"test -d .bothy\ntest ! -e notes.md\n")

	assert.Regexp(t, `analyst for admin \(run night-1\): Add the Q3 notes`, output)
	head := harness.Decode[models.Head](server.Admin().Do(http.MethodGet, "/repos/acme/files/head", nil).Want(http.StatusOK))
	assert.EqualValues(t, 2, head.Version, "the submit and its undo")
}
