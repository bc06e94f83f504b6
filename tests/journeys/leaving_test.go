package journeys_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

func TestThePageOnLeavingSavesEverything(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"bash", "git-lfs", "jq"} {
		testenv.Program(t, program, "install the package "+program)
	}
	page, err := os.ReadFile(filepath.Join(testenv.ModuleRoot(t), "docs", "leaving.md"))
	require.NoError(t, err)
	server := harness.Start(t, harness.Options{})
	owner := server.Admin().CreateUser("olga")
	owner.CreateProject("acme")
	owner.Do("POST", "/projects/acme/repos", `{"name": "brain", "kind": "knowledge"}`).Want(201)
	agent := server.As(owner.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "analyst", Run: "night-7"}).Token)
	for _, file := range [][2]string{
		{"files/file?path=scan.bin", "\x00first"}, {"files/file?path=scan.bin", "\x00second"},
		{"files/file?path=memo.rtf", `{\rtf1 The lease ends.}`}, {"brain/file?path=idea.md", "idea\n"},
	} {
		head := harness.Decode[models.Head](agent.Do("GET", "/repos/acme/files/head", nil).Want(200))
		base := map[bool]string{true: "&base=1"}[head.Version == 1]
		agent.Do("PUT", "/repos/acme/"+file[0]+"&message=Add"+base, file[1]).Want(200)
	}

	box := harness.NewSandbox(t, owner)
	box.Env = append(box.Env, "PATH="+harness.Bin(t)+string(filepath.ListSeparator)+os.Getenv("PATH"))
	box.Run("git", "lfs", "install", "--skip-repo")
	box.Run("bash", "-c", fenced.FindStringSubmatch(string(page))[2])
	server.Stop()

	assert.Equal(t, "idea\n", box.Read("repos/brain/idea.md"))
	assert.Equal(t, "\x00second", box.Read("repos/files/scan.bin"))
	box.Run("git", "-C", "repos/files", "checkout", "HEAD~2")
	assert.Equal(t, "\x00first", box.Read("repos/files/scan.bin"))
	box.Run("git", "-C", "repos/files", "fsck")
	box.Run("git", "-C", "repos/files", "lfs", "fsck")
	assert.Contains(t, box.Run("grep", "-r", "lease", "text/files/_parsed"), "The lease ends.")
	assert.Contains(t, box.Read("files.history.json"), `"run":"night-7"`)
	assert.Contains(t, box.Read("brain.contract.json"), `"text_only":true`)
	assert.Contains(t, box.Read("members.json"), "olga")
	assert.Contains(t, box.Read("audit.json"), "token.create")
}
