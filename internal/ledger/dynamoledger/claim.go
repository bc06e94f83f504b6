package dynamoledger

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/internal/ledger"
)

func oldestFirst(entries []entry) []entry {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.Sort, b.Sort) })
	return entries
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
		if deliveries, err := l.claimNow(ctx, limit, takeOver); len(deliveries) > 0 || err != nil {
			return deliveries, err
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

func (l *Ledger) claimNow(ctx context.Context, limit int, takeOver time.Duration) (deliveries []ledger.Delivery, _ error) {
	abandoned := l.now().Add(-takeOver).UnixMilli()
	free, err := l.entriesWhere(ctx, limit, func(stored entry) bool { return stored.ClaimedAt <= abandoned })
	for err == nil && len(free) > 0 && len(deliveries) < limit {
		// A round takes no more entries than can be delivered, and ends at the first that must be split.
		round := free[:min(len(free), limit-len(deliveries))]
		if i := slices.IndexFunc(round, func(stored entry) bool { return stored.Count > 1 }); i >= 0 {
			round = round[:i+1]
		}
		free = free[len(round):]
		events := make([][]ledger.Event, len(round))
		err = each(ctx, round, func(ctx context.Context, i int, stored entry) (err error) {
			events[i], err = l.claimEntry(ctx, stored)
			return err
		})
		for i, stored := range round {
			if len(events[i]) == 1 {
				deliveries = append(deliveries, ledger.Delivery{ID: stored.Sort, Event: events[i][0]})
			} else if len(events[i]) > 1 && err == nil {
				var singles []entry
				singles, err = l.split(ctx, stored, events[i])
				free = append(singles, free...)
			}
		}
	}
	if len(deliveries) > 0 {
		// These would otherwise wait to be taken over. A failure that lasts is met by the next claim.
		return deliveries, nil
	}
	return nil, err
}

// claimEntry returns nothing if another consumer was first.
func (l *Ledger) claimEntry(ctx context.Context, stored entry) (events []ledger.Event, _ error) {
	// The id lets a claim that the SDK sends again succeed again.
	won, err := l.table.updateIf(ctx, stored.key, "SET claimedAt = :now, claimId = :id", condition{
		"claimedAt = :seen OR claimId = :id", map[string]any{":now": max(l.now().UnixMilli(), stored.ClaimedAt+1), ":seen": stored.ClaimedAt, ":id": rand.Text()},
	})
	if !won {
		return nil, err
	}
	encoded, err := l.unpack(ctx, stored.Events)
	if errors.Is(err, errPartsGone) {
		// The parts have expired, or a purge has deleted them.
		return nil, l.Ack(ctx, []string{stored.Sort})
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(encoded, &events); err != nil {
		return nil, fmt.Errorf("outbox entry %s is damaged: %w", stored.Sort, err)
	}
	return events, nil
}

// split replaces a claimed entry with one for each of its events. If it stops halfway, some may be delivered twice.
func (l *Ledger) split(ctx context.Context, stored entry, events []ledger.Event) ([]entry, error) {
	singles, err := l.storeEach(ctx, stored.Sort, stored.Repo, events)
	if err != nil {
		return nil, err
	}
	return singles, l.Ack(ctx, []string{stored.Sort})
}
