package dynamoledger

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"bothy.example/bothy/internal/ledger"
)

const (
	// outboxShards spreads a cell's events over partitions. It is part of the format.
	outboxShards = 16
	// eventLifetime bounds an outbox that no worker reads. A count of its bytes would be a key that every swap writes.
	eventLifetime = 3 * 24 * time.Hour

	// An entry holds as many events as a worker claims at once, or more if the swap would otherwise need over maxEntries.
	eventsPerEntry = 256
	maxEntries     = 40
)

// entry holds some events of one swap, so that a large swap takes few items and few calls.
type entry struct {
	key
	Repo string `dynamodbav:"repo"`
	// Version is that of the first event.
	Version int64 `dynamodbav:"firstVersion"`
	Count   int   `dynamodbav:"eventCount"`
	// Events is a JSON list.
	Events value `dynamodbav:"events"`
	// Claims has a claim for each event, in binary. It is empty at first.
	Claims []byte `dynamodbav:"claims,omitempty"`
	// Changes counts the writes of Claims, so that two of them cannot overwrite each other.
	Changes   int64 `dynamodbav:"changeCount"`
	ExpiresAt int64 `dynamodbav:"expiresAt"`
}

// claim is zero for an event that has never been delivered.
type claim struct {
	// At is in Unix milliseconds, or is acknowledged.
	At int64
	// Call is random, so that a call which is sent again knows its own claims.
	Call uint64
}

const acknowledged = math.MaxInt64

func (e entry) claims() []claim {
	claims := make([]claim, e.Count)
	_, _ = binary.Decode(e.Claims, binary.BigEndian, claims) // With no bytes, the claims stay zero.
	return claims
}

// claimedBy counts the events that are not acknowledged, and were last claimed or renewed by a time.
func (e entry) claimedBy(time int64) (count int) {
	for _, last := range e.claims() {
		if last.At <= min(time, acknowledged-1) {
			count++
		}
	}
	return count
}

func (l *Ledger) shard(n int) string { return l.partition("outbox", strconv.Itoa(n)) }

func (l *Ledger) entryKey(id string) key {
	return key{l.shard(int(crc32.ChecksumIEEE([]byte(id)) % outboxShards)), id}
}

// newEntryID returns ids that sort by time, and in the order of this process's calls.
func (l *Ledger) newEntryID() string {
	for {
		last := l.lastEntry.Load()
		if next := max(l.now().UnixNano(), last+1); l.lastEntry.CompareAndSwap(last, next) {
			return fmt.Sprintf("%019d-%s", next, rand.Text()[:10])
		}
	}
}

func (l *Ledger) newEntries(p *packer, repo string, events []ledger.Event) (entries []entry, _ error) {
	expiresAt := l.now().Add(eventLifetime).Unix()
	for some := range slices.Chunk(events, max(eventsPerEntry, len(events)/maxEntries+1)) {
		encoded, err := json.Marshal(some)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{
			key: l.entryKey(l.newEntryID()), Repo: repo, Version: some[0].Version, Count: len(some),
			Events: p.pack(encoded, maxInEntry, l.partition(eventParts, repo), expiresAt), ExpiresAt: expiresAt,
		})
	}
	return entries, nil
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
	entries := slices.Concat(found...)
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.Sort, b.Sort) })
	return entries, err
}

// changeClaims applies change to an entry as it was read, and again to a new reading if someone else wrote first.
// An entry that has gone has no claims. One whose events are all acknowledged is deleted.
func (l *Ledger) changeClaims(ctx context.Context, stored entry, change func([]claim)) error {
	for attempt := 0; ; attempt++ {
		claims := stored.claims()
		if change(claims); slices.Equal(claims, stored.claims()) {
			return nil
		}
		if !slices.ContainsFunc(claims, func(c claim) bool { return c.At != acknowledged }) {
			return l.table.deleteAll(ctx, append(stored.Events.keys(), stored.key))
		}
		encoded, _ := binary.Append(nil, binary.BigEndian, claims) // A claim has a fixed size.
		written, err := l.table.updateIf(ctx, stored.key, "SET claims = :claims, changeCount = :next", condition{
			"changeCount = :seen", map[string]any{":claims": encoded, ":seen": stored.Changes, ":next": stored.Changes + 1},
		})
		if written || err != nil {
			return err
		}
		if err := pause(ctx, backoff(min(attempt, 3))); err != nil {
			return err
		}
		if stored, err = l.readEntry(ctx, stored.Sort); err != nil {
			return err
		}
	}
}

func (l *Ledger) readEntry(ctx context.Context, id string) (stored entry, err error) {
	_, err = l.table.get(ctx, l.entryKey(id), &stored)
	return stored, err
}
