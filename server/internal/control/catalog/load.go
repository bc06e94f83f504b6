package catalog

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"bothy.example/bothy/server/internal/storage/fence"
)

// writeBatch is how many records a restore or a repair puts in one commit, which must fit in the store's timeout.
const writeBatch = 1000

// Load fills an empty catalog, or one that IsLoading the dump, and starts its journal. It returns ErrStale for any other.
func (c *Catalog) Load(ctx context.Context, dump Dump) error {
	writes := make(map[string][]byte, len(dump))
	for key, value := range dump {
		writes[key] = value
	}
	return c.locked(ctx, func(held *fence.Lock) error {
		revision, err := c.beginLoading(ctx, dump)
		if err == nil {
			revision, err = c.writeAhead(ctx, revision, writes)
		}
		if err != nil {
			return err
		}
		return c.commitAfter(ctx, held, end{}, revision, writes, true)
	})
}

// IsLoading reports whether a Load of this dump was cut short.
func (c *Catalog) IsLoading(ctx context.Context, dump Dump) (bool, error) {
	head, err := read[position](ctx, c.store, headKey)
	return err == nil && head == loadingPosition(dump), err
}

// loadingPosition marks a store that has only part of a dump. It follows no journal, so no server uses that store.
func loadingPosition(dump Dump) position {
	hash := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(dump)) {
		fmt.Fprintf(hash, "%s\n%s\n", key, dump[key])
	}
	return position{Sequence: 2, Operation: fmt.Sprintf("loading %x", hash.Sum(nil))}
}

func (c *Catalog) beginLoading(ctx context.Context, dump Dump) (revision int64, err error) {
	if revision, err = c.storeRevision(ctx); err != nil {
		return 0, err
	}
	if begun, err := c.IsLoading(ctx, dump); err != nil || begun {
		return revision, err
	}
	mark, err := json.Marshal(loadingPosition(dump))
	if err != nil {
		return 0, err
	}
	return 1, unconfirmed(c.store.Commit(ctx, 0, map[string][]byte{headKey: mark}))
}

// writeAhead commits batches of the writes and takes them out of the map, until the rest fit in the caller's own
// commit. It returns the revision for that. The user admin stays for last, so until then the catalog IsEmpty.
func (c *Catalog) writeAhead(ctx context.Context, revision int64, writes map[string][]byte) (int64, error) {
	batch := map[string][]byte{}
	for key, value := range writes {
		if key == Key(users, AdminName) {
			continue
		}
		if len(batch) == writeBatch {
			if err := c.store.Commit(ctx, revision, batch); err != nil {
				return 0, unconfirmed(err)
			}
			for written := range batch {
				delete(writes, written)
			}
			revision, batch = revision+1, map[string][]byte{}
		}
		batch[key] = value
	}
	return revision, nil
}
