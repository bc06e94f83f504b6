package ledgertest

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/ledger"
)

func (f *fixture) requireNoHead(repo string) {
	f.Helper()
	_, err := f.other.Head(f.Context(), repo)
	require.ErrorIs(f, err, ledger.ErrNoHead)
	_, _, err = f.other.Tail(f.Context(), repo)
	require.ErrorIs(f, err, ledger.ErrNoHead)
}

func swapStoresStateAndRecord(f *fixture) {
	f.requireNoHead("repo")
	const anyBytes = "\x00\xff\r\n한 {x}"
	f.swap("repo", 0, "first")
	f.requireHead("repo", 1, "first")
	f.swap("repo", 1, anyBytes)
	f.requireHead("repo", 2, anyBytes)
	require.Equal(f, map[string][]byte{"first": []byte("result first"), anyBytes: []byte("result " + anyBytes)},
		f.receipts("repo", "first", "never", anyBytes))
	require.Empty(f, f.receipts("repo"))

	f.requireNoHead("another")
	require.Empty(f, f.receipts("another", "first"))

	require.NoError(f, f.one.Swap(f.Context(), ledger.Swap{Repo: "repo", Expected: 2, Operation: "bare"}))
	revision, record, err := f.other.Tail(f.Context(), "repo")
	require.NoError(f, err)
	require.EqualValues(f, 3, revision)
	require.Empty(f, record)
}

func lostSwapChangesNothing(f *fixture) {
	require.ErrorIs(f, f.one.Swap(f.Context(), NewSwap("repo", 1, "loser")), ledger.ErrLostSwap)
	f.requireNoHead("repo")
	f.swap("repo", 0, "first")
	f.swap("repo", 1, "second")
	for _, expected := range []int64{0, 1, 3} {
		require.ErrorIs(f, f.one.Swap(f.Context(), NewSwap("repo", expected, "loser")), ledger.ErrLostSwap)
	}
	f.requireHead("repo", 2, "second")
	require.Empty(f, f.receipts("repo", "loser"))
	f.requireBacklog(2)
}

func repeatedSwapSucceedsOnce(f *fixture) {
	swap := NewSwap("repo", 0, "first")
	require.NoError(f, f.one.Swap(f.Context(), swap))
	require.NoError(f, f.one.Swap(f.Context(), swap))
	f.requireHead("repo", 1, "first")

	f.swap("repo", 1, "second")
	require.NoError(f, f.other.Swap(f.Context(), swap), "another swap came between the two arrivals")
	f.requireHead("repo", 2, "second")
	f.requireBacklog(2)
	require.Empty(f, f.receipts("repo", swap.Operation))

	unnamed := ledger.Swap{Repo: "repo", Expected: 2}
	require.NoError(f, f.one.Swap(f.Context(), unnamed))
	require.ErrorIs(f, f.one.Swap(f.Context(), unnamed), ledger.ErrLostSwap, "swaps without an id are not the same swap")
}

func exactlyOneRacingSwapWins(f *fixture) {
	const rounds, writers = 10, 8
	for round := range int64(rounds) {
		var group sync.WaitGroup
		names, results := make([]string, writers), make([]error, writers)
		for writer := range writers {
			names[writer] = fmt.Sprint(round, "/", writer)
			group.Go(func() { results[writer] = f.process(writer).Swap(f.Context(), NewSwap("repo", round, names[writer])) })
		}
		group.Wait()
		var winners []string
		for writer, err := range results {
			if err == nil {
				winners = append(winners, names[writer])
			} else {
				require.ErrorIs(f, err, ledger.ErrLostSwap)
			}
		}
		require.Len(f, winners, 1)
		f.requireHead("repo", round+1, winners[0])
		require.Equal(f, winners, slices.Collect(maps.Keys(f.receipts("repo", names...))))
	}
	f.requireBacklog(rounds)
}

