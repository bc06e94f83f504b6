package apply

import (
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// refreshToHead describes the replacement of an unedited working file by its head, which may be a deletion.
// It returns nil unless the path had a file whose bytes change.
func (a *Applier) refreshToHead(e *state.Entry) *state.Refresh {
	if !e.Disk.Exists() || e.Disk.SameBytes(e.Head.Content) || e.Disk.Mode == worktree.Symlink || e.Head.Mode == worktree.Symlink {
		return nil
	}
	return &state.Refresh{Before: e.Base, After: e.Head, By: e.By, Written: a.tree.BackdatedTime()}
}

// refreshToMerged describes the replacement of an edited working file by a merge result, and keeps both texts in the pack.
func (a *Applier) refreshToMerged(e *state.Entry, mine, merged []byte) (*state.Refresh, error) {
	before, err := a.store.Add(worktree.Describe(mine, worktree.Regular), mine)
	if err != nil {
		return nil, err
	}
	after, err := a.store.Add(worktree.Describe(merged, worktree.Regular), merged, e.Head)
	return &state.Refresh{Before: before, After: after, By: e.By, Written: a.tree.BackdatedTime(), Unsent: true}, err
}
