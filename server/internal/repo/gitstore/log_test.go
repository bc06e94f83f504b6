package gitstore

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/repo/openfiles"
)

// saveFile logs a commit that sets one file, and returns the commit and the file's blob.
func saveFile(t *testing.T, store *Store, fences int64, parent ID, content []byte) (commit, blob ID) {
	t.Helper()
	draft := store.NewDraft()
	defer draft.Close()
	var before Commit
	if !parent.IsZero() {
		var err error
		before, err = draft.Commit(parent)
		require.NoError(t, err)
	}
	editor := draft.Edit(before.Tree)
	require.NoError(t, editor.Set("f", NewFile(Regular, content)))
	commit = commitTree(t, draft, editor.Write(), parent)
	require.NoError(t, draft.Save(fences))
	return commit, BlobID(content)
}

func logFiles(t *testing.T, store *Store) []string {
	files, err := filepath.Glob(filepath.Join(store.logDir(), "*"))
	require.NoError(t, err)
	return files
}

func readBlob(store *Store, id ID) ([]byte, error) {
	reader := store.NewReader()
	defer reader.Close()
	return reader.Blob(id)
}

func noise(random *rand.Rand, size int) (text []byte) {
	for len(text) < size {
		text = fmt.Appendln(text, random.Uint64())
	}
	return text
}

func TestLogsOfSeveralProcessesBecomeWhatGitReads(t *testing.T) {
	for seed := range uint64(3) {
		first, _ := newStore(t)
		first.Files = openfiles.New()
		stores := []*Store{first, first, first, elsewhere(first)}
		random := rand.New(rand.NewPCG(seed, 0))
		versions := [][]byte{noise(random, 20<<10)}
		var head ID
		for range 150 {
			store := stores[random.IntN(len(stores))]
			content := append(slices.Clip(versions[len(versions)-1]), noise(random, 1)...)
			if random.IntN(20) == 0 {
				content = versions[random.IntN(len(versions))]
			}
			versions = append(versions, content)
			head, _ = saveFile(t, store, 0, head, content)
			switch random.IntN(60) {
			case 0, 1, 2:
				require.NoError(t, store.PackLogs())
			case 3:
				store.CloseLog(0)
				require.NoError(t, store.RemoveLogs(store.ClosedLogs()))
			}
		}
		reader := elsewhere(first)
		for _, want := range versions[1:] {
			content, err := readBlob(reader, BlobID(want))
			require.NoError(t, err, "seed %d", seed)
			require.Equal(t, want, content)
		}
		require.NoError(t, reader.PackLogs())
		moveBranch(t, first, head)
		require.Empty(t, stockGit(t, first, "", "fsck", "--strict", "--no-dangling"))
		require.Equal(t, "150\n", stockGit(t, first, "", "rev-list", "--count", "main"))
	}
}

func TestAppendsToALargeFileStoreItOnce(t *testing.T) {
	store, _ := newStore(t)
	random := rand.New(rand.NewPCG(1, 0))
	content := noise(random, 200<<10)
	head, _ := saveFile(t, store, 0, ID{}, content)
	whole := store.Bytes()
	for range 3 * maxWrittenDepth {
		content = append(slices.Clip(content), noise(random, 1)...)
		head, _ = saveFile(t, store, 0, head, content)
	}
	require.Less(t, store.Bytes(), 2*whole)

	store.CloseLog(0)
	require.NoError(t, store.RemoveLogs(store.ClosedLogs()))
	require.Empty(t, logFiles(t, store))
	require.Less(t, store.Bytes(), 2*whole)
	require.Equal(t, string(content), stockGit(t, store, "", "cat-file", "blob", head.String()+":f"))
}

func TestASecondCopyOfALargeFileBeginsANewLog(t *testing.T) {
	store, _ := newStore(t)
	random := rand.New(rand.NewPCG(1, 0))
	head, _ := saveFile(t, store, 0, ID{}, noise(random, 2*largeEntry))
	content := noise(random, 2*largeEntry)
	head, _ = saveFile(t, store, 0, head, content)
	_, appended := saveFile(t, store, 0, head, append(content, '!'))

	require.Len(t, logFiles(t, store), 2)
	_, err := readBlob(elsewhere(store), appended)
	require.NoError(t, err)
}

func TestAFrameCutAnywhereHidesOnlyItself(t *testing.T) {
	store, _ := newStore(t)
	head, kept := saveFile(t, store, 0, ID{}, []byte("kept"))
	firstFrame := int(store.Bytes())
	_, torn := saveFile(t, store, 0, head, []byte("torn"))
	path := logFiles(t, store)[0]
	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	for cut := firstFrame; cut < len(whole)-frameChecksumSize; cut += 13 {
		// A power cut may leave the file short, or at its full length with zeros at the end.
		for _, content := range [][]byte{whole[:cut], slices.Concat(whole[:cut], make([]byte, len(whole)-cut))} {
			require.NoError(t, os.WriteFile(path, content, 0o600))
			other := elsewhere(store)
			_, err := readBlob(other, kept)
			require.NoError(t, err)
			_, err = readBlob(other, torn)
			require.ErrorIs(t, err, ErrNotFound)
			require.False(t, other.knownLogs()[0].damaged, "cut at %d", cut)
		}
	}
}

func TestADamagedLogIsNotRemoved(t *testing.T) {
	store, _ := newStore(t)
	head, _ := saveFile(t, store, 0, ID{}, []byte("the original"))
	saveFile(t, store, 0, head, []byte("the next"))
	path := logFiles(t, store)[0]
	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, bytes.Replace(whole, []byte("original"), []byte("ORIGINAL"), 1), 0o600))

	other := elsewhere(store)
	abandoned, err := other.AbandonedLogs(time.Now().Add(time.Hour))
	require.NoError(t, err)
	require.ErrorContains(t, other.RemoveLogs(abandoned), "is damaged")
	store.CloseLog(0)
	require.ErrorContains(t, store.RemoveLogs(store.ClosedLogs()), "is damaged")
	require.FileExists(t, path)
}

func TestACollectionRemovesLogsAndTheirWriterBeginsAnother(t *testing.T) {
	store, git := newStore(t)
	store.Files = openfiles.New()
	head, _ := saveFile(t, store, 0, ID{}, []byte("kept"))
	_, garbage := saveFile(t, store, 0, head, []byte("never landed"))

	collection, err := git.BeginCollection(elsewhere(store))
	require.NoError(t, err)
	_, during := saveFile(t, store, 1, head, []byte("after the fence"))
	_, err = collection.Finish(t.Context(), []ID{head})
	require.NoError(t, err)

	require.Len(t, logFiles(t, store), 1)
	_, err = readBlob(elsewhere(store), during)
	require.NoError(t, err)
	_, err = readBlob(elsewhere(store), garbage)
	require.ErrorIs(t, err, ErrNotFound)
}

// A crash leaves logs behind, so a later release must read them. Never change this fixture.
func TestALogOfFormat2IsRead(t *testing.T) {
	const head = "ff1eebf0f9f539ebd84358310889da4f2a657e3b"
	store, _ := newStore(t)
	require.NoError(t, os.CopyFS(store.logDir(), os.DirFS("testdata")))
	require.NoError(t, store.PackLogs())
	require.Equal(t, "2\n", stockGit(t, store, "", "rev-list", "--count", head))
	require.Equal(t, strings.Repeat("A line.\n", 200)+"One more.\n", stockGit(t, store, "", "cat-file", "blob", head+":f"))
}
