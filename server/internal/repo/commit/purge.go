package commit

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

const purgeMessage = "Purge content from every earlier version"

// Purged is a head as a purge has rewritten it. Its objects are in packs.
type Purged struct {
	Commit, Tree gitstore.ID
	Usage        contract.Usage
	Contract     contract.Contract
	Record       journal.Purge
}

// Purge replaces all of history, and adds the version that says so. Rewrite must bring the journal's copy up to a state.
// It runs while this process's other writes wait, and again if another replica moves the head first.
func (s *Service) Purge(ctx context.Context, grant access.Grant, r *repo.Repository, copied *journal.Copy, rewrite func(repo.State) (Purged, error)) (version int64, err error) {
	if err := grant.CheckOwn(); err != nil {
		return 0, err
	}
	attempt := func(bool) error {
		state, err := r.Current(ctx)
		if err != nil {
			return err
		}
		purged, err := rewrite(state)
		if err != nil {
			return err
		}
		version = state.Version + 1
		return s.landPurge(ctx, grant, r, copied, state, purged)
	}
	_, err = s.run(ctx, r, &job{alone: func() error { return s.untilSwapped(attempt) }})
	return version, err
}

func (s *Service) landPurge(ctx context.Context, grant access.Grant, r *repo.Repository, copied *journal.Copy, began repo.State, purged Purged) error {
	state, record, err := purgeRecord(grant, r, copied, began, purged)
	if err == nil {
		err = copied.Finish(record)
	}
	encoded, encodeErr := json.Marshal(state)
	if err := errors.Join(err, encodeErr); err != nil {
		return problem.Outage("the repository's storage", err)
	}
	s.config.CrashAt.Reach(crashpoint.PurgeCopied)

	// The ledger needs no record, since the copy has it.
	err = s.config.Ledger.Swap(ctx, ledger.Swap{Repo: r.ID, Expected: began.Revision, Operation: state.Operation, State: encoded})
	if changedNothing(err) {
		copied.Reopen()
		return err
	}
	if err == nil {
		s.config.CrashAt.Reach(crashpoint.PurgeSwapped)
		_, err = r.Current(ctx)
	}
	if err != nil {
		return problem.New(problem.OutcomeUnknown, "storage failed while the purge was landing, so it may or may not have").
			WithHint("Look at the history, and purge again if it shows none.").WithCause(err)
	}
	s.config.CrashAt.Reach(crashpoint.PurgeAdopted)
	return nil
}

// purgeRecord stores the commit of the purge's own version, and returns the first state of the new epoch.
func purgeRecord(grant access.Grant, r *repo.Repository, copied *journal.Copy, state repo.State, purged Purged) (repo.State, *journal.Record, error) {
	previous := state.Operation
	stored, err := r.StoredNow(state)
	if err != nil {
		return state, nil, err
	}
	state.Commit, state.Contract, state.Stored = purged.Commit, purged.Contract, stored
	state.Rewritten = journal.Rewrite{Version: state.Version, Commit: purged.Commit}
	state.Format, state.Sequence, state.Operation = journal.Format, state.Sequence+1, copied.Operation
	state.Epoch, state.Erasures = state.Epoch+1, journal.ErasuresPerPurge
	// A purge is a fence, so that no later object is a delta of a purged one.
	state.Collections++

	draft, history := r.Store.NewDraft(), r.Journal.Timeline(state.Version)
	defer draft.Close()
	defer history.Close()
	a := acceptor{view: View{State: state, History: history}, draft: draft}
	step := checkedStep{Step: Step{Tree: purged.Tree, Message: purgeMessage}, report: contract.Report{Usage: purged.Usage}, changes: []journal.Change{}}
	made, err := a.makeVersions(grant, journal.Resend{}, []checkedStep{step}, time.Now())
	if err == nil {
		err = draft.Publish()
	}
	if err != nil {
		return state, nil, err
	}
	state.HeadState, made.entries[0].Purge = made.head, &purged.Record
	logged := audit.InRepo(grant, audit.Purged, "", audit.Change{Field: "version", To: strconv.FormatInt(state.Version, 10)})
	record, err := journal.NewRecord(made.entries, journal.Swap{HeadState: state.HeadState, Previous: previous, Contract: &state.Contract, Audit: []audit.Entry{logged}})
	return state, record, err
}

// EraseLedger removes from the ledger what the last purge, which made a version, must not leave there.
// It gives ledger.ErrCannotWipe if it did all but rewrite the store's files.
func (s *Service) EraseLedger(ctx context.Context, r *repo.Repository, state repo.State, version int64) error {
	err := s.config.Ledger.RewriteReceipts(ctx, r.ID, func(encoded []byte) []byte {
		stored, err := decodeReceipt(encoded)
		if err == nil && stored.Epoch >= state.Epoch {
			return encoded
		}
		return stored.bare().encode()
	})
	if err == nil && state.Erasures == journal.ErasuresPerPurge {
		// Reading a manifest queues any document that this leaves unparsed.
		err = s.config.Ledger.DropEvents(ctx, r.ID, version)
	}
	if err != nil {
		return err
	}
	return s.config.Ledger.Wipe(ctx)
}

// bare returns no more than a resend needs to take effect once. The fingerprint goes too, since it is a hash of content.
func (r receipt) bare() receipt {
	return receipt{Result: storedResult{Version: r.Result.Version, Changed: r.Result.Changed, Merged: []string{}}, Scope: r.Scope, Epoch: r.Epoch}
}

// in returns the receipt as it holds in a history, which a purge may have rewritten since.
func (r receipt) in(history *journal.Timeline) (receipt, error) {
	if r.Epoch >= history.Epoch() || r.Result.Version > history.Last() {
		return r, nil
	}
	entry, err := history.Entry(r.Result.Version)
	r = r.bare()
	r.Result.Commit, r.Result.Tree = entry.Commit.String(), entry.Tree.String()
	return r, err
}

// Erased records that an erasure has ended, which began in a state.
func (s *Service) Erased(ctx context.Context, r *repo.Repository, began repo.State, freedLFSBytes int64) error {
	_, err := s.run(ctx, r, &job{decide: func(_ context.Context, a *acceptor) (verdict, error) {
		head := a.view.State.HeadState
		if head.Epoch != began.Epoch || head.Erasures != began.Erasures {
			return verdict{}, nil
		}
		head.Erasures, head.ErasedAt = head.Erasures-1, time.Now().Unix()
		head.Stored.LFS = max(head.Stored.LFS-freedLFSBytes, 0)
		return verdict{effect: &effect{head: head}}, nil
	}})
	return err
}
