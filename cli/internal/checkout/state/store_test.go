package state

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/snapshot"
)

type fixture struct {
	*Store
	t    *testing.T
	root string
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, root: t.TempDir()}
	tree, err := worktree.Open(f.root)
	require.NoError(t, err)
	t.Cleanup(tree.Close)
	f.Store, err = Create(tree, Header{Origin: Origin{Project: "acme"}})
	require.NoError(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

func (f *fixture) logPath() string { return filepath.Join(f.root, worktree.StateFile) }

func (f *fixture) reopen() {
	f.t.Helper()
	f.Close()
	var err error
	f.Store, err = Open(f.tree)
	require.NoError(f.t, err)
}

func (f *fixture) blob(data []byte) Blob {
	blob, err := f.Add(worktree.Describe(data, worktree.Regular), data)
	require.NoError(f.t, err)
	return blob
}

func (f *fixture) all() (entries []Entry) {
	for _, entry := range f.All() {
		if entry.flags() == 0 {
			continue
		}
		entries = append(entries, *entry)
		entries[len(entries)-1].index = 0
	}
	return entries
}

func TestEveryKindOfEntryComesBack(t *testing.T) {
	f, random := newFixture(t), rand.New(rand.NewPCG(1, 1))
	sometimes := func() bool { return random.IntN(2) == 0 }
	for round := range 30 {
		for range 10 {
			entry := f.Edit(fmt.Sprintf("노트/%d.md", random.IntN(20)))
			*entry = Entry{Path: entry.Path, index: entry.index, edited: true}
			if sometimes() {
				entry.Head = f.blob(fmt.Append(nil, random.Int()))
				entry.Head.Pointer, entry.HadContent, entry.WantsContent = sometimes(), sometimes(), sometimes()
			}
			entry.Base = entry.Head
			if sometimes() {
				entry.Base, entry.By = f.blob(fmt.Append(nil, random.Int())), &snapshot.Author{Version: 3, User: "mira"}
			}
			if sometimes() {
				entry.Disk = worktree.File{Content: entry.Head.Content, Stamp: worktree.Stamp{Size: 1, Modified: -random.Int64(), Changed: 5, Inode: random.Uint64()}}
			}
			if sometimes() {
				entry.Conflict = &Conflict{Reason: "binary", Mine: entry.Path, Marked: entry.Base.Content}
			}
		}
		f.Version = int64(round)
		require.NoError(t, f.Commit())
		want := f.all()
		f.reopen()
		require.Equal(t, want, f.all())
		origin, err := ReadOrigin(f.logPath())
		require.NoError(t, err)
		require.Equal(t, f.Origin, origin)
	}
}

func TestAFrameThatWasCutOffCountsForNothing(t *testing.T) {
	f := newFixture(t)
	f.Edit("a").Head, f.Version = f.blob([]byte("a")), 1
	require.NoError(t, f.Commit())
	want, whole := f.all(), f.logSize
	f.Edit("b").Head, f.Version = f.blob([]byte("b")), 2
	require.NoError(t, f.Commit())
	log, err := os.ReadFile(f.logPath())
	require.NoError(t, err)

	for size := int(whole); size < len(log); size += 7 {
		for _, tail := range [][]byte{nil, make([]byte, len(log)-size)} {
			require.NoError(t, os.WriteFile(f.logPath(), append(log[:size:size], tail...), 0o666))
			f.reopen()
			require.EqualValues(t, 1, f.Version)
			require.Equal(t, want, f.all())

			f.Version = 3
			require.NoError(t, f.Commit())
			f.reopen()
			require.EqualValues(t, 3, f.Version, "what is written next is not hidden behind the damage")
		}
	}
}

func TestTheStateStaysInProportionToWhatIsLive(t *testing.T) {
	f := newFixture(t)
	old := f.Edit("behind")
	old.Base, old.Head = f.blob([]byte("base")), f.blob([]byte("head"))
	var latest []byte
	for i := range 40 {
		latest = bytes.Repeat([]byte{byte(i)}, 1<<20)
		entry := f.Edit("busy")
		entry.Head = f.blob(latest)
		entry.Base = entry.Head
		require.NoError(t, f.Tidy())
	}
	for f.Version = 0; f.Version < 3*maxFrames; f.Version++ {
		require.NoError(t, f.Tidy())
	}
	f.reopen()
	assert.LessOrEqual(t, f.frames, maxFrames)
	packs, err := filepath.Glob(filepath.Join(f.root, ".bothy", packPrefix+"*"))
	require.NoError(t, err)
	assert.Len(t, packs, 1)
	assert.Less(t, f.pack.size, int64(spareBytes+3<<20))
	for blob, want := range map[Blob]string{f.Entry("behind").Base: "base", f.Entry("behind").Head: "head", f.Entry("busy").Base: string(latest)} {
		data, err := f.Bytes(blob)
		require.NoError(t, err)
		assert.True(t, want == string(data))
	}
}

func TestDamageAndNewerFormatsAreRefused(t *testing.T) {
	f := newFixture(t)
	blob := f.blob([]byte("content"))
	f.Edit("a").Head = blob
	require.NoError(t, f.Commit())
	require.NoError(t, f.pack.file.Truncate(f.pack.size-1))
	_, err := f.Bytes(blob)
	assert.ErrorIs(t, err, ErrDamaged)

	for log, want := range map[string]string{"": "damaged", "bothy checkout 1\nnonsense nonsense": "damaged", "bothy checkout 3\n": "upgrade bothy"} {
		require.NoError(t, os.WriteFile(f.logPath(), []byte(log), 0o666))
		_, err = Open(f.tree)
		assert.ErrorContains(t, err, want)
		_, err = ReadOrigin(f.logPath())
		assert.ErrorContains(t, err, want)
	}
}

// FuzzEntries gives the decoder damaged input, which the frame's checksum would normally reject first.
func FuzzEntries(f *testing.F) {
	f.Add(appendEntry(nil, &Entry{Path: "a", Head: Blob{Content: worktree.Describe(nil, worktree.Regular)}, By: &snapshot.Author{User: "mira"}}))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		var first, second Entry
		source := decoder{rest: encoded}
		source.entry(&first)
		if source.failed {
			return
		}
		again := decoder{rest: appendEntry(nil, &first)}
		again.entry(&second)
		require.False(t, again.failed)
		require.Equal(t, appendEntry(nil, &first), appendEntry(nil, &second))
	})
}
