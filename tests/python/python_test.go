package python

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

func TestPytest(t *testing.T) {
	t.Parallel()
	python := testenv.Python(t)
	testenv.DependOn(t, "README.md")
	testenv.DependOn(t, "docs")

	server := harness.Start(t, harness.Options{})
	pytest := exec.CommandContext(t.Context(), python, "-m", "pytest", "--quiet", "--tb=short", "--basetemp", t.TempDir())
	pytest.Dir = testenv.PythonPackage(t)
	pytest.Env = append(os.Environ(), "BOTHY_TEST_URL="+server.URL, "BOTHY_TEST_TOKEN="+server.AdminToken(), "PYTHONDONTWRITEBYTECODE=1")
	testenv.EndWithTests(pytest)
	output, err := pytest.CombinedOutput()
	t.Logf("%s", output)
	require.NoError(t, err)
}
