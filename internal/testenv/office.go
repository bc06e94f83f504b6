package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// systemPython is the interpreter that Debian's packages install for, and the only one that can drive LibreOffice.
const systemPython = "/usr/bin/python3"

// Spreadsheets runs Python code that can import openpyxl and the module calc, which edits workbooks in LibreOffice. It returns what the code prints.
func Spreadsheets(t testing.TB, dir string, args ...string) string {
	t.Helper()
	const howToGet = "apt-get install libreoffice-calc python3-uno python3-openpyxl python3-pil"
	Program(t, "soffice", howToGet)
	if exec.Command(systemPython, "-c", "import uno, openpyxl, PIL").Run() != nil {
		Missing(t, "Python with uno, openpyxl and Pillow", howToGet)
	}
	command := exec.Command(systemPython, append([]string{"-B", "-W", "ignore"}, args...)...)
	command.Dir, command.Env = dir, append(os.Environ(), "PYTHONPATH="+filepath.Join(ModuleRoot(t), "internal", "testenv", "testdata"))
	EndWithTests(command)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}
