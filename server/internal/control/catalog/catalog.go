// Package catalog keeps the control plane's records: typed tables and serializable
// transactions, over an ordered key-value store that SQLite and Redis each provide.
package catalog

import (
	"context"
	"errors"
	"sync"

	"bothy.example/bothy/server/internal/problem"
)

// ErrStale means that the revision was not the expected one. Nothing changed.
var ErrStale = errors.New("the catalog changed meanwhile")

// Entry is a key with its value.
type Entry struct {
	Key   string
	Value []byte
}

// Store is safe for concurrent use, by several processes too. Every read sees
// every acknowledged commit.
type Store interface {
	// Revision counts the commits. It is cheap enough to ask on every request.
	Revision(ctx context.Context) (int64, error)
	// Get returns nil for a missing key.
	Get(ctx context.Context, key string) ([]byte, error)
	// Scan returns up to limit entries with after < key < before, in byte order.
	Scan(ctx context.Context, after, before string, limit int) ([]Entry, error)
	// All returns every entry as of one moment, in no promised order.
	All(ctx context.Context) ([]Entry, error)
	// Commit applies the writes durably, all or none, if the revision is still the expected
	// one. A nil value deletes. After any error but ErrStale the outcome is unknown.
	Commit(ctx context.Context, expected int64, writes map[string][]byte) error
}

// Catalog runs transactions on a store.
type Catalog struct {
	store Store
	// writer makes this process's updates queue instead of spoiling each other.
	writer sync.Mutex
}

// New returns the catalog kept in store.
func New(store Store) *Catalog { return &Catalog{store: store} }

// Revision changes whenever any record does.
func (c *Catalog) Revision(ctx context.Context) (int64, error) {
	revision, err := c.store.Revision(ctx)
	if err != nil {
		return 0, outage(err)
	}
	return revision, nil
}

// View runs read, which sees each record as it is at that moment.
func (c *Catalog) View(ctx context.Context, read func(*Tx) error) error {
	tx := &Tx{ctx: ctx, store: c.store}
	err := read(tx)
	if tx.failure != nil {
		return tx.failure
	}
	return err
}

// Update runs change as if nothing else were running, and commits its writes unless
// it returns an error. It may run change several times.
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
	verdict := change(tx)
	if tx.failure != nil {
		return tx.failure
	}
	if verdict != nil || len(tx.writes) == 0 {
		// A verdict too must rest on one state.
		if now, err := c.Revision(ctx); err != nil {
			return err
		} else if now != revision {
			return ErrStale
		}
		return verdict
	}
	if err = c.store.Commit(ctx, revision, tx.writes); err != nil && !errors.Is(err, ErrStale) {
		return problem.New(problem.OutcomeUnknown, "the catalog did not confirm the change").
			WithHint("See whether it was made, and try again if not.").WithCause(err)
	}
	return err
}

func outage(cause error) error { return problem.Outage("the catalog", cause) }
