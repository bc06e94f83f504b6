package sqliteledger

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strconv"
	"time"

	"bothy.example/bothy/internal/ledger"
)

// Claims, renewals and acknowledgements are not synced: losing one only delivers an event again.

// pollInterval is how soon Claim notices other processes' events and abandoned deliveries.
const pollInterval = 200 * time.Millisecond

// Enqueue implements ledger.Outbox.
func (l *Ledger) Enqueue(ctx context.Context, event ledger.Event) error {
	events, err := ledger.EncodeEvents(event)
	if err != nil {
		return err
	}
	defer l.announce()
	return l.db.Update(ctx, func(tx *sql.Tx) error { return l.addEvents(tx, events) })
}

func (l *Ledger) addEvents(tx *sql.Tx, events [][]byte) error {
	var held int64
	if err := tx.Stmt(l.outboxBytes).QueryRow().Scan(&held); err != nil {
		return err
	}
	if held >= ledger.MaxOutboxBytes {
		return ledger.ErrOutboxFull
	}
	add := tx.Stmt(l.addEvent)
	for _, event := range events {
		if _, err := add.Exec(event); err != nil {
			return err
		}
	}
	return nil
}

func (l *Ledger) announce() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.arrival != nil {
		close(l.arrival)
		l.arrival = nil
	}
}

func (l *Ledger) nextArrival() <-chan struct{} {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.arrival == nil {
		l.arrival = make(chan struct{})
	}
	return l.arrival
}

// Claim implements ledger.Outbox.
func (l *Ledger) Claim(ctx context.Context, _ string, limit int, takeOver time.Duration) ([]ledger.Delivery, error) {
	if limit <= 0 {
		return nil, nil
	}
	for deadline := time.Now().Add(ledger.ClaimWait); ; {
		arrival := l.nextArrival()
		deliveries, err := l.claim(ctx, limit, takeOver)
		if len(deliveries) > 0 || err != nil || time.Now().After(deadline) {
			return deliveries, err
		}
		select {
		case <-arrival:
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

type outboxRow struct {
	id    int64
	event []byte
}

// claim looks before it writes, and decodes afterwards, to keep out of the writers' way.
func (l *Ledger) claim(ctx context.Context, limit int, takeOver time.Duration) ([]ledger.Delivery, error) {
	abandoned := max(0, l.now().Add(-takeOver).UnixMilli())
	var claimable bool
	if err := l.anyClaimable.QueryRow(abandoned).Scan(&claimable); err != nil || !claimable {
		return nil, err
	}
	var claimed []outboxRow
	err := l.db.UpdateUnsynced(ctx, func(tx *sql.Tx) error {
		rows, err := tx.Stmt(l.claimEvents).Query(l.now().UnixMilli(), abandoned, limit)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var row outboxRow
			if err := rows.Scan(&row.id, &row.event); err != nil {
				return err
			}
			claimed = append(claimed, row)
		}
		return rows.Err()
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(claimed, func(a, b outboxRow) int { return cmp.Compare(a.id, b.id) })
	deliveries := make([]ledger.Delivery, len(claimed))
	for i, row := range claimed {
		if deliveries[i], err = ledger.DecodeDelivery(strconv.FormatInt(row.id, 10), row.event); err != nil {
			return nil, err
		}
	}
	return deliveries, nil
}

// Renew implements ledger.Outbox.
func (l *Ledger) Renew(ctx context.Context, _ string, ids []string) error {
	return l.forEachDelivery(ctx, ids, l.renewEvent, l.now().UnixMilli())
}

// Ack implements ledger.Outbox.
func (l *Ledger) Ack(ctx context.Context, ids []string) error {
	return l.forEachDelivery(ctx, ids, l.ackOne)
}

// forEachDelivery runs a statement whose last argument is a delivery's id.
func (l *Ledger) forEachDelivery(ctx context.Context, ids []string, statement *sql.Stmt, arguments ...any) error {
	if len(ids) == 0 {
		return nil
	}
	return l.db.UpdateUnsynced(ctx, func(tx *sql.Tx) error {
		run := tx.Stmt(statement)
		for _, id := range ids {
			if _, err := run.Exec(append(arguments, id)...); err != nil {
				return err
			}
		}
		return nil
	})
}

// Backlog implements ledger.Outbox.
func (l *Ledger) Backlog(ctx context.Context) (count int64, err error) {
	err = l.db.Reader.QueryRowContext(ctx, `SELECT count(*) FROM outbox`).Scan(&count)
	return count, err
}
