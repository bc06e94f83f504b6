package formats_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/tests/harness"
)

const (
	files, brain = "/repos/acme/files", "/repos/acme/brain"
	memo         = "The roof needs slates."
	tenYears     = 315_360_000
)

var write = flag.String("write", "", "write the fixture of this `name` with today's bothyd") //nolint:gochecknoglobals // A test flag must be a global.

func TestWriteFixture(t *testing.T) {
	if *write == "" {
		t.Skip("needs -write NAME")
	}
	t.Run("embedded", func(t *testing.T) {
		dir := t.TempDir()
		server := harness.Start(t, harness.Options{Data: filepath.Join(dir, "data")})
		writeJSON(t, filepath.Join(dir, factsFile), populate(t, server))
		runBothyd(t, server.Options, 0, "backup", filepath.Join(dir, "backup"))
		server.Stop()
		pack(t, dir, "testdata")
	})
	t.Run("cell", func(t *testing.T) {
		dir := t.TempDir()
		c := newCell(t, filepath.Join(dir, "data"))
		server := harness.Start(t, c.Options)
		writeJSON(t, filepath.Join(dir, factsFile), populate(t, server))
		server.Stop()
		c.save(t, filepath.Join(dir, storesFile))
		pack(t, dir, "testdata/cell")
	})
}

func writeJSON(t *testing.T, file string, value any) {
	encoded, err := json.Marshal(value)
	require.NoError(t, errors.Join(err, os.WriteFile(file, encoded, 0o600)))
}

func pack(t *testing.T, dir, into string) {
	// The spare file only holds room on the disk, and a server makes it again.
	require.NoError(t, os.RemoveAll(filepath.Join(dir, "data", "spare")))
	var plain, zipped bytes.Buffer
	archive := tar.NewWriter(&plain)
	zipper := gzip.NewWriter(&zipped)
	require.NoError(t, errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close()))
	for _, local := range []string{dir, harness.Bin(t)} {
		require.False(t, bytes.Contains(plain.Bytes(), []byte(local)), "the fixture names %s", local)
	}
	_, err := plain.WriteTo(zipper)
	require.NoError(t, errors.Join(err, zipper.Close(), os.WriteFile(filepath.Join(into, *write+".tar.gz"), zipped.Bytes(), 0o644)))
}

// populate stores one of every kind of record, and returns the facts that the tests compare later.
func populate(t *testing.T, server *harness.Server) facts {
	admin := server.Admin()
	admin.CreateProject("acme")
	admin.Do("POST", "/projects/acme/repos", `{"name": "brain", "kind": "knowledge"}`).Want(http.StatusCreated)
	writer, reader := admin.CreateUser("mira"), admin.CreateUser("rui")
	admin.SetMember("acme", "mira", models.RoleWriter)
	admin.SetMember("acme", "rui", models.RoleReader)
	token := writer.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "analyst", Run: "night-7", WritePaths: []string{"files/notes", "brain"}, TTLSeconds: tenYears})
	agent := server.As(token.Token)

	writer.Do("PUT", files+"/file?path=old.md", "folded away\n").Want(http.StatusOK)
	writer.Do("PUT", files+"/file?path=photo.png", "large\x00file").Want(http.StatusOK)
	writer.Do("PUT", files+"/file?path=memo.rtf", `{\rtf1 `+memo+`}`).Want(http.StatusOK)
	agent.Do("PUT", files+"/file?path=notes/caf%C3%A9.md", "first\r\n").Want(http.StatusOK)
	agent.Do("PUT", brain+"/file?path=index.md", "# What we know\n").Want(http.StatusOK)
	writer.Do("POST", files+"/submit", `{"message": "Rename", "changes": [{"op": "move", "path": "old.md", "to": "plan.md"}]}`).Want(http.StatusOK)
	writer.Do("POST", files+"/revert", `{"version": 5}`).Want(http.StatusOK)
	writer.Do("POST", files+"/tags", `{"name": "sent", "version": 2}`).Want(http.StatusCreated)
	contractor := admin.CreateUser("kit")
	admin.Do("PUT", "/projects/acme/members/kit", `{"role": "reader", "read_paths": ["files/notes", "brain"]}`).Want(http.StatusOK)
	lead := contractor.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "lead", ReadPaths: []string{"files/notes"}, TTLSeconds: tenYears})
	sub := server.As(lead.Token).CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "sub", TTLSeconds: tenYears})
	admin.Do("PATCH", files+"/contract", `{"max_deletes": 7, "keep_commits": 3, "keep_hours": 0}`).Want(http.StatusOK)
	admin.Do("POST", files+"/compaction", nil).Want(http.StatusAccepted)
	require.Eventually(t, func() bool {
		return harness.Decode[models.Compaction](admin.Do("GET", files+"/compaction", nil)).OldestVersion == 3 &&
			admin.Do("GET", files+"/text?path=memo.rtf", nil).Status == http.StatusOK
	}, harness.Patience, harness.Tick)

	known := facts{
		Admin: admin.Token, Writer: writer.Token, Reader: reader.Token, Agent: token.Token, AgentExpires: *token.ExpiresAt, SubAgent: sub.Token,
		Extractor: artifact.ExtractorsVersion(), Replies: map[string]json.RawMessage{}, Files: map[string][]byte{},
	}
	known.FirstResult = known.resend(server).Want(http.StatusOK).Body
	for _, route := range []string{
		"/users", "/users/mira/tokens", "/projects", "/projects/acme/members", "/projects/acme/repos", "/projects/acme/audit", "/keys",
		files + "/head", files + "/contract", files + "/compaction", files + "/tags", files + "/history", files + "/tree?recursive=true", files + "/blame?path=notes/caf%C3%A9.md",
		brain + "/head", brain + "/contract", brain + "/history",
	} {
		known.Replies[route] = admin.Do("GET", route, nil).Want(http.StatusOK).Body
	}
	for _, route := range []string{
		files + "/file?path=old.md", files + "/file?path=plan.md&version=5", files + "/file?path=photo.png", files + "/file?path=memo.rtf",
		files + "/file?path=notes/caf%C3%A9.md", brain + "/file?path=index.md", files + "/file?path=old.md&version=2",
	} {
		known.Files[route] = download(t, admin, route)
	}
	return known
}
