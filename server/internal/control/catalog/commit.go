package catalog

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/storage/fence"
)

// These entries of the store tie it to the journal. They change in the same commit as the records.
const (
	ownPrefix = "journal" + separator
	// headKey has the position of the last commit.
	headKey = ownPrefix + "head"
	// lastKey has that whole commit, so that any process can append it for a writer that died.
	lastKey = ownPrefix + "last"
	// pendingKey lists the keys that were written without the journal.
	pendingKey = ownPrefix + "pending"
)

// These are the causes of a catalog's refusal to serve.
var (
	ErrLostWrites    = errors.New("the catalog has lost writes that its journal has")
	ErrJournalBehind = errors.New("the catalog has writes that its journal lacks")
)

// commit is what the store keeps of its last commit.
type commit struct {
	position
	Writes Dump `json:"writes,omitempty"`
	// Whole makes the journal start again from a snapshot of the store.
	Whole bool `json:"whole,omitempty"`
}

// isJournalled leaves out signing keys, which are secret, and signs of life.
func isJournalled(key string) bool {
	return !isSignOfLife(key) && !strings.HasPrefix(key, signingKeys+separator) && !strings.HasPrefix(key, ownPrefix)
}

// isSignOfLife reports whether a key says when a cell or a token was last seen, or how far a person has read. Those change often, and decide nobody's access.
func isSignOfLife(key string) bool {
	table, _, _ := strings.Cut(key, separator)
	return table == heartbeats || table == tokenUses || table == bookmarks
}

// read decodes one of the store's own entries, and returns zero for a missing one.
func read[T any](ctx context.Context, store Store, key string) (entry T, _ error) {
	value, err := store.Get(ctx, key)
	if err != nil {
		return entry, outage(err)
	} else if value == nil {
		return entry, nil
	}
	err = json.Unmarshal(value, &entry)
	return entry, err
}

// compare returns the store's position, and fails unless that is the journal's end or the commit
// after it. It takes no lock: a commit reaches the store first, and the journal is read first, so a
// store that is behind has lost writes.
func (c *Catalog) compare(ctx context.Context) (head position, last end, err error) {
	if c.journal == nil {
		head, err = read[position](ctx, c.store, headKey)
		return head, end{position: head}, err
	}
	for tried := int64(-1); ; tried = last.Sequence {
		if last, err = c.journal.end(); err != nil {
			return head, last, journalOutage(err)
		}
		head, err = read[position](ctx, c.store, headKey)
		switch {
		case err != nil || head == last.position || head.follows(last.position):
			return head, last, err
		case head.Sequence <= last.Sequence:
			return head, last, lostWrites()
		case last.Sequence == tried:
			// The journal has not moved, so it was not others' commits that came between the two reads.
			return head, last, problem.New(problem.Unavailable, "%v, so this data folder is not the control plane's, or has lost writes", ErrJournalBehind).
				WithHint("Whoever runs the server must give each replica the same data folder. If it is the right one, `bothyd check --repair` mends it.").
				WithCause(ErrJournalBehind)
		}
	}
}

func lostWrites() error {
	return problem.New(problem.Unavailable, "the catalog of users, projects and tokens has lost writes, as Redis can in a failover or a restart").
		WithHint("Whoever runs the server can bring them back from the journal with `bothyd check --repair`.").WithCause(ErrLostWrites)
}

func journalOutage(cause error) error { return problem.Outage("the catalog's journal", cause) }

// locked runs work under the journal's lock. If this process is passed over, work runs again, unless it may have made a commit.
func (c *Catalog) locked(ctx context.Context, work func(held *fence.Lock) error) error {
	for {
		held, err := fence.Acquire(ctx, c.journal.path, nil, 0o600)
		if err != nil {
			return journalOutage(err)
		}
		if err = work(held); err != nil {
			err = held.Explain(err)
		}
		held.Close()
		if !errors.Is(err, fence.ErrFenced) || problem.Is(err, problem.OutcomeUnknown) {
			return err
		}
	}
}

// settle makes sure that the journal has the store's last commit, and returns its end.
func (c *Catalog) settle(ctx context.Context, held *fence.Lock) (end, error) {
	head, last, err := c.compare(ctx)
	if err != nil || head == last.position {
		return last, err
	}
	missing, err := read[commit](ctx, c.store, lastKey)
	if err != nil {
		return last, err
	} else if missing.position != head {
		return last, lostWrites()
	}
	if err := c.record(ctx, held, last, missing); err != nil {
		return last, journalOutage(err)
	}
	return c.journal.end()
}

// commitAfter makes writes the commit after last, in the store and then in the journal.
func (c *Catalog) commitAfter(ctx context.Context, held *fence.Lock, last end, revision int64, writes map[string][]byte, whole bool) error {
	next := commit{position: position{last.Sequence + 1, rand.Text(), last.Operation}, Writes: Dump{}, Whole: whole || last.Sequence == 0}
	for key, value := range writes {
		if isJournalled(key) && !next.Whole {
			next.Writes[key] = value
		}
	}
	head, headErr := json.Marshal(next.position)
	kept, err := json.Marshal(next)
	if err := errors.Join(headErr, err); err != nil {
		return err
	}
	writes[headKey], writes[lastKey] = head, kept
	if err := c.store.Commit(ctx, revision, writes); err != nil {
		return unconfirmed(err)
	}
	return unconfirmed(c.record(ctx, held, last, next))
}

func (c *Catalog) record(ctx context.Context, held *fence.Lock, last end, next commit) error {
	if next.Whole {
		return c.snapshot(ctx, held, next.position)
	}
	return appendCommit(held, last, next.position, next.Writes)
}

// snapshot replaces the journal with the store's records, and fails unless those are at the position.
func (c *Catalog) snapshot(ctx context.Context, held *fence.Lock, at position) error {
	return replaceWithSnapshot(ctx, held, at, func(add func(Dump) error) error {
		sawHead := false
		for after, more := "", true; more; {
			entries, err := c.store.Scan(ctx, after, "\xff", scanBatch)
			if err != nil {
				return err
			}
			records := Dump{}
			for _, entry := range entries {
				after = entry.Key
				sawHead = sawHead || entry.Key == headKey
				if isJournalled(entry.Key) {
					records[entry.Key] = entry.Value
				}
			}
			if err := add(records); err != nil {
				return err
			}
			more = len(entries) == scanBatch
		}
		head, err := read[position](ctx, c.store, headKey)
		if err == nil && (head != at || !sawHead) {
			return errors.New("the catalog changed while it was copied to its journal")
		}
		return err
	})
}

// commitWithoutJournal leaves a list of the keys that it writes, for the next update that has the journal.
func (c *Catalog) commitWithoutJournal(ctx context.Context, revision int64, pending []string, writes map[string][]byte) (err error) {
	writes[pendingKey], err = json.Marshal(slices.AppendSeq(pending, maps.Keys(writes)))
	if err != nil {
		return err
	}
	return unconfirmed(c.store.Commit(ctx, revision, writes))
}

// adopt adds to writes the records that were written without the journal.
func (c *Catalog) adopt(ctx context.Context, pending []string, writes map[string][]byte) error {
	for _, key := range pending {
		if _, written := writes[key]; !written {
			value, err := c.store.Get(ctx, key)
			if err != nil {
				return outage(err)
			}
			writes[key] = value
		}
		writes[pendingKey] = nil
	}
	return nil
}
