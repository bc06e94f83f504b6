package checkout

import (
	"context"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
)

// Resolve ends the conflicts at or below paths, and backs up the side that is not chosen. Without
// force, it refuses to keep conflict markers, or a file that would replace their side without a merge.
func (c *Checkout) Resolve(ctx context.Context, paths []string, choice Choice, force bool, places ...string) error {
	selected, _, err := c.confirmedEdits(ctx, paths)
	if err != nil {
		return err
	}
	entries := c.store.Conflicted(selected)
	if err := c.applier.Resolve(entries, choice, force, places...); err != nil {
		return err
	}
	return c.finishLocalChange(ctx, entries)
}

// Discard makes the files at or below paths what the repository has, and backs up what they were.
func (c *Checkout) Discard(ctx context.Context, paths []string) error {
	selected, edits, err := c.confirmedEdits(ctx, paths)
	if err != nil {
		return err
	}
	entries := slices.Concat(edits, c.store.Conflicted(selected))
	if err := c.applier.Discard(entries); err != nil {
		return err
	}
	return c.finishLocalChange(ctx, entries)
}

// confirmedEdits is edits after learning the outcome of any interrupted submit, since until then the heads may be out of date.
func (c *Checkout) confirmedEdits(ctx context.Context, paths []string) (pathset.Set, []*state.Entry, error) {
	if err := c.finishInterrupted(ctx); err != nil {
		return pathset.Set{}, nil, err
	}
	return c.edits(paths)
}

// finishLocalChange updates the entries that were resolved or discarded to their heads, and completes the report.
func (c *Checkout) finishLocalChange(ctx context.Context, entries []*state.Entry) error {
	affected := map[string]bool{}
	for _, entry := range entries {
		c.report.Affected = append(c.report.Affected, entry.Path)
		affected[entry.Path] = true
	}
	slices.Sort(c.report.Affected)
	if err := c.applier.Update(func(path string) bool { return affected[path] }); err != nil {
		return err
	}
	// A file that was only written back is not a change received from someone else.
	c.report.Received = slices.DeleteFunc(c.report.Received, func(change Change) bool { return affected[change.Path] && change.By == nil })
	c.applier.ForgetChangesDuringWork()
	c.downloadWanted(ctx)
	c.summarize(pathset.Set{})
	return c.store.Commit()
}
