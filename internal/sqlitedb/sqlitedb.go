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

	// SQLite resets its write-ahead log only when no reader is using it. Once the log is larger
	// than maxLogBytes, the writer waits briefly for such a moment. It checks the size every
	// logCheckInterval commits.
	maxLogBytes      = 32 << 20
	logCheckInterval = 32
)

// DB is one open file.
type DB struct {
	// Reader runs queries, and refuses to write.
	Reader *sql.DB

	writer    *sql.DB
	path      string
	writeLock chan struct{} // A lock that guards writer and the fields below.
	synced    bool
	commits   int
}

// Open creates or opens the file, readable by its owner only, and runs the migrations that it has
// not had yet. The number of migrations is the format's version, so only ever append to the list.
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
	db := &DB{Reader: reader, writer: writer, path: path, writeLock: make(chan struct{}, 1), synced: true}
	if err := db.migrate(migrations); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// create creates the file if it is missing. It never opens an existing file, because closing any
// descriptor of a file drops all of this process's POSIX locks on it.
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

// Update runs change in a write transaction, which is on disk when Update returns nil. An error
// from change rolls it back. The context cancels only the wait for the write lock.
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
	case db.writeLock <- struct{}{}:
		defer func() { <-db.writeLock }()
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
	db.limitWAL()
	return nil
}

// setSynced turns fsync on commit on or off. A true db.synced stays correct even if the pool
// replaces the connection, since a new connection starts with fsync on.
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

// limitWAL truncates the write-ahead log if it has grown too large. It ignores failures, since the
// commit has already succeeded and a later one tries again.
func (db *DB) limitWAL() {
	db.commits++
	if db.commits%logCheckInterval != 0 {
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
