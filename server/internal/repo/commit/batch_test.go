package commit_test

import (
	"errors"
	"fmt"
	"os"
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
	"bothy.example/bothy/server/internal/repo/commit"
	. "bothy.example/bothy/server/internal/repo/repotest"
)

// together queues the writes in order behind one that is held up, so that they share a batch.
func together(c Cell, interrupt func(func(func() error) error), beforeRelease func(), writes ...func()) {
	held, release := make(chan struct{}), make(chan struct{})
	interrupt(func(swap func() error) error {
		close(held)
		<-release
		return swap()
	})
	var all sync.WaitGroup
	all.Go(func() {
		_, err := c.Replay(0, AppendTo("gate", "x"))
		assert.NoError(c.T, err)
	})
	<-held
	for i, write := range writes {
		all.Go(write)
		for c.Commits.Waiting(c.Repo()) <= i {
			time.Sleep(50 * time.Microsecond)
		}
	}
	beforeRelease()
	close(release)
	all.Wait()
}

func TestManyWritersOnTwoReplicasAllLandOnce(t *testing.T) {
	first := NewCell(t)
	replicas := []Cell{first, first.Replica()}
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
				result, err := replicas[(writer+round)%2].Replay(base, AppendTo("log.md", fmt.Sprintln(writer, round)), Put(fmt.Sprint("own/", writer), fmt.Sprint(round)))
				assert.NoError(t, err)
				base = result.Version
			}
		})
	}
	all.Wait()

	require.ElementsMatch(t, want, slices.Collect(strings.Lines(first.Files()["log.md"])))
	require.EqualValues(t, writers*rounds, first.State().Version)
	require.Len(t, first.Outbox(), writers*rounds+1)
	first.Verify()
}

func TestOfWritersOnOneBaseExactlyOneWins(t *testing.T) {
	first := NewCell(t)
	replicas, base := []Cell{first, first.Replica()}, first.Land(Put("f", "0"))
	errs := make([]error, 12)
	var all sync.WaitGroup
	for i := range errs {
		all.Go(func() {
			_, errs[i] = replicas[i%2].Submit(first.Ctx(), first.Grant, "", models.Submission{Base: &base, Changes: Changes{Put("f", fmt.Sprint("by ", i))}})
		})
	}
	all.Wait()

	winner := slices.Index(errs, nil)
	require.Equal(t, fmt.Sprint("by ", winner), first.Files()["f"])
	for _, err := range slices.Delete(errs, winner, winner+1) {
		Refused(t, err, problem.StaleBase)
	}
}

func TestABatchSharesOneSwapAndABadSubmitFailsAlone(t *testing.T) {
	c, interrupt := Interruptible(NewCell(t))
	before := c.State()
	var errs [4]error
	resent := func(i int) func() {
		return func() {
			_, errs[i] = c.Submit(c.Ctx(), c.Grant, "key", models.Submission{Changes: Changes{AppendTo("a", "once")}})
		}
	}
	together(c, interrupt, func() {}, resent(0),
		func() { _, errs[1] = c.Replay(0, Put("secret", "refused with the rest"), Put("A", "collides")) },
		resent(2),
		func() { _, errs[3] = c.Replay(0, Put("b", "2")) })

	Refused(t, errs[1], problem.ContractViolation)
	require.NoError(t, errors.Join(errs[0], errs[2], errs[3]))
	require.Equal(t, Content{"gate": "x", "a": "once", "b": "2"}, c.Files())
	require.Equal(t, before.Sequence+2, c.State().Sequence)
	require.Empty(t, c.Git("fsck", "--strict", "--unreachable"))
}

func TestNoVerdictLeavesABatchThatLosesItsSwap(t *testing.T) {
	other := NewCell(t)
	c, interrupt := Interruptible(other)
	base := c.Land(Put("f", "0\n"), Put("g", "0\n"))
	var errs [2]error
	together(c, interrupt, func() {
		interrupt(func(swap func() error) error {
			other.Land(Put("g", "theirs\n"))
			return swap()
		})
	},
		func() { _, errs[0] = c.Replay(base, Put("f", "first\n"), Put("g", "first\n")) },
		// This conflicts with the first, but only until that turns out to lose.
		func() { _, errs[1] = c.Replay(base, Put("f", "second\n")) })

	Refused(t, errs[0], problem.Conflict)
	require.NoError(t, errs[1])
	require.Equal(t, "second\n", c.Files()["f"])
	c.Verify()
}

