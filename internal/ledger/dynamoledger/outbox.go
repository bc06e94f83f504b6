package dynamoledger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"bothy.example/bothy/internal/ledger"
)

// maxCounted bounds how many entries Backlog reads of one shard.
const maxCounted = 256

// Enqueue implements ledger.Outbox. This outbox is never full.
func (l *Ledger) Enqueue(ctx context.Context, event ledger.Event) error {
	defer l.wakeClaim()
	var p packer
	entries, err := l.newEntries(&p, event.Repo, []ledger.Event{event})
	if err == nil {
		err = putAll(ctx, l.table, p.parts)
	}
	if err != nil {
		return err
	}
	return putAll(ctx, l.table, entries)
}

func (l *Ledger) wakeClaim() {
	select {
	case l.arrived <- struct{}{}:
	default:
	}
}

// Claim implements ledger.Outbox. DynamoDB cannot wait for an event, so one from another process is found by the next call.
func (l *Ledger) Claim(ctx context.Context, _ string, limit int, takeOver time.Duration) ([]ledger.Delivery, error) {
	if limit <= 0 {
		return nil, nil
	}
	for waited := time.After(ledger.ClaimWait); ; {
		deliveries, err := l.claimNow(ctx, limit, l.now().Add(-takeOver).UnixMilli())
		if len(deliveries) > 0 {
			// These would otherwise wait to be taken over. A failure that lasts is met by the next claim.
			return deliveries, nil
		} else if err != nil {
			return nil, err
		}
		select {
		case <-l.arrived:
		case <-waited:
			return nil, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (l *Ledger) claimNow(ctx context.Context, limit int, abandoned int64) ([]ledger.Delivery, error) {
	entries, err := l.entriesWhere(ctx, limit, func(stored entry) bool { return stored.claimedBy(abandoned) > 0 })
	if err != nil {
		return nil, err
	}
	var shares []int
	for i := 0; i < len(entries) && limit > 0; i++ {
		shares = append(shares, min(limit, entries[i].claimedBy(abandoned)))
		limit -= shares[i]
	}
	claimed := make([][]ledger.Delivery, len(shares))
	err = each(ctx, shares, func(ctx context.Context, i, share int) (err error) {
		claimed[i], err = l.claimFrom(ctx, entries[i], share, abandoned)
		return err
	})
	return slices.Concat(claimed...), err
}

// claimFrom returns fewer events than its limit if another consumer was first.
func (l *Ledger) claimFrom(ctx context.Context, stored entry, limit int, abandoned int64) (deliveries []ledger.Delivery, _ error) {
	own := claim{At: l.now().UnixMilli(), Call: rand.Uint64()}
	var won []int
	err := l.changeClaims(ctx, stored, func(claims []claim) {
		won = nil
		hasLanded := slices.Contains(claims, own)
		for i := 0; i < len(claims) && len(won) < limit; i++ {
			if claims[i] == own || !hasLanded && claims[i].At <= abandoned {
				claims[i], won = own, append(won, i)
			}
		}
	})
	if err != nil || len(won) == 0 {
		return nil, err
	}
	encoded, err := l.unpack(ctx, stored.Events)
	if errors.Is(err, errPartsGone) {
		// The parts have expired, or were being deleted.
		return nil, l.table.deleteAll(ctx, []key{stored.key})
	} else if err != nil {
		return nil, err
	}
	var events []ledger.Event
	if err := json.Unmarshal(encoded, &events); err != nil {
		return nil, fmt.Errorf("outbox entry %s is damaged: %w", stored.Sort, err)
	}
	for _, i := range won {
		deliveries = append(deliveries, ledger.Delivery{ID: fmt.Sprint(stored.Sort, "/", i), Event: events[i]})
	}
	return deliveries, nil
}

// advance moves the claims on some deliveries to a time, and never back.
func (l *Ledger) advance(ctx context.Context, ids []string, to int64) error {
	places := map[string][]int{}
	for _, id := range ids {
		entryID, digits, _ := strings.Cut(id, "/")
		place, err := strconv.Atoi(digits)
		if err != nil {
			return fmt.Errorf("%q is not the id of a delivery", id)
		}
		places[entryID] = append(places[entryID], place)
	}
	return each(ctx, slices.Collect(maps.Keys(places)), func(ctx context.Context, _ int, entryID string) error {
		stored, err := l.readEntry(ctx, entryID)
		if err != nil {
			return err
		}
		return l.changeClaims(ctx, stored, func(claims []claim) {
			for _, place := range places[entryID] {
				if place < len(claims) {
					claims[place].At = max(claims[place].At, to)
				}
			}
		})
	})
}

// Renew implements ledger.Outbox.
func (l *Ledger) Renew(ctx context.Context, _ string, ids []string) error {
	return l.advance(ctx, ids, l.now().UnixMilli())
}

// Ack implements ledger.Outbox.
func (l *Ledger) Ack(ctx context.Context, ids []string) error {
	return l.advance(ctx, ids, acknowledged)
}

// Backlog implements ledger.Outbox. It counts the events of no more than the oldest 4,096 entries.
func (l *Ledger) Backlog(ctx context.Context) (events int64, _ error) {
	entries, err := l.entriesWhere(ctx, maxCounted, func(entry) bool { return true })
	for _, stored := range entries {
		events += int64(stored.claimedBy(acknowledged))
	}
	return events, err
}
