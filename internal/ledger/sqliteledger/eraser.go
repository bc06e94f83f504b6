package sqliteledger

import (
	"bytes"
	"context"
	"database/sql"
)

// receiptsAtOnce keeps each transaction short, since every swap waits for it.
const receiptsAtOnce = 1000

// RewriteReceipts implements ledger.Eraser.
func (l *Ledger) RewriteReceipts(ctx context.Context, repo string, change func([]byte) []byte) error {
	for after := []byte(receiptPrefix); after != nil; {
		err := l.db.Update(ctx, func(tx *sql.Tx) error {
			keys, results, err := receiptsAfter(tx, repo, after)
			after = nil
			for i := 0; i < len(keys) && err == nil; i++ {
				if changed := change(results[i]); !bytes.Equal(changed, results[i]) {
					_, err = tx.Exec(`UPDATE receipts SET result = ? WHERE repo = ? AND key = ?`, changed, repo, keys[i])
				}
				after = keys[i]
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func receiptsAfter(tx *sql.Tx, repo string, after []byte) (keys, results [][]byte, _ error) {
	rows, err := tx.Query(`SELECT key, result FROM receipts WHERE repo = ? AND key > ? ORDER BY key LIMIT ?`, repo, after, receiptsAtOnce)
	if err != nil {
		return nil, nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var key, result []byte
		if err := rows.Scan(&key, &result); err != nil {
			return nil, nil, err
		}
		keys, results = append(keys, key), append(results, result)
	}
	return keys, results, rows.Err()
}

// DropEvents implements ledger.Eraser.
func (l *Ledger) DropEvents(ctx context.Context, repo string, before int64) error {
	return l.db.Update(ctx, func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM outbox WHERE CAST(event AS TEXT) ->> 'repo' = ? AND CAST(event AS TEXT) ->> 'version' < ?`, repo, before)
		return err
	})
}

// Wipe implements ledger.Eraser.
func (l *Ledger) Wipe(ctx context.Context) error { return l.db.Wipe(ctx) }
