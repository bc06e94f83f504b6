package dynamoledger

import (
	"context"

	"bothy.example/bothy/internal/ledger"
)

// head has a zero revision if the repository has none.
type head struct {
	key
	Revision int64 `dynamodbav:"revision"`
	State    value `dynamodbav:"headState"`
	Record   value `dynamodbav:"headRecord"`
	// Receipts holds the swap's receipts, if they were too many for its transaction. Pending is set until each has its own item.
	Receipts value `dynamodbav:"headReceipts"`
	Pending  bool  `dynamodbav:"receiptsPending"`
}

func (l *Ledger) headKey(repo string) key { return l.onlyKey("head", repo) }

func (l *Ledger) readHead(ctx context.Context, repo string) (stored head, err error) {
	_, err = l.table.get(ctx, l.headKey(repo), &stored)
	return stored, err
}

// Head implements ledger.Heads.
func (l *Ledger) Head(ctx context.Context, repo string, receiptKeys ...string) (found ledger.StoredHead, _ error) {
	err := whileReplaced(func() error {
		stored, receipts, err := l.readWithReceipts(ctx, repo, receiptKeys)
		if err != nil {
			return err
		} else if stored.Revision == 0 {
			return ledger.ErrNoHead
		}
		if found = (ledger.StoredHead{Revision: stored.Revision}); len(receipts) > 0 {
			found.Receipts = receipts
		}
		found.State, err = l.unpack(ctx, stored.State)
		return err
	})
	return found, err
}

// Tail implements ledger.Heads.
func (l *Ledger) Tail(ctx context.Context, repo string) (revision int64, record []byte, _ error) {
	err := whileReplaced(func() error {
		stored, err := l.readHead(ctx, repo)
		if err != nil {
			return err
		} else if stored.Revision == 0 {
			return ledger.ErrNoHead
		}
		revision = stored.Revision
		record, err = l.unpack(ctx, stored.Record)
		return err
	})
	return revision, record, err
}

// Remove implements ledger.Heads. The head goes first, so that it never names what is missing.
func (l *Ledger) Remove(ctx context.Context, repo string) error {
	if err := l.table.deleteAll(ctx, []key{l.headKey(repo)}); err != nil {
		return err
	}
	return each(ctx, []string{headParts, receiptsKind, receiptParts, leasesKind}, func(ctx context.Context, _ int, kind string) error {
		return l.table.deleteWhere(ctx, l.partition(kind, repo), func(string) bool { return true })
	})
}
