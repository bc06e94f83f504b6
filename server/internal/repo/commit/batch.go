package commit

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/audit"
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/repo/secrets"
	"bothy.example/bothy/server/internal/storage/space"
)

// batch chains jobs in memory, each on top of the one before, and then lands them all with
// one write of objects and one swap. No job hears its outcome, not even a refusal, before that swap.
type batch struct {
	// began is the ledger's state, and state is that after the jobs so far.
	began, state repo.State
	store        *gitstore.Store
	draft        *gitstore.Draft
	history      journal.Builder
	attributes   *contract.AttributesCache
	scanner      *secrets.Scanner
	disk         *space.Guard

	// swap gathers what the last line of the journal's record will say, apart from the head.
	swap     journal.Swap
	outbox   []ledger.Event
	receipts receipts
	// named has the pointers whose objects the batch has added to the stored bytes.
	named map[gitstore.ID]bool
	// changed is whether any job had an effect.
	changed bool
}

// verdict is what a job has decided to do.
type verdict struct {
	// effect is nil if the job changes nothing.
	effect *effect
	result models.WriteResult
}

// effect is everything that one job changes. A job builds it aside and the batch applies it
// afterwards, so a job that fails at any point leaves no trace.
type effect struct {
	head     journal.HeadState
	entries  []journal.Entry
	events   []ledger.Event
	contract *contract.Contract
	replaced journal.Replaced
	named    []gitstore.ID
	tags     []journal.TagChange
	// audit is added to the project's audit log, in the same swap. Make each entry with audit.InRepo.
	audit []audit.Entry
}

// commit sets the outcome of the first jobs, and returns how many. The rest did not fit in the batch.
func (s *Service) commit(r *repo.Repository, jobs []*job) (served int) {
	if i := slices.IndexFunc(jobs, func(j *job) bool { return j.alone != nil }); i > 0 {
		jobs = jobs[:i]
	} else if i == 0 {
		_, jobs[0].err = decideSafely(&job{decide: func(context.Context, *acceptor) (verdict, error) { return verdict{}, jobs[0].alone() }}, nil)
		return 1
	}
	err := s.untilSwapped(func(first bool) (err error) {
		served, err = s.attempt(r, jobs, first)
		return err
	})
	if err == nil {
		return served
	}
	for _, j := range jobs {
		j.outcome, j.err = outcome{}, err
	}
	return len(jobs)
}

func (s *Service) attempt(r *repo.Repository, jobs []*job, first bool) (served int, err error) {
	// A batch serves many callers, so no single caller may cancel it.
	ctx := context.WithoutCancel(jobs[0].ctx)
	state, stored, err := s.readHead(ctx, r, resendKeys(jobs), first)
	isNew := errors.Is(err, ledger.ErrNoHead) && jobs[0].hasCaller()
	if isNew {
		state = repo.State{HeadState: journal.HeadState{Version: -1}}
	} else if err == nil {
		state.Stored, err = r.StoredNow(state)
	}
	if err != nil && !isNew {
		return 0, err
	}
	b := &batch{
		began: state, state: state, store: r.Store, draft: r.Store.NewDraft(), history: r.Journal.NewBuilder(state.Version),
		attributes: s.attributes, scanner: s.Scanner, disk: s.config.Disk, named: map[gitstore.ID]bool{},
		receipts: receipts{stored: stored, added: map[string][]byte{}},
	}
	defer b.draft.Close()
	defer b.history.Timeline().Close()
	if isNew {
		created, err := b.acceptor().create(r.Store, jobs[0].grant.Repo)
		if err != nil {
			return 0, err
		}
		b.apply(created)
	}
	meter := budget.NewMeter(budget.Step{Bytes: 1 << 20, Kind: budget.Landing}, budget.Step{Bytes: maxBatchBytes, Kind: budget.LandingLarge})
	defer meter.Close()
	b.draft.OnLoad = func(bytes int) error { return meter.Loaded(jobs[served].ctx, bytes) }
	for ; served < len(jobs) && (served == 0 || b.draft.Bytes() < maxBatchBytes); served++ {
		jobs[served].outcome, jobs[served].err = b.run(jobs[served])
	}
	if !b.changed && len(b.receipts.added) == 0 {
		// No swap is needed: the outcomes are right for the head that was read, and every job was already waiting then.
		return served, confirm(ctx, r, state)
	}
	// A lone write takes the journal's lock early, which saves it two round trips. A larger batch shares
	// those, and holds the lock as briefly as it can.
	readJournal := r.Journal.Refresh
	if first && len(jobs) == 1 {
		readJournal = r.Journal.Reserve
	}
	return served, s.land(ctx, r, b, readJournal)
}

// readHead returns the state to build on, and the receipts with some keys. A first attempt leaves the journal's file alone if it can.
func (s *Service) readHead(ctx context.Context, r *repo.Repository, keys []string, first bool) (repo.State, map[string][]byte, error) {
	if first {
		switch presumed, stored, err := r.Presumed(ctx, keys); {
		case err != nil:
			return repo.State{}, nil, err
		case presumed != nil:
			return *presumed, stored, nil
		}
	}
	state, err := r.Current(ctx)
	if err != nil || len(keys) == 0 {
		return state, nil, err
	}
	stored, err := s.config.Ledger.Receipts(ctx, r.ID, keys)
	if err != nil {
		return state, nil, problem.Outage("the ledger", err)
	}
	return state, stored, nil
}

// confirm fails if the ledger has lost writes that came after a state.
func confirm(ctx context.Context, r *repo.Repository, state repo.State) error {
	if head, err := r.Journal.Refresh(ctx); err == nil && head.Operation == state.Operation {
		return nil
	}
	now, err := r.Current(ctx)
	if err == nil && now.Epoch != state.Epoch {
		// The batch may have read some of each epoch.
		return ledger.ErrLostSwap
	}
	return err
}

