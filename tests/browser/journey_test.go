package browser

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

func TestANewMemberAddsDocumentsAndUndoesARun(t *testing.T) {
	server := harness.Start(t, harness.Options{})
	b := openTab(t, server.URL)
	firstLink := regexp.MustCompile(`#/signin/\S+`).FindString(server.Greeting())
	b.open(firstLink)
	b.see("No projects yet")
	b.screenshot("no-projects")
	b.click("New project")
	b.fill("Name", "acme\r")
	b.see("No files yet")
	b.screenshot("no-files")
	b.click("Members")
	b.click("Invite")
	b.click("Make the link")
	invitation := b.secret()
	b.click("Sign out")
	b.click("Sign out anyway")
	b.see("paste a token")
	b.screenshot("sign-in")
	b.open(firstLink)
	b.see("This link does not work")

	b.open(invitation)
	b.see("Join acme", "admin has invited you as a writer")
	b.screenshot("invitation")
	b.fill("Choose a user name", "Noor\t"+otters+"\t"+otters+"\r")
	b.see("No files yet", "noor")
	assert.Equal(t, "[]", await[string](b, `"[" + document.cookie + "]"`), "no script can read the session")

	b.drop(filepath.Join(onDisk(t, files{
		"Q3/memo.docx": wordFile(t, "The lease ends in March."), "Q3/numbers/budget.xlsx": workbook(t, 1),
		"Q3/plan.md": "# Plan\n\nRenew the lease.\n", "Q3/empty.txt": "", "Q3/.DS_Store": "junk", "Q3/~$memo.docx": "lock",
	}), "Q3"))
	b.see("Uploaded 4 files.", "Left out 2 system files")
	b.click("Q3")
	b.click("memo.docx")
	b.see("The lease ends in March.", "Download")
	b.click("Q3")
	b.click("numbers")
	b.click("budget.xlsx")
	b.see("Travel budget")

	b.click("Agents")
	b.click("New token")
	b.fill("Agent name", "analyst")
	b.fill("Run", "night-7\r")
	token := b.secret()
	b.click("History")
	b.see("Upload 4 files")
	actAsAgent(t, server, token)
	b.see("Since your last visit", "run night-7", "Agent for noor · 2 versions")
	b.click("Review")
	b.see("Renew the lease.", "Cancel the lease.")

	b.click("Undo run…")
	b.see("2 files will change", "Deleted Q3/summary.md")
	server.Admin().Do(http.MethodGet, api+"/file?path=Q3/summary.md", nil).Want(http.StatusOK)
	b.click("Undo the run")
	b.see("Done, as version 4.")
	server.Admin().Do(http.MethodGet, api+"/file?path=Q3/summary.md", nil).Want(http.StatusNotFound)
	b.click("Files")
	b.click("Q3")
	b.click("plan.md")
	b.see("Renew the lease.")
}

// actAsAgent reads the member's document and makes two changes, as an MCP client of "bothy mcp".
func actAsAgent(t *testing.T, server *harness.Server, token string) {
	command := exec.Command(filepath.Join(harness.Bin(t), "bothy"), "mcp")
	command.Env = []string{"BOTHY_URL=" + server.URL, "BOTHY_TOKEN=" + token, "HOME=" + t.TempDir()}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "analyst"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	require.NoError(t, err)
	defer session.Close()
	call := func(tool string, arguments map[string]any) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		require.NoError(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		require.False(t, result.IsError, text)
		return text
	}
	assert.Contains(t, call("read", map[string]any{"path": "Q3/memo.docx"}), "The lease ends in March.")
	call("write", map[string]any{"path": "Q3/summary.md", "text": "It ends in March.\n"})
	call("edit", map[string]any{"path": "Q3/plan.md", "old": "Renew", "new": "Cancel"})
}

func TestOwnersManageAProjectAndReadersOnlyRead(t *testing.T) {
	w := newWorkspace(t)
	noor := w.server.Admin().CreateUser("noor")
	put(w.mira, "Start", files{"plan.md": "a\n"})
	w.open(pages + "settings")
	w.click("Change limits")
	w.fill("Files", "4321\r")
	w.see("3 of 4,321")
	w.click("New repository")
	w.fill("Name", "brain\r")
	w.see("No files yet")

	w.agent("analyst", "night-7")
	w.click("Agents")
	w.click("Revoke")
	w.see("Revoke this token?")
	w.click("Revoke")
	w.see("No agent has access")

	w.click("Members")
	w.click("Add a user")
	w.fill("User name", "nobody\r")
	await[bool](w.tab, `!!document.querySelector("dialog [role=alert]")`)
	w.fill("User name", "noor\tR")
	w.click("Add")
	w.see("noor reader")

	w.click("Settings")
	w.click("Delete…")
	w.fill("Type acme to confirm", "acme\r")
	w.click("Bring back")
	w.fill("Name", "acme-old\r")
	w.see("plan.md", "acme-old")

	w.click("Sign out")
	w.fill("Token", "wrong\r")
	await[bool](w.tab, `!!document.querySelector("[role=alert]")`)
	w.fill("Token", " "+noor.Token+" \r")
	w.see("plan.md", "noor")
	assert.NotContains(t, w.text(), "Upload")
	w.click("plan.md")
	w.see("Download")
	assert.NotContains(t, w.text(), "Edit")
}

func TestAnAdministratorSaysWhoMayCreateProjects(t *testing.T) {
	server := harness.Start(t, harness.Options{})
	noor := server.Admin().CreateUser("noor")
	b := openTab(t, server.URL)
	b.signIn(server.AdminToken())
	b.click("admin")
	b.click("Stop")
	b.click("Stop them")
	b.see("Allow")
	b.screenshot("users")
	b.click("Sign out")
	b.signIn(noor.Token)
	b.open("#/")
	b.see("an administrator for leave")
	assert.NotContains(t, b.text(), "New project")
}
