// Package catalog keeps the control plane's records: typed tables and serializable
// transactions, over an ordered key-value store that SQLite and Redis each provide. A journal
// in the data folder repeats every commit, so that a store which loses writes is noticed and repaired.
package catalog

import (
	"context"
	"errors"
	"sync"

	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/storage/fence"
)

// After any of these errors, a commit has written nothing.
var (
	// ErrStale means that another commit changed the revision first.
	ErrStale = errors.New("the catalog changed meanwhile")
	// ErrBusy means that the store turned the commit away for now.
	ErrBusy = errors.New("the catalog's store is busy")
	// ErrFull means that the store has no room for the commit.
	ErrFull = errors.New("the catalog's store is full")
)

// Entry is a key with its value.
type Entry struct {
	Key   string
	Value []byte
}

// Store is safe for concurrent use, by several processes too. Every read sees
// every acknowledged commit.
type Store interface {
	// Revision returns the number of commits so far.
	Revision(ctx context.Context) (int64, error)
	// Get returns nil for a missing key.
	Get(ctx context.Context, key string) ([]byte, error)
	// Scan returns up to limit entries with after < key < before, in byte order.
	Scan(ctx context.Context, after, before string, limit int) ([]Entry, error)
	// All returns a consistent snapshot of every entry, in no particular order.
	All(ctx context.Context) ([]Entry, error)
	// Commit applies the writes atomically and durably, if the revision is still the expected one.
	// A nil value deletes its key. After any error but ErrStale, ErrBusy and ErrFull the outcome is unknown.
	Commit(ctx context.Context, expected int64, writes map[string][]byte) error
}

// Catalog runs transactions on a store. It refuses all of them while the store and the journal disagree.
type Catalog struct {
	store   Store
	journal *journal
	// writer serializes this process's updates, which would otherwise force each other to retry.
	writer sync.Mutex
}

// New returns the catalog kept in store, whose journal is the file at journalPath.
func New(store Store, journalPath string) *Catalog {
	return &Catalog{store: store, journal: &journal{path: journalPath}}
}

// WithoutJournal returns a catalog for a process that has the store but not the control plane's data
// folder. It offers only View and Update, and its writes reach the journal with the control plane's next update.
func WithoutJournal(store Store) *Catalog { return &Catalog{store: store} }

// Revision returns a value that changes whenever any record but a sign of life does. It is cheap enough to
// call on every request.
func (c *Catalog) Revision(ctx context.Context) (string, error) {
	head, _, err := c.compare(ctx)
	return head.Operation, err
}

func (c *Catalog) storeRevision(ctx context.Context) (int64, error) {
	revision, err := c.store.Revision(ctx)
	if err != nil {
		return 0, outage(err)
	}
	return revision, nil
}

// View runs look without isolation: each lookup sees the record as it is at that moment.
func (c *Catalog) View(ctx context.Context, look func(*Tx) error) error {
	before, _, err := c.compare(ctx)
	if err != nil {
		return err
	}
	tx := &Tx{ctx: ctx, store: c.store}
	lookErr := look(tx)
	if tx.failure != nil {
		return tx.failure
	}
	// The store may have gone back in time between two lookups.
	if after, err := read[position](ctx, c.store, headKey); err != nil {
		return err
	} else if after.Sequence < before.Sequence {
		return lostWrites()
	}
	return lookErr
}

// Update runs change as a serializable transaction, and commits its writes unless it returns an
// error. After a concurrent commit, or while the store is busy, it runs change again.
func (c *Catalog) Update(ctx context.Context, change func(*Tx) error) error {
	return whileBusy(ctx, func() error { return c.update(ctx, change) })
}

func (c *Catalog) update(ctx context.Context, change func(*Tx) error) error {
	c.writer.Lock()
	defer c.writer.Unlock()
	for {
		if err := c.attempt(ctx, change); !errors.Is(err, ErrStale) {
			return err
		}
		if err := ctx.Err(); err != nil {
			return outage(err)
		}
	}
}

func (c *Catalog) attempt(ctx context.Context, change func(*Tx) error) error {
	revision, err := c.storeRevision(ctx)
	if err != nil {
		return err
	}
	head, last, err := c.compare(ctx)
	if err == nil && head != last.position {
		err = c.locked(ctx, func(held *fence.Lock) error {
			_, err := c.settle(ctx, held)
			return err
		})
	}
	if err != nil {
		return err
	}
	pending, err := read[[]string](ctx, c.store, pendingKey)
	if err != nil {
		return err
	}
	tx := &Tx{ctx: ctx, store: c.store, writes: map[string][]byte{}}
	changeErr := change(tx)
	if tx.failure == nil && c.journal != nil {
		tx.failure = c.adopt(ctx, pending, tx.writes)
	}
	switch {
	case tx.failure != nil:
		return tx.failure
	case changeErr != nil || len(tx.writes) == 0:
		// There is nothing to commit, but the result is valid only if every read saw the same revision.
		if now, err := c.storeRevision(ctx); err != nil {
			return err
		} else if now != revision {
			return ErrStale
		}
		return changeErr
	case c.journal == nil && head.Sequence == 0:
		return errors.New("the catalog has no journal yet: upgrade the control plane before its cells")
	case c.journal == nil:
		return c.commitWithoutJournal(ctx, revision, pending, tx.writes)
	case onlySignsOfLife(tx.writes):
		return unconfirmed(c.store.Commit(ctx, revision, tx.writes))
	}
	return c.locked(ctx, func(held *fence.Lock) error {
		last, err := c.settle(ctx, held)
		if err != nil {
			return err
		} else if last.position != head {
			return ErrStale
		}
		return c.commitAfter(ctx, held, last, revision, tx.writes, false)
	})
}

func onlySignsOfLife(writes map[string][]byte) bool {
	for key := range writes {
		if !isSignOfLife(key) {
			return false
		}
	}
	return true
}

func outage(cause error) error { return problem.Outage("the catalog", cause) }
