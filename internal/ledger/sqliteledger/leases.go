package sqliteledger

import (
	"context"
	"database/sql"
	"time"

	"bothy.example/bothy/internal/ledger"
)

// Lease implements ledger.Leases.
func (l *Ledger) Lease(ctx context.Context, repo string, oids []string, until time.Time) ([]string, error) {
	if len(oids) == 0 {
		return nil, nil
	}
	var condemned []string
	err := l.db.Update(ctx, func(tx *sql.Tx) (err error) {
		_, condemned, err = partition(tx, oids, `
			INSERT INTO leases SELECT ?2, ?1, ?3
			WHERE NOT EXISTS (SELECT 1 FROM condemned WHERE repo = ?2 AND oid = ?1 AND until > ?4)
			ON CONFLICT DO UPDATE SET until = max(until, excluded.until)`,
			repo, until.UnixMilli(), l.now().UnixMilli())
		return err
	})
	return condemned, err
}

// Condemn implements ledger.Leases.
func (l *Ledger) Condemn(ctx context.Context, repo string, oids []string, since time.Time) ([]string, error) {
	var condemned []string
	err := l.db.Update(ctx, func(tx *sql.Tx) error {
		now := l.now()
		_, err := tx.Exec(`DELETE FROM leases WHERE repo = ? AND until < ?`, repo, since.Add(-ledger.LeaseMemory).UnixMilli())
		if err != nil {
			return err
		}
		if _, err := tx.Exec(`DELETE FROM condemned WHERE repo = ? AND until <= ?`, repo, now.UnixMilli()); err != nil {
			return err
		}
		condemned, _, err = partition(tx, oids, `
			INSERT OR REPLACE INTO condemned SELECT ?2, ?1, ?3
			WHERE NOT EXISTS (SELECT 1 FROM leases WHERE repo = ?2 AND oid = ?1 AND until > ?4)`,
			repo, now.Add(ledger.CondemnationLifetime).UnixMilli(), since.UnixMilli())
		return err
	})
	if err != nil {
		return nil, err
	}
	return condemned, nil
}

// ClearCondemned implements ledger.Leases. It is not synced, since a mark also ends by itself.
func (l *Ledger) ClearCondemned(ctx context.Context, repo string, oids []string) error {
	return l.db.UpdateUnsynced(ctx, func(tx *sql.Tx) error {
		_, _, err := partition(tx, oids, `DELETE FROM condemned WHERE oid = ? AND repo = ?`, repo)
		return err
	})
}

// partition runs a statement for each object, its first argument, and tells
// those for which it changed a row from the rest.
func partition(tx *sql.Tx, oids []string, query string, arguments ...any) (changed, unchanged []string, err error) {
	statement, err := tx.Prepare(query)
	if err != nil {
		return nil, nil, err
	}
	defer statement.Close()
	for _, oid := range oids {
		result, err := statement.Exec(append([]any{oid}, arguments...)...)
		if err != nil {
			return nil, nil, err
		}
		switch rows, err := result.RowsAffected(); {
		case err != nil:
			return nil, nil, err
		case rows > 0:
			changed = append(changed, oid)
		default:
			unchanged = append(unchanged, oid)
		}
	}
	return changed, unchanged, nil
}
