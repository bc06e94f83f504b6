package repo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// These are the names of the journal, and of its saved index, in a repository's folder.
const (
	JournalFile      = "journal"
	JournalIndexFile = "journal.index"
)

// Repository is what one process keeps in memory of a repository. All of it is a cache:
// only the ledger decides what the head is.
type Repository struct {
	ID      string
	Store   *gitstore.Store
	Journal *journal.Journal

	heads     ledger.Heads
	rewritten rewrittenCommits
	lastSeen  atomic.Pointer[State]
	// measured is the last state of format 1 whose stored bytes were counted.
	measured atomic.Pointer[State]
	initOnce sync.Once
	// lastSwapped is the last state that this process wrote.
	lastSwapped atomic.Pointer[swappedState]

	showing sync.Mutex
	// seenByGit is the sequence up to which Git is known to see the repository.
	seenByGit atomic.Int64
}

// OpenIn opens a repository of a data folder or of a backup, which are laid out alike.
// The result shares no cached journal with any other, and reads the whole of its own.
func (g *Registry) OpenIn(dir, id string) *Repository {
	store := gitstore.Open(filepath.Join(dir, Folder, id+".git"), g.objects)
	store.CrashAt = g.config.CrashAt
	store.Files = g.files
	store.Disk = g.config.Disk
	r := &Repository{ID: id, Store: store, heads: g.config.Heads}
	r.Journal = journal.Open(r.JournalPath(), g.files)
	r.Journal.OnPurge = g.EmptyCaches
	return r
}

// JournalPath returns where the journal is on disk.
func (r *Repository) JournalPath() string { return filepath.Join(r.Store.Dir(), JournalFile) }

// SaveJournalIndex lets the next process open the repository without reading its journal.
func (r *Repository) SaveJournalIndex() error {
	return r.Journal.SaveIndex(func(content []byte) error {
		if r.Store.Disk.Admit(int64(len(content))) != nil {
			return nil //nolint:nilerr // The index only saves time, so a full disk does without it.
		}
		defer r.Store.CrashAt.Reach(crashpoint.IndexSaved)
		return r.Store.WriteFile(JournalIndexFile, bytes.NewReader(content))
	})
}

// LastSeen returns the last state that this process read or wrote, or nil. It lets upkeep
// pass over idle repositories without asking the ledger.
func (r *Repository) LastSeen() *State { return r.lastSeen.Load() }

// swappedState is a state that this process wrote, and its bytes in the ledger.
type swappedState struct {
	State
	encoded []byte
}

// SetSwapped records a state that this process has just swapped into the ledger, and journalled.
func (r *Repository) SetSwapped(state State, encoded []byte) {
	r.lastSeen.Store(&state)
	r.lastSwapped.Store(&swappedState{state, encoded})
}

// Presumed returns the ledger's state and some of its receipts, or nil unless this process wrote that state. It does not
// look at the journal. The caller must check that before it acts, since the ledger may have lost later writes.
func (r *Repository) Presumed(ctx context.Context, receiptKeys []string) (*State, map[string][]byte, error) {
	own := r.lastSwapped.Load()
	if own == nil || own.Operation != r.LastSeen().Operation {
		return nil, nil, nil
	}
	stored, err := r.heads.Head(ctx, r.ID, receiptKeys...)
	if err != nil && !errors.Is(err, ledger.ErrNoHead) {
		return nil, nil, problem.Outage("the ledger", err)
	}
	if !bytes.Equal(stored.State, own.encoded) {
		return nil, nil, nil
	}
	state := own.State
	state.Revision = stored.Revision
	return &state, stored.Receipts, nil
}

// Current returns the ledger's state, with the journal brought up to it. It gives
// ledger.ErrNoHead for a repository that has not been created.
func (r *Repository) Current(ctx context.Context) (State, error) {
	// The journal is read first: it may then be behind the ledger, but never ahead.
	journalled, err := r.Journal.Refresh(ctx)
	if err != nil {
		return State{}, r.journalProblem(err)
	}
	state, err := r.ReadLedger(ctx)
	if err != nil && !errors.Is(err, ledger.ErrNoHead) {
		return State{}, err
	}
	if state.Sequence < journalled.Sequence {
		return State{}, r.journalProblem(journal.ErrLedgerMismatch)
	}
	if err == nil && state.Epoch > journalled.Epoch {
		if err := r.Journal.Adopt(ctx, state.HeadState); err != nil {
			return State{}, r.journalProblem(err)
		}
	}
	if err == nil && !r.Journal.Holds(state.HeadState) {
		err = r.catchUp(ctx, state.HeadState)
	}
	if err == nil {
		r.lastSeen.Store(&state)
		// A copied repository may lack its empty folders. If making them fails, the first write reports why.
		r.initOnce.Do(func() { _ = r.Store.Init() })
	}
	return state, err
}

// ReadLedger returns the ledger's state without looking at the journal.
func (r *Repository) ReadLedger(ctx context.Context) (State, error) {
	stored, err := r.heads.Head(ctx, r.ID)
	state := State{Revision: stored.Revision}
	if errors.Is(err, ledger.ErrNoHead) {
		return state, err
	} else if err != nil {
		return state, problem.Outage("the ledger", err)
	}
	err = json.Unmarshal(stored.State, &state)
	state.Contract = state.Contract.Upgraded()
	if newer := journal.CheckFormat(state.Format); newer != nil {
		return State{}, problem.New(problem.Unavailable, "%v", newer).WithHint("Tell whoever runs the server.")
	}
	return state, err
}

// catchUp appends the ledger's last record to the journal, for a writer that died after
// its swap or has not reached the journal yet.
func (r *Repository) catchUp(ctx context.Context, head journal.HeadState) error {
	_, encoded, err := r.heads.Tail(ctx, r.ID)
	if err != nil {
		return problem.Outage("the ledger", err)
	}
	// A repair or a restore leaves no record in the ledger, since the journal has them all.
	var record *journal.Record
	if len(encoded) > 0 {
		record, err = journal.ParseRecord(encoded)
	}
	if err == nil {
		err = r.Journal.Append(ctx, record)
	}
	if err == nil && !r.Journal.Holds(head) {
		err = journal.ErrLedgerMismatch
	}
	if err != nil {
		return r.journalProblem(err)
	}
	return nil
}

func (r *Repository) journalProblem(cause error) error {
	if errors.Is(cause, journal.ErrLedgerMismatch) {
		return problem.New(problem.Unavailable, "the ledger and the journal of repository %s disagree, so one of them has lost writes", r.ID).
			WithHint("Nothing was changed. Whoever runs the server can mend it with `bothyd check --repair`.").WithCause(cause)
	}
	return problem.Outage("the repository's storage", cause)
}
