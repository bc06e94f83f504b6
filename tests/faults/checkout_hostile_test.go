package faults_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/snapshot"
	"bothy.example/bothy/tests/harness"
)

// planted is a marker in all the content that a malicious server tries to get written.
const planted = "planted"

// badServer is a mock of a malicious server. It has a handler for each route, keyed by the last element of the
// path.
type badServer map[string]http.HandlerFunc

func (b badServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Bothy-Version", "1")
	if handle := b[path.Base(r.URL.Path)]; handle != nil {
		handle(w, r)
	} else {
		fmt.Fprint(w, `{"items":[]}`)
	}
}

type streamedFile struct {
	snapshot.File
	content string
}

func sentFile(path, text string) streamedFile {
	return streamedFile{snapshot.File{Path: path, Mode: snapshot.ModeFile}, text}
}

func sentLink(path, target string) streamedFile {
	return streamedFile{snapshot.File{Path: path, Mode: snapshot.ModeSymlink}, target}
}

func streamOf(files ...streamedFile) http.HandlerFunc { return repeating(false, files...) }

func repeating(forever bool, files ...streamedFile) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		stream, err := snapshot.NewWriter(w, snapshot.Header{RepoID: "id", Version: 1, Tree: "tree"})
		for i := 0; err == nil && (forever || i < len(files)); i++ {
			err = stream.Add(files[i%len(files)].File, []byte(files[i%len(files)].content))
		}
		_ = stream.Close() // The client may have hung up.
	}
}

func replyOf(value any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(value) }
}

func endless(w http.ResponseWriter, _ *http.Request) {
	for block, err := []byte(strings.Repeat(planted, 1<<12)), error(nil); err == nil; {
		_, err = w.Write(block)
	}
}

// checkOutFrom checks out from a bad server. It expects the exit status and the message, and that the planted
// marker was written only to the allowed paths. There is a folder beside the checkout, and the user's own symbolic
// link in the checkout points to it.
func checkOutFrom(t *testing.T, server badServer, status int, message string, allowed ...string) {
	t.Helper()
	listening := httptest.NewServer(server)
	defer listening.Close()
	s := newSandbox(t, harness.NewClient(t, listening.URL, "token"), "acme")
	s.write(contents{"outside/victim": "untouched", "acme/mine.md": "mine"})
	require.NoError(t, os.Symlink("../outside", filepath.Join(s.Dir, "acme", "own-link")))
	assert.Contains(t, s.run(status, "checkout", "acme", "--all"), message)

	root := os.DirFS(s.Dir)
	var found []string
	require.NoError(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		// The state file and the manifest may quote the server, and both sides of a conflict are saved, so those
		// files may hold the marker.
		quotes := strings.HasPrefix(name, "acme/.bothy/conflicts/") || name == "acme/.bothy/state" || name == "acme/_parsed/manifest.json" ||
			name == "acme/.bothy/base.0" && status != 1
		if text, _ := fs.ReadFile(root, name); entry.Type().IsRegular() && !quotes && strings.Contains(string(text), planted) {
			found = append(found, strings.TrimPrefix(name, "acme/"))
		}
		return err
	}))
	assert.ElementsMatch(t, allowed, found)
	assert.FileExists(t, filepath.Join(s.Dir, "outside", "victim"))
	assert.FileExists(t, filepath.Join(s.Dir, "acme", "mine.md"))
}

func TestABadSnapshotIsRefusedWhole(t *testing.T) {
	// The first file is larger than what the checkout's pack file buffers in memory, so it reaches the disk.
	first := sentFile("first.md", strings.Repeat(planted, 100_000))
	for _, name := range []string{
		"../outside/victim", "a/../../outside/victim", filepath.Join(t.TempDir(), "absolute"), `..\outside\victim`, "", "a\x00b",
		".bothy/state", ".BOTHY/state", ".bothy./state", ".b\u200cothy/state", "BOTHY~1/state", "inner/.bothy/state",
		"_parsed/a.txt", "_PARSED/a.txt", "_par\u017fed/a.txt", ".git/hooks/post-commit", "inner/.Git/config", ".lfscon\ufb01g",
	} {
		for _, bad := range []streamedFile{sentFile(name, planted), {File: snapshot.File{Path: name, Deleted: true}}} {
			checkOutFrom(t, badServer{"snapshot": streamOf(first, bad)}, 1, fmt.Sprintf("%q", name))
		}
	}
	for _, target := range []string{"../outside", t.TempDir(), ".bothy", ".Bothy/state", ".", "own-link/../outside"} {
		checkOutFrom(t, badServer{"snapshot": streamOf(first, sentLink("link", target), sentFile("link/victim", planted))}, 1, "is a link")
	}
	forged := sentFile("a.md", planted)
	forged.Blob = snapshot.BlobID(nil)
	checkOutFrom(t, badServer{"snapshot": streamOf(first, forged)}, 1, "does not match its id")
	checkOutFrom(t, badServer{"snapshot": repeating(true, first)}, 1, "twice")
	checkOutFrom(t, badServer{"snapshot": endless}, 1, "read the snapshot")
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	checkOutFrom(t, badServer{"snapshot": streamOf(sentFile("own-link/victim", planted))}, 3, "own-link")
	// A new checkout's folders are put in place first, so the link is the one that is refused.
	checkOutFrom(t, badServer{"snapshot": streamOf(sentLink("link", "own-link"), sentFile("link/victim", planted))}, 3, "acme/link:", "link/victim")
}

func TestBadDocumentsAndLargeFilesStayInTheirPlaces(t *testing.T) {
	memo := streamOf(sentFile("memo.html", "memo"))
	item := func(path, textPath string) models.ManifestItem {
		return models.ManifestItem{Path: path, Status: models.ManifestItemStatusReady, TextPath: textPath, TextSize: int64(len(planted))}
	}
	manifest := replyOf(models.ManifestPage{Items: []models.ManifestItem{item("memo.html", "../outside/victim"), item("../.bothy/x", ".bothy/x.txt")}})
	text := sentFile("memo.html", planted)
	checkOutFrom(t, badServer{"snapshot": memo, "manifest": manifest, "texts": streamOf(text)}, 0, "1 document ready", "_parsed/memo.html.txt")
	checkOutFrom(t, badServer{"snapshot": memo, "manifest": manifest, "texts": repeating(true, text)}, 0, "not asked for", "_parsed/memo.html.txt")
	checkOutFrom(t, badServer{"snapshot": memo, "manifest": manifest, "texts": streamOf(sentFile("../.bothy/x", planted))}, 0, `contains ".."`)
	checkOutFrom(t, badServer{"snapshot": memo, "manifest": replyOf(models.ManifestPage{Next: "same"})}, 0, "the same page")
	checkOutFrom(t, badServer{"snapshot": memo, "manifest": endless}, 0, "longer than")

	pointer := lfs.PointerTo([]byte("genuine"))
	batch := func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"objects":[{"actions":{"download":{"href":"http://%s/object","expires_in":600}}}]}`, r.Host)
	}
	for _, object := range []http.HandlerFunc{endless, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, planted) }} {
		checkOutFrom(t, badServer{"snapshot": streamOf(sentFile("big.bin", string(pointer.Bytes()))), "batch": batch, "object": object}, 1, "does not match")
	}
}
