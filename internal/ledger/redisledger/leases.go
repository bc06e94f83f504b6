package redisledger

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"bothy.example/bothy/internal/ledger"
)

// objectsPerScript keeps each script short, since the whole cell waits for it.
const objectsPerScript = 1000

// Both scripts take the time, another time, a lifetime and then objects. They
// return those of the objects that are condemned.
const (
	leaseScript = `
local leases, marks = unpack(KEYS)
local now, leaseEnd, memory = tonumber(ARGV[1]), ARGV[2], ARGV[3]
local condemned = {}
for i = 4, #ARGV do
  if tonumber(redis.call('ZSCORE', marks, ARGV[i]) or 0) > now then
    table.insert(condemned, ARGV[i])
  else
    redis.call('ZADD', leases, 'GT', leaseEnd, ARGV[i])
  end
end
local latest = redis.call('ZRANGE', leases, -1, -1, 'WITHSCORES')[2]
if latest then
  redis.call('PEXPIRE', leases, latest - now + memory)
end
return condemned`

	condemnScript = `
local leases, marks = unpack(KEYS)
local now, since, lifetime = ARGV[1], tonumber(ARGV[2]), ARGV[3]
local condemned = {}
for i = 4, #ARGV do
  if tonumber(redis.call('ZSCORE', leases, ARGV[i]) or '-inf') <= since then
    redis.call('ZADD', marks, now + lifetime, ARGV[i])
    table.insert(condemned, ARGV[i])
  end
end
redis.call('ZREMRANGEBYSCORE', marks, '-inf', now)
redis.call('PEXPIRE', marks, lifetime)
return condemned`
)

// Lease implements ledger.Leases. The key that holds the leases expires, but only long after Condemn would have forgotten them.
func (l *Ledger) Lease(ctx context.Context, repo string, oids []string, until time.Time) ([]string, error) {
	return l.runOnObjects(ctx, l.lease, repo, oids, until, 7*ledger.LeaseMemory)
}

// Condemn implements ledger.Leases.
func (l *Ledger) Condemn(ctx context.Context, repo string, oids []string, since time.Time) ([]string, error) {
	forgotten := since.Add(-ledger.LeaseMemory).UnixMilli()
	if err := l.client.ZRemRangeByScore(ctx, l.keys(repo).leases, "-inf", "("+strconv.FormatInt(forgotten, 10)).Err(); err != nil {
		return nil, err
	}
	return l.runOnObjects(ctx, l.condemn, repo, oids, since, ledger.CondemnationLifetime)
}

func (l *Ledger) runOnObjects(
	ctx context.Context, script *redis.Script, repo string, oids []string, at time.Time, lifetime time.Duration,
) (condemned []string, err error) {
	keys := l.keys(repo)
	for chunk := range slices.Chunk(oids, objectsPerScript) {
		arguments := appendStrings([]any{l.now().UnixMilli(), at.UnixMilli(), lifetime.Milliseconds()}, chunk)
		some, err := script.Run(ctx, l.client, []string{keys.leases, keys.condemned}, arguments...).StringSlice()
		if err != nil {
			return nil, err
		}
		condemned = append(condemned, some...)
	}
	return condemned, nil
}

// ClearCondemned implements ledger.Leases.
func (l *Ledger) ClearCondemned(ctx context.Context, repo string, oids []string) error {
	for chunk := range slices.Chunk(oids, objectsPerScript) {
		if err := l.client.ZRem(ctx, l.keys(repo).condemned, appendStrings(nil, chunk)...).Err(); err != nil {
			return err
		}
	}
	return nil
}
