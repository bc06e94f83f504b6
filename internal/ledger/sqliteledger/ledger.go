// Package sqliteledger keeps a ledger in one SQLite file.
package sqliteledger

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"bothy.example/bothy/internal/sqlitedb"
)

// Times are in Unix milliseconds. Receipts are stored in the order in which they
// expire, so pruning needs no index. Outbox ids are never used again, so a repeated
// Ack cannot remove a later event.
const schema = `
CREATE TABLE heads (
	repo TEXT PRIMARY KEY, sequence INTEGER NOT NULL, state BLOB, record BLOB
);
CREATE TABLE receipts (
	id INTEGER PRIMARY KEY, repo TEXT NOT NULL, key BLOB NOT NULL, stored_at INTEGER NOT NULL, result BLOB,
	UNIQUE (repo, key)
);
CREATE TABLE outbox (
	id INTEGER PRIMARY KEY AUTOINCREMENT, claimed_at INTEGER NOT NULL DEFAULT 0, event BLOB NOT NULL
);
CREATE TABLE leases (
	repo TEXT NOT NULL, oid TEXT NOT NULL, until INTEGER NOT NULL, PRIMARY KEY (repo, oid)
) WITHOUT ROWID;
CREATE TABLE condemned (
	repo TEXT NOT NULL, oid TEXT NOT NULL, until INTEGER NOT NULL, PRIMARY KEY (repo, oid)
) WITHOUT ROWID`

// countOutboxBytes is the migration to format 2.
const countOutboxBytes = `
CREATE TABLE outbox_size (bytes INTEGER NOT NULL);
INSERT INTO outbox_size SELECT coalesce(sum(length(event)), 0) FROM outbox;
CREATE TRIGGER event_added AFTER INSERT ON outbox BEGIN UPDATE outbox_size SET bytes = bytes + length(new.event); END;
CREATE TRIGGER event_removed AFTER DELETE ON outbox BEGIN UPDATE outbox_size SET bytes = bytes - length(old.event); END`

const selectReceipts = `SELECT 0, receipts.key, result FROM json_each(?2) AS wanted CROSS JOIN receipts
	WHERE repo = ?1 AND receipts.key = unhex(wanted.value) AND stored_at > ?3`

// Ledger implements ledger.Ledger.
type Ledger struct {
	db  *sqlitedb.DB
	now func() time.Time

	// The statements that every submit runs.
	readHead, readReceipts, anyClaimable      *sql.Stmt
	createHead, moveHead, addReceipt, prune   *sql.Stmt
	addEvent, claimEvents, renewEvent, ackOne *sql.Stmt
	outboxBytes, readHeadAndReceipts          *sql.Stmt

	swaps swapQueue

	mutex   sync.Mutex
	arrival chan struct{} // Closed when this process adds events; nil while nobody waits.
}

// Open creates or opens the ledger in the file at path.
func Open(path string) (*Ledger, error) {
	db, err := sqlitedb.Open(path, []string{schema, countOutboxBytes})
	if err != nil {
		return nil, err
	}
	prepare := func(on func(string) (*sql.Stmt, error), query string) *sql.Stmt {
		statement, failure := on(query)
		err = errors.Join(err, failure)
		return statement
	}
	read, write := db.Reader.Prepare, db.PrepareWrite
	l := &Ledger{
		db: db, now: time.Now,
		readHead:            prepare(read, `SELECT sequence, state FROM heads WHERE repo = ?`),
		readReceipts:        prepare(read, selectReceipts),
		readHeadAndReceipts: prepare(read, selectReceipts+` UNION ALL SELECT sequence, NULL, state FROM heads WHERE repo = ?1`),
		anyClaimable:        prepare(read, `SELECT EXISTS (SELECT 1 FROM outbox WHERE claimed_at <= ?)`),

		createHead: prepare(write, `INSERT INTO heads VALUES (?1, ?2 + 1, ?3, ?4) ON CONFLICT DO NOTHING`),
		moveHead:   prepare(write, `UPDATE heads SET sequence = ?2 + 1, state = ?3, record = ?4 WHERE repo = ?1 AND sequence = ?2`),
		addReceipt: prepare(write, `INSERT OR REPLACE INTO receipts (repo, key, stored_at, result) VALUES (?, ?, ?, ?)`),
		prune:      prepare(write, `DELETE FROM receipts WHERE id < (SELECT min(id) FROM receipts) + ? AND stored_at <= ?`),

		outboxBytes: prepare(write, `SELECT bytes FROM outbox_size`),
		addEvent:    prepare(write, `INSERT INTO outbox (event) VALUES (?)`),
		claimEvents: prepare(write, `UPDATE outbox SET claimed_at = ?
			WHERE id IN (SELECT id FROM outbox WHERE claimed_at <= ? ORDER BY id LIMIT ?) RETURNING id, event`),
		renewEvent: prepare(write, `UPDATE outbox SET claimed_at = ? WHERE id = ?`),
		ackOne:     prepare(write, `DELETE FROM outbox WHERE id = ?`),
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return l, nil
}

// Ping implements ledger.Ledger.
func (l *Ledger) Ping(ctx context.Context) error {
	var used bool
	return l.db.Reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM heads)`).Scan(&used)
}

// Close closes the file.
func (l *Ledger) Close() error { return l.db.Close() }
