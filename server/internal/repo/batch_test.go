package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/problem"
)

// interrupted lets a test step in around the next swap.
type interrupted struct {
	ledger.Ledger
	next chan func(swap func() error) error
}

func interruptible(c cell) (cell, func(func(swap func() error) error)) {
	wrapped := interrupted{c.config.Ledger, make(chan func(func() error) error, 1)}
	return c.replica(func(config *Config) { config.Ledger = wrapped }), func(around func(func() error) error) { wrapped.next <- around }
}

func (l interrupted) Swap(ctx context.Context, swap ledger.Swap) error {
	select {
	case around := <-l.next:
		return around(func() error { return l.Ledger.Swap(ctx, swap) })
	default:
		return l.Ledger.Swap(ctx, swap)
	}
}

func (c cell) outbox() (versions []int64) {
	c.t.Helper()
	deliveries, err := c.config.Ledger.Claim(c.ctx(), "test", 10_000, time.Hour)
	require.NoError(c.t, err)
	for _, delivery := range deliveries {
		versions = append(versions, delivery.Version)
	}
	return versions
}

func (c cell) waiting() int {
	queue := &c.repo().queue
	queue.mu.Lock()
	defer queue.mu.Unlock()
	return len(queue.waiting)
}

// together queues the writes in order behind one that is held up, so that they share a batch.
func together(c cell, interrupt func(func(func() error) error), beforeRelease func(), writes ...func()) {
	held, release := make(chan struct{}), make(chan struct{})
	interrupt(func(swap func() error) error {
		close(held)
		<-release
		return swap()
	})
	var all sync.WaitGroup
	all.Go(func() {
		_, err := c.replay(0, appendTo("gate", "x"))
		assert.NoError(c.t, err)
	})
	<-held
	for i, write := range writes {
		all.Go(write)
		for c.waiting() <= i {
			time.Sleep(50 * time.Microsecond)
		}
	}
	beforeRelease()
	close(release)
	all.Wait()
}

func TestManyWritersOnTwoReplicasAllLandOnce(t *testing.T) {
	first := newCell(t)
	replicas := []cell{first, first.replica()}
	const writers, rounds = 16, 10
	var all sync.WaitGroup
	var want []string
	for writer := range writers {
		for round := range rounds {
			want = append(want, fmt.Sprintln(writer, round))
		}
		all.Go(func() {
			var base int64
			for round := range rounds {
				result, err := replicas[(writer+round)%2].replay(base, appendTo("log.md", fmt.Sprintln(writer, round)), put(fmt.Sprint("own/", writer), fmt.Sprint(round)))
				assert.NoError(t, err)
				base = result.Version
			}
		})
	}
	all.Wait()

	require.ElementsMatch(t, want, slices.Collect(strings.Lines(first.files()["log.md"])))
	require.EqualValues(t, writers*rounds, first.state().Version)
	require.Len(t, first.outbox(), writers*rounds+1)
	first.verify()
}

func TestOfWritersOnOneBaseExactlyOneWins(t *testing.T) {
	first := newCell(t)
	replicas, base := []cell{first, first.replica()}, first.land(put("f", "0"))
	errs := make([]error, 12)
	var all sync.WaitGroup
	for i := range errs {
		all.Go(func() {
			_, errs[i] = replicas[i%2].Submit(first.ctx(), first.grant, "", models.Submission{Base: &base, Changes: changes{put("f", fmt.Sprint("by ", i))}})
		})
	}
	all.Wait()

	winner := slices.Index(errs, nil)
	require.Equal(t, fmt.Sprint("by ", winner), first.files()["f"])
	for _, err := range slices.Delete(errs, winner, winner+1) {
		refused(t, err, problem.StaleBase)
	}
}

func TestABatchSharesOneSwapAndABadSubmitFailsAlone(t *testing.T) {
	c, interrupt := interruptible(newCell(t))
	before := c.state()
	var errs [4]error
	resent := func(i int) func() {
		return func() {
			_, errs[i] = c.Submit(c.ctx(), c.grant, "key", models.Submission{Changes: changes{appendTo("a", "once")}})
		}
	}
	together(c, interrupt, func() {}, resent(0),
		func() { _, errs[1] = c.replay(0, put("secret", "refused with the rest"), put("A", "collides")) },
		resent(2),
		func() { _, errs[3] = c.replay(0, put("b", "2")) })

	refused(t, errs[1], problem.ContractViolation)
	require.NoError(t, errors.Join(errs[0], errs[2], errs[3]))
	require.Equal(t, content{"gate": "x", "a": "once", "b": "2"}, c.files())
	require.Equal(t, before.Sequence+2, c.state().Sequence)
	require.Empty(t, c.git("fsck", "--strict", "--unreachable"))
}

