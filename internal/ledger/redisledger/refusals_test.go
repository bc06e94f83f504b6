package redisledger

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/ledger/ledgertest"
	"bothy.example/bothy/internal/redisdb"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/internal/testenv/services"
)

func TestARefusedSwapSaysThatNothingChanged(t *testing.T) {
	server := services.Redis(t)
	store, ctx := connect(t, server.URL, "cell"), t.Context()
	require.NoError(t, store.Swap(ctx, ledgertest.NewSwap("repo", 0, "first")))
	host, port, _ := net.SplitHostPort(testenv.FreeAddress(t))
	for _, test := range []struct {
		begin, end []any
		want       error
	}{
		{[]any{"config", "set", "maxmemory", 1}, []any{"config", "set", "maxmemory", 0}, ledger.ErrFull},
		{[]any{"config", "set", "min-replicas-to-write", 1}, []any{"config", "set", "min-replicas-to-write", 0}, ledger.ErrBusy},
		{[]any{"replicaof", host, port}, []any{"replicaof", "no", "one"}, ledger.ErrBusy},
	} {
		require.NoError(t, store.client.Do(ctx, test.begin...).Err())
		require.ErrorIs(t, store.Swap(ctx, ledgertest.NewSwap("repo", 1, "refused")), test.want, test.begin)
		require.NoError(t, store.client.Do(ctx, test.end...).Err())
		requireSequence(t, store, 1)
	}
	server.Stop()
	require.Error(t, store.Ping(ctx))
	require.ErrorIs(t, store.Swap(ctx, ledgertest.NewSwap("repo", 1, "never sent")), ledger.ErrBusy)
}

func TestASwapThatLandedIsNotCalledBusyWhenItsResendIsRefused(t *testing.T) {
	server := services.Redis(t)
	var drop atomic.Bool
	store := connect(t, lossyProxy(t, server.Address, &drop), "cell")
	require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap("repo", 0, "first")))
	// A replica without its primary then refuses even the resend's reads.
	host, port, _ := net.SplitHostPort(testenv.FreeAddress(t))
	operator := connect(t, server.URL, "cell")
	require.NoError(t, operator.client.ConfigSet(t.Context(), "replica-serve-stale-data", "no").Err())
	store.client.AddHook(afterEach(func(redis.Cmder) { operator.client.Do(t.Context(), "replicaof", host, port) }))

	drop.Store(true)
	err := store.Swap(t.Context(), ledgertest.NewSwap("repo", 1, "second"))
	require.ErrorContains(t, err, "MASTERDOWN")
	require.NotErrorIs(t, err, ledger.ErrBusy)
	require.NoError(t, operator.client.Do(t.Context(), "replicaof", "no", "one").Err())
	requireSequence(t, operator, 2)
}

func TestWhileTheSlotMovesSwapsAreBusyAndTheRestWaits(t *testing.T) {
	t.Parallel()
	shards := services.RedisClusterOf(t, nil, nil)
	store, ctx := connect(t, shards.URL, "cell"), t.Context()
	require.NoError(t, store.Swap(ctx, ledgertest.NewSwap("repo", 0, "first")))
	_, err := store.Lease(ctx, "repo", []string{"old"}, time.Now())
	require.NoError(t, err)

	finish := shards.BeginMove(t, redisdb.Prefix("cell"))
	require.ErrorIs(t, store.Swap(ctx, ledgertest.NewSwap("repo", 1, "refused")), ledger.ErrBusy)
	requireSequence(t, store, 1)
	var waiting errgroup.Group
	waiting.Go(func() error { return store.Remove(ctx, "other") })
	waiting.Go(func() error { return store.DropEvents(ctx, "other", 1) })
	waiting.Go(func() error {
		_, err := store.Lease(ctx, "repo", []string{"new"}, time.Now())
		return err
	})
	shards.AwaitTryAgain(t, 24) // That is more than go-redis tries by itself.
	finish()
	require.NoError(t, waiting.Wait())

	require.NoError(t, store.Swap(ctx, ledgertest.NewSwap("repo", 1, "second")))
	head, err := store.Head(ctx, "repo", "first", "refused")
	require.NoError(t, err)
	require.Equal(t, map[string][]byte{"first": []byte("result first")}, head.Receipts)
	require.EqualValues(t, 2, store.client.XLen(ctx, store.outbox).Val())

	// A slot that no node serves takes the whole Cluster down.
	for _, node := range shards.Nodes {
		require.NoError(t, node.ClusterDelSlots(ctx, 0).Err())
	}
	err = store.Swap(ctx, ledgertest.NewSwap("repo", 2, "refused"))
	require.ErrorIs(t, err, ledger.ErrBusy)
	require.ErrorContains(t, err, "CLUSTERDOWN")
}

// afterEach is a hook that runs after each command.
type afterEach func(redis.Cmder)

func (afterEach) DialHook(next redis.DialHook) redis.DialHook { return next }
func (afterEach) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
func (f afterEach) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		defer f(command)
		return next(ctx, command)
	}
}

func TestALongOutboxIsDroppedInPagesAndKeepsNoTrace(t *testing.T) {
	// With these lengths the last old entries share their place in the stream with moved ones.
	for _, length := range []int{eventsAtOnce - 1, 2 * eventsAtOnce, 3*eventsAtOnce + 10} {
		store, ctx := connect(t, services.Redis(t, "--rdbcompression", "no").URL, "cell"), t.Context()
		swap := ledgertest.NewSwap("repo", 0, "first")
		swap.Outbox = nil
		var want []ledger.Event
		for i := range length {
			event := ledger.Event{Repo: "purged", Paths: []string{"secret.txt"}}
			if i%7 != 0 && i != length-1 {
				event = ledger.Event{Repo: "repo", Version: int64(i)}
				want = append(want, event)
			}
			swap.Outbox = append(swap.Outbox, event)
		}
		require.NoError(t, store.Swap(ctx, swap))
		scripts := 0
		store.client.AddHook(afterEach(func(command redis.Cmder) { scripts += strings.Count(command.Name(), "eval") }))

		require.NoError(t, store.DropEvents(ctx, "purged", 1))
		require.Greater(t, scripts, length/eventsAtOnce)
		require.False(t, strings.Contains(store.client.Dump(ctx, store.outbox).Val(), "secret.txt"), length)
		encoded, err := ledger.EncodeEvents(want...)
		require.NoError(t, err)
		size := 0
		for _, event := range encoded {
			size += len(event)
		}
		require.Equal(t, fmt.Sprint(size), store.client.Get(ctx, store.outboxSize).Val())
		left, err := store.Claim(ctx, "worker", length, time.Hour)
		require.NoError(t, err)
		var got []ledger.Event
		for _, delivery := range left {
			got = append(got, delivery.Event)
		}
		slices.SortFunc(got, func(a, b ledger.Event) int { return int(a.Version - b.Version) })
		require.Equal(t, want, got)
	}
}
