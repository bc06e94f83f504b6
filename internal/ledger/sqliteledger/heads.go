package sqliteledger

import (
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"strings"

	"bothy.example/bothy/internal/ledger"
)

// A swap's operation id is kept as a receipt of its own. Prefixes tell the two kinds apart.
const (
	receiptPrefix   = "r"
	operationPrefix = "o"
)

// Head implements ledger.Heads. It passes no context on, which would cost a
// goroutine for a read that never waits.
func (l *Ledger) Head(_ context.Context, repo string, receiptKeys ...string) (ledger.StoredHead, error) {
	var head ledger.StoredHead
	var err error
	if len(receiptKeys) == 0 {
		err = l.readHead.QueryRow(repo).Scan(&head.Revision, &head.State)
	} else {
		head, err = l.query(l.readHeadAndReceipts, repo, receiptPrefix, receiptKeys)
	}
	if errors.Is(err, sql.ErrNoRows) || err == nil && head.Revision == 0 {
		return ledger.StoredHead{}, ledger.ErrNoHead
	}
	return head, err
}

// Tail implements ledger.Heads.
func (l *Ledger) Tail(_ context.Context, repo string) (revision int64, record []byte, err error) {
	err = l.db.Reader.QueryRow(`SELECT sequence, record FROM heads WHERE repo = ?`, repo).Scan(&revision, &record)
	if errors.Is(err, sql.ErrNoRows) {
		err = ledger.ErrNoHead
	}
	return revision, record, err
}

func (l *Ledger) compareAndSet(tx *sql.Tx, swap ledger.Swap) error {
	statement := l.moveHead
	if swap.Expected == 0 {
		statement = l.createHead
	}
	result, err := tx.Stmt(statement).Exec(swap.Repo, swap.Expected, swap.State, swap.Record)
	if err != nil {
		return err
	}
	changed, err := result.RowsAffected()
	if err == nil && changed == 0 {
		return ledger.ErrLostSwap
	}
	return err
}

func (l *Ledger) addReceipts(tx *sql.Tx, swap ledger.Swap) error {
	now := l.now()
	add := tx.Stmt(l.addReceipt)
	for key, result := range swap.Receipts {
		if _, err := add.Exec(swap.Repo, []byte(receiptPrefix+key), now.UnixMilli(), result); err != nil {
			return err
		}
	}
	_, err := add.Exec(swap.Repo, []byte(operationPrefix+swap.Operation), now.UnixMilli(), nil)
	return err
}

// Receipts implements ledger.Heads.
func (l *Ledger) Receipts(_ context.Context, repo string, keys []string) (map[string][]byte, error) {
	return l.receipts(repo, receiptPrefix, keys...)
}

func (l *Ledger) receipts(repo, prefix string, keys ...string) (map[string][]byte, error) {
	found, err := l.query(l.readReceipts, repo, prefix, keys)
	if found.Receipts == nil {
		found.Receipts = map[string][]byte{}
	}
	return found.Receipts, err
}

// query asks once for all the keys, since each query takes and drops a lock on the file. A row with a revision is the head.
func (l *Ledger) query(statement *sql.Stmt, repo, prefix string, keys []string) (found ledger.StoredHead, err error) {
	encoded := make([]string, len(keys))
	for i, key := range keys {
		encoded[i] = `"` + hex.EncodeToString([]byte(prefix+key)) + `"`
	}
	rows, err := statement.Query(repo, "["+strings.Join(encoded, ",")+"]", l.now().Add(-ledger.ReceiptLifetime).UnixMilli())
	if err != nil {
		return found, err
	}
	defer rows.Close()
	for rows.Next() {
		var revision int64
		var key, value []byte
		switch err := rows.Scan(&revision, &key, &value); {
		case err != nil:
			return found, err
		case revision > 0:
			found.Revision, found.State = revision, value
		case found.Receipts == nil:
			found.Receipts = map[string][]byte{string(key[len(prefix):]): value}
		default:
			found.Receipts[string(key[len(prefix):])] = value
		}
	}
	return found, rows.Err()
}

// Remove implements ledger.Heads.
func (l *Ledger) Remove(ctx context.Context, repo string) error {
	return l.db.Update(ctx, func(tx *sql.Tx) error {
		for _, table := range []string{"heads", "receipts", "leases", "condemned"} {
			if _, err := tx.Exec(`DELETE FROM `+table+` WHERE repo = ?`, repo); err != nil {
				return err
			}
		}
		return nil
	})
}
