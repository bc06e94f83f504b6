package gitstore

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/testenv"
)

func newStore(t *testing.T) (*Store, Git) {
	t.Helper()
	testenv.Program(t, "git", "apt-get install git")
	git, err := FindGit(t.Context())
	require.NoError(t, err)
	store := Open(filepath.Join(t.TempDir(), "r.git"), NewCache(1<<20))
	require.NoError(t, store.Init())
	return store, git
}

// elsewhere is the same repository in another process, with nothing cached.
func elsewhere(store *Store) *Store { return Open(store.dir, NewCache(1<<20)) }

func stockGit(t *testing.T, store *Store, input string, args ...string) string {
	t.Helper()
	command := exec.Command("git", append([]string{"-C", store.dir}, args...)...)
	command.Stdin = strings.NewReader(input)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		require.Fail(t, "git failed", "%s", exit.Stderr)
	}
	require.NoError(t, err)
	return string(output)
}

func commitTree(t *testing.T, draft *Draft, tree, parent ID) ID {
	t.Helper()
	who := Signature{Name: "ann", Email: "ann@example.com", When: time.Unix(1e9, 0)}
	id, err := draft.PutCommit(Commit{Tree: tree, Author: who, Committer: who, Message: "m\n"}.On(parent))
	require.NoError(t, err)
	return id
}

func readAll(t *testing.T, reader *Reader, tree ID) map[string]string {
	t.Helper()
	files, last := map[string]string{}, ""
	require.NoError(t, reader.Files(tree, "", "", func(path string, entry Entry) error {
		require.Greater(t, path, last)
		info, statErr := reader.Stat(entry.ID)
		content, err := reader.Blob(entry.ID)
		require.EqualValues(t, len(content), info.Size)
		files[path] = string(content)
		last = path
		return errors.Join(statErr, err)
	}))
	return files
}

// randomEdit keeps a map in step with the editor. The names sort around "/", as Git's order must.
func randomEdit(t *testing.T, random *rand.Rand, editor *Editor, model map[string]string) {
	names := []string{"a", "a.b", "a-", "a0", "é"}
	path := names[random.IntN(len(names))]
	for random.IntN(2) == 0 {
		path += "/" + names[random.IntN(len(names))]
	}
	if existing := slices.Sorted(maps.Keys(model)); len(existing) > 0 && random.IntN(2) == 0 {
		path = existing[random.IntN(len(existing))]
	}
	if random.IntN(3) == 0 {
		require.NoError(t, editor.Remove(path))
		delete(model, path)
		return
	}
	content := model[path] + strings.Repeat(fmt.Sprintln(random.Uint64()), random.IntN(4)*random.IntN(1500))
	err := editor.Set(path, NewFile(Regular, []byte(content)))
	for other := range model {
		if other != path && (pathrule.Within(other, path) || pathrule.Within(path, other)) {
			require.ErrorAs(t, err, new(*BlockedError))
			return
		}
	}
	require.NoError(t, err)
	model[path] = content
}

func TestRandomHistoriesAreWhatGitReads(t *testing.T) {
	for seed := range uint64(4) {
		store, git := newStore(t)
		stale := elsewhere(store).NewReader()
		random, model, versions := rand.New(rand.NewPCG(seed, 0)), map[string]string{}, map[ID]map[string]string{}
		var head, tree ID
		for range 8 {
			draft := store.NewDraft()
			for range 1 + random.IntN(8) {
				editor := draft.Edit(tree)
				for range 1 + random.IntN(5) {
					randomEdit(t, random, editor, model)
				}
				require.NoError(t, editor.Set("z", NewFile(Regular, nil)))
				model["z"] = ""
				paths, err := editor.Paths("")
				require.NoError(t, err)
				require.Equal(t, slices.Sorted(maps.Keys(model)), paths)
				tree = editor.Write()
				head = commitTree(t, draft, tree, head)
				versions[tree] = maps.Clone(model)
			}
			require.NoError(t, draft.Publish())
			draft.Close()
		}
		moveBranch(t, store, head)
		require.Empty(t, stockGit(t, store, "", "fsck", "--strict", "--unreachable"))
		require.Equal(t, strings.Join(slices.Sorted(maps.Keys(model)), "\x00")+"\x00", stockGit(t, store, "", "ls-tree", "-r", "-z", "--name-only", "main"))
		require.Equal(t, model, readAll(t, stale, tree))
		stale.Close()

		// Git's own deltas read the same, also for a process that knew only the retired packs.
		require.NoError(t, git.Repack(t.Context(), store, math.MaxInt64))
		require.Less(t, store.PackCount(), 4)
		for tree, want := range versions {
			require.Equal(t, want, readAll(t, stale, tree), "seed %d", seed)
		}
		stale.Close()
	}
}

