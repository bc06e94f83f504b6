// Package sqlitedb opens the SQLite files of the embedded backend.
//
// Writes take turns on one connection, so that they queue in the process and not
// in SQLite's sleeping busy handler. Reads use a pool and never wait for writes.
// Other processes may have the same file open.
package sqlitedb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // The "sqlite" driver.
)

const (
	readers     = 4
	busyTimeout = "busy_timeout(30000)"

	// SQLite starts its log afresh only at a moment when nobody reads from it.
	// Past maxLogBytes, the writer briefly waits for such a moment.
	maxLogBytes      = 32 << 20
	logCheckInterval = 32
)

// DB is one open file.
type DB struct {
	// Reader runs queries, and refuses to write.
	Reader *sql.DB

	writer  *sql.DB
	path    string
	turn    chan struct{} // Its holder owns the writer and the fields below.
	synced  bool
	commits int
}

// Open creates or opens the file, readable by its owner only, and runs those of the
// migrations that it has not seen. Their count is the format's version: only append to them.
func Open(path string, migrations []string) (*DB, error) {
	db, err := open(path, migrations)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return db, nil
}

func open(path string, migrations []string) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := create(path); err != nil {
		return nil, err
	}
	writer, err := pool(path, 1, url.Values{"_txlock": {"immediate"}, "_pragma": {
		busyTimeout, "synchronous(FULL)", "fullfsync(1)", "foreign_keys(1)",
		"wal_autocheckpoint(2000)", fmt.Sprintf("journal_size_limit(%d)", maxLogBytes/2),
	}})
	if err != nil {
		return nil, err
	}
	reader, err := pool(path, readers, url.Values{"_pragma": {busyTimeout, "query_only(1)"}})
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	db := &DB{Reader: reader, writer: writer, path: path, turn: make(chan struct{}, 1), synced: true}
	if err := db.migrate(migrations); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// create never opens an existing file: closing it would drop this process's locks on it.
func create(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

func pool(path string, size int, options url.Values) (*sql.DB, error) {
	source := url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: options.Encode()}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db, nil
}

// PrepareWrite prepares a statement for use inside Update, through Tx.Stmt.
// It must not be called from inside Update.
func (db *DB) PrepareWrite(query string) (*sql.Stmt, error) {
	return db.writer.Prepare(query)
}

// Update runs change in a write transaction, which is on disk when it returns nil.
// An error from change rolls it back. The context only ends the wait for a turn.
func (db *DB) Update(ctx context.Context, change func(*sql.Tx) error) error {
	return db.update(ctx, true, change)
}

// UpdateUnsynced is Update without the fsync. A power cut may undo the change,
// unless an Update came after it.
func (db *DB) UpdateUnsynced(ctx context.Context, change func(*sql.Tx) error) error {
	return db.update(ctx, false, change)
}

func (db *DB) update(ctx context.Context, synced bool, change func(*sql.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case db.turn <- struct{}{}:
		defer func() { <-db.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := db.setSynced(synced); err != nil {
		return err
	}
	tx, err := db.writer.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(tx); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	db.boundLog()
	return nil
}

// setSynced may trust db.synced when it is true, since a new connection is synced too.
func (db *DB) setSynced(synced bool) error {
	if synced == db.synced {
		return nil
	}
	pragma := "PRAGMA synchronous = NORMAL"
	if synced {
		pragma = "PRAGMA synchronous = FULL"
	}
	db.synced = false
	_, err := db.writer.Exec(pragma)
	db.synced = synced && err == nil
	return err
}

// boundLog ignores failures: the commit before it stands, and a later one tries again.
func (db *DB) boundLog() {
	if db.commits++; db.commits%logCheckInterval != 0 {
		return
	}
	if log, err := os.Stat(db.path + "-wal"); err == nil && log.Size() > maxLogBytes {
		_, _ = db.writer.Exec("PRAGMA busy_timeout(100); PRAGMA wal_checkpoint(TRUNCATE)")
		_, _ = db.writer.Exec("PRAGMA " + busyTimeout)
	}
}

// Close closes the file, and every statement prepared on it.
func (db *DB) Close() error {
	return errors.Join(db.Reader.Close(), db.writer.Close())
}
