package repo

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/blob/folder"
	"bothy.example/bothy/internal/ledger"
)

func (c cell) backUp() (Backup, error) {
	blobs, err := folder.Open(c.t.TempDir())
	require.NoError(c.t, err)
	backup := Backup{Dir: c.t.TempDir(), Blobs: blobs}
	require.NoError(c.t, os.Mkdir(filepath.Join(backup.Dir, reposFolder), 0o700))
	_, err = c.BackUp(c.ctx(), testRepo, backup)
	return backup, err
}

func (c cell) checkup(repair bool) Checkup {
	checkup, err := c.Check(c.ctx(), testRepo, repair)
	require.NoError(c.t, err)
	return checkup
}

func TestRestoreRefusesAJournalThatIsCutOff(t *testing.T) {
	c := newCell(t)
	c.land(put("a.md", "one"))
	endOfFirst := c.repo().journal.End().Size
	c.land(put("a.md", "two"))
	backup, err := c.backUp()
	require.NoError(t, err)
	require.NoError(t, newCell(t).RestoreFrom(c.ctx(), testRepo, backup))

	for _, size := range []int64{c.repo().journal.End().Size - 1, endOfFirst} {
		require.NoError(t, os.Truncate(filepath.Join(repoDir(backup.Dir, testRepo), journalFile), size))
		require.ErrorContains(t, newCell(t).RestoreFrom(c.ctx(), testRepo, backup), "cut off or damaged after version 1")
	}
}

func TestAFolderThatLostWritesFailsCheckAndBackup(t *testing.T) {
	c := newCell(t)
	c.land(put("a.md", "one"))
	dir, size := c.repo().store.Dir(), c.repo().journal.End().Size
	c.land(put("a.md", "two"))
	c.land(put("a.md", "three"))

	for _, lose := range []func() error{
		func() error { return os.Truncate(filepath.Join(dir, journalFile), size) },
		func() error { return os.RemoveAll(dir) },
	} {
		require.NoError(t, lose())
		require.Regexp(t, "version 3, but the repository's folder has lost writes", c.checkup(true).Faults)
		_, err := c.backUp()
		require.ErrorContains(t, err, "has lost writes")
	}
}

func TestCheckMendsALedgerThatNamesAnotherTree(t *testing.T) {
	c := newCell(t)
	c.land(put("a.md", "one"))
	state := c.state()
	encoded, err := json.Marshal(state)
	require.NoError(t, err)
	encoded = bytes.Replace(encoded, []byte(state.Tree.String()), []byte(state.Commit.String()), 1)
	require.NoError(t, c.config.Ledger.Swap(c.ctx(), ledger.Swap{Repo: testRepo, Expected: state.swaps, Operation: "damage", State: encoded}))

	require.Len(t, c.checkup(false).Faults, 1)
	require.Len(t, c.checkup(true).Repairs, 1)
	require.Equal(t, state.Head, c.state().Head)
}

func TestACopyWithoutEmptyFoldersTakesWrites(t *testing.T) {
	c := newCell(t)
	c.land(put("a.md", "one"))
	require.NoError(t, os.Remove(filepath.Join(c.repo().store.Dir(), "tmp")))
	require.EqualValues(t, 2, c.replica().land(put("a.md", "two")))
}