func TestAFullQueueRefusesOnlyTheActorThatFilledIt(t *testing.T) {
	c, interrupt := Interruptible(NewCell(t))
	c.State()
	runaway := c.AsRun("runaway")
	writes := slices.Repeat([]func(){func() {
		_, err := runaway.Replay(0, AppendTo("log", "x\n"))
		assert.NoError(t, err)
	}}, commit.MaxWaitingPerActor)
	writes = append(writes, func() {
		_, err := c.Replay(0, Put("person", "lands"))
		assert.NoError(t, err)
	})
	var overload error
	together(c, interrupt, func() { _, overload = runaway.Replay(0, AppendTo("log", "y")) }, writes...)

	Refused(t, overload, problem.Overloaded)
	require.Equal(t, strings.Repeat("x\n", commit.MaxWaitingPerActor), c.Files()["log"])
}

func TestAResendTakesEffectOnce(t *testing.T) {
	survivor := NewCell(t)
	c, interrupt := Interruptible(survivor)
	c.State()
	submission := models.Submission{Changes: Changes{AppendTo("log", "line\n")}}
	// The process dies just after the head moves, with nothing in the journal.
	interrupt(func(swap func() error) error { return errors.Join(swap(), errors.New("no reply")) })
	_, err := c.Submit(c.Ctx(), c.Grant, "key", submission)
	Refused(t, err, problem.OutcomeUnknown)

	result, err := survivor.Submit(c.Ctx(), c.Grant, "key", submission)
	require.NoError(t, err)
	require.EqualValues(t, 1, result.Version)
	require.Equal(t, Content{"log": "line\n"}, survivor.Files())
	require.Equal(t, []int64{0, 1}, survivor.Outbox())
	survivor.Verify()

	_, err = c.Submit(c.Ctx(), c.Grant, "key", models.Submission{Changes: Changes{AppendTo("log", "other\n")}})
	Refused(t, err, problem.KeyReused)
	c.Grant.UserID = "someone else"
	result, err = c.Submit(c.Ctx(), c.Grant, "key", submission)
	require.NoError(t, err)
	require.EqualValues(t, 2, result.Version)
}

func TestARepairDisownsASwapThatNeverReachedTheJournal(t *testing.T) {
	c := NewCell(t)
	c.State()
	before, err := c.Config.Ledger.Head(c.Ctx(), RepoID)
	require.NoError(t, err)
	c.Land(Put("first", "in the journal"))
	// The ledger lost that write in a failover, and then took another, which the journal refused.
	lost := models.Submission{Changes: Changes{Put("second", "only in the ledger")}}
	elsewhere := NewCell(t)
	_, err = elsewhere.Submit(c.Ctx(), c.Grant, "key", lost)
	require.NoError(t, err)
	history := elsewhere.Repo().Journal.Timeline(1)
	defer history.Close()
	entry, err := history.Entry(1)
	require.NoError(t, err)
	receipts, err := elsewhere.Config.Ledger.Receipts(c.Ctx(), RepoID, []string{entry.Resend.Key})
	require.NoError(t, err)
	require.Len(t, receipts, 1)
	require.NoError(t, c.Config.Ledger.Swap(c.Ctx(), ledger.Swap{Repo: RepoID, Expected: before.Revision + 1, Operation: "fork", State: before.State,
		Receipts: receipts}))

	require.NoError(t, c.Commits.ResetLedger(c.Ctx(), c.Repo(), before.Revision+2))
	result, err := c.Submit(c.Ctx(), c.Grant, "key", lost)

	require.NoError(t, err)
	require.EqualValues(t, 2, result.Version)
	require.Len(t, c.Files(), 2)
}

func TestALedgerThatLostWritesStopsTheRepository(t *testing.T) {
	c := NewCell(t)
	c.Land(Put("a", "1"))
	journal := c.Repo().JournalPath()
	before, err := os.ReadFile(journal)
	require.NoError(t, err)
	require.NoError(t, c.Config.Ledger.Remove(c.Ctx(), RepoID))

	for _, replica := range []Cell{c, c.Replica()} {
		_, err = replica.Replay(1, Put("b", "2"))
		Refused(t, err, problem.Unavailable)
		Refused(t, replica.Commits.Fence(c.Ctx(), replica.Repo()), problem.Unavailable)
	}
	after, err := os.ReadFile(journal)
	require.NoError(t, err)
	require.Equal(t, before, after)
}

func TestAWriteThatLosesItsSwapStillCountsItsObjects(t *testing.T) {
	other := NewCell(t)
	other.Land(Put("a", "a"))
	c, interrupt := Interruptible(other)
	interrupt(func(swap func() error) error {
		other.Land(Put("b", "b"))
		return swap()
	})
	c.Land(Put("a.png", "12345"))
	require.EqualValues(t, 5, other.State().Stored.LFS)
}

func TestAWriteThatABusyLedgerTurnsAwayIsTriedAgain(t *testing.T) {
	c, interrupt := Interruptible(NewCell(t))
	interrupt(func(func() error) error { return ledger.ErrBusy })
	result, err := c.Replay(0, AppendTo("notes", "x"))
	require.NoError(t, err)
	require.EqualValues(t, 1, result.Version)
}
