package dynamoledger

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"bothy.example/bothy/internal/ledger"
)

// operationLifetime is how long a swap that arrives again is recognised.
const operationLifetime = time.Hour

// swapMark says that a swap has landed. Unlike a ClientRequestToken, it also answers after other swaps, and after a restart.
type swapMark struct {
	key
	ExpiresAt int64 `dynamodbav:"expiresAt"`
}

// transaction is a swap as items.
type transaction struct {
	began time.Time
	head  head
	mark  swapMark
	// others are the events and the receipts.
	others []any
	packer
}

// Swap implements ledger.Swapper. A small swap takes one round trip.
func (l *Ledger) Swap(ctx context.Context, swap ledger.Swap) error {
	t, err := l.newTransaction(swap)
	if err != nil {
		return err
	}
	if err = putAll(ctx, l.table, t.parts); err != nil {
		err = fmt.Errorf("%w: %w", ledger.ErrBusy, err)
	} else {
		err = l.commit(ctx, t)
	}
	// What these steps fail to do is done by the next reader, the next large swap or a purge.
	switch {
	case errors.Is(err, ledger.ErrLostSwap) || errors.Is(err, ledger.ErrBusy):
		_ = l.table.deleteAll(ctx, t.keys())
	case err == nil:
		if len(swap.Outbox) > 0 {
			l.wakeClaim()
		}
		_ = l.settle(ctx, t.head)
		if t.head.State.Parts+t.head.Record.Parts+t.head.Receipts.Parts > 0 {
			_ = l.sweepParts(ctx, l.partition(headParts, swap.Repo), swap.Expected)
		}
	}
	return err
}

func (l *Ledger) newTransaction(swap ledger.Swap) (*transaction, error) {
	t := &transaction{began: l.now(), packer: packer{revision: swap.Expected + 1}}
	inHead := func(content []byte) value { return t.pack(content, maxInHead, l.partition(headParts, swap.Repo), 0) }
	t.head = head{key: l.headKey(swap.Repo), Revision: t.revision, State: inHead(swap.State), Record: inHead(swap.Record)}
	if swap.Operation == "" {
		swap.Operation = rand.Text()
	}
	t.mark = swapMark{l.onlyKey("swapped", swap.Operation), t.began.Add(2 * operationLifetime).Unix()}
	entries, err := l.newEntries(&t.packer, swap.Repo, swap.Outbox)
	if err != nil {
		return nil, err
	}
	for _, item := range entries {
		t.others = append(t.others, item)
	}
	var receipts []receipt
	for resendKey, result := range swap.Receipts {
		receipts = append(receipts, l.newReceipt(&t.packer, swap.Repo, resendKey, result))
	}
	// The head and the mark take two items.
	if 2+len(entries)+len(receipts) <= itemsPerTransaction {
		for _, item := range receipts {
			t.others = append(t.others, item)
		}
		return t, nil
	}
	encoded, err := json.Marshal(receipts)
	t.head.Receipts, t.head.Pending = inHead(encoded), true
	return t, err
}

// commit sends the transaction again itself, since only it can remember that an earlier attempt may still land.
func (l *Ledger) commit(ctx context.Context, t *transaction) (err error) {
	unmoved := condition{"revision = :expected AND receiptsPending = :no", map[string]any{":expected": t.revision - 1, ":no": false}}
	if t.revision == 1 {
		unmoved = condition{text: "attribute_not_exists(pk)"}
	}
	mayLand := false
	for attempt, deadline := 0, time.Now().Add(callTimeout); attempt < maxAttempts && time.Now().Before(deadline); attempt++ {
		err = l.table.putTogether(ctx, append([]any{t.head, t.mark}, t.others...), unmoved)
		switch {
		case err == nil:
			return nil
		case wasCancelledFor(err, "ConditionalCheckFailed"):
			var decided bool
			if decided, err = l.explainRefusal(ctx, t); decided {
				return err
			}
		case wasTurnedAway(err):
		case wasRefused(err):
			return err
		default:
			mayLand = true
		}
		if pause(ctx, backoff(attempt)) != nil {
			break
		}
	}
	if mayLand {
		return fmt.Errorf("DynamoDB has not said whether the swap landed: %w", err)
	}
	return fmt.Errorf("%w: %w", ledger.ErrBusy, err)
}

// explainRefusal finds out why a swap's condition did not hold. Once the head has moved, no attempt that is still on its way can land.
func (l *Ledger) explainRefusal(ctx context.Context, t *transaction) (decided bool, outcome error) {
	var present head
	var mark swapMark
	switch err := l.table.getTogether(ctx, []key{t.head.key, t.mark.key}, []any{&present, &mark}); {
	case err != nil:
		return false, err
	case mark.ExpiresAt != 0:
		return true, nil
	case present.Revision == t.revision-1:
		return false, errors.Join(errors.New("the last swap's receipts were pending"), l.settle(ctx, present))
	case l.now().Sub(t.began) >= operationLifetime:
		return true, errors.New("the swap took so long that DynamoDB may have forgotten whether it landed")
	}
	return true, ledger.ErrLostSwap
}
