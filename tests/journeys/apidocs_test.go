package journeys_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

var fenced = regexp.MustCompile("(?ms)^```(bash|text)\n(.*?)^```$")

func TestTheAPIDocsCommandsPrintWhatTheyShow(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"bash", "curl", "jq"} {
		testenv.Program(t, program, "install the package "+program)
	}
	page, err := os.ReadFile(filepath.Join(testenv.ModuleRoot(t), "docs", "api.md"))
	require.NoError(t, err)
	blocks := map[string]string{}
	for _, block := range fenced.FindAllStringSubmatch(string(page), -1) {
		blocks[block[1]] += block[2]
	}
	require.NotEmpty(t, blocks["text"])

	server := harness.Start(t, harness.Options{})
	ctx, cancel := context.WithTimeout(t.Context(), 2*harness.Patience)
	defer cancel()
	// The output goes to files, because the event stream's curl outlives the script and would keep a pipe open.
	dir := t.TempDir()
	script := exec.CommandContext(ctx, "bash", "-e", "-u", "-o", "pipefail", "-c", "exec > out 2> err\n"+blocks["bash"])
	script.Dir = dir
	script.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "BOTHY_URL=" + server.URL, "BOTHY_TOKEN=" + server.AdminToken()}
	failure := script.Run()
	out, _ := os.ReadFile(filepath.Join(dir, "out"))
	errs, _ := os.ReadFile(filepath.Join(dir, "err"))
	assert.NoError(t, failure, "%s", errs)
	assert.Equal(t, blocks["text"], string(out))
}
