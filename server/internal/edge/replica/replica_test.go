package replica_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/server/internal/edge/replica"
)

func join(t *testing.T, server *services.RedisServer, config replica.Config) *replica.Registry {
	config.Redis = redis.NewClient(&redis.Options{Addr: server.Address})
	config.Logger = slog.New(slog.DiscardHandler)
	t.Cleanup(func() { config.Redis.Close() })
	if config.Healthy == nil {
		config.Healthy = func(context.Context) error { return nil }
	}
	registry := replica.NewRegistry(config)
	require.NoError(t, registry.Refresh(t.Context()))
	return registry
}

func lasting(cell, self string) replica.Config {
	return replica.Config{Cell: cell, Self: self, Lease: time.Hour}
}

func TestAReplicaThatJoinsOrLeavesMovesOnlyItsShare(t *testing.T) {
	const repos = 3000
	server := services.Redis(t)
	proxy := join(t, server, lasting("east", ""))
	assert.ErrorIs(t, proxy.Any(t.Context()), replica.ErrNone)
	firsts := func() (urls []string) {
		require.NoError(t, proxy.Refresh(t.Context()))
		for i := range repos {
			urls = append(urls, proxy.Rank(fmt.Sprint("r", i))[0].URL)
		}
		return urls
	}
	join(t, server, lasting("east", "http://a"))
	join(t, server, lasting("east", "http://b"))
	join(t, server, lasting("west", "http://elsewhere"))
	before := firsts()
	assert.NotContains(t, before, "http://elsewhere")

	third := join(t, server, lasting("east", "http://c"))
	moved := 0
	for i, url := range firsts() {
		assert.Equal(t, url, third.Rank(fmt.Sprint("r", i))[0].URL, "every process agrees")
		if url != before[i] {
			assert.Equal(t, "http://c", url)
			moved++
		}
	}
	assert.InDelta(t, repos/3, moved, repos/20)

	stopped, stop := context.WithCancel(t.Context())
	stop()
	third.Run(stopped)
	assert.Equal(t, before, firsts())
}

func TestAnUnhealthyReplicaLosesItsLease(t *testing.T) {
	var sickness error
	registry := join(t, services.Redis(t), replica.Config{
		Cell: "east", Self: "http://a", Lease: 100 * time.Millisecond, Healthy: func(context.Context) error { return sickness },
	})
	leased := registry.Rank("r")[0].Leased
	sickness = errors.New("the filesystem is gone")
	require.Eventually(t, func() bool { return registry.Refresh(t.Context()) == nil && leased.Err() != nil }, time.Minute, 20*time.Millisecond)
	assert.Empty(t, registry.Rank("r"))
}

func TestTheLastViewOutlivesRedis(t *testing.T) {
	server := services.Redis(t)
	registry := join(t, server, lasting("east", "http://a"))
	server.Stop()
	require.Error(t, registry.Refresh(t.Context()))
	assert.Len(t, registry.Rank("r"), 1)
}
