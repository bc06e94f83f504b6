package redisledger

import (
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/ledger/ledgertest"
	"bothy.example/bothy/internal/redisdb"
	"bothy.example/bothy/internal/testenv/services"
)

func connect(t testing.TB, url, cell string) *Ledger {
	client, err := redisdb.Open(t.Context(), url, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Close() })
	store, err := New(t.Context(), client, cell)
	require.NoError(t, err)
	return store
}

// The cases share a server, so they also show that cells do not see each other.
func TestConformance(t *testing.T) {
	for name, start := range map[string]func(testing.TB) *services.RedisServer{
		"standalone": func(t testing.TB) *services.RedisServer { return services.Redis(t) },
		"cluster":    services.RedisCluster,
		"sentinel":   func(t testing.TB) *services.RedisServer { return services.RedisSentinel(t, services.Redis(t)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := start(t)
			ledgertest.Run(t, func(t *testing.T) func(func() time.Time) ledger.Ledger {
				cell := rand.Text()
				return func(now func() time.Time) ledger.Ledger {
					store := connect(t, server.URL, cell)
					store.now = now
					return store
				}
			})
		})
	}
}

func requireSequence(t *testing.T, store *Ledger, revision int64) {
	t.Helper()
	head, err := store.Head(t.Context(), "repo")
	require.NoError(t, err)
	require.Equal(t, revision, head.Revision)
}

func requireEmptyOutbox(t *testing.T, store *Ledger) {
	t.Helper()
	backlog, err := store.Backlog(t.Context())
	require.NoError(t, err)
	require.Zero(t, backlog)
}

// lossyProxy relays to Redis, and hangs up in place of the next reply while drop is set.
func lossyProxy(t *testing.T, address string, drop *atomic.Bool) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	var group sync.WaitGroup
	t.Cleanup(func() { _ = listener.Close(); group.Wait() })
	group.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			server, err := net.Dial("tcp", address)
			if err != nil {
				return
			}
			group.Go(func() { _, _ = io.Copy(server, client); _ = server.Close() })
			group.Go(func() {
				defer client.Close()
				reply := make([]byte, 4096)
				for n, err := server.Read(reply); err == nil && !drop.Swap(false); n, err = server.Read(reply) {
					_, _ = client.Write(reply[:n])
				}
			})
		}
	})
	return "redis://" + listener.Addr().String()
}

func TestASwapWhoseReplyIsLostLandsOnce(t *testing.T) {
	var drop atomic.Bool
	store := connect(t, lossyProxy(t, services.Redis(t).Address, &drop), "cell")
	require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap("repo", 0, "first")))

	drop.Store(true)
	require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap("repo", 1, "second")))
	require.False(t, drop.Load())
	requireSequence(t, store, 2)
	require.EqualValues(t, 2, store.client.XLen(t.Context(), store.outbox).Val())
}

func TestASwapThatOutlastsItsMarkIsNotCalledLost(t *testing.T) {
	store := connect(t, services.Redis(t).URL, "cell")
	clock := time.Now()
	store.now = func() time.Time { clock = clock.Add(operationLifetime); return clock }
	err := store.Swap(t.Context(), ledgertest.NewSwap("repo", 7, "slow"))
	require.Error(t, err)
	require.NotErrorIs(t, err, ledger.ErrLostSwap)
}

func TestAFailingSwapChangesNothing(t *testing.T) {
	store := connect(t, services.Redis(t).URL, "cell")
	ctx, client, keys := t.Context(), store.client, store.keys("repo")
	require.NoError(t, store.Swap(ctx, ledgertest.NewSwap("repo", 0, "first")))

	for _, key := range []string{store.outbox, keys.receipts, keys.receiptAges} {
		require.NoError(t, client.Set(ctx, key, "another type", 0).Err())
		require.ErrorContains(t, store.Swap(ctx, ledgertest.NewSwap("repo", 1, "second")), "WRONGTYPE")
		require.NoError(t, client.Del(ctx, key).Err())
		requireSequence(t, store, 1)
	}

	require.NoError(t, client.ConfigSet(ctx, "maxmemory", "1").Err())
	require.ErrorContains(t, store.Swap(ctx, ledgertest.NewSwap("repo", 1, "second")), "OOM")
	requireSequence(t, store, 1)
	requireEmptyOutbox(t, store)
}

