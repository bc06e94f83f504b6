// Package ledger decides the head of every repository in a cell.
//
// A ledger stores heads, records and receipts as opaque bytes: their meaning
// belongs to the Git service. What it owns is their atomicity.
package ledger

import (
	"context"
	"errors"
	"time"
)

var (
	// ErrNoHead means that the repository has never been swapped, or was removed.
	ErrNoHead = errors.New("the ledger has no head for this repository")
	// ErrLostSwap means that the sequence was not the expected one. Nothing changed.
	ErrLostSwap = errors.New("another writer moved the head first")
)

const (
	// ReceiptLifetime is how long a resend returns its first result.
	ReceiptLifetime = 24 * time.Hour
	// CondemnationLifetime frees the objects of a collector that died.
	CondemnationLifetime = 10 * time.Minute
	// LeaseMemory is how long before its since Condemn still remembers ended leases.
	LeaseMemory = 24 * time.Hour
)

// Head is a repository's current state.
type Head struct {
	// Sequence counts the repository's swaps, from 1.
	Sequence int64
	State    []byte
}

// Swap moves one repository from one sequence to the next.
type Swap struct {
	Repo string
	// Expected is the current sequence, or 0 to create the repository.
	Expected int64
	// Operation is random. It lets a swap that reaches the store twice report success twice.
	Operation string
	State     []byte
	// Record is what the journal must hold for this swap.
	Record []byte
	Outbox []Event
	// Receipts maps resend keys to first results.
	Receipts map[string][]byte
}

// Heads is the compare-and-swap at the centre of every write.
type Heads interface {
	// Head returns the latest acknowledged swap's state, or ErrNoHead.
	Head(ctx context.Context, repo string) (Head, error)
	// Tail returns the latest swap's sequence and record, or ErrNoHead. One record is
	// enough, because a writer brings the journal up to a sequence before swapping from it.
	Tail(ctx context.Context, repo string) (sequence int64, record []byte, err error)
	// Swap stores state, record, outbox entries and receipts durably, all or none.
	// After any error but ErrLostSwap the outcome is unknown.
	Swap(ctx context.Context, swap Swap) error
	// Receipts returns those of the keys that were stored within ReceiptLifetime.
	Receipts(ctx context.Context, repo string, keys []string) (map[string][]byte, error)
	// Remove forgets a repository's head, receipts and leases. It may be repeated.
	Remove(ctx context.Context, repo string) error
}

// Leases keeps the collector away from LFS objects that a write is about to name.
type Leases interface {
	// Lease protects objects until the given time, never shortening a lease. It
	// returns the ones that are condemned, which it does not lease.
	Lease(ctx context.Context, repo string, oids []string, until time.Time) (condemned []string, err error)
	// Condemn atomically marks, and returns, the objects with no lease that ends
	// after since. It also forgets leases that ended more than a day before since.
	Condemn(ctx context.Context, repo string, oids []string, since time.Time) (condemned []string, err error)
	// Absolve lifts the mark once the objects are deleted, so they can be uploaded again.
	Absolve(ctx context.Context, repo string, oids []string) error
}

// Ledger is safe for concurrent use, by several processes too.
type Ledger interface {
	Heads
	Leases
	Outbox
	// Ping reports whether the store answers.
	Ping(ctx context.Context) error
}
