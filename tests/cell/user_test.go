package cell_test

import (
	"crypto/rand"
	"errors"
	"os/exec"
	"testing"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

func checkout(t *testing.T, client *harness.Client, project string) *harness.Sandbox {
	sandbox := harness.NewSandbox(t, client)
	sandbox.Run("bothy", "checkout", project, ".")
	return sandbox
}

func clone(t *testing.T, client *harness.Client, project string) *harness.Sandbox {
	testenv.Program(t, "git-lfs", "install the package git-lfs")
	sandbox := harness.NewSandbox(t, client)
	sandbox.Run("git", "lfs", "install", "--skip-repo")
	sandbox.Run("git", "clone", client.GitURL(project), ".")
	return sandbox
}

func commit(sandbox *harness.Sandbox, message string) {
	sandbox.Run("git", "add", "--all")
	sandbox.Run("git", "commit", "--message", message)
}

// withStatus turns the error of Sandbox.Try into an exit status.
func withStatus(output string, err error) (string, int) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return output, exit.ExitCode()
	} else if err != nil {
		return err.Error(), -1
	}
	return output, 0
}

// randomBinary returns unique binary content, which the server stores in LFS.
func randomBinary() string { return "\x00" + rand.Text() }
