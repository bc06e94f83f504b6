package sqliteledger

import (
	"context"
	"database/sql"
	"errors"

	"bothy.example/bothy/internal/ledger"
)

// A swap's operation id is kept as a receipt of its own. Prefixes tell the two kinds apart.
func receiptKey(key string) []byte         { return []byte("r" + key) }
func operationKey(operation string) []byte { return []byte("o" + operation) }

// Head implements ledger.Heads. It passes no context on, which would cost a
// goroutine for a read that never waits.
func (l *Ledger) Head(_ context.Context, repo string) (ledger.Head, error) {
	var head ledger.Head
	err := l.readHead.QueryRow(repo).Scan(&head.Sequence, &head.State)
	if errors.Is(err, sql.ErrNoRows) {
		err = ledger.ErrNoHead
	}
	return head, err
}

// Tail implements ledger.Heads.
func (l *Ledger) Tail(_ context.Context, repo string) (sequence int64, record []byte, err error) {
	err = l.db.Reader.QueryRow(`SELECT sequence, record FROM heads WHERE repo = ?`, repo).Scan(&sequence, &record)
	if errors.Is(err, sql.ErrNoRows) {
		err = ledger.ErrNoHead
	}
	return sequence, record, err
}

// Swap implements ledger.Heads, in one transaction with one fsync.
func (l *Ledger) Swap(ctx context.Context, swap ledger.Swap) error {
	events, err := ledger.EncodeEvents(swap.Outbox...)
	if err != nil {
		return err
	}
	err = l.db.Update(ctx, func(tx *sql.Tx) error {
		if err := l.compareAndSet(tx, swap); err != nil {
			return err
		}
		if err := l.addReceipts(tx, swap); err != nil {
			return err
		}
		return l.addEvents(tx, events)
	})
	if errors.Is(err, ledger.ErrLostSwap) && swap.Operation != "" {
		if _, repeated, err := l.receipt(swap.Repo, operationKey(swap.Operation)); repeated || err != nil {
			return err
		}
	}
	if err == nil && len(events) > 0 {
		l.announce()
	}
	return err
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

// addReceipts prunes more than it adds, so the table never outgrows its busiest day.
func (l *Ledger) addReceipts(tx *sql.Tx, swap ledger.Swap) error {
	now := l.now()
	if _, err := tx.Stmt(l.prune).Exec(2*len(swap.Receipts)+16, now.Add(-ledger.ReceiptLifetime).UnixMilli()); err != nil {
		return err
	}
	add := tx.Stmt(l.addReceipt)
	for key, result := range swap.Receipts {
		if _, err := add.Exec(swap.Repo, receiptKey(key), now.UnixMilli(), result); err != nil {
			return err
		}
	}
	_, err := add.Exec(swap.Repo, operationKey(swap.Operation), now.UnixMilli(), nil)
	return err
}

// Receipts implements ledger.Heads.
func (l *Ledger) Receipts(_ context.Context, repo string, keys []string) (map[string][]byte, error) {
	receipts := map[string][]byte{}
	for _, key := range keys {
		result, found, err := l.receipt(repo, receiptKey(key))
		if err != nil {
			return nil, err
		}
		if found {
			receipts[key] = result
		}
	}
	return receipts, nil
}

func (l *Ledger) receipt(repo string, key []byte) (result []byte, found bool, err error) {
	err = l.readReceipt.QueryRow(repo, key, l.now().Add(-ledger.ReceiptLifetime).UnixMilli()).Scan(&result)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, false, nil
	}
	return result, err == nil, err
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
