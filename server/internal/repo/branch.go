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
	if err := r.packUpTo(head); err != nil {
		return err
	}
	return r.Journal.WhileLocked(ctx, func(held *fence.Lock) error {
		present, unreadable := r.Store.ReadBranch()
		// Another process may have gone further meanwhile.
		if r.Journal.WasHeadSince(present, head) {
			return nil
		}
		// A branch that has gone, as it can on NFS when its mover dies, may have been anywhere up to the journal's end.
		if unreadable != nil {
			head = r.Journal.Last()
			if err := r.packUpTo(head); err != nil {
				return err
			}
		}
		if !r.Store.HasPacked(head.Commit) {
			return fmt.Errorf("%s has lost the commit of version %d: bring it back from a backup, as the runbook says", r.Store.Dir(), head.Version)
		}
		err := r.Store.MoveBranch(head.Commit, held)
		r.Store.CrashAt.Reach(crashpoint.BranchMoved)
		return err
	})
}

func (r *Repository) packUpTo(head journal.HeadState) error {
	if err := r.Store.PackLogs(); err != nil || r.Store.HasPacked(head.Commit) {
		return err
	}
	return r.Store.Relist()
}
