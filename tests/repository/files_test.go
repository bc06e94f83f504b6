package repository_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/snapshot"
	"bothy.example/bothy/tests/harness"
)

func TestListingAndReading(t *testing.T) {
	w := newWorkspace(t)
	first := w.asRun("r").land(put("d/a", "1"), put("d/a.b/c", "22"), put("d/a0", "333"), put("d/b/한.pdf", "4444"), put("e", ""))
	paths := func(query string) []string {
		return mapItems(listAll[models.TreeItem](w, "/tree?"+query), func(item models.TreeItem) string { return item.Path })
	}
	require.Equal(t, []string{"d/a", "d/a.b", "d/a0", "d/b"}, paths("path=d/"))
	require.Equal(t, []string{"d/a", "d/a.b/c", "d/a0", "d/b/한.pdf"}, paths("path=d&recursive=true"))
	require.Equal(t, []string{".gitattributes", ".gitignore", "d", "e"}, paths("path=."))
	item := get[models.TreePage](w, "/tree?path=d/b/%%ED%%95%%9C.pdf&authors=true").Items[0]
	require.Equal(t, []any{true, int64(4), "file", "r"}, []any{item.LFS, item.Size, item.Type, item.ChangedBy.Run})

	cursor := get[models.TreePage](w, "/tree?path=d&limit=3").Next
	w.land(remove("d"))
	require.Equal(t, "d/b", get[models.TreePage](w, "/tree?path=d&cursor=%s", cursor).Items[0].Path, "a cursor pins its version")
	w.get("/tree?cursor=nonsense").Want(http.StatusBadRequest)

	old := w.get("/file?path=d/a0&version=%d", first).Want(http.StatusOK)
	require.Equal(t, []string{"333", "1", "nosniff"}, []string{string(old.Body), old.Header.Get("Bothy-Version"), old.Header.Get("X-Content-Type-Options")})
	require.Contains(t, string(w.get("/file?path=d/a0").Want(http.StatusNotFound).Body), "deleted or moved in version 2")
	w.get("/file?path=e&version=9").Want(http.StatusNotFound)
}

func TestPutFileStreamsEitherSideOfTheInlineLimit(t *testing.T) {
	w := newWorkspace(t)
	w.Do(http.MethodPatch, routes+"/contract", `{"max_inline_bytes":10,"max_file_bytes":100}`).Want(http.StatusOK)
	w.Do(http.MethodPut, routes+"/file?path=small", "0123456789").Want(http.StatusOK)
	w.Do(http.MethodPut, routes+"/file?path=empty", nil).Want(http.StatusOK)
	w.Do(http.MethodPut, routes+"/file?path=large", strings.Repeat("x", 100)).Want(http.StatusOK)
	w.Do(http.MethodPut, routes+"/file?path=huge", strings.Repeat("x", 101)).Want(http.StatusUnprocessableEntity)
	require.Equal(t, "conflict", code(w.Do(http.MethodPut, routes+"/file?path=small", "unseen")))
	require.Equal(t, "stale_base", code(w.Do(http.MethodPut, routes+"/file?path=small&base=1", "stale")))
	require.Contains(t, string(w.Do(http.MethodPut, routes+"/file?path=small&base=1&on_stale=replay&reads=other&reads=empty", "x").Body), "read_changed")
	w.Do(http.MethodPut, routes+"/file?path=small&base=1&on_stale=replay&reads=other", "replayed").Want(http.StatusOK)

	require.Equal(t, "replayed", string(w.get("/file?path=small").Body))
	link := w.get("/file?path=large").Want(http.StatusTemporaryRedirect).Header.Get("Location")
	fetched, err := harness.NewClient(t, link, "").Try(http.MethodGet, "", nil)
	require.NoError(t, err)
	require.Equal(t, strings.Repeat("x", 100), string(fetched.Body))
}

func TestOnlyTheRightBytesAreEverServedAndOnlyToTheirRepository(t *testing.T) {
	w := newWorkspace(t)
	w.CreateProject("other")
	pointer := lfs.PointerTo([]byte("the content"))
	object := models.LFSObject{OID: pointer.OID, Size: pointer.Size}
	batch := func(repo string, operation models.LFSBatchRequestOperation) models.LFSTransfer {
		reply := w.Do(http.MethodPost, repo+"/lfs/batch", models.LFSBatchRequest{Operation: operation, Objects: []models.LFSObject{object}})
		return harness.Decode[models.LFSBatchReply](reply.Want(http.StatusOK)).Objects[0]
	}
	upload := func(content string) int {
		reply, err := harness.NewClient(t, batch(routes, "upload").Actions["upload"].Href, "").Try(http.MethodPut, "", content)
		require.NoError(t, err)
		return reply.Status
	}
	submission := models.Submission{Changes: []models.Change{{Op: models.ChangeOpPut, Path: "f", LFS: &object}}}

	for _, wrong := range []string{"the CONTENT", "the con"} {
		require.GreaterOrEqual(t, upload(wrong), http.StatusBadRequest)
		require.Equal(t, http.StatusNotFound, batch(routes, "download").Error.Code)
		w.Do(http.MethodPost, routes+"/submit", submission).Want(http.StatusUnprocessableEntity)
	}
	require.Less(t, upload("the content"), http.StatusMultipleChoices)
	require.Empty(t, batch(routes, "upload").Actions)
	w.Do(http.MethodPost, routes+"/submit", submission).Want(http.StatusOK)

	require.Equal(t, http.StatusNotFound, batch("/repos/other/files", "download").Error.Code)
	w.Do(http.MethodPost, "/repos/other/files/submit", submission).Want(http.StatusUnprocessableEntity)
}

// snapshot fetches a snapshot and describes each entry as "path=content by run", or as "-path" for a deletion.
func (w workspace) snapshot(query string) (files []string) {
	w.t.Helper()
	reader, err := snapshot.NewReader(bytes.NewReader(w.get("/snapshot?%s", query).Want(http.StatusOK).Body))
	require.NoError(w.t, err)
	defer reader.Close()
	for {
		file, content, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		require.NoError(w.t, err)
		switch {
		case file.Deleted:
			files = append(files, "-"+file.Path)
		case strings.HasPrefix(file.Path, ".git"):
			files = append(files, file.Path)
		case file.By != nil:
			files = append(files, file.Path+"="+string(content)+" by "+file.By.Run)
		default:
			files = append(files, file.Path+"="+string(content))
		}
	}
}

func TestSnapshotsWholeInPartAndAcrossCompaction(t *testing.T) {
	w := newWorkspace(t)
	w.land(put("a/x", "1"), put("b/y", "2"), put("z", "3"))
	w.asRun("r").land(put("a/x", "changed"), remove("z"), put("z/below", "4"))
	w.land(put("last", "5"))

	require.Equal(t, []string{".gitattributes", ".gitignore", "a/x=1", "b/y=2", "z=3"}, w.snapshot("version=1"))
	require.Equal(t, []string{".gitignore", "b/y=2"}, w.snapshot("path=b/"))
	require.Empty(t, w.snapshot("from=3"))
	difference := []string{"-z", "a/x=changed by r", "last=5 by ", "z/below=4 by r"}
	require.Equal(t, difference, w.snapshot("from=1"))
	for _, other := range []string{"from=4", "repo_id=other", "from=1&from_tree=" + get[models.Head](w, "/head").Tree} {
		require.Equal(t, "history_changed", code(w.get("/snapshot?%s", other)))
	}

	w.compactTo(1)
	require.Equal(t, difference, w.snapshot("from=1"))
	require.Equal(t, "version_compacted", code(w.get("/snapshot?version=1")))
}
