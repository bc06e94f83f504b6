package dynamoledger

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"time"

	"bothy.example/bothy/internal/ledger"
)

const (
	// outboxShards spreads a cell's events over partitions. It is part of the format.
	outboxShards = 16
	// eventLifetime bounds an outbox that no worker reads. A count of its bytes would be a key that every swap writes.
	eventLifetime = 3 * 24 * time.Hour
	// maxCounted bounds what Backlog reads of one shard.
	maxCounted = 4096
)

// entry holds the events of one swap, so that they take one item of its transaction. The first to claim several splits them.
type entry struct {
	key
	Repo string `dynamodbav:"repo"`
	// Version is that of the first event.
	Version int64 `dynamodbav:"firstVersion"`
	Count   int   `dynamodbav:"eventCount"`
	// Events is a JSON list.
	Events value `dynamodbav:"events"`
	// ClaimedAt is in Unix milliseconds, and zero before the first claim.
	ClaimedAt int64 `dynamodbav:"claimedAt"`
	ExpiresAt int64 `dynamodbav:"expiresAt"`
}

// newEventID returns ids that sort by time, and in the order of this process's calls.
func (l *Ledger) newEventID() string {
	for {
		last := l.lastEvent.Load()
		if next := max(l.now().UnixNano(), last+1); l.lastEvent.CompareAndSwap(last, next) {
			return fmt.Sprintf("%019d-%s", next, rand.Text()[:10])
		}
	}
}

func (l *Ledger) shard(n int) string { return l.partition("outbox", strconv.Itoa(n)) }

func (l *Ledger) entryKey(id string) key {
	return key{l.shard(int(crc32.ChecksumIEEE([]byte(id)) % outboxShards)), id}
}

func (l *Ledger) newEntry(p *packer, id, repo string, events []ledger.Event) (entry, error) {
	encoded, err := json.Marshal(events)
	expiresAt := l.now().Add(eventLifetime).Unix()
	return entry{
		key: l.entryKey(id), Repo: repo, Version: events[0].Version, Count: len(events),
		Events: p.pack(encoded, maxInItem, l.partition(eventParts, repo), expiresAt), ExpiresAt: expiresAt,
	}, err
}

// entriesWhere returns the wanted entries, oldest first. If limit is not zero, it stops at so many in each shard.
func (l *Ledger) entriesWhere(ctx context.Context, limit int, wanted func(entry) bool) ([]entry, error) {
	found := make([][]entry, outboxShards)
	err := each(ctx, found, func(ctx context.Context, n int, _ []entry) error {
		// Small pages would take many round trips to pass the entries that are claimed.
		for stored, err := range list[entry](ctx, l.table, listing{partition: l.shard(n), pageSize: max(limit, 256)}) {
			if err != nil {
				return err
			}
			if wanted(stored) {
				found[n] = append(found[n], stored)
			}
			if limit > 0 && len(found[n]) == limit {
				break
			}
		}
		return nil
	})
	return oldestFirst(slices.Concat(found...)), err
}

// storeEach gives every event an entry of its own, under an id that is made from its place.
func (l *Ledger) storeEach(ctx context.Context, id, repo string, events []ledger.Event) ([]entry, error) {
	var p packer
	entries := make([]entry, len(events))
	for i := range events {
		var err error
		if entries[i], err = l.newEntry(&p, fmt.Sprintf("%s-%07d", id, i), repo, events[i:i+1]); err != nil {
			return nil, err
		}
	}
	if err := putAll(ctx, l.table, p.parts); err != nil {
		return nil, err
	}
	return entries, putAll(ctx, l.table, entries)
}

// Enqueue implements ledger.Outbox. This outbox is never full.
func (l *Ledger) Enqueue(ctx context.Context, event ledger.Event) error {
	defer l.wakeClaim()
	_, err := l.storeEach(ctx, l.newEventID(), event.Repo, []ledger.Event{event})
	return err
}

// Renew implements ledger.Outbox.
func (l *Ledger) Renew(ctx context.Context, _ string, ids []string) error {
	return each(ctx, ids, func(ctx context.Context, _ int, id string) error {
		_, err := l.table.updateIf(ctx, l.entryKey(id), "SET claimedAt = :now", condition{"attribute_exists(pk)", map[string]any{":now": l.now().UnixMilli()}})
		return err
	})
}

// Ack implements ledger.Outbox.
func (l *Ledger) Ack(ctx context.Context, ids []string) error {
	return each(ctx, ids, func(ctx context.Context, _ int, id string) error {
		var taken entry
		if err := l.table.take(ctx, l.entryKey(id), &taken); err != nil {
			return err
		}
		return l.table.deleteAll(ctx, taken.Events.keys())
	})
}

// Backlog implements ledger.Outbox. It stops counting at about 65,000 entries.
func (l *Ledger) Backlog(ctx context.Context) (events int64, _ error) {
	entries, err := l.entriesWhere(ctx, maxCounted, func(entry) bool { return true })
	for _, stored := range entries {
		events += int64(stored.Count)
	}
	return events, err
}
