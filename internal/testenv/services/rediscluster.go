package services

import (
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

const clusterSlots = 16384

// RedisShards is a Cluster of primaries that share the slots equally. Its URL names the first.
type RedisShards struct {
	*RedisServer
	// Nodes has a client of each primary.
	Nodes []*redis.Client
}

// RedisCluster starts a Cluster of one node, which still refuses scripts across slots.
func RedisCluster(t testing.TB) *RedisServer { return RedisClusterOf(t, nil).RedisServer }

// RedisClusterOf starts a Cluster with a node for each list of options. For more than one it needs
// redis-server on the PATH, since one container cannot reach another's loopback.
func RedisClusterOf(t testing.TB, nodeOptions ...[]string) *RedisShards {
	t.Helper()
	count, shards := len(nodeOptions), &RedisShards{}
	if count > 1 {
		testenv.Program(t, "redis-server", howToGetRedis)
	}
	for i, options := range nodeOptions {
		_, busPort, _ := net.SplitHostPort(testenv.FreeAddress(t))
		server := Redis(t, append([]string{"--cluster-enabled", "yes", "--cluster-port", busPort, "--cluster-announce-ip", "127.0.0.1"}, options...)...)
		node := redis.NewClient(&redis.Options{Addr: server.Address})
		t.Cleanup(func() { _ = node.Close() })
		require.NoError(t, node.Do(t.Context(), "cluster", "set-config-epoch", i+1).Err())
		require.NoError(t, node.ClusterAddSlotsRange(t.Context(), i*clusterSlots/count, (i+1)*clusterSlots/count-1).Err())
		if i == 0 {
			server.URL = "redis+cluster://" + server.Address
			shards.RedisServer = server
		} else {
			host, port, _ := net.SplitHostPort(server.Address)
			require.NoError(t, shards.Nodes[0].Do(t.Context(), "cluster", "meet", host, port, busPort).Err())
		}
		shards.Nodes = append(shards.Nodes, node)
	}
	for _, node := range shards.Nodes {
		require.Eventually(t, func() bool {
			return strings.Contains(node.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
		}, time.Minute, 20*time.Millisecond)
	}
	return shards
}

// BeginMove starts to move a key's slot to the other node of two, as redis-cli does, and stops after half of its keys.
func (s *RedisShards) BeginMove(t testing.TB, key string) (finish func()) {
	t.Helper()
	ctx := t.Context()
	from, to := s.Nodes[0], s.Nodes[1]
	if _, moved := redis.IsMovedError(from.Exists(ctx, key).Err()); moved {
		from, to = to, from
	}
	slot := int(from.ClusterKeySlot(ctx, key).Val())
	setSlot := func(on *redis.Client, state string, other *redis.Client) {
		require.NoError(t, on.Do(ctx, "cluster", "setslot", slot, state, other.ClusterMyID(ctx).Val()).Err())
	}
	host, port, _ := net.SplitHostPort(to.Options().Addr)
	move := func(oneIn int) {
		for i, key := range from.ClusterGetKeysInSlot(ctx, slot, 1<<30).Val() {
			if i%oneIn == 0 {
				require.NoError(t, from.Do(ctx, "migrate", host, port, "", 0, time.Minute.Milliseconds(), "keys", key).Err())
			}
		}
	}
	setSlot(to, "importing", from)
	setSlot(from, "migrating", to)
	move(2)
	return func() {
		move(1)
		setSlot(to, "node", to)
		setSlot(from, "node", to)
	}
}

// AwaitTryAgain returns once the nodes have answered TRYAGAIN that many more times.
func (s *RedisShards) AwaitTryAgain(t testing.TB, times int) {
	t.Helper()
	count := func() (total int) {
		for _, node := range s.Nodes {
			var some int
			_, _ = fmt.Sscanf(node.InfoMap(t.Context(), "errorstats").Item("Errorstats", "errorstat_TRYAGAIN"), "count=%d", &some) // There may be none yet.
			total += some
		}
		return total
	}
	before := count()
	require.Eventually(t, func() bool { return count() >= before+times }, time.Minute, 20*time.Millisecond)
}
