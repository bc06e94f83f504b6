package checkout

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

const (
	// A file that changes while it is being merged is tried again, and then held for the next sync.
	mergeRounds = 4
	mergePause  = 5 * time.Millisecond
	// createsPerTask shares out one large folder too.
	createsPerTask = 256
)

// caughtUp reports whether the heads are at least as new as the bases.
func (c *Checkout) caughtUp() bool {
	return !c.state.Pending.Exists() && c.state.Version >= c.state.Landed
}

func isDue(e *state.Entry) bool { return e.Behind() && e.Conflict == nil }

// update merges heads into working files. Where that would be a conflict and
// mayConflict says no, the file is left alone, still based on what it was made from.
func (c *Checkout) update(mayConflict func(path string) bool) error {
	due := c.state.Select(isDue)
	if len(due) == 0 || !c.caughtUp() {
		return nil
	}
	if err := c.followMoves(due); err != nil {
		return err
	}
	// What goes makes room for what comes: a file for a folder, or one spelling of a name for another.
	var existing, fresh []*state.Entry
	for _, entry := range due {
		if entry.Base.Exists() {
			existing = append(existing, entry)
		} else if entry.Head.Exists() {
			fresh = append(fresh, entry)
		}
	}
	if err := c.reconcileAll(existing, mayConflict); err != nil {
		return err
	}
	if err := c.createAll(fresh); err != nil {
		return err
	}
	return c.reconcileAll(fresh, mayConflict)
}

func (c *Checkout) reconcileAll(entries []*state.Entry, mayConflict func(path string) bool) error {
	for round := range mergeRounds {
		var again []*state.Entry
		err := c.carryOut(len(entries), func(i int) (*state.Step, error) {
			entry := entries[i]
			if !isDue(entry) {
				return nil, nil
			}
			step, err := c.reconcile(entry, mayConflict(entry.Path))
			if errors.Is(err, worktree.ErrNested) {
				return nil, nil
			}
			if step != nil {
				again = append(again, entry)
			}
			return step, err
		})
		if entries = slices.DeleteFunc(again, func(e *state.Entry) bool { return !isDue(e) }); err != nil || len(entries) == 0 {
			return err
		}
		time.Sleep(mergePause << round)
	}
	return nil
}

// createAll writes files straight to their places, which is most of a first
// checkout. A path where something is in the way is left for reconcile.
func (c *Checkout) createAll(entries []*state.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	c.state.Creating = true
	if err := errors.Join(c.state.Commit(), c.tree.Tick()); err != nil {
		return err
	}
	made := make([]worktree.File, len(entries))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < len(entries); start += createsPerTask {
		end := min(start+createsPerTask, len(entries))
		group.Go(func() error { return c.createSome(entries[start:end], made[start:end]) })
	}
	failure := group.Wait()
	c.reach(StageCreated)
	for i, entry := range entries {
		if made[i].Exists() {
			c.received(entry, Add, "")
			c.state.Edit(entry.Path).Standing, entry.Disk = c.arrived(entry, worktree.Content{}), made[i]
			entry.By = nil
		}
	}
	c.state.Creating = false
	return cmp.Or(failure, c.state.Commit())
}

func (c *Checkout) createSome(entries []*state.Entry, made []worktree.File) error {
	for len(entries) > 0 {
		dir, _ := split(entries[0].Path)
		n := 1
		for ; n < len(entries); n++ {
			if next, _ := split(entries[n].Path); next != dir {
				break
			}
		}
		if err := c.createIn(dir, entries[:n], made[:n]); err != nil {
			return err
		}
		entries, made = entries[n:], made[n:]
	}
	return nil
}

func (c *Checkout) createIn(dir string, entries []*state.Entry, made []worktree.File) error {
	folder, err := c.tree.MakeFolder(dir)
	if worktree.IsOccupied(err) || errors.Is(err, worktree.ErrNested) {
		return nil
	}
	if err != nil {
		return err
	}
	defer folder.Close()
	for i, entry := range entries {
		data, err := c.state.Bytes(entry.Head)
		if err != nil {
			return err
		}
		_, name := split(entry.Path)
		if stamp, err := folder.Create(name, entry.Head.Mode, data); err == nil {
			made[i] = worktree.File{Content: entry.Head.Content, Stamp: stamp}
		} else if !worktree.IsOccupied(err) {
			return err
		}
	}
	return nil
}

// arrived is an entry's standing once its head has taken the place of what was on disk.
// Someone who had fetched a large file gets its new bytes too.
func (c *Checkout) arrived(e *state.Entry, replaced worktree.Content) state.Standing {
	fetched := e.Base.Pointer && replaced.Exists() && !replaced.Pointer
	return state.Standing{Base: e.Head, Wanted: e.Head.Pointer && (c.state.All || e.Wanted || fetched)}
}

func (c *Checkout) received(e *state.Entry, op Op, from string) {
	c.report.Received = append(c.report.Received, Change{Op: op, Path: e.Path, From: from, By: e.By})
}
