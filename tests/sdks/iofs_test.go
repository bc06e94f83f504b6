package sdks

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/clients/bothy/bothyfs"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

func TestARepositoryAsAnFS(t *testing.T) {
	server := harness.Start(t, harness.Options{})
	server.Admin().CreateProject("acme")
	client, err := bothy.New(server.URL, server.AdminToken())
	require.NoError(t, err)
	repo := client.Repo("acme", "files")
	submit := func(changes ...models.Change) {
		_, err := repo.Submit(t.Context(), models.Submission{Changes: changes})
		require.NoError(t, err)
	}
	link := func(path, target string) models.Change {
		return models.Change{Op: models.ChangeOpPut, Path: path, Text: &target, Mode: "symlink"}
	}
	submit(bothy.Put("d/plan.md", []byte("In May.\n\nFor 10.\n")), bothy.Put("d/a/b.bin", []byte("\x00\x01\x02\x03")),
		bothy.Put("d/a.txt", nil), bothy.Put("d/é.txt", []byte("x")), link("d/a/plan", "../plan.md"), link("loop", "loop"), link("folder", "d/a"))
	files, err := bothyfs.Head(t.Context(), repo)
	require.NoError(t, err)
	submit(models.Change{Op: models.ChangeOpEdit, Path: "d/plan.md", Old: "May", New: new("June")}, bothy.Put("d/later.md", []byte("Theirs.\n")))

	folder, err := fs.Sub(files, "d")
	require.NoError(t, err)
	require.NoError(t, fstest.TestFS(folder, "plan.md", "a/b.bin", "a.txt", "é.txt", "a/plan"))

	text, err := fs.ReadFile(files, "folder/plan")
	require.NoError(t, err)
	assert.Equal(t, "In May.\n\nFor 10.\n", string(text), "it shows one version, and follows links")
	_, err = files.Stat("d/later.md")
	require.ErrorIs(t, err, fs.ErrNotExist)
	_, err = files.Stat("loop")
	require.ErrorContains(t, err, "too many symbolic links")

	request, reply := httptest.NewRequest(http.MethodGet, "/d/a/b.bin", nil), httptest.NewRecorder()
	request.Header.Set("Range", "bytes=2-")
	http.FileServerFS(files).ServeHTTP(reply, request)
	assert.Equal(t, "\x02\x03", reply.Body.String())

	_, err = files.WriteFile("d/plan.md", []byte("In July.\n\nFor 10.\n"))
	assert.True(t, bothy.HasCode(err, bothy.CodeConflict), err)
	result, err := files.WriteFile("folder/plan", []byte("In May.\n\nFor 20.\n"))
	require.NoError(t, err)
	text, err = fs.ReadFile(bothyfs.At(t.Context(), repo, result.Version), "d/plan.md")
	require.NoError(t, err)
	assert.Equal(t, "In June.\n\nFor 20.\n", string(text))
	_, err = files.WriteFile("d/plan.md", []byte("In May.\n\nFor 10.\n"))
	require.ErrorContains(t, err, "already", "a second write could not take back the first")
}
