// Package redisledger keeps a cell's ledger in Redis 6.2 or later.
//
// Every key carries the cell's hash tag, so that one script can move a head and
// append to the outbox on a Cluster too. Below the cell's prefix:
//
//	outbox             stream  events not yet acknowledged
//	outbox-size        string  the bytes of those events, if there are any
//	head:REPO          hash    sequence, state and record
//	receipts:REPO      hash    resend key to time and result
//	receipt-ages:REPO  zset    the same keys by time, for pruning
//	swapped:REPO:ID    string  marks a swap that landed in the last few minutes
//	leases:REPO        zset    objects by the end of their lease
//	condemned:REPO     zset    objects by the end of their mark
//
// Only the outbox, its size and the heads last: every other key expires once it is idle.
package redisledger

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"bothy.example/bothy/internal/redisdb"
)

const format = 1

// Ledger implements ledger.Ledger.
type Ledger struct {
	client             redis.UniversalClient
	prefix             string
	outbox, outboxSize string
	now                func() time.Time

	head, swap, enqueue, claim, ack, lease, condemn *redis.Script
}

// New returns the ledger of a cell, and refuses one in a newer format. The caller closes the client.
func New(ctx context.Context, client redis.UniversalClient, cell string) (*Ledger, error) {
	prefix := redisdb.Prefix(cell) + "ledger:"
	if err := redisdb.CheckFormat(ctx, client, prefix+"format", format); err != nil {
		return nil, err
	}
	return &Ledger{
		client: client, prefix: prefix, outbox: prefix + "outbox", outboxSize: prefix + "outbox-size", now: time.Now,
		swap: redis.NewScript(eventsScript + swapScript), enqueue: redis.NewScript(eventsScript + enqueueScript),
		head: redis.NewScript(headScript), claim: redis.NewScript(claimScript), ack: redis.NewScript(ackScript),
		lease: redis.NewScript(leaseScript), condemn: redis.NewScript(condemnScript),
	}, nil
}

// Ping implements ledger.Ledger. It names a key, to reach the node that holds the cell.
func (l *Ledger) Ping(ctx context.Context) error { return l.client.Exists(ctx, l.outbox).Err() }

type repoKeys struct{ head, receipts, receiptAges, swapped, leases, condemned string }

func (l *Ledger) keys(repo string) repoKeys {
	key := func(kind string) string { return l.prefix + kind + ":" + repo }
	return repoKeys{
		head: key("head"), receipts: key("receipts"), receiptAges: key("receipt-ages"), swapped: key("swapped") + ":",
		leases: key("leases"), condemned: key("condemned"),
	}
}

func appendStrings(arguments []any, values []string) []any {
	for _, value := range values {
		arguments = append(arguments, value)
	}
	return arguments
}
