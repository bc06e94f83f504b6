// Package replica keeps track of a cell's Git service replicas, through leases in
// Redis, and says which of them should serve a repository.
package replica

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/redis/go-redis/v9"

	"bothy.example/bothy/internal/redisdb"
)

const (
	// RefreshInterval is how long a proxy may take to notice that a replica joined or left.
	RefreshInterval = 500 * time.Millisecond
	defaultLease    = 5 * time.Second
)

// ErrNone means that the cell has no replica.
var ErrNone = errors.New("no replica holds a lease")

// refreshScript renews one lease, drops the expired ones and returns the rest. It reads Redis's
// clock, so the replicas' clocks need not agree.
const refreshScript = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
if ARGV[1] ~= '' then redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1]) end
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
return redis.call('ZRANGE', KEYS[1], 0, -1)`

// Replica is one process that holds a lease.
type Replica struct {
	URL string
	// Leased is cancelled when the replica loses or gives up its lease.
	Leased context.Context

	drop context.CancelFunc
}

// Config describes one process's part in its cell.
type Config struct {
	Redis redis.UniversalClient
	Cell  string
	// Self is the URL at which proxies reach this process, or empty if it is not a replica.
	Self string
	// Healthy is called before each renewal of this process's lease. An error skips the renewal.
	Healthy func(context.Context) error
	// Lease is how long a silent replica keeps getting requests. Zero means five seconds.
	Lease  time.Duration
	Logger *slog.Logger
}

// Registry is one process's list of its cell's replicas. While Redis is down it keeps the last
// list.
type Registry struct {
	config Config
	key    string
	script *redis.Script

	mu       sync.Mutex
	replicas []Replica
}

// NewRegistry returns a registry that is empty until it is refreshed.
func NewRegistry(config Config) *Registry {
	config.Lease = cmp.Or(config.Lease, defaultLease)
	return &Registry{config: config, key: redisdb.Prefix(config.Cell) + "replicas", script: redis.NewScript(refreshScript)}
}

// Run refreshes until ctx ends, and then gives up the lease.
func (r *Registry) Run(ctx context.Context) {
	ticker := time.NewTicker(RefreshInterval)
	defer ticker.Stop()
	failing := false
	for {
		select {
		case <-ctx.Done():
			r.leave(ctx)
			return
		case <-ticker.C:
		}
		err := r.Refresh(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			r.config.Logger.Warn("cannot refresh the replicas' leases", "error", err)
		}
		failing = err != nil
	}
}

func (r *Registry) leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	r.config.Redis.ZRem(ctx, r.key, r.config.Self) // If this fails, the lease lapses.
}

// Refresh renews this replica's lease, and reads everyone's.
func (r *Registry) Refresh(ctx context.Context) error {
	self := r.config.Self
	if self != "" && r.config.Healthy(ctx) != nil {
		self = ""
	}
	urls, err := r.script.Run(ctx, r.config.Redis, []string{r.key}, self, r.config.Lease.Milliseconds()).StringSlice()
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.replicas = slices.DeleteFunc(r.replicas, func(known Replica) bool {
		gone := !slices.Contains(urls, known.URL)
		if gone {
			known.drop()
			r.config.Logger.Info("a replica left", "replica", known.URL)
		}
		return gone
	})
	for _, url := range urls {
		if !slices.ContainsFunc(r.replicas, func(known Replica) bool { return known.URL == url }) {
			leased, drop := context.WithCancel(context.Background())
			r.replicas = append(r.replicas, Replica{url, leased, drop})
			r.config.Logger.Info("a replica joined", "replica", url)
		}
	}
	return nil
}

// Any returns an error if Redis is down or the cell has no replica to send a request to.
func (r *Registry) Any(ctx context.Context) error {
	if err := r.config.Redis.Ping(ctx).Err(); err != nil {
		return err
	}
	if len(r.Rank("")) == 0 {
		return ErrNone
	}
	return nil
}

// Rank orders the replicas for a repository by rendezvous hashing: every proxy
// agrees on the order, and a replica that joins or leaves moves only its own share.
func (r *Registry) Rank(repoID string) []Replica {
	r.mu.Lock()
	ranked := slices.Clone(r.replicas)
	r.mu.Unlock()
	slices.SortFunc(ranked, func(a, b Replica) int {
		return cmp.Compare(xxhash.Sum64String(a.URL+" "+repoID), xxhash.Sum64String(b.URL+" "+repoID))
	})
	return ranked
}