func TestTheLedgerOutlivesACrashAndReconnects(t *testing.T) {
	server := services.Redis(t)
	store := connect(t, server.URL, "cell")
	require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap("repo", 0, "first")))
	held, err := store.Claim(t.Context(), "worker", 1, time.Hour)
	require.NoError(t, err)

	server.Stop()
	require.Error(t, store.Ping(t.Context()))
	_, err = store.Head(t.Context(), "repo")
	require.Error(t, err)
	require.NotErrorIs(t, err, ledger.ErrNoHead)

	server.Start()
	require.Eventually(t, func() bool { return store.Ping(t.Context()) == nil }, time.Minute, 10*time.Millisecond)
	again, err := store.Claim(t.Context(), "heir", 1, 0)
	require.NoError(t, err)
	require.Equal(t, held, again)
	require.NoError(t, store.Swap(t.Context(), ledgertest.NewSwap("repo", 1, "second")), "the script cache was emptied")
}

func TestSentinelFailover(t *testing.T) {
	t.Parallel()
	primary := services.Redis(t, "--repl-diskless-sync-delay", "0")
	host, port, _ := net.SplitHostPort(primary.Address)
	standby := redis.NewClient(&redis.Options{Addr: services.Redis(t, "--replicaof", host, port).Address})
	defer standby.Close()
	direct := connect(t, primary.URL, "cell")
	require.NoError(t, direct.Swap(t.Context(), ledgertest.NewSwap("repo", 0, "first")))
	require.Eventually(t, func() bool {
		return standby.Exists(t.Context(), direct.keys("repo").head).Val() == 1
	}, time.Minute, 10*time.Millisecond)

	sentinel := services.RedisSentinel(t, primary)
	watcher := redis.NewSentinelClient(&redis.Options{Addr: sentinel.Address})
	defer watcher.Close()
	require.Eventually(t, func() bool {
		known := watcher.Replicas(t.Context(), "bothy").Val()
		return len(known) == 1 && known[0]["master-link-status"] == "ok"
	}, time.Minute, 10*time.Millisecond)
	store := connect(t, sentinel.URL, "cell")

	primary.Stop()
	swap := ledgertest.NewSwap("repo", 1, "second")
	require.Eventually(t, func() bool { return store.Swap(t.Context(), swap) == nil }, time.Minute, 50*time.Millisecond)
	requireSequence(t, store, 2)
}

func TestMemoryStaysBounded(t *testing.T) {
	t.Parallel()
	store := connect(t, services.Redis(t).URL, "cell")
	ctx, client, keys := t.Context(), store.client, store.keys("repo")
	clock := time.Now()
	store.now = func() time.Time { return clock }
	for revision := range int64(100) {
		clock = clock.Add(ledger.ReceiptLifetime / 10)
		require.NoError(t, store.Swap(ctx, ledgertest.NewSwap("repo", revision, fmt.Sprint(revision))))
		deliveries, err := store.Claim(ctx, fmt.Sprint("worker", revision), 1, time.Hour)
		require.NoError(t, err)
		require.NoError(t, store.Ack(ctx, []string{deliveries[0].ID}))
	}
	_, err := store.Lease(ctx, "repo", []string{"leased"}, clock)
	require.NoError(t, err)
	_, err = store.Condemn(ctx, "repo", []string{"condemned"}, clock)
	require.NoError(t, err)
	time.Sleep(5 * time.Millisecond)
	_, err = store.Claim(ctx, "the last worker", 1, time.Millisecond)
	require.NoError(t, err)

	require.EqualValues(t, 10, client.HLen(ctx, keys.receipts).Val())
	require.EqualValues(t, 10, client.ZCard(ctx, keys.receiptAges).Val())
	requireEmptyOutbox(t, store)
	require.LessOrEqual(t, client.XInfoGroups(ctx, store.outbox).Val()[0].Consumers, int64(1))
	var lasting []string
	for _, key := range client.Keys(ctx, "*").Val() {
		if client.TTL(ctx, key).Val() < 0 {
			lasting = append(lasting, key)
		}
	}
	require.ElementsMatch(t, []string{keys.head, store.outbox, store.prefix + "format"}, lasting)
}

func TestANewerFormatIsRefused(t *testing.T) {
	store := connect(t, services.Redis(t).URL, "cell")
	require.NoError(t, store.client.Incr(t.Context(), store.prefix+"format").Err())
	_, err := New(t.Context(), store.client, "cell")
	require.ErrorContains(t, err, "run a newer bothyd")
}

func BenchmarkSwap(b *testing.B) {
	ledgertest.BenchmarkSwap(b, connect(b, services.Redis(b).URL, "cell"))
}
