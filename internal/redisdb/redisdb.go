// Package redisdb connects to a Redis that is fit to be the only copy of what it holds.
//
// The client sends a command again when its reply is lost, so every write must be
// safe to run twice.
package redisdb

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"
)

// Commands are retried already. One short dial for each makes an outage a quick error.
const (
	dialTimeout  = 2 * time.Second
	dialAttempts = 1
)

// Open connects to redis://, redis+sentinel:// or redis+cluster://, each with TLS
// as rediss. Further nodes and go-redis's options go in the query. It refuses a
// server that may evict keys, and warns of one that may lose acknowledged writes.
func Open(ctx context.Context, url string, log *slog.Logger) (redis.UniversalClient, error) {
	client, err := newClient(url)
	if err != nil {
		return nil, err
	}
	if nodes, ok := client.(*redis.ClusterClient); ok {
		err = nodes.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return check(ctx, node, true, log) })
	} else {
		err = check(ctx, client, false, log)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use Redis: %w", err), client.Close())
	}
	return client, nil
}

// check prefers INFO, because managed services disable CONFIG.
func check(ctx context.Context, node redis.UniversalClient, asCluster bool, log *slog.Logger) error {
	if err := node.Ping(ctx).Err(); err != nil {
		return err
	}
	info := redis.NewInfoCmd(ctx, "info")
	_ = node.Process(ctx, info) // Without INFO the items are empty, which is reported below.

	if info.Item("Cluster", "cluster_enabled") == "1" && !asCluster {
		return errors.New("it is a Cluster node: start its URL with redis+cluster:// or rediss+cluster://")
	}
	if info.Item("Replication", "role") == "slave" {
		return errors.New("it is a replica: give the primary's address, or a redis+sentinel:// URL")
	}
	switch policy := info.Item("Memory", "maxmemory_policy"); policy {
	case "noeviction":
	case "":
		log.Warn("Redis does not tell its maxmemory-policy: make sure that it is noeviction")
	default:
		return fmt.Errorf("its maxmemory-policy is %s, which lets it drop keys: set it to noeviction", policy)
	}

	const advice = "set appendonly yes and appendfsync always, unless the service is durable by other means"
	switch fsync := node.ConfigGet(ctx, "appendfsync").Val()["appendfsync"]; {
	case info.Item("Persistence", "aof_enabled") == "0":
		log.Warn("Redis is not durable: "+advice, "appendonly", "no")
	case fsync == "":
		log.Warn("Redis does not tell whether it is durable: " + advice)
	case fsync != "always":
		log.Warn("Redis is not durable: "+advice, "appendfsync", fsync)
	}
	return nil
}

// Prefix starts the keys of one owner, such as a cell. Its hash tag puts them in
// one Cluster slot, so that a script may touch any of them.
func Prefix(owner string) string { return "bothy:{" + owner + "}:" }

// CheckFormat records under key which format some data is in, and refuses a newer one.
func CheckFormat(ctx context.Context, client redis.UniversalClient, key string, version int) error {
	stored, err := client.Get(ctx, key).Int()
	if errors.Is(err, redis.Nil) {
		if err = client.SetNX(ctx, key, version, 0).Err(); err == nil {
			stored, err = client.Get(ctx, key).Int()
		}
	}
	if err != nil {
		return fmt.Errorf("read %s from Redis: %w", key, err)
	}
	if stored > version {
		return fmt.Errorf("%s in Redis says format %d, and this bothyd reads formats up to %d: run a newer bothyd", key, stored, version)
	}
	return nil
}

// SetLogger takes over go-redis's own messages, which otherwise go to standard
// error as plain text. It affects the whole process: call it once, before Open.
func SetLogger(log *slog.Logger) { redis.SetLogger(clientLog{log}) }

type clientLog struct{ log *slog.Logger }

func (c clientLog) Printf(ctx context.Context, format string, values ...any) {
	c.log.DebugContext(ctx, fmt.Sprintf(format, values...))
}
