package repo

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

const journalFile = "journal"

// State is what the ledger holds for a repository.
type State struct {
	journal.Head
	Contract contract.Contract `json:"contract"`
	// swaps is the ledger's own count, which a swap compares. It is Sequence until a repair or restore.
	swaps int64
}

// retained counts the versions that still have their content.
func (s State) retained() int64 { return s.Version - s.Oldest + 1 }

// repository is what one process keeps in memory of a repository. None of it decides anything.
type repository struct {
	*Service
	id      string
	store   *gitstore.Store
	journal *journal.Journal
	queue   queue
	chain   rewrittenChain
	// lastSeen lets upkeep pass over idle repositories without asking the ledger.
	lastSeen atomic.Pointer[State]
	// hasRetired is set while retired packs wait out their grace.
	hasRetired atomic.Bool
	// collectAfter holds back the next attempt at a collection that failed, in Unix nanoseconds.
	collectAfter atomic.Int64
	completed    sync.Once
}

func (s *Service) newRepository(id string) *repository { return s.repositoryIn(s.config.Dir, id) }

// repositoryIn opens a repository of a data folder or a backup, which are laid out alike.
func (s *Service) repositoryIn(data, id string) *repository {
	store := gitstore.Open(repoDir(data, id), s.objects)
	store.CrashAt = s.config.CrashAt
	moveBranch := func(head journal.Head) error {
		s.config.CrashAt.Reach(crashpoint.Journalled)
		return store.MoveBranch(head.Commit)
	}
	return &repository{Service: s, id: id, store: store, journal: journal.Open(filepath.Join(store.Dir(), journalFile), moveBranch)}
}

// current returns the ledger's state, with the journal brought up to it. It gives
// ledger.ErrNoHead for a repository that has not been created.
func (r *repository) current(ctx context.Context) (State, error) {
	// The journal is read first: it may then be behind the ledger, but never ahead.
	journalled, err := r.journal.Refresh(ctx)
	if err != nil {
		return State{}, r.journalProblem(err)
	}
	state, err := r.readLedger(ctx)
	if err != nil && !errors.Is(err, ledger.ErrNoHead) {
		return State{}, err
	}
	if state.Sequence < journalled.Sequence {
		return State{}, r.journalProblem(journal.ErrAtOdds)
	}
	if err == nil && !r.journal.Holds(state.Head) {
		err = r.catchUp(ctx, state.Head)
	}
	if err == nil {
		r.lastSeen.Store(&state)
		// If this fails, so will the first write, and say why.
		r.completed.Do(func() { _ = r.store.Init() })
	}
	return state, err
}

func (r *repository) readLedger(ctx context.Context) (State, error) {
	head, err := r.config.Ledger.Head(ctx, r.id)
	state := State{swaps: head.Sequence}
	if errors.Is(err, ledger.ErrNoHead) {
		return state, err
	} else if err != nil {
		return state, problem.Outage("the ledger", err)
	}
	err = json.Unmarshal(head.State, &state)
	if newer := journal.CheckFormat(state.Format); newer != nil {
		return State{}, problem.New(problem.Unavailable, "%v", newer).WithHint("Tell whoever runs the server.")
	}
	return state, err
}

// catchUp journals the swap of a writer that died, or has not got that far yet.
func (r *repository) catchUp(ctx context.Context, head journal.Head) error {
	_, encoded, err := r.config.Ledger.Tail(ctx, r.id)
	if err != nil {
		return problem.Outage("the ledger", err)
	}
	// A repair or restore leaves no record, since the journal had them all.
	var record *journal.Record
	if len(encoded) > 0 {
		record, err = journal.ParseRecord(encoded)
	}
	if err == nil {
		err = r.journal.Append(ctx, record)
	}
	if err == nil && !r.journal.Holds(head) {
		err = journal.ErrAtOdds
	}
	if err != nil {
		return r.journalProblem(err)
	}
	return nil
}

func (r *repository) journalProblem(cause error) error {
	if errors.Is(cause, journal.ErrAtOdds) {
		return problem.New(problem.Unavailable, "the ledger and the journal of repository %s disagree, so one of them has lost writes", r.id).
			WithHint("Nothing was changed. Whoever runs the server can mend it with `bothyd check --repair`.").WithCause(cause)
	}
	return problem.Outage("the repository's storage", cause)
}

// openFor returns a repository and its state, creating it on its first use.
func (s *Service) openFor(ctx context.Context, grant access.Grant) (*repository, State, error) {
	r := s.repository(grant.Repo.ID)
	state, err := r.current(ctx)
	if errors.Is(err, ledger.ErrNoHead) {
		if _, err = r.write(ctx, &job{grant: grant, apply: nothing}); err == nil {
			state, err = r.current(ctx)
		}
	}
	return r, state, err
}
