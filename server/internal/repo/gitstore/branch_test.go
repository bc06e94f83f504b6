package gitstore

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/storage/fence"
)

func lockIn(t *testing.T, store *Store) *fence.Lock {
	held, err := fence.Acquire(t.Context(), filepath.Join(store.dir, "journal"), nil, fileMode)
	require.NoError(t, err)
	return held
}

func moveBranch(t *testing.T, store *Store, commit ID) {
	held := lockIn(t, store)
	defer held.Close()
	require.NoError(t, store.MoveBranch(commit, held))
}

func TestAHolderThatWasPassedOverCannotMoveTheBranchBack(t *testing.T) {
	store, _ := newStore(t)
	paused := lockIn(t, store)
	defer paused.Close()
	require.NoError(t, os.Chmod(paused.File.Name(), 0o440))
	moveBranch(t, store, ID{2})

	require.ErrorIs(t, store.MoveBranch(ID{1}, paused), fence.ErrFenced)

	branch, err := store.ReadBranch()
	require.NoError(t, err)
	require.Equal(t, ID{2}, branch)
}
