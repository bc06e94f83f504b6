package sqliteledger

import (
	"context"
	"database/sql"
	"errors"
	"sync"

	"bothy.example/bothy/internal/ledger"
)

// swapQueue gathers the swaps that arrive during one transaction, so that they share the next one and its fsync.
type swapQueue struct {
	mutex   sync.Mutex
	waiting []*waitingSwap
	// served is set while a goroutine is landing the swaps.
	served bool
}

type waitingSwap struct {
	ledger.Swap
	events [][]byte
	lost   bool
	done   chan error
}

// Swap implements ledger.Swapper.
func (l *Ledger) Swap(ctx context.Context, swap ledger.Swap) error {
	events, err := ledger.EncodeEvents(swap.Outbox...)
	if err := errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	waiting := &waitingSwap{Swap: swap, events: events, done: make(chan error, 1)}
	if l.swaps.add(waiting) {
		go l.serveSwaps()
	}
	if err := <-waiting.done; err != nil || !waiting.lost {
		return err
	}
	if swap.Operation != "" {
		if repeated, err := l.receipts(swap.Repo, operationPrefix, swap.Operation); len(repeated) > 0 || err != nil {
			return err
		}
	}
	return ledger.ErrLostSwap
}

func (q *swapQueue) add(swap *waitingSwap) (needsServing bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.waiting = append(q.waiting, swap)
	needsServing, q.served = !q.served, true
	return needsServing
}

func (q *swapQueue) take() (group []*waitingSwap) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	group, q.waiting = q.waiting, nil
	q.served = len(group) > 0
	return group
}

func (l *Ledger) serveSwaps() {
	for group := l.swaps.take(); len(group) > 0; group = l.swaps.take() {
		err := l.db.Update(context.Background(), func(tx *sql.Tx) error { return l.land(tx, group) })
		for _, swap := range group {
			swap.done <- err
		}
		l.announce()
	}
}

// land needs no savepoints: a swap that loses has changed nothing, and any other failure fails the whole group.
func (l *Ledger) land(tx *sql.Tx, group []*waitingSwap) error {
	var events [][]byte
	receipts := 0
	for _, swap := range group {
		err := l.compareAndSet(tx, swap.Swap)
		if errors.Is(err, ledger.ErrLostSwap) {
			swap.lost = true
			continue
		} else if err == nil {
			err = l.addReceipts(tx, swap.Swap)
		}
		if err != nil {
			return err
		}
		events = append(events, swap.events...)
		receipts += 1 + len(swap.Receipts)
	}
	if receipts == 0 {
		return nil
	}
	// Pruning outpaces adding, so the table never outgrows its busiest day.
	if _, err := tx.Stmt(l.prune).Exec(2*receipts+16, l.now().Add(-ledger.ReceiptLifetime).UnixMilli()); err != nil {
		return err
	}
	if err := l.addEvents(tx, events); !errors.Is(err, ledger.ErrOutboxFull) {
		return err
	}
	return nil
}
