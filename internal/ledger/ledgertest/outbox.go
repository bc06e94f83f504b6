package ledgertest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/ledger"
)

func (f *fixture) enqueue(versions ...int64) {
	f.Helper()
	for _, version := range versions {
		require.NoError(f, f.one.Enqueue(f.Context(), ledger.Event{Repo: "repo", Version: version}))
	}
}

func (f *fixture) claim(consumer string, limit int, takeOver time.Duration) []ledger.Delivery {
	f.Helper()
	deliveries, err := f.other.Claim(f.Context(), consumer, limit, takeOver)
	require.NoError(f, err)
	return deliveries
}

func idsOf(deliveries []ledger.Delivery) (ids []string) {
	for _, delivery := range deliveries {
		ids = append(ids, delivery.ID)
	}
	return ids
}

func versionsOf(deliveries []ledger.Delivery) (versions []int64) {
	for _, delivery := range deliveries {
		versions = append(versions, delivery.Version)
	}
	return versions
}

func eventsArriveInOrder(f *fixture) {
	f.requireBacklog(0)
	full := ledger.Event{
		Repo: "repo", Project: "project", Version: 1, Commit: "c0ffee", User: "ada", Paths: []string{"보고서.pdf"},
		Documents: []ledger.Document{{Path: "보고서.pdf", SHA256: "ab", Size: 7, Blob: "cd"}},
	}
	require.NoError(f, f.one.Swap(f.Context(), ledger.Swap{Repo: "repo", Outbox: []ledger.Event{full, {Version: 2}}}))
	f.enqueue(3, 4, 5)

	require.Empty(f, f.claim("worker", 0, time.Hour))
	first := f.claim("worker", 3, time.Hour)
	require.Equal(f, []int64{1, 2, 3}, versionsOf(first))
	require.Equal(f, full, first[0].Event)
	require.Equal(f, []int64{4, 5}, versionsOf(f.claim("worker", 3, time.Hour)))
	f.requireBacklog(5)

	require.NoError(f, f.one.Ack(f.Context(), idsOf(first)))
	require.NoError(f, f.one.Ack(f.Context(), nil))
	require.NoError(f, f.one.Renew(f.Context(), "worker", nil))
	f.requireBacklog(2)
}

func claimWaitsForAnEvent(f *fixture) {
	started := time.Now()
	require.Empty(f, f.claim("worker", 1, time.Hour))
	require.Greater(f, time.Since(started), ledger.ClaimWait/2, "an idle worker would spin")

	for writer := range 2 {
		arrived := make(chan []ledger.Delivery, 1)
		go func() {
			var deliveries []ledger.Delivery
			for err := error(nil); len(deliveries) == 0 && err == nil; {
				deliveries, err = f.other.Claim(f.Context(), "worker", 1, time.Hour)
			}
			arrived <- deliveries
		}()
		require.NoError(f, f.process(writer).Swap(f.Context(), NewSwap("repo", int64(writer), "swap")))
		require.Equal(f, []int64{int64(writer)}, versionsOf(<-arrived))
	}

	ctx, cancel := context.WithCancel(f.Context())
	cancel()
	_, err := f.other.Claim(ctx, "worker", 1, time.Hour)
	require.ErrorIs(f, err, context.Canceled)
}

func consumersShareEvents(f *fixture) {
	var want []int64
	swap := ledger.Swap{Repo: "repo"}
	for version := range int64(200) {
		want, swap.Outbox = append(want, version), append(swap.Outbox, ledger.Event{Version: version})
	}
	require.NoError(f, f.one.Swap(f.Context(), swap))

	var group sync.WaitGroup
	got := make([][]int64, 4)
	for worker := range got {
		group.Go(func() {
			for {
				deliveries, err := f.process(worker).Claim(f.Context(), fmt.Sprint("worker", worker), 7, time.Hour)
				if !assert.NoError(f, err) || len(deliveries) == 0 {
					return
				}
				got[worker] = append(got[worker], versionsOf(deliveries)...)
				assert.NoError(f, f.process(worker).Ack(f.Context(), idsOf(deliveries)))
			}
		})
	}
	group.Wait()
	require.Equal(f, want, slices.Sorted(slices.Values(slices.Concat(got...))), "each event goes to exactly one worker")
	f.requireBacklog(0)
}

func abandonedDeliveriesAreTakenOver(f *fixture) {
	f.enqueue(1, 2, 3)
	held := f.claim("dead", 3, time.Hour)
	require.NoError(f, f.one.Ack(f.Context(), idsOf(held[1:2])))
	require.Empty(f, f.claim("heir", 10, time.Hour))

	f.enqueue(4)
	time.Sleep(20 * time.Millisecond)
	inherited := f.claim("heir", 10, 10*time.Millisecond)
	require.Equal(f, []int64{1, 3, 4}, versionsOf(inherited))
	require.Equal(f, held[0].ID, inherited[0].ID)
}

// renewedDeliveriesStay uses the real clock, as Redis does. It renews more
// deliveries than one XAUTOCLAIM looks past.
func renewedDeliveriesStay(f *fixture) {
	const takeOver = time.Second
	require.NoError(f, f.one.Swap(f.Context(), ledger.Swap{Repo: "repo", Outbox: make([]ledger.Event, 50)}))
	f.enqueue(7)
	held := f.claim("slow", 100, time.Hour)
	time.Sleep(takeOver + 50*time.Millisecond)

	renewed := time.Now()
	require.NoError(f, f.one.Renew(f.Context(), "slow", idsOf(held[:50])))
	inherited := f.claim("heir", 1, takeOver)
	if time.Since(renewed) >= takeOver {
		f.Skip("the machine stalled for longer than the renewal lasts")
	}
	require.Equal(f, []int64{7}, versionsOf(inherited))
}

func repeatedAckSparesLaterEvents(f *fixture) {
	f.enqueue(1)
	ids := idsOf(f.claim("worker", 1, time.Hour))
	require.NoError(f, f.one.Ack(f.Context(), ids))
	f.enqueue(2)
	require.NoError(f, f.one.Ack(f.Context(), ids))
	require.NoError(f, f.one.Renew(f.Context(), "worker", ids))
	f.requireBacklog(1)
	require.Equal(f, []int64{2}, versionsOf(f.claim("worker", 10, 0)))
}

func fullOutboxTakesNoEvents(f *fixture) {
	const fitting = 8
	large := ledger.Event{Paths: []string{strings.Repeat("x", ledger.MaxOutboxBytes/fitting)}}
	for range fitting {
		require.NoError(f, f.one.Enqueue(f.Context(), large))
	}
	require.ErrorIs(f, f.other.Enqueue(f.Context(), ledger.Event{}), ledger.ErrOutboxFull)
	f.swap("repo", 0, "without its event")
	f.requireHead("repo", 1, "without its event")
	f.requireBacklog(fitting)

	done := idsOf(f.claim("worker", 1, time.Hour))
	for range 2 {
		require.NoError(f, f.one.Ack(f.Context(), done))
	}
	f.swap("repo", 1, "with its event")
	require.NoError(f, f.one.Enqueue(f.Context(), large))
	require.ErrorIs(f, f.one.Enqueue(f.Context(), large), ledger.ErrOutboxFull, "a repeated ack makes no more room")
	f.requireBacklog(fitting + 1)
}

func largeOutboxTakesEvents(f *fixture) {
	large := ledger.Event{Paths: []string{strings.Repeat("x", ledger.MaxOutboxBytes)}}
	require.NoError(f, f.one.Enqueue(f.Context(), large))
	f.enqueue(1)
	f.swap("repo", 0, "with its event")
	f.requireBacklog(3)
}
