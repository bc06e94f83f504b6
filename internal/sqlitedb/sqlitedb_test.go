package sqlitedb

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	first  = `CREATE TABLE notes (body BLOB); INSERT INTO notes VALUES ('first')`
	second = `INSERT INTO notes VALUES ('second')`
)

func mustOpen(t *testing.T, path string, migrations ...string) *DB {
	db, err := Open(path, migrations)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

func count(t *testing.T, db *DB) (rows int) {
	require.NoError(t, db.Reader.QueryRow(`SELECT count(*) FROM notes`).Scan(&rows))
	return rows
}

func exec(query string) func(*sql.Tx) error {
	return func(tx *sql.Tx) error {
		_, err := tx.Exec(query)
		return err
	}
}

func TestMigrationsRunOnceAndANewerFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "my data? 100% #1", "자료.db")
	require.Equal(t, 1, count(t, mustOpen(t, path, first)))
	stat, err := os.Stat(path)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), stat.Mode().Perm())

	_, err = Open(path, []string{first, second, "not SQL"})
	require.ErrorContains(t, err, "upgrade to format 3")
	require.Equal(t, 1, count(t, mustOpen(t, path, first)), "a failed upgrade changes nothing")

	require.Equal(t, 2, count(t, mustOpen(t, path, first, second)))
	_, err = Open(path, []string{first})
	require.ErrorContains(t, err, "run a newer bothyd")
}

func TestAFileThatIsNoDatabaseIsNamedAndKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.db")
	const content = "somebody's notes, which are long enough to be taken for a header"
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	_, err := Open(path, []string{first})
	require.ErrorContains(t, err, path)
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, content, string(kept))
}

func TestProcessesMayCreateAFileTogether(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shared.db")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if db, err := Open(path, []string{first}); assert.NoError(t, err) {
				assert.NoError(t, errors.Join(db.Update(t.Context(), exec(second)), db.Close()))
			}
		})
	}
	group.Wait()
	require.Equal(t, 9, count(t, mustOpen(t, path, first)))
}

func TestAnUpdateHoldsUpOnlyOtherUpdates(t *testing.T) {
	db := mustOpen(t, filepath.Join(t.TempDir(), "test.db"), first)
	undo := errors.New("undo")
	require.ErrorIs(t, db.Update(t.Context(), func(tx *sql.Tx) error {
		require.NoError(t, exec(second)(tx))
		require.Equal(t, 1, count(t, db))

		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		require.ErrorIs(t, db.Update(ctx, exec(second)), context.Canceled)
		return undo
	}), undo)
	require.Equal(t, 1, count(t, db))
	_, err := db.Reader.Exec(second)
	require.ErrorContains(t, err, "readonly")
}

func TestOnlyUnsyncedUpdatesSkipTheSync(t *testing.T) {
	db := mustOpen(t, filepath.Join(t.TempDir(), "test.db"), first)
	const normal, full = 1, 2
	var levels []int
	for _, update := range []func(context.Context, func(*sql.Tx) error) error{db.Update, db.UpdateUnsynced, db.UpdateUnsynced, db.Update} {
		require.NoError(t, update(t.Context(), func(tx *sql.Tx) error {
			levels = append(levels, 0)
			return tx.QueryRow("PRAGMA synchronous").Scan(&levels[len(levels)-1])
		}))
	}
	require.Equal(t, []int{full, normal, normal, full}, levels)
}

func TestTheLogShrinksOnceALongReadEnds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.db")
	db := mustOpen(t, path, first)
	logSize := func() int64 {
		stat, err := os.Stat(path + "-wal")
		require.NoError(t, err)
		return stat.Size()
	}
	rows, err := db.Reader.Query(`SELECT body FROM notes`)
	require.NoError(t, err)
	require.True(t, rows.Next())
	for logSize() <= maxLogBytes {
		require.NoError(t, db.UpdateUnsynced(t.Context(), exec(`INSERT INTO notes VALUES (zeroblob(4000000))`)))
	}
	for range logCheckInterval {
		require.NoError(t, db.UpdateUnsynced(t.Context(), exec(second)), "a reader must not stop writes")
	}

	require.Greater(t, logSize(), int64(maxLogBytes))

	// End the read just before the writer checks the log's size. SQLite by itself would not shrink
	// the log until a later commit.
	require.NoError(t, rows.Close())
	db.commits = logCheckInterval - 1
	require.NoError(t, db.UpdateUnsynced(t.Context(), exec(second)))
	require.Zero(t, logSize())
}