// save stores the batch's objects and, meanwhile, checks that the journal ends where the batch began.
func (b *batch) save(ctx context.Context, readJournal func(context.Context) (journal.HeadState, error)) error {
	var last journal.HeadState
	var reading errgroup.Group
	reading.Go(func() (err error) {
		last, err = readJournal(ctx)
		return err
	})
	err := errors.Join(b.draft.Save(b.began.Collections), reading.Wait())
	switch {
	case errors.Is(err, journal.ErrLedgerMismatch), err == nil && last.Operation != b.began.Operation:
		// The next attempt finds out whether the ledger has moved on, or has lost writes.
		return ledger.ErrLostSwap
	case err != nil:
		return problem.Outage("the repository's storage", err)
	}
	return nil
}

func (b *batch) acceptor() *acceptor {
	view := View{State: b.state, History: b.history.Timeline(), Objects: b.draft.Reader, Scratch: b.draft, Attributes: b.attributes}
	isCounted := func(pointer gitstore.ID) bool { return b.named[pointer] || b.store.Has(pointer) }
	return &acceptor{view: view, store: b.store, draft: b.draft, scanner: b.scanner, disk: b.disk, draftedBefore: b.draft.PackBytes(), isCounted: isCounted}
}

// run adds one job to the batch. A job that fails leaves the batch as it was.
func (b *batch) run(j *job) (outcome, error) {
	history := b.history.Timeline()
	scope := j.grant.Scope()
	if first, resent, err := b.receipts.firstResult(j.resend, history, scope); resent || err != nil {
		return outcome{result: shownResult(first, history, scope), state: b.state}, err
	}
	if err := j.ctx.Err(); err != nil {
		return outcome{}, err
	}
	dropObjects := b.draft.Checkpoint()
	decided, err := decideSafely(j, b.acceptor())
	if err != nil {
		dropObjects()
		return outcome{}, err
	}
	if decided.effect == nil {
		dropObjects()
	} else {
		b.apply(decided.effect)
	}
	result := decided.result
	result.Version = b.state.Version
	result.Commit = b.state.Commit.String()
	result.Tree = b.state.Tree.String()
	result.Merged = append([]string{}, result.Merged...)
	result.CompactionNeeded = b.state.CompactionNeeded(history)
	if !result.DryRun {
		b.receipts.add(j.resend, result, scope, b.state.Epoch)
	}
	return outcome{result: shownResult(result, history, scope), state: b.state}, nil
}

// decideSafely turns a panic into an error, so that one bad job fails alone.
func decideSafely(j *job, a *acceptor) (decided verdict, err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("panic: %v\n%s", panicked, debug.Stack())
		}
	}()
	return j.decide(j.ctx, a)
}

// apply is the only code that moves the batch's head. It cannot fail.
func (b *batch) apply(e *effect) {
	b.changed = true
	b.state.HeadState = e.head
	b.history.Add(e.entries...)
	b.outbox = append(b.outbox, e.events...)
	b.history.ChangeTags(e.tags...)
	b.swap.TagChanges = append(b.swap.TagChanges, e.tags...)
	b.swap.Audit = append(b.swap.Audit, e.audit...)
	for _, pointer := range e.named {
		b.named[pointer] = true
	}
	if e.contract != nil {
		b.state.Contract = *e.contract
		b.swap.Contract = e.contract
	}
	if !e.replaced.Commit.IsZero() {
		b.swap.Replaced = e.replaced
	}
}

// land writes a batch's objects, swaps the head, and journals the swap, in that order.
func (s *Service) land(ctx context.Context, r *repo.Repository, b *batch, readJournal func(context.Context) (journal.HeadState, error)) error {
	// Writes that make versions have been admitted already. Any other swap may use the reserve.
	if len(b.history.Added()) == 0 {
		if err := b.disk.AdmitCleanup(b.draft.PackBytes()); err != nil {
			return err
		}
	}
	// Even a batch that fails may leave objects in a log.
	defer s.onWritten(r)
	defer r.Journal.Release()
	if err := b.save(ctx, readJournal); err != nil {
		return err
	}
	s.config.CrashAt.Reach(crashpoint.Published)
	b.state.Stored.Git = r.Store.Bytes()
	b.state.Format = journal.Format
	b.state.Sequence = b.began.Sequence + 1
	b.state.Operation = rand.Text()
	b.swap.HeadState = b.state.HeadState
	b.swap.Previous = b.began.Operation
	record, recordErr := journal.NewRecord(b.history.Added(), b.swap)
	state, stateErr := json.Marshal(b.state)
	if err := errors.Join(recordErr, stateErr); err != nil {
		return err
	}
	err := s.config.Ledger.Swap(ctx, ledger.Swap{
		Repo: r.ID, Expected: b.began.Revision, Operation: b.state.Operation,
		State: state, Record: record.Bytes(), Outbox: b.outbox, Receipts: b.receipts.added,
	})
	if changedNothing(err) {
		return err
	}
	if err == nil {
		s.config.CrashAt.Reach(crashpoint.Swapped)
		err = r.Journal.Append(ctx, record)
	}
	if err != nil {
		return problem.New(problem.OutcomeUnknown, "storage failed while the write was landing, so it may or may not have").
			WithHint("Send it again with the same Idempotency-Key, or look at the history.").WithCause(err)
	}
	s.config.CrashAt.Reach(crashpoint.Journalled)
	r.SetSwapped(b.state, state)
	s.metrics.batchSize.Observe(float64(len(record.Entries)))
	return nil
}
