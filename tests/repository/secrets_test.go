package repository_test

import (
	"crypto/rand"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestSecretsAreRefusedAtEveryDoor(t *testing.T) {
	server := harness.Start(t, harness.Options{})
	admin := server.Admin()
	admin.CreateProject("acme")
	const repo = "/repos/acme/files"
	token := admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "clerk"}).Token
	submit := func(message string, changes ...models.Change) harness.Reply {
		head := harness.Decode[models.Head](admin.Do(http.MethodGet, repo+"/head", nil)).Version
		return admin.Do(http.MethodPost, repo+"/submit", models.Submission{Base: &head, Message: message, Changes: changes})
	}
	put := func(path, text string) models.Change { return models.Change{Op: "put", Path: path, Text: &text} }
	long := strings.Repeat("An ordinary line of a long log.\n", 200_000)
	submit("Start", put("notes.md", "one\ntwo\n"), put("long.log", long[:1<<20])).Want(http.StatusOK)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte("a\r\n" + token))
	require.NoError(t, err)

	for name, test := range map[string]struct {
		reply harness.Reply
		path  string
		line  int
	}{
		"put":         {submit("", put("new.md", "key:\n"+token)), "new.md", 2},
		"append":      {submit("", models.Change{Op: "append", Path: "long.log", Text: &token}), "long.log", 1<<15 + 1},
		"edit":        {submit("", models.Change{Op: "edit", Path: "notes.md", Old: "two", New: &token}), "notes.md", 2},
		"message":     {submit("Use "+token, put("a.md", "a")), "", 1},
		"path":        {submit("", put(token+".md", "a")), "", 0},
		"name":        {submit("", put("app/.env.local", "PASSWORD=hunter2")), "app/.env.local", 0},
		"UTF-16":      {submit("", models.Change{Op: "put", Path: "saved.txt", Base64: &utf16}), "saved.txt", 2},
		"text in LFS": {admin.Do(http.MethodPut, repo+"/file?path=huge.csv", strings.Repeat(long, 6)+token), "huge.csv", 1_200_001},
	} {
		violation := harness.Decode[models.Problem](test.reply.Want(http.StatusUnprocessableEntity)).Violations[0]
		require.Equal(t, []any{"secret", test.path, test.line}, []any{violation.Rule, violation.Path, violation.Line}, name)
		require.NotContains(t, string(test.reply.Body), token, name)
	}

	sandbox := harness.NewSandbox(t, admin)
	sandbox.Run("git", "clone", admin.GitURL("acme"), ".")
	for _, text := range []string{token, "gone again"} {
		sandbox.Write("notes.md", text)
		sandbox.Run("git", "commit", "-am", "Edit")
	}
	output, err := sandbox.Try("git", "push")
	require.Error(t, err)
	require.Contains(t, output+err.Error(), `"notes.md" has a Bothy token on line 1`)
	require.NotContains(t, output+err.Error()+server.Log(), token)

	// What an owner has let in stays, and its file can be edited, moved, deleted and brought back.
	admin.Do(http.MethodPatch, repo+"/contract", models.ContractPatch{AllowSecrets: &[]string{"keys/**"}}).Want(http.StatusOK)
	submit("", put("keys/a.md", token+"\n"), put("keys/.env", "A=1\n")).Want(http.StatusOK)
	admin.Do(http.MethodPatch, repo+"/contract", models.ContractPatch{AllowSecrets: &[]string{}}).Want(http.StatusOK)
	submit("", put("keys/a.md", "# Keys\n\nOurs is "+token+".\n")).Want(http.StatusOK)
	submit("", models.Change{Op: "move", Path: "keys", To: "old"}, models.Change{Op: "append", Path: "old/a.md", Text: new("More.")}).Want(http.StatusOK)
	submit("", models.Change{Op: "delete", Path: "old/.env"}, put("old/app/.env", "A=1\nB=2\n")).Want(http.StatusOK)
	submit("", put("old/.env", "C=3\n")).Want(http.StatusUnprocessableEntity)
	submit("", models.Change{Op: "append", Path: "old/a.md", Text: new("bothy_" + strings.ToLower(rand.Text()))}).Want(http.StatusUnprocessableEntity)
	deleted := harness.Decode[models.WriteResult](submit("", models.Change{Op: "delete", Path: "old"}).Want(http.StatusOK))
	admin.Do(http.MethodPost, repo+"/revert", models.RevertRequest{Version: deleted.Version}).Want(http.StatusOK)
}
