package redisledger

import (
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"bothy.example/bothy/internal/ledger"
)

//go:embed swap.lua
var swapScript string

const (
	// operationLifetime is how long a swap that arrives again is recognised.
	operationLifetime = 5 * time.Minute
	// A receipt starts with its time, in this many bytes of Unix milliseconds.
	timeSize = 8
)

// Head implements ledger.Heads.
func (l *Ledger) Head(ctx context.Context, repo string, receiptKeys ...string) (head ledger.StoredHead, err error) {
	keys, pipeline := l.keys(repo), l.client.Pipeline()
	state := pipeline.HMGet(ctx, keys.head, "sequence", "state")
	receipts := redis.NewSliceCmd(ctx)
	if len(receiptKeys) > 0 {
		receipts = pipeline.HMGet(ctx, keys.receipts, receiptKeys...)
	}
	if _, err := pipeline.Exec(ctx); err != nil {
		return head, err
	}
	head.Revision, head.State, err = headField(state)
	if found := l.liveReceipts(receiptKeys, receipts.Val()); len(found) > 0 {
		head.Receipts = found
	}
	return head, err
}

// Tail implements ledger.Heads.
func (l *Ledger) Tail(ctx context.Context, repo string) (revision int64, record []byte, err error) {
	return headField(l.client.HMGet(ctx, l.keys(repo).head, "sequence", "record"))
}

// headField decodes a head's revision and one other field.
func headField(reply *redis.SliceCmd) (int64, []byte, error) {
	values, err := reply.Result()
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
	landed, err := l.swap.Run(ctx, l.client,
		[]string{keys.head, l.outbox, l.outboxSize, keys.receipts, keys.receiptAges, keys.swapped + swap.Operation}, arguments...).Bool()
	switch {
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
