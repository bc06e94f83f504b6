// Package redisdb connects to Redis, and checks that it is configured safely enough to hold the
// only copy of its data.
//
// The client sends a command again when its reply is lost, so every write must be safe to run
// twice.
package redisdb

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"
)

// The client already retries each command. One short dial per attempt makes an outage fail quickly.
const (
	dialTimeout  = 2 * time.Second
	dialAttempts = 1
)

// Open connects to a redis://, redis+sentinel:// or redis+cluster:// URL. Writing rediss instead of
// redis turns on TLS. Further nodes and go-redis's options go in the query. Open refuses a server
// that may evict keys, and warns about one that may lose acknowledged writes.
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

// check inspects one node's settings. It uses INFO where it can, because managed services disable
// CONFIG.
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

// GetOrSet returns a key's value, and first stores the given one if there is none.
func GetOrSet(ctx context.Context, client redis.UniversalClient, key string, value any) *redis.StringCmd {
	// A full Redis refuses SETNX, even of a key that exists.
	stored := client.Get(ctx, key)
	if !errors.Is(stored.Err(), redis.Nil) {
		return stored
	}
	if err := client.SetNX(ctx, key, value, 0).Err(); err != nil {
		stored.SetErr(err)
		return stored
	}
	return client.Get(ctx, key)
}

// CheckFormat stores a format version under key if there is none yet, and returns an error if the
// stored version is newer.
func CheckFormat(ctx context.Context, client redis.UniversalClient, key string, version int) error {
	stored, err := GetOrSet(ctx, client, key, version).Int()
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