func publishFile(t *testing.T, store *Store, parent ID, content []byte) (commit, blob ID) {
	t.Helper()
	draft := store.NewDraft()
	defer draft.Close()
	editor := draft.Edit(ID{})
	require.NoError(t, editor.Set("f", NewFile(Regular, content)))
	commit = commitTree(t, draft, editor.Write(), parent)
	blob = draft.PutBlob(content, ID{})
	require.NoError(t, draft.Publish())
	return commit, blob
}

func TestRepackingKeepsWhatNoRefNamesAndCollectionDoesNot(t *testing.T) {
	store, git := newStore(t)
	pointer := lfs.PointerTo([]byte("x"))
	head, _ := publishFile(t, store, ID{}, pointer.Bytes())
	_, garbage := publishFile(t, store, head, lfs.PointerTo([]byte("y")).Bytes())
	require.NoError(t, git.Repack(t.Context(), store, math.MaxInt64))
	require.Equal(t, 1, store.PackCount())
	stockGit(t, store, "", "cat-file", "-e", garbage.String())

	collection, err := git.BeginCollection(store)
	require.NoError(t, err)
	_, later := publishFile(t, store, head, []byte("published after the listing"))
	pointers, err := collection.Finish(t.Context(), []ID{head})
	require.NoError(t, err)

	require.Equal(t, []lfs.Pointer{pointer}, pointers)
	reader := elsewhere(store).NewReader()
	defer reader.Close()
	_, err = reader.Blob(garbage)
	require.ErrorIs(t, err, ErrNotFound)
	_, err = reader.Blob(later)
	require.NoError(t, err)

	remaining, err := store.Sweep(time.Now().Add(-time.Minute))
	require.True(t, remaining && err == nil)
	remaining, err = store.Sweep(time.Now().Add(time.Minute))
	require.True(t, !remaining && err == nil)
}

func TestAPushedPackIsInvisibleUntilPublished(t *testing.T) {
	client, git := newStore(t)
	commit, blob := publishFile(t, client, ID{}, []byte("pushed"))
	pack := stockGit(t, client, commit.String()+"\n", "pack-objects", "--revs", "--stdout")
	server, _ := newStore(t)

	_, err := server.Receive(strings.NewReader(pack[:len(pack)/2]))
	require.ErrorAs(t, err, new(*PackError))
	quarantine, err := server.Receive(strings.NewReader(pack))
	require.NoError(t, err)
	require.NoError(t, git.Index(t.Context(), quarantine))
	require.Contains(t, stockGit(t, server, blob.String(), "cat-file", "--batch-check"), "missing")

	draft := server.NewDraft()
	defer draft.Close()
	draft.Include(quarantine)
	require.True(t, draft.Sent(commit))
	pushed, err := draft.Commit(commit)
	require.NoError(t, err)
	require.NoError(t, draft.Keep(quarantine, []Reached{{ID: commit}, {ID: pushed.Tree}, {ID: blob}}))
	require.NoError(t, errors.Join(draft.Publish(), draft.Publish()))
	quarantine.Discard()

	require.Equal(t, "pushed", stockGit(t, server, "", "cat-file", "blob", blob.String()))
	require.Equal(t, 2, server.PackCount(), "each publication has a name of its own")
	left, err := os.ReadDir(server.tempDir())
	require.NoError(t, err)
	require.Empty(t, left)
}

