package repo

import (
	"context"
	"fmt"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/storage/fence"
)

// ShowToGit lets Git read the repository up to where its journal ended when it was last read: it packs
// the logged objects, and then moves the branch. The branch therefore only ever names what is in packs.
func (r *Repository) ShowToGit(ctx context.Context) error {
	wanted := r.Journal.End().Head.Sequence
	r.showing.Lock()
	defer r.showing.Unlock()
	if r.seenByGit.Load() >= wanted {
		return nil
	}
	head := r.Journal.End().Head
	if present, _ := r.Store.ReadBranch(); present != head.Commit {
		if err := r.advanceBranch(ctx, head); err != nil {
			return err
		}
	}
	r.seenByGit.Store(head.Sequence)
	return nil
}

// IsShownToGit reports whether this process knows that the branch has reached a state.
func (r *Repository) IsShownToGit(state State) bool { return r.seenByGit.Load() >= state.Sequence }

func (r *Repository) advanceBranch(ctx context.Context, head journal.HeadState) error {
	if err := r.Store.PackLogs(); err != nil {
		return err
	}
	if !r.Store.HasPacked(head.Commit) {
		if err := r.Store.Relist(); err != nil {
			return err
		}
	}
	return r.Journal.WhileLocked(ctx, func(held *fence.Lock) error {
		// Another process may have gone further meanwhile.
		if present, _ := r.Store.ReadBranch(); r.Journal.WasHeadSince(present, head) {
			return nil
		}
		if !r.Store.HasPacked(head.Commit) {
			return fmt.Errorf("%s has lost the commit of version %d: bring it back from a backup, as the runbook says", r.Store.Dir(), head.Version)
		}
		err := r.Store.MoveBranch(head.Commit, held)
		r.Store.CrashAt.Reach(crashpoint.BranchMoved)
		return err
	})
}
