package catalog

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bothy.example/bothy/server/internal/storage/fence"
)

// compactionSlack keeps a small journal from being rewritten often.
const compactionSlack = 1 << 20

// These are the faults that Verify finds, beside ErrLostWrites and ErrJournalBehind.
var (
	errAltered = errors.New("the catalog's records are not those of its journal")
	errForeign = errors.New("the catalog and the journal in the data folder belong to different servers: give the server's own --data and --redis")
)

// Begin gives a catalog its journal, if it has none yet.
func (c *Catalog) Begin(ctx context.Context) error {
	head, _, err := c.compare(ctx)
	// After the first commit alone, a replica with another data folder would start a second journal.
	for err == nil && head.Sequence < 2 {
		err = c.locked(ctx, func(held *fence.Lock) error {
			// The revision is read first, so that the commit fails if another has come after the journal's end.
			revision, err := c.storeRevision(ctx)
			if err != nil {
				return err
			}
			last, err := c.settle(ctx, held)
			head = last.position
			if err != nil || head.Sequence >= 2 {
				return err
			}
			return c.commitAfter(ctx, held, last, revision, map[string][]byte{}, false)
		})
		if errors.Is(err, ErrStale) {
			err = nil
		}
	}
	return err
}

// Compact rewrites the journal as a snapshot, once its commits take more room than its snapshot does.
func (c *Catalog) Compact(ctx context.Context) error {
	isDue := func(last end) bool { return last.size > 2*last.snapshot+compactionSlack }
	if last, err := c.journal.end(); err != nil || !isDue(last) {
		return err
	}
	return c.locked(ctx, func(held *fence.Lock) error {
		last, err := c.settle(ctx, held)
		if err != nil || !isDue(last) {
			return err
		}
		return errors.Join(fence.RemoveLeftovers(c.journal.path), c.snapshot(ctx, held, last.position))
	})
}

// inspection is what a reading of the whole store and the whole journal has found.
type inspection struct {
	last             end
	revision         int64
	stored, replayed Dump
	// fault is nil if the two agree. Otherwise trustStore says which of them is right.
	fault      error
	trustStore bool
}

// inspect fails only if no repair could help.
func (c *Catalog) inspect(ctx context.Context, held *fence.Lock) (found inspection, err error) {
	// The revision is read first, so that a repair fails if anything that it has read has changed.
	if found.revision, err = c.storeRevision(ctx); err != nil {
		return found, err
	}
	found.last, err = c.settle(ctx, held)
	lost, behind := errors.Is(err, ErrLostWrites), errors.Is(err, ErrJournalBehind)
	if err != nil && !lost && !behind {
		return found, err
	}
	if found.stored, err = c.entries(ctx); err != nil {
		return found, err
	}
	found.replayed, err = c.journal.replay(found.last)
	stored, replayed := identity(found.stored), identity(found.replayed)
	switch {
	case err != nil && !errors.Is(err, errDamaged):
		return found, err
	case stored != "" && replayed != "" && stored != replayed:
		return found, errForeign
	case err != nil && (lost || stored == ""):
		return found, fmt.Errorf("the catalog has lost writes, and %w: restore a backup", err)
	case err != nil:
		found.fault, found.trustStore = err, true
	case behind:
		found.fault, found.trustStore = ErrJournalBehind, true
	case lost:
		found.fault = ErrLostWrites
	case found.last.Sequence > 0 && found.isAltered():
		found.fault = errAltered
	}
	// Once this process has been passed over, others may have made commits between its readings.
	return found, held.Check()
}

// identity tells one server's catalog from another's. It is empty for one that has no users yet.
func identity(records Dump) string {
	var admin User
	_ = json.Unmarshal(records[Key(users, AdminName)], &admin)
	return admin.ID
}

// corrections returns the writes that would give the store the journal's records.
func (i inspection) corrections() map[string][]byte {
	writes := map[string][]byte{}
	for key := range i.stored {
		if isJournalled(key) && i.replayed[key] == nil {
			writes[key] = nil
		}
	}
	for key, value := range i.replayed {
		if !bytes.Equal(value, i.stored[key]) {
			writes[key] = value
		}
	}
	return writes
}

func (i inspection) isAltered() bool {
	var pending []string
	_ = json.Unmarshal(i.stored[pendingKey], &pending) // There is usually no such entry.
	writes := i.corrections()
	maps.DeleteFunc(writes, func(key string, _ []byte) bool { return slices.Contains(pending, key) })
	return len(writes) > 0
}

// Verify reads the whole journal and compares it with the store. It returns the fault that Repair would mend, if any.
func (c *Catalog) Verify(ctx context.Context) (fault, err error) {
	err = c.locked(ctx, func(held *fence.Lock) error {
		found, err := c.inspect(ctx, held)
		fault = found.fault
		return err
	})
	return fault, err
}

// Repair brings the store up to the journal, or the journal up to the store, and says what it did.
// A store that lost writes may hold a signing key that was since retired, so newKey replaces them all.
func (c *Catalog) Repair(ctx context.Context, newKey SigningKey) (done string, err error) {
	repair := func(held *fence.Lock) error {
		found, err := c.inspect(ctx, held)
		if err != nil || found.fault == nil {
			done = ""
			return err
		}
		if found.trustStore {
			done = "its journal was written anew"
			head, err := read[position](ctx, c.store, headKey)
			if err != nil {
				return err
			}
			return c.snapshot(ctx, held, head)
		}
		tx := &Tx{ctx: ctx, store: c.store, writes: found.corrections()}
		done = fmt.Sprintf("%d records were put back as its journal has them, and it has a new signing key", len(tx.writes))
		revision, err := c.writeAhead(ctx, found.revision, tx.writes)
		if err != nil {
			return err
		}
		for key := range found.stored {
			if id, isKey := strings.CutPrefix(key, signingKeys+separator); isKey {
				tx.SigningKeys().Delete(id)
			}
		}
		tx.SigningKeys().Put(newKey.ID, newKey)
		tx.writes[pendingKey] = nil
		return c.commitAfter(ctx, held, found.last, revision, tx.writes, true)
	}
	for err = ErrStale; errors.Is(err, ErrStale); {
		err = c.locked(ctx, repair)
	}
	return done, err
}
