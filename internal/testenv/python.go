package testenv

import (
	"io/fs"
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

// PythonPackage returns the folder of the Python SDK, and makes the test depend on its files.
func PythonPackage(t testing.TB) string {
	t.Helper()
	return DependOn(t, "clients/python")
}

// DependOn returns the full path of a file or folder of the module that only a program started by the test reads.
// It looks at every file there, since Go otherwise reuses the test's result after they change.
func DependOn(t testing.TB, name string) string {
	t.Helper()
	root := filepath.Join(ModuleRoot(t), name)
	if err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
		_, err := os.Stat(path)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return root
}