func TestNoVerdictLeavesABatchThatLosesItsSwap(t *testing.T) {
	other := newCell(t)
	c, interrupt := interruptible(other)
	base := c.land(put("f", "0\n"), put("g", "0\n"))
	var errs [2]error
	together(c, interrupt, func() {
		interrupt(func(swap func() error) error {
			other.land(put("g", "theirs\n"))
			return swap()
		})
	},
		func() { _, errs[0] = c.replay(base, put("f", "first\n"), put("g", "first\n")) },
		// This conflicts with the first, but only until that turns out to lose.
		func() { _, errs[1] = c.replay(base, put("f", "second\n")) })

	refused(t, errs[0], problem.Conflict)
	require.NoError(t, errs[1])
	require.Equal(t, "second\n", c.files()["f"])
	c.verify()
}

func TestAFullQueueRefusesOnlyTheActorThatFilledIt(t *testing.T) {
	c, interrupt := interruptible(newCell(t))
	c.state()
	runaway := c.asRun("runaway")
	writes := slices.Repeat([]func(){func() {
		_, err := runaway.replay(0, appendTo("log", "x"))
		assert.NoError(t, err)
	}}, maxWaitingPerActor)
	writes = append(writes, func() {
		_, err := c.replay(0, put("person", "lands"))
		assert.NoError(t, err)
	})
	var overload error
	together(c, interrupt, func() { _, overload = runaway.replay(0, appendTo("log", "y")) }, writes...)

	refused(t, overload, problem.Overloaded)
	require.Equal(t, strings.Repeat("x", maxWaitingPerActor), c.files()["log"])
}

func TestAResendTakesEffectOnce(t *testing.T) {
	survivor := newCell(t)
	c, interrupt := interruptible(survivor)
	c.state()
	submission := models.Submission{Changes: changes{appendTo("log", "line\n")}}
	// The process dies just after the head moves, with nothing in the journal.
	interrupt(func(swap func() error) error { return errors.Join(swap(), errors.New("no reply")) })
	_, err := c.Submit(c.ctx(), c.grant, "key", submission)
	refused(t, err, problem.OutcomeUnknown)

	result, err := survivor.Submit(c.ctx(), c.grant, "key", submission)
	require.NoError(t, err)
	require.EqualValues(t, 1, result.Version)
	require.Equal(t, content{"log": "line\n"}, survivor.files())
	require.Equal(t, []int64{0, 1}, survivor.outbox())
	survivor.verify()

	_, err = c.Submit(c.ctx(), c.grant, "key", models.Submission{Changes: changes{appendTo("log", "other\n")}})
	refused(t, err, problem.KeyReused)
	c.grant.UserID = "someone else"
	result, err = c.Submit(c.ctx(), c.grant, "key", submission)
	require.NoError(t, err)
	require.EqualValues(t, 2, result.Version)
}

func TestARepairDisownsASwapThatNeverReachedTheJournal(t *testing.T) {
	c := newCell(t)
	c.state()
	before, err := c.config.Ledger.Head(c.ctx(), testRepo)
	require.NoError(t, err)
	c.land(put("first", "in the journal"))
	// What a replica left in a ledger that had failed over, before the first could be seen.
	lost := models.Submission{Changes: changes{put("second", "only in the ledger")}}
	key, err := newResend(c.grant, "key", lost)
	require.NoError(t, err)
	require.NoError(t, c.config.Ledger.Swap(c.ctx(), ledger.Swap{Repo: testRepo, Expected: before.Sequence + 1, Operation: "fork", State: before.State,
		Receipts: map[string][]byte{key.Key: encodeReceipt(key, models.WriteResult{Version: 1, Changed: true})}}))

	checkup, err := c.Check(c.ctx(), testRepo, true)
	require.NoError(t, err)
	require.Len(t, checkup.Repairs, 1)
	result, err := c.Submit(c.ctx(), c.grant, "key", lost)

	require.NoError(t, err)
	require.EqualValues(t, 2, result.Version)
	require.Len(t, c.files(), 2)
}

func TestALedgerThatLostWritesStopsTheRepository(t *testing.T) {
	c := newCell(t)
	c.land(put("a", "1"))
	journal := filepath.Join(c.repo().store.Dir(), journalFile)
	before, err := os.ReadFile(journal)
	require.NoError(t, err)
	require.NoError(t, c.config.Ledger.Remove(c.ctx(), testRepo))

	for _, replica := range []cell{c, c.replica()} {
		_, err = replica.replay(1, put("b", "2"))
		refused(t, err, problem.Unavailable)
		refused(t, replica.repo().collect(c.ctx()), problem.Unavailable)
	}
	after, err := os.ReadFile(journal)
	require.NoError(t, err)
	require.Equal(t, before, after)
}
