package ledger

import (
	"context"
	"errors"
)

// ErrCannotWipe means that the store does not let a client rewrite its files, as a managed Redis does not.
var ErrCannotWipe = errors.New("the ledger's store does not allow its files to be rewritten")

// Eraser removes what a purge must not leave in the ledger. Each method may be repeated.
type Eraser interface {
	// RewriteReceipts replaces each of a repository's receipts, expired or not, with what change returns for it.
	RewriteReceipts(ctx context.Context, repo string, change func(receipt []byte) []byte) error
	// DropEvents removes a repository's events with a version below the given one. Other events may then be delivered again.
	DropEvents(ctx context.Context, repo string, before int64) error
	// Wipe rewrites the store's files, so that they hold nothing that was deleted or replaced before the call.
	Wipe(ctx context.Context) error
}
