//go:build nfs

package gitstore

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

func storeOnTwoClients(t *testing.T) (a, b *Store) {
	first, second := harness.FolderOnTwoClients(t)
	a, b = Open(first+"/r.git", NewCache(1<<20)), Open(second+"/r.git", NewCache(1<<20))
	require.NoError(t, a.Init())
	return a, b
}

func TestOnNFSAHolderThatLostItsLockCannotMoveTheBranchBack(t *testing.T) {
	a, b := storeOnTwoClients(t)
	lost := lockIn(t, a)
	defer lost.Close()
	// It was cut off either just before it renamed this, or before it began.
	spare, err := lost.WriteSpare([]byte(ID{1}.String()+"\n"), fileMode)
	require.NoError(t, err)
	reconnect := harness.CutOffUntilUnlocked(t, lost.File.Name(), filepath.Join(b.dir, "journal"))
	moveBranch(t, b, ID{2})
	reconnect()

	require.ErrorIs(t, os.Rename(spare, a.branchPath()), os.ErrNotExist)
	require.Error(t, a.MoveBranch(ID{1}, lost))

	branch, err := b.ReadBranch()
	require.NoError(t, err)
	require.Equal(t, ID{2}, branch)
}

func TestOnNFSAReaderOutlivesThePackThatAnErasureEmpties(t *testing.T) {
	store, _ := storeOnTwoClients(t)
	git, err := FindGit(t.Context())
	require.NoError(t, err)
	head, blob := publishFile(t, store, ID{}, []byte("kept"))
	reader := Open(store.dir, NewCache(1<<20)).NewReader()
	defer reader.Close()
	_, err = reader.Commit(head)
	require.NoError(t, err)

	erasure, err := git.BeginErasure(store, time.Now())
	require.NoError(t, err)
	_, _, err = erasure.Finish(t.Context(), []ID{head})
	require.NoError(t, errors.Join(err, store.EraseOpenLeftovers(t.Context())))

	left, err := filepath.Glob(filepath.Join(store.retiredDir(), "*", leftoverPrefix+"*"))
	require.NoError(t, err)
	require.Len(t, left, 1)
	emptied, err := os.ReadFile(left[0])
	require.NoError(t, err)
	require.Empty(t, emptied)
	content, err := reader.Blob(blob)
	require.NoError(t, err)
	require.Equal(t, "kept", string(content))
}
