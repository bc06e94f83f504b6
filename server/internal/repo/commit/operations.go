package commit

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/repo/lfsstore"
)

// Write is a caller's request for new versions.
type Write struct {
	Grant  access.Grant
	Resend journal.Resend
	// Bytes is the memory that the write holds while it waits in the queue.
	Bytes int
	// Holds has the LFS objects that the write has leased so far.
	Holds *lfsstore.Holds
	// Pack holds the objects that a push sent.
	Pack *gitstore.Quarantine
	// Plan says what to put on top of the head. It runs again if another replica moves the head first.
	Plan func(context.Context, View) (Proposal, error)
}

// Proposal is the versions that a write wants on top of the head. With no steps, nothing changes.
type Proposal struct {
	Steps           []Step
	AllowMassDelete bool
	DryRun          bool
	// Report has what only the planner knows, such as which files it merged. Propose fills in the rest.
	Report models.WriteResult
}

// Step is one proposed version.
type Step struct {
	Tree gitstore.ID
	// Pushed is the commit if the client made it. Otherwise the service makes one.
	Pushed     gitstore.ID
	Message    string
	AuthoredAt *time.Time
	// Moved maps new paths to old ones.
	Moved    map[string]string
	Rollback *journal.Rollback
}

// Propose lands all the versions that a write plans, or none. It waits for the outcome even
// if ctx ends, because by then the write may be part of a swap.
func (s *Service) Propose(ctx context.Context, write Write) (models.WriteResult, error) {
	objects := objectCount{isNew: map[gitstore.ID]bool{}}
	scope := write.Grant.Scope()
	decide := func(ctx context.Context, a *acceptor) (verdict, error) {
		objects.pointers = nil
		if write.Pack != nil {
			a.draft.Include(write.Pack)
		}
		view, closeView := a.view.within(scope)
		defer closeView()
		proposal, err := write.Plan(ctx, view)
		if err != nil {
			return verdict{}, err
		}
		decided := verdict{result: proposal.Report}
		decided.result.DryRun = proposal.DryRun
		decided.result.Changed = len(proposal.Steps) > 0
		if len(proposal.Steps) == 0 {
			decided.result.Verbatim = false
			if write.Resend.Key != "" {
				// Even a write that changes nothing stores its receipt.
				return decided, a.disk.Admit(0)
			}
			return decided, nil
		}
		steps, err := a.accept(ctx, write, proposal)
		if err == nil && write.Pack != nil {
			err = a.draft.Keep(write.Pack, reachedBy(steps))
		}
		if err != nil {
			return verdict{}, err
		}
		last := steps[len(steps)-1]
		if last.Rollback != nil {
			// An undo that finds nothing to change is still recorded.
			decided.result.Changed = len(last.changes) > 0
		}
		if last.Rollback != nil || proposal.DryRun {
			decided.result.Changes = journal.PathChanges(last.changes)
		}
		// A change of attributes can move other files to LFS, so the client must fetch the result.
		decided.result.Verbatim = proposal.Report.Verbatim && !slices.ContainsFunc(last.changes, touchesAttributes)
		made, err := a.makeVersions(write.Grant, write.Resend, steps, time.Now())
		if err == nil {
			err = a.charge(write.Grant, steps, made, &objects)
		}
		if !proposal.DryRun {
			decided.effect = made
		}
		return decided, err
	}
	done, err := s.runAtRepackingPace(ctx, s.config.Repos.Open(write.Grant.Repo.ID), job{grant: write.Grant, resend: write.Resend, bytes: write.Bytes, decide: decide})
	if err == nil && !done.result.DryRun {
		write.Holds.Landed(objects.pointers)
		write.Holds.DropUploads(ctx, objects.pointers)
	}
	return done.result, contract.RefusalWithin(scope, err)
}

func touchesAttributes(change journal.Change) bool {
	return path.Base(change.Path) == contract.AttributesFile || path.Base(change.From) == contract.AttributesFile
}

// SetContract replaces the contract for later writes with what change makes of it, and returns the new state.
func (s *Service) SetContract(ctx context.Context, grant access.Grant, change func(contract.Contract) (contract.Contract, error)) (repo.State, error) {
	if err := grant.CheckOwn(); err != nil {
		return repo.State{}, err
	}
	done, err := s.run(ctx, s.config.Repos.Open(grant.Repo.ID), &job{grant: grant, decide: func(_ context.Context, a *acceptor) (verdict, error) {
		changed, err := change(a.view.State.Contract)
		made := &effect{head: a.view.State.HeadState, contract: &changed}
		if changes := audit.Diff(a.view.State.Contract, changed); len(changes) > 0 {
			made.audit = []audit.Entry{audit.InRepo(grant, audit.ContractChanged, "", changes...)}
		}
		return verdict{effect: made}, err
	}})
	return done.state, err
}

// Rewrite is a new chain of commits for the retained versions.
type Rewrite struct {
	// Oldest is the version that the chain starts at.
	Oldest int64
	// Tip is the new commit of the head's version.
	Tip gitstore.ID
}

// RewriteHistory replaces the commits of history with those that plan returns, unless it returns nil.
// Versions keep their numbers, and the head must keep its content.
func (s *Service) RewriteHistory(ctx context.Context, r *repo.Repository, plan func(View) (*Rewrite, error)) error {
	_, err := s.run(ctx, r, &job{decide: func(_ context.Context, a *acceptor) (verdict, error) {
		rewrite, err := plan(a.view)
		if rewrite == nil || err != nil {
			return verdict{}, err
		}
		head := a.view.State.HeadState
		tip, err := a.view.Objects.Commit(rewrite.Tip)
		if err != nil {
			return verdict{}, err
		}
		if tip.Tree != head.Tree || rewrite.Oldest < head.Oldest || rewrite.Oldest > head.Version {
			return verdict{}, fmt.Errorf("the rewritten history from version %d does not lead to the content of version %d", rewrite.Oldest, head.Version)
		}
		replaced := journal.Replaced{Commit: head.Commit, Time: time.Now().UTC()}
		head.Commit = rewrite.Tip
		head.Oldest = rewrite.Oldest
		head.Rewritten = journal.Rewrite{Version: head.Version, Commit: rewrite.Tip}
		return verdict{effect: &effect{head: head, replaced: replaced}}, nil
	}})
	return err
}

// Fence makes a swap that only counts itself. A write that stored its objects before this
// either lands first, or loses its swap and stores them again, in a new pack or a new log.
func (s *Service) Fence(ctx context.Context, r *repo.Repository) error {
	_, err := s.run(ctx, r, &job{decide: func(_ context.Context, a *acceptor) (verdict, error) {
		head := a.view.State.HeadState
		head.Collections++
		return verdict{effect: &effect{head: head}}, nil
	}})
	return err
}

// Recount brings the stored bytes in the ledger up to date, after upkeep has changed the packs or freed LFS objects.
func (s *Service) Recount(ctx context.Context, r *repo.Repository, freedLFSBytes int64) error {
	if state := r.LastSeen(); freedLFSBytes == 0 && (state == nil || !state.CountsStored() || state.Stored.Git == r.Store.Bytes()) {
		return nil
	}
	_, err := s.run(ctx, r, &job{decide: func(_ context.Context, a *acceptor) (verdict, error) {
		head := a.view.State.HeadState
		head.Stored.LFS = max(head.Stored.LFS-freedLFSBytes, 0)
		return verdict{effect: &effect{head: head}}, nil
	}})
	return err
}
