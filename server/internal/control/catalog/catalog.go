// Package catalog keeps the control plane's records: typed tables and serializable
// transactions, over an ordered key-value store that SQLite and Redis each provide.
package catalog

import (
	"context"
	"errors"
	"sync"

	"bothy.example/bothy/server/internal/problem"
)

// ErrStale means that another commit changed the revision first, and so nothing was written.
var ErrStale = errors.New("the catalog changed meanwhile")

// Entry is a key with its value.
type Entry struct {
	Key   string
	Value []byte
}

// Store is safe for concurrent use, by several processes too. Every read sees
// every acknowledged commit.
type Store interface {
	// Revision returns the number of commits so far. It is cheap enough to call on every request.
	Revision(ctx context.Context) (int64, error)
	// Get returns nil for a missing key.
	Get(ctx context.Context, key string) ([]byte, error)
	// Scan returns up to limit entries with after < key < before, in byte order.
	Scan(ctx context.Context, after, before string, limit int) ([]Entry, error)
	// All returns a consistent snapshot of every entry, in no particular order.
	All(ctx context.Context) ([]Entry, error)
	// Commit applies the writes atomically and durably, if the revision is still the expected one.
	// A nil value deletes its key. After any error but ErrStale the outcome is unknown.
	Commit(ctx context.Context, expected int64, writes map[string][]byte) error
}

// Catalog runs transactions on a store.
type Catalog struct {
	store Store
	// writer serializes this process's updates, which would otherwise force each other to retry.
	writer sync.Mutex
}

// New returns the catalog kept in store.
func New(store Store) *Catalog { return &Catalog{store: store} }

// Revision returns a number that changes whenever any record does.
func (c *Catalog) Revision(ctx context.Context) (int64, error) {
	revision, err := c.store.Revision(ctx)
	if err != nil {
		return 0, outage(err)
	}
	return revision, nil
}

// View runs read without isolation: each lookup sees the record as it is at that moment.
func (c *Catalog) View(ctx context.Context, read func(*Tx) error) error {
	tx := &Tx{ctx: ctx, store: c.store}
	err := read(tx)
	if tx.failure != nil {
		return tx.failure
	}
	return err
}

// Update runs change as a serializable transaction, and commits its writes unless it returns an
// error. After a concurrent commit it runs change again.
func (c *Catalog) Update(ctx context.Context, change func(*Tx) error) error {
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
	revision, err := c.Revision(ctx)
	if err != nil {
		return err
	}
	tx := &Tx{ctx: ctx, store: c.store, writes: map[string][]byte{}}
	changeErr := change(tx)
	if tx.failure != nil {
		return tx.failure
	}
	if changeErr != nil || len(tx.writes) == 0 {
		// There is nothing to commit, but the result is valid only if every read saw the same
		// revision.
		if now, err := c.Revision(ctx); err != nil {
			return err
		} else if now != revision {
			return ErrStale
		}
		return changeErr
	}
	err = c.store.Commit(ctx, revision, tx.writes)
	if err != nil && !errors.Is(err, ErrStale) {
		return problem.New(problem.OutcomeUnknown, "the catalog did not confirm the change").
			WithHint("See whether it was made, and try again if not.").WithCause(err)
	}
	return err
}

func outage(cause error) error { return problem.Outage("the catalog", cause) }
