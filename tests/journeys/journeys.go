// Package journeys runs the testscript files in testdata, each against a new live
// deployment, with the real bothy, git, git-lfs, rg, curl, jq and python3.
//
// A script starts with these variables:
//
//	BOTHY_URL, BOTHY_TOKEN   the server, and the administrator's token
//	SERVER                   its HOST:PORT, as in http://me:$BOTHY_TOKEN@$SERVER/git/acme/files.git
//	HOME                     a private folder, where Git has a user's name and LFS is installed
//	ROOT                     the module's folder
//	DOCUMENTS                real documents, under the condition [documents]
//
// and has these commands besides testscript's own:
//
//	exits STATUS PROGRAM [ARG…]   exec, expecting exactly this exit status
//	eventually PROGRAM [ARG…]     exec, again and again until it succeeds
//	capture NAME [REGEXP]         set a variable to the last stdout, trimmed, or to REGEXP's group in it
//	random FILE SIZE              write bytes, such as 3MiB, that depend only on FILE as written
//	restart                       stop the deployment and start it again
//	server stop|start             the same in two steps; meanwhile connections are refused
//
// When a script ends, every repository must pass "git fsck --strict".
package journeys

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

const gitConfig = `[user]
	name = Mira Example
	email = mira@example.com
[init]
	defaultBranch = main
[filter "lfs"]
	clean = git-lfs clean -- %f
	smudge = git-lfs smudge -- %f
	process = git-lfs filter-process
	required = true
`

// Deployment is what one script runs against.
type Deployment struct {
	URL        string
	AdminToken string
	// Servers are started in this order, and stopped in the reverse.
	Servers []*harness.Server
}

type deploymentKey struct{}

// Run runs every script as a parallel subtest. It calls deploy to start a new deployment for each.
func Run(t *testing.T, deploy func(t testing.TB) Deployment) {
	for _, program := range []string{"git", "git-lfs", "curl", "jq", "python3"} {
		testenv.Program(t, program, "install the package "+program)
	}
	testenv.Program(t, "rg", "install the package ripgrep")
	root := testenv.ModuleRoot(t)
	bin := harness.Bin(t)
	documents := filepath.Join(root, "..", "shared", "documents")
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(root, "tests", "journeys", "testdata"),
		RequireExplicitExec: true,
		Cmds:                commands(),
		Condition: func(condition string) (bool, error) {
			if condition != "documents" {
				return false, fmt.Errorf("unknown condition %q", condition)
			}
			_, err := os.Stat(documents)
			return err == nil, nil
		},
		Setup: func(env *testscript.Env) error {
			t := env.T().(testing.TB)
			deployment := deploy(t)
			home := t.TempDir()
			t.Cleanup(func() { deployment.stopAndCheck(t) })
			env.Values[deploymentKey{}] = deployment
			for name, value := range map[string]string{
				"BOTHY_URL": deployment.URL, "BOTHY_TOKEN": deployment.AdminToken, "SERVER": strings.TrimPrefix(deployment.URL, "http://"),
				"HOME": home, "ROOT": root, "DOCUMENTS": documents, "PATH": bin + string(filepath.ListSeparator) + env.Getenv("PATH"),
				"GIT_CONFIG_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C.UTF-8",
			} {
				env.Setenv(name, value)
			}
			return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o600)
		},
	})
}

func (d Deployment) start() {
	for _, server := range d.Servers {
		server.Start()
	}
}

func (d Deployment) stop() {
	for _, server := range slices.Backward(d.Servers) {
		server.Stop()
	}
}

func (d Deployment) stopAndCheck(t testing.TB) {
	d.stop()
	if t.Skipped() {
		return
	}
	checked := map[string]bool{}
	for _, server := range d.Servers {
		if !checked[server.Data] {
			checked[server.Data] = true
			harness.Fsck(t, server.Data)
		}
	}
}
