package sqlitedb

import (
	"context"
	"errors"
)

// Wipe leaves nothing deleted in the file or its write-ahead log. Writes wait meanwhile.
func (db *DB) Wipe(ctx context.Context) error {
	select {
	case db.writeLock <- struct{}{}:
		defer func() { <-db.writeLock }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := db.setSynced(true); err != nil {
		return err
	}
	if _, err := db.writer.Exec("VACUUM"); err != nil {
		return err
	}
	var busy bool
	var logged, copied int
	if err := db.writer.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &logged, &copied); err != nil {
		return err
	}
	if busy {
		return errors.New("a reader keeps the write-ahead log from being emptied")
	}
	return nil
}
