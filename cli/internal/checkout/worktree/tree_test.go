package worktree

import (
	"bytes"
	"context"
	"crypto/sha256"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"bothy.example/bothy/internal/lfs"
)

func newTree(t *testing.T) (*Tree, string) {
	t.Helper()
	root := t.TempDir()
	tree, err := Open(root)
	require.NoError(t, err)
	t.Cleanup(tree.Close)
	require.NoError(t, tree.Lock(t.Context(), nil))
	require.NoError(t, tree.Create(SelfIgnoreFile, Regular, []byte("*\n")))
	return tree, root
}

func write(t *testing.T, root, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, path)), 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(root, path), []byte(text), 0o666))
}

func TestNothingGoesThroughALink(t *testing.T) {
	tree, root := newTree(t)
	outside := t.TempDir()
	write(t, outside, "kept", "kept")
	write(t, root, "mine", "mine")
	require.NoError(t, os.Symlink(outside, filepath.Join(root, "out")))
	require.NoError(t, os.Symlink(".bothy", filepath.Join(root, "in")))
	require.NoError(t, os.Symlink(filepath.Join(outside, "new"), filepath.Join(root, "dangling")))

	for _, path := range []string{"out/new", "out/deep/new", "in/new", "dangling"} {
		assert.True(t, IsOccupied(tree.Create(path, Regular, []byte("x"))), path)
		assert.True(t, IsOccupied(tree.Move("mine", path)), path)
	}
	assert.Error(t, tree.Create("../new", Regular, nil))
	found, err := tree.Identify("out/kept", File{})
	require.NoError(t, err)
	assert.Equal(t, Absent, found.Mode)
	require.NoError(t, tree.Remove("out/kept"))
	require.NoError(t, tree.Remove("out"))

	left, err := os.ReadDir(outside)
	require.NoError(t, err)
	require.Len(t, left, 1)
	assert.NoFileExists(t, filepath.Join(root, ".bothy/new"))
}

func TestANestedCheckoutIsNotEntered(t *testing.T) {
	tree, root := newTree(t)
	write(t, root, "brain/"+StateFile, "")
	assert.ErrorIs(t, tree.Create("brain/pages/a.md", Regular, nil), ErrNested)
	_, err := tree.Identify("brain/a.md", File{})
	assert.ErrorIs(t, err, ErrNested)
}

func TestContentIsIdentifiedByItsRealBytes(t *testing.T) {
	tree, root := newTree(t)
	for _, size := range []int{0, 1, lfs.MaxPointerSize + 1, 32 << 10, 32<<10 + 1, 1 << 20} {
		data := bytes.Repeat([]byte("x"), size)
		write(t, root, "real", string(data))
		found, held, err := tree.Read("real", 1000)
		require.NoError(t, err)
		assert.Equal(t, Content{Sum: sha256.Sum256(data), Size: int64(size), Mode: Regular}, found.Content)
		assert.Equal(t, size <= 1000, held != nil, "size %d", size)
		if size > 0 {
			write(t, root, "pointer", string(lfs.PointerTo(data).Bytes()))
			pointer, err := tree.Identify("pointer", File{})
			require.NoError(t, err)
			assert.True(t, pointer.Pointer && pointer.Same(found.Content))
		}
	}
	require.NoError(t, unix.Mkfifo(filepath.Join(root, "pipe"), 0o666))
	pipe, err := tree.Identify("pipe", File{})
	require.NoError(t, err)
	assert.Equal(t, Obstacle, pipe.Mode)
}

func TestAStampNeverHidesAWrite(t *testing.T) {
	tree, root := newTree(t)
	top, err := tree.MakeFolder("")
	require.NoError(t, err)
	defer top.Close()
	for range 200 {
		require.NoError(t, tree.Remove("a"))
		require.NoError(t, tree.ReadClock())
		stamp, err := top.Create("a", Regular, []byte("one"))
		require.NoError(t, err)
		require.NotZero(t, stamp, "a file that was just received need not be read again")
		known := File{Describe([]byte("one"), Regular), stamp}
		for _, text := range []string{"two", "six"} {
			write(t, root, "a", text)
			require.NoError(t, tree.ReadClock())
			known, err = tree.Identify("a", known)
			require.NoError(t, err)
			require.Equal(t, Describe([]byte(text), Regular), known.Content)
		}
	}
}

func TestReplaceKeepsWhatItDisplaces(t *testing.T) {
	tree, root := newTree(t)
	write(t, root, "notes/a", "old")
	write(t, root, "staged", "new")
	require.NoError(t, tree.Replace("notes/a", "staged", "aside"))
	texts := map[string]bool{}
	for _, path := range []string{"staged", "aside"} {
		_, data, err := tree.Read(path, 10)
		require.NoError(t, err)
		texts[string(data)] = true
	}
	assert.Equal(t, map[string]bool{"old": true, "": true}, texts)
	_, data, err := tree.Read("notes/a", 10)
	require.NoError(t, err)
	assert.Equal(t, "new", string(data))
}

func TestAFileThatIsOpenForWritingIsNoticed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux says")
	}
	tree, root := newTree(t)
	file, err := os.Create(filepath.Join(root, "run.log"))
	require.NoError(t, err)
	assert.True(t, tree.BeingWritten("run.log"))
	require.NoError(t, file.Close())
	assert.Eventually(t, func() bool { return !tree.BeingWritten("run.log") }, time.Minute, time.Millisecond)
}

func TestTheLockWaitsForItsHolder(t *testing.T) {
	first, root := newTree(t)
	second, err := Open(root)
	require.NoError(t, err)
	defer second.Close()
	ctx, cancel := context.WithCancel(t.Context())
	require.ErrorIs(t, second.Lock(ctx, cancel), context.Canceled)
	require.NoError(t, first.lock.Close())
	require.NoError(t, second.Lock(t.Context(), nil))
}