func TestAQuarantineIsSweptOnlyOnceItsPushHasStalled(t *testing.T) {
	store, _ := newStore(t)
	commit, _ := publishFile(t, store, ID{}, []byte("pushed"))
	quarantine, err := store.Receive(strings.NewReader(stockGit(t, store, commit.String()+"\n", "pack-objects", "--revs", "--stdout")))
	require.NoError(t, err)
	defer quarantine.Discard()
	ageAndSweep := func(path string) {
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-2*maxGitRuntime)))
		_, err := store.Sweep(time.Now())
		require.NoError(t, err)
	}

	ageAndSweep(quarantine.dir)
	require.DirExists(t, quarantine.dir)
	ageAndSweep(quarantine.received.Name())
	require.NoDirExists(t, quarantine.dir)
}

func TestASmallPackThatStandsForTooMuchIsRefused(t *testing.T) {
	// Each entry is a delta whose only content is the size of its result.
	pack := func(count uint32, resultSize uint64) io.Reader {
		delta := binary.AppendUvarint([]byte{1}, resultSize)
		var entry packWriter
		entry.entry.WriteByte(byte(plumbing.REFDeltaObject)<<4 | byte(len(delta)))
		entry.entry.Write(make([]byte, idSize))
		entry.store(delta)
		header := binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), count)
		return bytes.NewReader(slices.Concat(header, bytes.Repeat(entry.entry.Bytes(), int(min(count, 200))), make([]byte, idSize)))
	}
	weight, err := inspectPack(pack(100, MaxObjectSize))
	require.NoError(t, err)
	require.GreaterOrEqual(t, weight, int64(100*MaxObjectSize))
	_, err = inspectPack(pack(200, MaxObjectSize))
	require.ErrorContains(t, err, "unpacks to more than")
	_, err = inspectPack(pack(1, MaxObjectSize+1))
	require.ErrorContains(t, err, "outside LFS")
	_, err = inspectPack(pack(maxPushObjects+1, 1))
	require.ErrorContains(t, err, "objects")
}

func TestObjectsAreNotSharedThroughTheCache(t *testing.T) {
	first, _ := newStore(t)
	_, secret := publishFile(t, first, ID{}, []byte("secret"))
	second := Open(filepath.Join(t.TempDir(), "other.git"), first.cache)
	require.NoError(t, second.Init())

	_, err := second.NewReader().Blob(secret)
	require.ErrorIs(t, err, ErrNotFound)
}

func TestDamageOnDiskIsNoticed(t *testing.T) {
	store, _ := newStore(t)
	_, blob := publishFile(t, store, ID{}, []byte("the original"))
	path := store.knownPacks()[0].path + ".pack"
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, bytes.Replace(data, []byte("original"), []byte("ORIGINAL"), 1), 0o600))

	reader := elsewhere(store).NewReader()
	defer reader.Close()
	_, err = reader.Blob(blob)
	require.Error(t, err)
}

func TestAMissingGitIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := FindGit(t.Context())
	require.ErrorContains(t, err, "install it")
}

func TestPacksThatAreKeptOnlyForGitDoNotCountAsStored(t *testing.T) {
	store, _ := newStore(t)
	defer store.announceRun()()
	recent, old := retiredFolder(time.Now()), retiredFolder(time.Now().Add(-10*time.Minute))
	for folder, bytes := range map[string]int64{recent: 1, old: 10} {
		require.NoError(t, os.Mkdir(filepath.Join(store.retiredDir(), folder), 0o750))
		store.retired[folder] = bytes
	}

	remaining, err := store.SweepUnread(5 * time.Minute)

	require.True(t, remaining && err == nil)
	require.EqualValues(t, 1, store.Bytes())
}
