package python

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

func TestPytest(t *testing.T) {
	python := testenv.Python(t)
	root := testenv.ModuleRoot(t)
	// Go reuses a test's result unless a file that the test itself looked at has changed.
	for _, input := range []string{"clients/python", "README.md", "docs"} {
		require.NoError(t, filepath.WalkDir(filepath.Join(root, input), func(path string, _ fs.DirEntry, _ error) error {
			_, err := os.Stat(path)
			return err
		}))
	}

	server := harness.Start(t, harness.Options{})
	pytest := exec.CommandContext(t.Context(), python, "-m", "pytest", "--quiet", "--tb=short", "--basetemp", t.TempDir())
	pytest.Dir = filepath.Join(root, "clients", "python")
	pytest.Env = append(os.Environ(), "BOTHY_TEST_URL="+server.URL, "BOTHY_TEST_TOKEN="+server.AdminToken(), "PYTHONDONTWRITEBYTECODE=1")
	testenv.EndWithTests(pytest)
	output, err := pytest.CombinedOutput()
	t.Logf("%s", output)
	require.NoError(t, err)
}
