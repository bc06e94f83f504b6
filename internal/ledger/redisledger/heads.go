package redisledger

import (
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"time"

	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/redisdb"
)

//go:embed swap.lua
var swapScript string

const (
	// operationLifetime is how long a swap that arrives again is recognised.
	operationLifetime = 5 * time.Minute
	// A receipt starts with its time, in this many bytes of Unix milliseconds.
	timeSize = 8
)

// headScript returns a head's sequence and state, and then the receipts in ARGV. In a pipeline, a Cluster
// could redirect the read of the head alone, and so answer it later than that of the receipts.
const headScript = `
local found = redis.call('HMGET', KEYS[1], 'sequence', 'state')
for i, key in ipairs(ARGV) do
  found[2 + i] = redis.call('HGET', KEYS[2], key)
end
return found`

// Head implements ledger.Heads.
func (l *Ledger) Head(ctx context.Context, repo string, receiptKeys ...string) (head ledger.StoredHead, err error) {
	keys := l.keys(repo)
	if len(receiptKeys) == 0 {
		// A command with one key is answered while the slot moves too.
		head.Revision, head.State, err = headField(l.client.HMGet(ctx, keys.head, "sequence", "state").Result())
		return head, err
	}
	values, err := l.head.Run(ctx, l.client, []string{keys.head, keys.receipts}, appendStrings(nil, receiptKeys)...).Slice()
	if err != nil {
		return head, err
	}
	if found := l.liveReceipts(receiptKeys, values[2:]); len(found) > 0 {
		head.Receipts = found
	}
	head.Revision, head.State, err = headField(values, nil)
	return head, err
}

// Tail implements ledger.Heads.
func (l *Ledger) Tail(ctx context.Context, repo string) (revision int64, record []byte, err error) {
	return headField(l.client.HMGet(ctx, l.keys(repo).head, "sequence", "record").Result())
}

// headField decodes a head's revision and one other field.
func headField(values []any, err error) (int64, []byte, error) {
	if err != nil {
		return 0, nil, err
	}
	digits, exists := values[0].(string)
	if !exists {
		return 0, nil, ledger.ErrNoHead
	}
	revision, err := strconv.ParseInt(digits, 10, 64)
	value, _ := values[1].(string)
	return revision, []byte(value), err
}

// Swap implements ledger.Swapper, in one round trip.
func (l *Ledger) Swap(ctx context.Context, swap ledger.Swap) error {
	events, err := ledger.EncodeEvents(swap.Outbox...)
	if err != nil {
		return err
	}
	now := l.now()
	arguments := []any{
		swap.Expected, swap.State, swap.Record, swap.Operation, operationLifetime.Milliseconds(),
		now.UnixMilli(), ledger.ReceiptLifetime.Milliseconds(), ledger.MaxOutboxBytes, len(events),
	}
	for _, event := range events {
		arguments = append(arguments, event)
	}
	for key, result := range swap.Receipts {
		arguments = append(arguments, key, append(binary.BigEndian.AppendUint64(nil, uint64(now.UnixMilli())), result...))
	}
	keys := l.keys(swap.Repo)
	landed, err := redisdb.Write(ctx, l.client, l.swap,
		[]string{keys.head, l.outbox, l.outboxSize, keys.receipts, keys.receiptAges, keys.swapped + swap.Operation}, arguments...)
	switch {
	case errors.Is(err, redisdb.ErrBusy):
		return fmt.Errorf("%w: %w", ledger.ErrBusy, err)
	case errors.Is(err, redisdb.ErrFull):
		return fmt.Errorf("%w: %w", ledger.ErrFull, err)
	case err != nil || landed:
		return err
	case l.now().Sub(now) >= operationLifetime:
		return errors.New("the swap took so long that Redis may have forgotten whether it landed")
	default:
		return ledger.ErrLostSwap
	}
}

// Receipts implements ledger.Heads.
func (l *Ledger) Receipts(ctx context.Context, repo string, keys []string) (map[string][]byte, error) {
	if len(keys) == 0 {
		return map[string][]byte{}, nil
	}
	values, err := l.client.HMGet(ctx, l.keys(repo).receipts, keys...).Result()
	if err != nil {
		return nil, err
	}
	return l.liveReceipts(keys, values), nil
}

func (l *Ledger) liveReceipts(keys []string, values []any) map[string][]byte {
	receipts := map[string][]byte{}
	expired := uint64(l.now().Add(-ledger.ReceiptLifetime).UnixMilli())
	for i, value := range values {
		text, _ := value.(string)
		if stored := []byte(text); len(stored) >= timeSize && binary.BigEndian.Uint64(stored) > expired {
			receipts[keys[i]] = stored[timeSize:]
		}
	}
	return receipts
}

// Remove implements ledger.Heads.
func (l *Ledger) Remove(ctx context.Context, repo string) error {
	keys := l.keys(repo)
	return l.client.Unlink(ctx, keys.head, keys.receipts, keys.receiptAges, keys.leases, keys.condemned).Err()
}
