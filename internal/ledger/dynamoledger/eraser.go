package dynamoledger

import (
	"bytes"
	"context"
	"errors"
)

// RewriteReceipts implements ledger.Eraser. It also deletes the parts of earlier records.
func (l *Ledger) RewriteReceipts(ctx context.Context, repo string, change func([]byte) []byte) error {
	var present head
	err := whileReplaced(func() (err error) {
		if present, err = l.readHead(ctx, repo); err != nil {
			return err
		}
		return l.settle(ctx, present)
	})
	if err != nil {
		return err
	}
	var kept []value
	var page []rewrite
	for stored, err := range list[receipt](ctx, l.table, listing{partition: l.partition(receiptsKind, repo)}) {
		var result []byte
		if err == nil {
			result, err = l.unpack(ctx, stored.Result)
		}
		if errors.Is(err, errPartsGone) {
			continue // The receipt is expiring, and its item holds nothing of the result.
		} else if err != nil {
			return err
		}
		if changed := change(result); !bytes.Equal(changed, result) {
			next := rewrite{receipt: stored}
			next.Result = next.pack(changed, maxInReceipt, l.partition(receiptParts, repo), stored.ExpiresAt)
			page, stored = append(page, next), next.receipt
		}
		if stored.Result.Parts > 0 {
			kept = append(kept, stored.Result)
		}
		if len(page) == rewritesAtOnce {
			if err := l.storeRewrites(ctx, page); err != nil {
				return err
			}
			page = nil
		}
	}
	if err := l.storeRewrites(ctx, page); err != nil {
		return err
	}
	// A listing may miss the items of the head's own swap, if that is still being committed.
	return errors.Join(
		l.sweepParts(ctx, l.partition(receiptParts, repo), present.Revision-1, kept...),
		l.sweepParts(ctx, l.partition(headParts, repo), present.Revision, present.State, present.Record),
	)
}

const rewritesAtOnce = 500

// rewrite is a receipt with its new result, and that result's parts.
type rewrite struct {
	receipt
	packer
}

// storeRewrites leaves alone a receipt that has been replaced or has gone meanwhile.
func (l *Ledger) storeRewrites(ctx context.Context, rewrites []rewrite) error {
	return each(ctx, rewrites, func(ctx context.Context, _ int, next rewrite) error {
		if err := putAll(ctx, l.table, next.parts); err != nil {
			return err
		}
		return l.table.putIf(ctx, next.receipt, condition{"storedAt = :seen", map[string]any{":seen": next.StoredAt}})
	})
}

// DropEvents implements ledger.Eraser. A purge is a swap of its own, so an entry's events are all on one side of it.
func (l *Ledger) DropEvents(ctx context.Context, repo string, before int64) error {
	present, err := l.readHead(ctx, repo)
	if err != nil {
		return err
	}
	entries, err := l.entriesWhere(ctx, 0, func(stored entry) bool { return stored.Repo == repo })
	if err != nil {
		return err
	}
	var dropped []key
	var kept []value
	for _, stored := range entries {
		if stored.Version < before {
			dropped = append(dropped, stored.key)
		} else {
			kept = append(kept, stored.Events)
		}
	}
	if err := l.table.deleteAll(ctx, dropped); err != nil {
		return err
	}
	return l.sweepParts(ctx, l.partition(eventParts, repo), present.Revision-1, kept...)
}

// Wipe implements ledger.Eraser. A table keeps nothing that was deleted, unless its owner has turned on backups or a stream.
func (*Ledger) Wipe(context.Context) error { return nil }
