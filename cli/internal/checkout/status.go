package checkout

import (
	"cmp"
	"fmt"

	"bothy.example/bothy/cli/internal/checkout/parsed"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/remote"
	"bothy.example/bothy/cli/internal/checkout/scan"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/office"
)

// Status is what has not been submitted.
type Status struct {
	Changes []Change
	// Unconfirmed means that a submit was sent and its outcome is not known.
	Unconfirmed bool
	// Unfinished means that a checkout or submit was interrupted, and a sync will complete it.
	Unfinished bool
}

// Status compares the working files with their bases. It needs no server.
func (c *Checkout) Status(paths []string) (Status, error) {
	selected, err := c.selection(paths)
	if err != nil {
		return Status{}, err
	}
	work, err := c.scanner.Work(selected)
	if err != nil {
		return Status{}, err
	}
	c.report.LeftOut = work.LeftOut
	altered, err := parsed.Altered(c.tree, selected)
	if err != nil {
		return Status{}, err
	}
	for _, path := range altered {
		c.report.LeftOut = append(c.report.LeftOut, LeftOut{Path: path, Reason: Generated})
	}
	c.summarize(selected)
	return Status{
		Changes:     scan.Describe(work.Edits),
		Unconfirmed: c.store.Pending.Exists(),
		Unfinished:  c.store.Tree == "" || c.store.Version < c.store.Landed,
	}, nil
}

// Diff calls each for every change that has not been submitted, conflicts included. It needs no server.
func (c *Checkout) Diff(paths []string, each func(FileDiff)) error {
	selected, edits, err := c.edits(paths)
	if err != nil {
		return err
	}
	for _, entry := range c.store.Conflicted(selected) {
		if !entry.Disk.Same(entry.Base.Content) {
			edits = append(edits, entry)
		}
	}
	for _, change := range scan.Describe(edits) {
		diff, err := c.scanner.Diff(change)
		if err != nil {
			return err
		}
		if diff.Binary {
			diff.Office = c.compareOffice(change)
		}
		each(diff)
	}
	return nil
}

// compareOffice returns nil for any other file. If the server cannot be asked, the diff's note says so.
func (c *Checkout) compareOffice(change Change) *models.FileDiff {
	disk, base := c.store.Entry(change.Path).Disk, c.store.Entry(cmp.Or(change.From, change.Path)).Base
	if office.KindOf(change.Path) == "" || disk.Pointer || !remote.AreFiles(base.Content, disk.Content) {
		return nil
	}
	diff, err := c.office.Compare(change.Path, base, nil)
	if err != nil {
		diff = models.FileDiff{Kind: "binary", Note: "only the server can compare it: " + err.Error()}
	}
	return &diff
}

// edits checks a command's paths, and returns them as a set with the local edits among them.
func (c *Checkout) edits(paths []string) (pathset.Set, []*state.Entry, error) {
	selected, err := c.selection(paths)
	if err != nil {
		return pathset.Set{}, nil, err
	}
	edits, err := c.scanner.Edits(selected)
	return selected, edits, err
}

func (c *Checkout) selection(typed []string) (pathset.Set, error) {
	return pathset.Of(c.scanner.Spellings(typed)), c.checkPathsExist(typed)
}

// checkPathsExist refuses a path that is neither on disk nor in the repository, which is most likely a typo.
func (c *Checkout) checkPathsExist(paths []string) error {
	for _, path := range pathset.Of(paths).Unmatched(c.store.TrackedPaths()) {
		mode, err := c.tree.ModeAt(path)
		if err != nil {
			return err
		}
		if mode != worktree.Absent {
			continue
		}
		hint := "If someone has just added it, run: bothy sync"
		if !c.store.Scope().Overlaps(path) {
			hint = fmt.Sprintf("This checkout is partial. To add to it, run: bothy sync --only %s", c.hooks.Show(path))
		}
		return &Error{Cause: fmt.Sprintf("there is no %s in this checkout", c.hooks.Show(path)), Hint: hint}
	}
	return nil
}
