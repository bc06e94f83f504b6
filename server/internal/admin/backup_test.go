package admin

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/blob/folder"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/repo"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

func cellOf(c Cell) *cell {
	opened, err := newCell(c.Config.Dir, c.Config.Ledger, c.Config.Blobs)
	require.NoError(c.T, err)
	return opened
}

func backUp(c Cell) (backupFolder, error) {
	blobs, err := folder.Open(c.T.TempDir())
	require.NoError(c.T, err)
	backup := backupFolder{dir: c.T.TempDir(), blobs: blobs}
	require.NoError(c.T, os.Mkdir(filepath.Join(backup.dir, repo.Folder), 0o700))
	_, err = cellOf(c).backUp(c.Ctx(), RepoID, backup)
	return backup, err
}

func checkup(c Cell, repair bool) checkReport {
	checkup, err := cellOf(c).check(c.Ctx(), RepoID, repair)
	require.NoError(c.T, err)
	return checkup
}

func TestRestoreRefusesAJournalThatIsCutOff(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("a.md", "one"))
	endOfFirst := c.Repo().Journal.End().Size
	c.Land(Put("a.md", "two"))
	backup, err := backUp(c)
	require.NoError(t, err)
	require.NoError(t, cellOf(NewCell(t)).restore(c.Ctx(), RepoID, backup))

	for _, size := range []int64{c.Repo().Journal.End().Size - 1, endOfFirst} {
		require.NoError(t, os.Truncate(c.Repos.OpenIn(backup.dir, RepoID).JournalPath(), size))
		require.ErrorContains(t, cellOf(NewCell(t)).restore(c.Ctx(), RepoID, backup), "cut off or damaged after version 1")
	}
}

func TestAFolderThatLostWritesFailsCheckAndBackup(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("a.md", "one"))
	dir, size := c.Repo().Store.Dir(), c.Repo().Journal.End().Size
	c.Land(Put("a.md", "two"))
	c.Land(Put("a.md", "three"))

	for _, lose := range []func() error{
		func() error { return os.Truncate(filepath.Join(dir, repo.JournalFile), size) },
		func() error { return os.RemoveAll(dir) },
	} {
		require.NoError(t, lose())
		require.Regexp(t, "version 3, but the repository's folder has lost writes", checkup(c, true).faults)
		_, err := backUp(c)
		require.ErrorContains(t, err, "has lost writes")
	}
}

func TestCheckMendsALedgerThatNamesAnotherTree(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("a.md", "one"))
	state := c.State()
	encoded, err := json.Marshal(state)
	require.NoError(t, err)
	encoded = bytes.Replace(encoded, []byte(state.Tree.String()), []byte(state.Commit.String()), 1)
	require.NoError(t, c.Config.Ledger.Swap(c.Ctx(), ledger.Swap{Repo: RepoID, Expected: state.Revision, Operation: "damage", State: encoded}))

	require.Len(t, checkup(c, false).faults, 1)
	require.Len(t, checkup(c, true).repairs, 1)
	require.Equal(t, state.HeadState, c.State().HeadState)
}

func TestACopyWithoutEmptyFoldersTakesWrites(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("a.md", "one"))
	require.NoError(t, os.Remove(filepath.Join(c.Repo().Store.Dir(), "tmp")))
	require.EqualValues(t, 2, c.Replica().Land(Put("a.md", "two")))
}
