package checkout

import (
	"slices"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/linediff"
	"bothy.example/bothy/internal/snapshot"
)

// Status is what has not been submitted.
type Status struct {
	Changes []Change
	// Unconfirmed means that a submit was sent and its outcome is not known.
	Unconfirmed bool
	// Unfinished means that a checkout or submit was cut short, and a sync will complete it.
	Unfinished bool
}

// Status compares the working files with their bases. It needs no server.
func (c *Checkout) Status(paths []string) (Status, error) {
	chosen, edits, err := c.edits(paths)
	if err != nil {
		return Status{}, err
	}
	c.takeStock(chosen)
	return Status{
		Changes:     describe(edits),
		Unconfirmed: c.state.Pending.Exists(),
		Unfinished:  c.state.Tree == "" || c.state.Version < c.state.Landed,
	}, nil
}

func (c *Checkout) edits(paths []string) (selection, []*state.Entry, error) {
	chosen, err := c.choose(paths)
	if err != nil {
		return chosen, nil, err
	}
	edits, err := c.scan(chosen)
	return chosen, edits, err
}

// describe names each edit, and makes one move of a deletion and an addition that belong together.
func describe(edits []*state.Entry) []Change {
	var left, come []placed
	gone, emptied := map[string]bool{}, map[string]bool{}
	for _, entry := range edits {
		if !entry.Disk.Exists() {
			left, gone[entry.Path] = append(left, placed{entry.Path, entry.Base.Content}), true
			for dir := range folders(entry.Path) {
				emptied[dir] = true
			}
		}
	}
	for _, entry := range edits {
		// A move never overwrites, so it cannot go where a file or folder has yet to leave.
		if !entry.Base.Exists() && !emptied[entry.Path] && !within(entry.Path, gone) {
			come = append(come, placed{entry.Path, entry.Disk.Content})
		}
	}
	moves, origins := pairMoves(left, come), map[string]string{}
	for from, to := range moves {
		origins[to] = from
	}
	changes := make([]Change, 0, len(edits))
	for _, entry := range edits {
		change := Change{Op: Modify, Path: entry.Path, From: origins[entry.Path]}
		switch {
		case moves[entry.Path] != "":
			continue
		case change.From != "":
			change.Op = Move
		case !entry.Disk.Exists():
			change.Op = Delete
		case !entry.Base.Exists():
			change.Op = Add
		}
		changes = append(changes, change)
	}
	return changes
}

// FileDiff is the difference between a working file and its base.
type FileDiff struct {
	Change
	// Binary means that a side is binary, large or not fetched, so there is no Patch.
	Binary         bool
	Patch          []byte
	Added, Removed int
	// OldSize and NewSize are those of the real bytes.
	OldSize, NewSize int64
	// OldMode and NewMode are named as in the API, and set only if the mode changed.
	OldMode, NewMode string
}

// Diff calls each for every change that has not been submitted, conflicts included. It needs no server.
func (c *Checkout) Diff(paths []string, each func(FileDiff)) error {
	chosen, edits, err := c.edits(paths)
	if err != nil {
		return err
	}
	edits = slices.Concat(edits, c.state.Select(func(e *state.Entry) bool {
		return e.Conflict != nil && chosen.contains(e.Path) && !e.Disk.Same(e.Base.Content)
	}))
	for _, change := range describe(edits) {
		diff, err := c.diffOf(change)
		if err != nil {
			return err
		}
		each(diff)
	}
	return nil
}

func (c *Checkout) diffOf(change Change) (FileDiff, error) {
	entry := c.state.Entry(change.Path)
	base, disk := entry.Base, entry.Disk.Content
	if change.Op == Move {
		base = c.state.Entry(change.From).Base
	}
	diff := FileDiff{Change: change, OldSize: base.Size, NewSize: disk.Size}
	if base.Exists() && disk.Exists() && base.Mode != disk.Mode {
		diff.OldMode, diff.NewMode = nameOfMode(base.Mode), nameOfMode(disk.Mode)
	}
	if base.Sum == disk.Sum {
		return diff, nil
	}
	limit := min(c.state.MaxInlineBytes, snapshot.MaxFileSize)
	if diff.Binary = base.Pointer || disk.Pointer || disk.Size > limit; diff.Binary {
		return diff, nil
	}
	before, err := c.state.Bytes(base)
	if err != nil {
		return diff, err
	}
	var after []byte
	if disk.Mode != worktree.Absent {
		if _, after, err = c.tree.Read(change.Path, limit); err != nil {
			return diff, err
		}
	}
	if diff.Binary = lfs.IsBinary(before) || lfs.IsBinary(after); !diff.Binary {
		diff.Patch, diff.Added, diff.Removed = linediff.Unified(before, after)
	}
	return diff, nil
}
