package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// TypeScript returns the folder of the TypeScript SDK. It ends the test as Missing does unless Node.js
// is on the PATH and the SDK's pinned packages are installed.
func TypeScript(t testing.TB) string {
	t.Helper()
	Program(t, "node", "install Node.js 20 or later")
	dir := filepath.Join(ModuleRoot(t), "clients", "typescript")
	// npm writes this file last.
	if _, err := os.Stat(filepath.Join(dir, "node_modules", ".package-lock.json")); err != nil {
		Missing(t, "the TypeScript SDK's packages", `run "make node-modules"`)
	}
	return dir
}

// Node prepares a command that runs an ES module, which may import the packages that the TypeScript SDK pins.
func Node(t testing.TB, script string, args ...string) *exec.Cmd {
	t.Helper()
	// Node.js looks for packages only beside and above a module, so a copy runs beside a link to them.
	packages, dir := filepath.Join(TypeScript(t), "node_modules"), t.TempDir()
	source, err := os.ReadFile(script)
	if err != nil {
		t.Fatal(err)
	}
	copied := filepath.Join(dir, "main.mjs")
	if err := os.WriteFile(copied, source, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(packages, filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "node", append([]string{copied}, args...)...)
	EndWithTests(command)
	return command
}