func swapIsSeenWhole(f *fixture) {
	const swaps = 40
	f.swap("repo", 0, "1")
	var writer sync.WaitGroup
	defer writer.Wait()
	writer.Go(func() {
		for revision := int64(1); revision < swaps; revision++ {
			assert.NoError(f, f.one.Swap(f.Context(), NewSwap("repo", revision, fmt.Sprint(revision+1))))
		}
	})
	for seen := int64(0); seen < swaps && !f.Failed(); {
		head, err := f.other.Head(f.Context(), "repo")
		require.NoError(f, err)
		require.GreaterOrEqual(f, head.Revision, seen)
		seen = head.Revision
		require.Equal(f, fmt.Sprint("state ", seen), string(head.State))
		require.Len(f, f.receipts("repo", fmt.Sprint(seen)), 1)
		backlog, err := f.other.Backlog(f.Context())
		require.NoError(f, err)
		require.GreaterOrEqual(f, backlog, seen)
	}
}

// largeSwapLands sends more than the 8,000 values that Lua can unpack at once.
func largeSwapLands(f *fixture) {
	swap := NewSwap("repo", 0, "large")
	swap.Record = bytes.Repeat([]byte("a path that changed\n"), 100_000)
	for n := range 4100 {
		swap.Receipts[fmt.Sprint(n)] = []byte("result")
	}
	swap.Outbox[0].Paths = slices.Repeat([]string{"reports/q3.md"}, 10_000)
	require.NoError(f, f.one.Swap(f.Context(), swap))

	_, record, err := f.other.Tail(f.Context(), "repo")
	require.NoError(f, err)
	require.True(f, bytes.Equal(swap.Record, record))
	require.Len(f, f.receipts("repo", "0", "4099", "large"), 3)
	require.Len(f, f.claim("worker", 1, time.Hour)[0].Paths, 10_000)
}

func receiptsExpire(f *fixture) {
	f.swap("repo", 0, "old")
	f.skip(ledger.ReceiptLifetime - time.Hour)
	f.swap("repo", 1, "young")
	require.Len(f, f.receipts("repo", "old", "young"), 2)

	f.skip(2 * time.Hour)
	require.Equal(f, map[string][]byte{"young": []byte("result young")}, f.receipts("repo", "old", "young"))

	again := NewSwap("repo", 2, "old")
	again.Receipts["old"] = []byte("a new result")
	require.NoError(f, f.one.Swap(f.Context(), again))
	f.swap("repo", 3, "later")
	require.Equal(f, map[string][]byte{"old": []byte("a new result"), "young": []byte("result young")},
		f.receipts("repo", "old", "young"))
}

func removeForgetsOneRepository(f *fixture) {
	for _, repo := range []string{"removed", "kept"} {
		f.swap(repo, 0, "first")
		f.lease(repo, time.Hour, "leased")
		f.condemn(repo, 0, "condemned")
	}
	for range 2 {
		require.NoError(f, f.one.Remove(f.Context(), "removed"))
	}
	f.requireNoHead("removed")
	require.Empty(f, f.receipts("removed", "first"))
	require.Empty(f, f.lease("removed", time.Hour, "condemned"))
	require.Len(f, f.condemn("removed", 0, "leased"), 1)
	f.swap("removed", 0, "again")

	f.requireHead("kept", 1, "first")
	require.Len(f, f.receipts("kept", "first"), 1)
	require.Len(f, f.lease("kept", time.Hour, "condemned"), 1)
	require.Empty(f, f.condemn("kept", 0, "leased"))
}

// BenchmarkSwap lands batches of 32 submits on one repository, while a worker drains the outbox.
func BenchmarkSwap(b *testing.B, store ledger.Ledger) {
	var worker sync.WaitGroup
	done := make(chan struct{})
	defer worker.Wait()
	defer close(done)
	worker.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				deliveries, err := store.Claim(b.Context(), "worker", 256, time.Minute)
				assert.NoError(b, err)
				assert.NoError(b, store.Ack(b.Context(), idsOf(deliveries)))
			}
		}
	})
	for revision := int64(0); b.Loop(); revision++ {
		swap := NewSwap("repo", revision, "batch")
		swap.Record, swap.Outbox = make([]byte, 32*200), slices.Repeat(swap.Outbox, 32)
		for n := range 31 {
			swap.Receipts[fmt.Sprint(n, swap.Operation)] = make([]byte, 100)
		}
		require.NoError(b, store.Swap(b.Context(), swap))
	}
}
