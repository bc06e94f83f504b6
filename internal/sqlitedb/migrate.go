package sqlitedb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

func (db *DB) migrate(migrations []string) error {
	if err := db.enableWAL(); err != nil {
		return err
	}
	return db.Update(context.Background(), func(tx *sql.Tx) error {
		var version int
		if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
			return err
		}
		if version > len(migrations) {
			return fmt.Errorf("it is in format %d, and this bothyd reads formats up to %d: run a newer bothyd", version, len(migrations))
		}
		for ; version < len(migrations); version++ {
			if _, err := tx.Exec(fmt.Sprintf("%s;\nPRAGMA user_version = %d", migrations[version], version+1)); err != nil {
				return fmt.Errorf("upgrade to format %d: %w", version+1, err)
			}
		}
		return nil
	})
}

// enableWAL switches the file to write-ahead logging. It retries, because SQLite does not apply the
// busy timeout when two processes switch a new file at once.
func (db *DB) enableWAL() error {
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		_, err := db.writer.Exec("PRAGMA journal_mode = WAL")
		failure, ok := errors.AsType[*sqlite.Error](err)
		if !ok || failure.Code()&0xff != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}
