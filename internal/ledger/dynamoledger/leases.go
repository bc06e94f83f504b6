package dynamoledger

import (
	"context"
	"time"

	"bothy.example/bothy/internal/ledger"
)

const (
	leasesKind = "leases"
	// leaseExpiry is long after Condemn would have forgotten a lease.
	leaseExpiry = 7 * ledger.LeaseMemory

	notCondemned = "(attribute_not_exists(markEnd) OR markEnd <= :now)"
)

// lease is one object's item, so that leasing and condemning it exclude each other. Its times are in Unix milliseconds.
type lease struct {
	key
	LeaseEnd int64 `dynamodbav:"leaseEnd"`
	MarkEnd  int64 `dynamodbav:"markEnd"`
}

// selectObjects returns, in their order, the objects for whose items test is true.
func (l *Ledger) selectObjects(ctx context.Context, repo string, oids []string, test func(context.Context, key) (bool, error)) (selected []string, _ error) {
	passed := make([]bool, len(oids))
	err := each(ctx, oids, func(ctx context.Context, i int, oid string) (err error) {
		passed[i], err = test(ctx, key{l.partition(leasesKind, repo), oid})
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, oid := range oids {
		if passed[i] {
			selected = append(selected, oid)
		}
	}
	return selected, nil
}

// Lease implements ledger.Leases.
func (l *Ledger) Lease(ctx context.Context, repo string, oids []string, until time.Time) ([]string, error) {
	return l.selectObjects(ctx, repo, oids, func(ctx context.Context, at key) (condemned bool, _ error) {
		for {
			now := l.now().UnixMilli()
			extended, err := l.table.updateIf(ctx, at, "SET leaseEnd = :end, expiresAt = :expiry", condition{
				notCondemned + " AND (attribute_not_exists(leaseEnd) OR leaseEnd <= :end)",
				map[string]any{":now": now, ":end": until.UnixMilli(), ":expiry": until.Add(leaseExpiry).Unix()},
			})
			if extended || err != nil {
				return false, err
			}
			var stored lease
			if _, err := l.table.get(ctx, at, &stored); err != nil || stored.MarkEnd > now || stored.LeaseEnd > until.UnixMilli() {
				return stored.MarkEnd > now, err
			}
		}
	})
}

// Condemn implements ledger.Leases.
func (l *Ledger) Condemn(ctx context.Context, repo string, oids []string, since time.Time) ([]string, error) {
	if err := l.forgetLeases(ctx, repo, since.Add(-ledger.LeaseMemory)); err != nil {
		return nil, err
	}
	return l.selectObjects(ctx, repo, oids, func(ctx context.Context, at key) (bool, error) {
		return l.table.updateIf(ctx, at, "SET markEnd = :end, expiresAt = :expiry", condition{
			"attribute_not_exists(leaseEnd) OR leaseEnd <= :since",
			map[string]any{":since": since.UnixMilli(), ":end": l.now().Add(ledger.CondemnationLifetime).UnixMilli(), ":expiry": l.now().Add(leaseExpiry).Unix()},
		})
	})
}

// forgetting is one call of forgetLeases.
type forgetting struct {
	repo   string
	before time.Time
}

func (l *Ledger) forgetLeases(ctx context.Context, repo string, before time.Time) error {
	// A collection condemns its objects a few at a time, and must not list all the leases for each few.
	this := forgetting{repo, before.Truncate(time.Minute)}
	if last := l.lastForgetting.Swap(&this); last != nil && last.repo == repo && last.before.Equal(this.before) {
		return nil
	}
	var old []key
	for stored, err := range list[lease](ctx, l.table, listing{partition: l.partition(leasesKind, repo)}) {
		if err != nil {
			return err
		}
		if stored.LeaseEnd != 0 && stored.LeaseEnd < before.UnixMilli() {
			old = append(old, stored.key)
		}
	}
	return each(ctx, old, func(ctx context.Context, _ int, at key) error {
		return l.table.deleteIf(ctx, at, condition{notCondemned + " AND leaseEnd < :before", map[string]any{":now": l.now().UnixMilli(), ":before": before.UnixMilli()}})
	})
}

// ClearCondemned implements ledger.Leases.
func (l *Ledger) ClearCondemned(ctx context.Context, repo string, oids []string) error {
	_, err := l.selectObjects(ctx, repo, oids, func(ctx context.Context, at key) (bool, error) {
		return l.table.updateIf(ctx, at, "SET markEnd = :none", condition{"attribute_exists(markEnd)", map[string]any{":none": 0}})
	})
	return err
}
