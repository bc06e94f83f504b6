// Package testenv finds the programs and files that tests need from their machine.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Program returns the path of a program on the PATH, or ends the test as Missing does.
func Program(t testing.TB, name, howToGet string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name, howToGet)
	}
	return path
}

// Missing skips the test because a program is missing. With CI=true it fails the test instead, so
// that a green run never hides tests that did not run.
func Missing(t testing.TB, name, howToGet string) {
	t.Helper()
	end := t.Skipf
	if os.Getenv("CI") == "true" {
		end = t.Fatalf
	}
	end("this test needs %s: %s", name, howToGet)
}

// ModuleRoot returns the folder that holds go.mod.
func ModuleRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			t.Fatal("the test does not run inside the module")
		}
		dir = parent
	}
}

// SharedDocuments returns the folder of real documents kept beside the module.
// They are not part of the project, so without them the test skips, in CI too.
func SharedDocuments(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(filepath.Join(ModuleRoot(t), "..", "shared", "documents"))
	if err != nil {
		t.Skip("this test reads real documents from ../shared/documents, beside the module")
	}
	return dir
}
