package python

import (
	"flag"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

//nolint:gochecknoglobals // A test flag must be a global.
var (
	examples = flag.Int("examples", 2, "how many requests schemathesis generates for each operation")
	phases   = flag.String("phases", "examples,fuzzing", "add coverage, to try the limits of every field")
	seed     = flag.Int("seed", 1, "the seed of those requests")
)

const schemathesisConfig = `
headers = { Authorization = "Bearer ${TOKEN}" }
[parameters]
"path.project" = "acme"
"path.repo" = "files"
[checks.negative_data_rejection]
expected-statuses = ["4xx"]
# Go's HTTP server answers a huge address by itself, in plain text.
[[operations]]
include-operation-id = "putFile"
checks.content_type_conformance.enabled = false
`

// These would end the run's own project or access, wait for ever, need a model, or give the server another host's address.
const leftOut = "^(deleteProject|updateProject|deleteRepo|revokeUserToken|streamEvents|ask|heartbeat)$"

// TestSchemathesis sends requests that are generated from the spec, valid and not, and checks each reply against it.
func TestSchemathesis(t *testing.T) {
	t.Parallel()
	program := filepath.Join(filepath.Dir(testenv.Python(t)), "schemathesis")
	server := harness.Start(t, harness.Options{})
	server.Admin().CreateProject("acme")
	server.Admin().Do(http.MethodPut, "/repos/acme/files/file?path=notes/plan.md", "Launch in May.\n").Want(http.StatusOK)
	run := exec.CommandContext(t.Context(), program, "run", server.Direct()+"/openapi.yaml", "--url", server.Direct()+"/api/v1",
		"--phases", *phases, "--max-examples", strconv.Itoa(*examples), "--seed", strconv.Itoa(*seed), "--exclude-operation-id-regex", leftOut,
		// A schema cannot say which cursors, names and versions exist, so a request that fits it may still be refused.
		"--exclude-checks", "positive_data_acceptance", "--suppress-health-check", "all")
	run.Dir = t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(run.Dir, "schemathesis.toml"), []byte(schemathesisConfig), 0o600))
	run.Env = append(os.Environ(), "TOKEN="+server.AdminToken())
	testenv.EndWithTests(run)
	output, err := run.CombinedOutput()
	t.Logf("%s", output)
	require.NoError(t, err)
	require.Regexp(t, `Tested: [89]\d|Tested: 1\d\d`, string(output))
}
