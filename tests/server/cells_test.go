package server_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

func TestManagingCellsFromTheCLI(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	admin := server.Admin()
	run := func(token string, wantStatus int, line string) string {
		command := exec.Command(filepath.Join(harness.Bin(t), "bothy"), strings.Fields(line)...)
		command.Env = []string{"HOME=" + t.TempDir(), "BOTHY_URL=" + server.URL, "BOTHY_TOKEN=" + token}
		output, err := command.Output()
		require.Equal(t, wantStatus, command.ProcessState.ExitCode(), "%s: %v", line, err)
		return strings.TrimSpace(string(output))
	}
	east := server.As(run(admin.Token, 0, "cell token create east"))
	east.Do("POST", "/cells/east/heartbeat", `{"url": "http://127.0.0.1:1"}`).Want(200)
	assert.Regexp(t, `east +http://127.0.0.1:1 +open +live +0 repositories`, run(admin.Token, 0, "cell list"))

	assert.Equal(t, "default is closed to new repositories", run(admin.Token, 0, "cell close default"))
	admin.CreateProject("far")
	assert.Equal(t, "east", admin.Locate("far/files").Cell)
	assert.Equal(t, "default is open to new repositories", run(admin.Token, 0, "cell open default"))
	admin.CreateProject("near")
	assert.Equal(t, "default", admin.Locate("near/files").Cell)
	run(admin.Token, 1, "cell close nowhere")
	run(admin.CreateUser("mira").Token, 5, "cell close east")

	id, _, _ := strings.Cut(run(admin.Token, 0, "cell token list east"), " ")
	run(admin.Token, 0, "cell token revoke east "+id)
	east.Do("POST", "/cells/east/heartbeat", "{}").Want(401)
}
