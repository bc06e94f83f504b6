package sdks

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

// copyTypeScript copies the SDK's sources to a folder. Reading them here also tells Go's test cache that the test depends on them.
func copyTypeScript(t *testing.T, to string) {
	from := testenv.TypeScript(t)
	for _, folder := range []string{"src", "test"} {
		require.NoError(t, os.CopyFS(filepath.Join(to, folder), os.DirFS(filepath.Join(from, folder))))
	}
	for _, name := range []string{".npmrc", "package.json", "package-lock.json", "tsconfig.json", "tsconfig.build.json"} {
		content, err := os.ReadFile(filepath.Join(from, name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(to, name), content, 0o600))
	}
}

// compileTypeScript returns a copy of the SDK in which it and its tests are JavaScript. The types are left to "make lint".
func compileTypeScript(t *testing.T) string {
	dir := t.TempDir()
	copyTypeScript(t, dir)
	require.NoError(t, os.Symlink(filepath.Join(testenv.TypeScript(t), "node_modules"), filepath.Join(dir, "node_modules")))
	esbuild(t, dir, "src/**/*.ts", "--outdir=dist")
	esbuild(t, dir, "test/*.ts", "--outdir=test")
	return dir
}

func esbuild(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return run(t, program(t, dir, "node_modules/.bin/esbuild", append(args, "--target=es2022", "--log-level=warning")...))
}

func node(t *testing.T, dir string, args ...string) *exec.Cmd {
	return program(t, dir, "node", args...)
}

func program(t *testing.T, dir, name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), name, args...)
	command.Dir = dir
	testenv.EndWithTests(command)
	return command
}

// run returns what a command prints, and ends the test if it fails.
func run(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s:\n%s", command, output)
	return string(output)
}
