// Package ledger decides the head of every repository in a cell.
//
// A ledger stores heads, records and receipts as opaque bytes: their meaning
// belongs to the server's repo packages. The ledger's job is to change them atomically.
package ledger

import (
	"context"
	"errors"
	"time"
)

var (
	// ErrNoHead means that the repository has never been swapped, or was removed.
	ErrNoHead = errors.New("the ledger has no head for this repository")
	// ErrLostSwap means that the revision was not the expected one. Nothing changed.
	ErrLostSwap = errors.New("another writer moved the head first")
	// ErrBusy means that the store turned the swap away for now. Nothing changed.
	ErrBusy = errors.New("the ledger's store is busy")
	// ErrFull means that the store has no room for the swap. Nothing changed, and trying again soon will not help.
	ErrFull = errors.New("the ledger's store is full")
)

const (
	// ReceiptLifetime is how long a resend returns its first result.
	ReceiptLifetime = 24 * time.Hour
	// CondemnationLifetime is how long an object stays marked for deletion, so that a
	// collector which died does not block uploads of the object for ever.
	CondemnationLifetime = 10 * time.Minute
	// LeaseMemory is how long a lease is remembered after it has ended.
	LeaseMemory = 24 * time.Hour
)

// StoredHead is a repository's current state, as the ledger holds it.
type StoredHead struct {
	// Revision counts the repository's swaps in this ledger, from 1. The stores keep it
	// under the name "sequence". It restarts after a restore, unlike the journal's sequence.
	Revision int64
	State    []byte
	// Receipts has those that were asked for, and is nil if there are none.
	Receipts map[string][]byte
}

// Swap moves one repository from one revision to the next.
type Swap struct {
	Repo string
	// Expected is the current revision, or 0 to create the repository.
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

// Swapper is the compare-and-swap at the centre of every write. It is an interface of
// its own so that only the code which accepts writes is given it.
type Swapper interface {
	// Swap stores state, record, outbox entries and receipts durably, all or none.
	// A full outbox does not stop it: the swap then lands without its entries.
	// After any error but ErrLostSwap, ErrBusy and ErrFull the outcome is unknown.
	Swap(ctx context.Context, swap Swap) error
}

// Heads reads and removes what swaps have stored.
type Heads interface {
	// Head returns the latest acknowledged swap's state, or ErrNoHead. It spares a writer a round trip
	// by also returning what Receipts would for receiptKeys, as of that swap or later.
	Head(ctx context.Context, repo string, receiptKeys ...string) (StoredHead, error)
	// Tail returns the latest swap's revision and journal record, or ErrNoHead. One record is
	// enough, because a writer journals the previous swap before it makes the next one.
	Tail(ctx context.Context, repo string) (revision int64, record []byte, err error)
	// Receipts returns the receipts that were stored under these keys within ReceiptLifetime.
	Receipts(ctx context.Context, repo string, keys []string) (map[string][]byte, error)
	// Remove forgets a repository's head, receipts and leases. It may be repeated.
	Remove(ctx context.Context, repo string) error
}

// Leases keeps the collector away from LFS objects that a write is about to name.
type Leases interface {
	// Lease protects objects until the given time, never shortening a lease. It
	// returns the ones that are condemned, which it does not lease.
	Lease(ctx context.Context, repo string, oids []string, until time.Time) (condemned []string, err error)
	// Condemn atomically marks for deletion, and returns, the objects whose leases had all
	// ended by the time since. It also forgets leases that ended LeaseMemory before that.
	Condemn(ctx context.Context, repo string, oids []string, since time.Time) (condemned []string, err error)
	// ClearCondemned lifts the mark once the objects are deleted, so they can be uploaded again.
	ClearCondemned(ctx context.Context, repo string, oids []string) error
}

// Ledger is safe for concurrent use, by several processes too.
type Ledger interface {
	Swapper
	Heads
	Leases
	Outbox
	Eraser
	// Ping reports whether the store answers.
	Ping(ctx context.Context) error
}
