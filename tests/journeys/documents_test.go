package journeys_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

type expectedDocument struct {
	File, Status     string
	Contains, Absent []string
	SameLine         [][]string `json:"same_line"`
}

func TestAFreshCheckoutFindsEveryDocumentsTextWithoutDownloadingIt(t *testing.T) {
	t.Parallel()
	documents := filepath.Join(testenv.ModuleRoot(t), "..", "shared", "documents")
	listed, err := os.ReadFile(filepath.Join(documents, "expected.json"))
	if os.IsNotExist(err) {
		t.Skip("this needs real documents, and their expected.json, in ../shared/documents")
	}
	require.NoError(t, err)
	var expected []expectedDocument
	require.NoError(t, json.Unmarshal(listed, &expected))
	require.NotEmpty(t, expected)
	testenv.Program(t, "rg", "install the package ripgrep")

	server := harness.Start(t, harness.Options{})
	writer := t.TempDir()
	reader := t.TempDir()
	server.Admin().CreateProject("acme")
	bothy := filepath.Join(harness.Bin(t), "bothy")
	run := func(dir, program string, args ...string) string {
		command := exec.Command(program, args...)
		command.Dir = dir
		command.Env = []string{"BOTHY_URL=" + server.URL, "BOTHY_TOKEN=" + server.AdminToken()}
		output, err := command.CombinedOutput()
		assert.NoError(t, err, "%s %q: %s", program, args, output)
		return string(output)
	}
	run(writer, bothy, "checkout", "acme", ".")
	for _, document := range expected {
		content, err := os.ReadFile(filepath.Join(documents, document.File))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(writer, document.File), content, 0o600))
	}
	run(writer, bothy, "submit", "-m", "Add the documents")
	run(reader, bothy, "checkout", "acme", ".", "--wait-parsed=8m")

	var manifest models.ManifestPage
	require.NoError(t, json.Unmarshal([]byte(run(reader, bothy, "manifest", "--json")), &manifest))
	statuses := map[string]string{}
	for _, item := range manifest.Items {
		statuses[item.Path] = string(item.Status)
	}
	for _, document := range expected {
		assert.Equal(t, document.Status, statuses[document.File], document.File)
		if content, _ := os.ReadFile(filepath.Join(reader, document.File)); !regexp.MustCompile(`\.(html|eml|rtf)$`).MatchString(document.File) {
			assert.True(t, lfs.Resembles(content), "%s is a pointer", document.File)
		}
		text := "_parsed/" + document.File + ".txt"
		for _, phrase := range document.Contains {
			assert.Contains(t, run(reader, "rg", "--files-with-matches", "--fixed-strings", "--", phrase), text, phrase)
			assert.Contains(t, run(reader, bothy, "search", "--", phrase, document.File), document.File+":", phrase)
		}
		for _, phrase := range document.Absent {
			assert.Equal(t, text+"\n", run(reader, "rg", "--files-without-match", "--fixed-strings", "--", phrase, text), phrase)
		}
		for _, cells := range document.SameLine {
			row := `\Q` + strings.Join(cells, `\E.*\Q`) + `\E`
			assert.Contains(t, run(reader, bothy, "search", "--regex", row, document.File), document.File+":", row)
		}
	}
	assert.Regexp(t, `^No matches\nCould not read \d+ documents: `, run(reader, bothy, "search", "a phrase that no document has"))
}
