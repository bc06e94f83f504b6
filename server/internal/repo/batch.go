package repo

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"runtime/debug"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// swapPatience is how long a batch competes with other replicas for the head.
const swapPatience = 20 * time.Second

// batch chains writes in memory, each on the one before, and then lands them all with
// one pack and one swap. No verdict leaves it before that swap.
type batch struct {
	*repository
	// began is the ledger's state, and state is that after the writes so far.
	began, state State
	draft        *gitstore.Draft
	history      *journal.Timeline

	// swap gathers what the journal's closing line will say beside the head.
	swap   journal.Swap
	outbox []ledger.Event
	// earlier holds the receipts that the ledger has, and receipts those to add.
	earlier, receipts map[string][]byte
	// changed is whether there is anything to swap.
	changed bool
}

// commit gives each job its verdict, but for those at the end that did not fit in the batch.
func (r *repository) commit(jobs []*job) (postponed []*job) {
	deadline := time.Now().Add(swapPatience)
	for attempt := 1; ; attempt++ {
		served, err := r.attempt(jobs)
		if err == nil {
			return jobs[served:]
		}
		if errors.Is(err, ledger.ErrLostSwap) {
			r.metrics.lostSwaps.Inc()
			if time.Now().Before(deadline) {
				time.Sleep(mathrand.N(time.Duration(min(attempt, 20)) * time.Millisecond))
				continue
			}
			err = problem.New(problem.Overloaded, "other replicas keep moving the head").WithHint("Nothing was changed. Try again shortly.")
		}
		for _, j := range jobs {
			j.result, j.err = models.WriteResult{}, err
		}
		return nil
	}
}

func (r *repository) attempt(jobs []*job) (served int, err error) {
	// A batch serves many callers, so no one of them may cancel it.
	ctx := context.WithoutCancel(jobs[0].ctx)
	state, err := r.current(ctx)
	fresh := errors.Is(err, ledger.ErrNoHead) && jobs[0].grant.Repo.ID != ""
	if fresh {
		state, err = State{Head: journal.Head{Version: -1}}, nil
	}
	if err != nil {
		return 0, err
	}
	b := &batch{repository: r, began: state, state: state, draft: r.store.NewDraft(), history: r.journal.Timeline(state.Version), receipts: map[string][]byte{}}
	defer b.draft.Close()
	defer b.history.Close()
	if fresh {
		if err := b.create(jobs[0].grant.Repo); err != nil {
			return 0, err
		}
	}
	if err := b.loadReceipts(ctx, jobs); err != nil {
		return 0, err
	}
	for ; served < len(jobs) && (served == 0 || b.draft.Bytes() < maxBatchBytes); served++ {
		jobs[served].result, jobs[served].err = b.run(jobs[served])
	}
	if !b.changed {
		// The verdicts hold for the head that was read, and every job was waiting by then.
		return served, nil
	}
	return served, b.land(ctx)
}

// run lets one bad write fail alone.
func (b *batch) run(j *job) (result models.WriteResult, err error) {
	if result, resent, err := b.firstResult(j.resend); resent || err != nil {
		return result, err
	}
	if err := j.ctx.Err(); err != nil {
		return result, err
	}
	rollBack := b.draft.Checkpoint()
	defer func() {
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("panic: %v\n%s", panicked, debug.Stack())
		}
		if err != nil || result.DryRun {
			rollBack()
		}
	}()
	if result, err = j.apply(j.ctx, b, j); err == nil && !result.DryRun {
		b.remember(j.resend, result)
	}
	return result, err
}

// land writes the objects, swaps the head, and journals the swap, in that order.
func (b *batch) land(ctx context.Context) error {
	b.state.Format, b.state.Sequence, b.state.Operation = journal.Format, b.began.Sequence+1, rand.Text()
	b.swap.Head, b.swap.Previous = b.state.Head, b.began.Operation
	record, recordErr := journal.NewRecord(b.history.Pending(), b.swap)
	state, stateErr := json.Marshal(b.state)
	if err := errors.Join(recordErr, stateErr); err != nil {
		return err
	}
	if err := b.draft.Publish(); err != nil {
		return problem.Outage("the repository's storage", err)
	}
	b.config.CrashAt.Reach(crashpoint.Published)
	err := b.config.Ledger.Swap(ctx, ledger.Swap{
		Repo: b.id, Expected: b.began.swaps, Operation: b.state.Operation,
		State: state, Record: record.Bytes(), Outbox: b.outbox, Receipts: b.receipts,
	})
	if errors.Is(err, ledger.ErrLostSwap) {
		return err
	}
	if err == nil {
		b.config.CrashAt.Reach(crashpoint.Swapped)
		err = b.journal.Append(ctx, record)
	}
	if err != nil {
		return problem.New(problem.OutcomeUnknown, "storage failed while the write was landing, so it may or may not have").
			WithHint("Send it again with the same Idempotency-Key, or look at the history.").WithCause(err)
	}
	b.config.CrashAt.Reach(crashpoint.BranchMoved)
	b.lastSeen.Store(new(b.state))
	b.metrics.batchSize.Observe(float64(len(record.Entries)))
	if b.store.PackCount() > busyPackLimit {
		b.startRepack(busyPackLimit)
	}
	return nil
}
