package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Python returns the interpreter of the environment that "make python" creates, or ends the test as Missing does. It has the packages
// in clients/python/requirements-dev.txt, whose programs are in the same folder. To import bothy, put clients/python/src on PYTHONPATH.
func Python(t testing.TB) string {
	t.Helper()
	ask := exec.Command(Program(t, "make", "apt-get install make"), "--silent", "--no-print-directory", "python-path")
	ask.Dir = ModuleRoot(t)
	output, err := ask.Output()
	if err != nil {
		t.Fatalf("make python-path: %v", err)
	}
	folder := strings.TrimSpace(string(output))
	if _, err := os.Stat(filepath.Join(folder, "complete")); err != nil {
		Missing(t, "the Python test environment", `run "make python", which needs Python 3.11 or later`)
	}
	return filepath.Join(folder, "bin", "python")
}
