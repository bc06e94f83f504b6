package catalog

import (
	"context"
	"database/sql"
	"errors"

	"bothy.example/bothy/internal/sqlitedb"
)

const schema = `
CREATE TABLE entries (key BLOB PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (0);`

// journalled changes no table. It only raises the format, since an older program would write without the journal.
const journalled = `SELECT 1`

// SQLite is a Store in one file. Its reads never block, so they ignore their context: database/sql
// would start a goroutine for each read to watch it.
type SQLite struct {
	db            *sqlitedb.DB
	revision, get *sql.Stmt
}

// OpenSQLite creates or opens the store in the file at path.
func OpenSQLite(path string) (*SQLite, error) {
	db, err := sqlitedb.Open(path, []string{schema, journalled})
	if err != nil {
		return nil, err
	}
	revision, revisionErr := db.Reader.Prepare(`SELECT number FROM revision`)
	get, getErr := db.Reader.Prepare(`SELECT value FROM entries WHERE key = ?`)
	if err := errors.Join(revisionErr, getErr); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &SQLite{db, revision, get}, nil
}

// Close closes the file.
func (s *SQLite) Close() error { return s.db.Close() }

// Revision implements Store.
func (s *SQLite) Revision(context.Context) (revision int64, err error) {
	err = s.revision.QueryRow().Scan(&revision)
	return revision, err
}

// Get implements Store.
func (s *SQLite) Get(_ context.Context, key string) (value []byte, err error) {
	err = s.get.QueryRow([]byte(key)).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, err
}

// Scan implements Store.
func (s *SQLite) Scan(_ context.Context, after, before string, limit int) ([]Entry, error) {
	return s.entries(`WHERE key > ? AND key < ? ORDER BY key LIMIT ?`, []byte(after), []byte(before), limit)
}

// All implements Store.
func (s *SQLite) All(context.Context) ([]Entry, error) { return s.entries("") }

func (s *SQLite) entries(condition string, args ...any) ([]Entry, error) {
	rows, err := s.db.Reader.Query(`SELECT key, value FROM entries `+condition, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var entries []Entry
	for rows.Next() {
		var entry Entry
		if err := rows.Scan(&entry.Key, &entry.Value); err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, rows.Err()
}

// Commit implements Store.
func (s *SQLite) Commit(ctx context.Context, expected int64, writes map[string][]byte) error {
	return s.db.Update(ctx, func(tx *sql.Tx) error {
		var revision int64
		if err := tx.QueryRow(`UPDATE revision SET number = number + 1 RETURNING number`).Scan(&revision); err != nil {
			return err
		}
		if revision != expected+1 {
			return ErrStale
		}
		for key, value := range writes {
			var err error
			if value == nil {
				_, err = tx.Exec(`DELETE FROM entries WHERE key = ?`, []byte(key))
			} else {
				_, err = tx.Exec(`REPLACE INTO entries VALUES (?, ?)`, []byte(key), value)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
