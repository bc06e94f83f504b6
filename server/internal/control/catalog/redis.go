package catalog

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"

	"bothy.example/bothy/internal/redisdb"
)

// commitScript records a random operation id. If go-redis resends the script after a lost reply,
// the second run finds that id and reports success instead of a stale revision.
//
// It also spoils the counter of format 1, so that a process which still runs that format stops
// instead of writing without the journal.
const commitScript = `
local revision, values, order, operation, format, oldRevision, changes = unpack(KEYS)
if redis.call('EXISTS', operation) == 1 then return 1 end
if (redis.call('GET', revision) or '0') ~= ARGV[1] then return 0 end
local now = redis.call('INCR', revision)
redis.call('MSET', format, ARGV[2], oldRevision, 'run a newer bothyd')
for i = 4, #ARGV, 2 do
  redis.call('ZADD', changes, now, ARGV[i])
  if ARGV[i + 1] == '' then
    redis.call('HDEL', values, ARGV[i])
    redis.call('ZREM', order, ARGV[i])
  else
    redis.call('HSET', values, ARGV[i], ARGV[i + 1])
    redis.call('ZADD', order, 0, ARGV[i])
  end
end
redis.call('ZREMRANGEBYRANK', changes, 0, -1 - ARGV[3])
redis.call('SET', operation, '', 'EX', 120)
return 1`

const scanScript = `
local values, order, found = KEYS[1], KEYS[2], {}
for _, key in ipairs(redis.call('ZRANGEBYLEX', order, '(' .. ARGV[1], '(' .. ARGV[2], 'LIMIT', 0, ARGV[3])) do
  table.insert(found, key)
  table.insert(found, redis.call('HGET', values, key))
end
return found`

// Redis is a Store: a hash of values, a sorted set that orders their keys, and one of the latest written keys by revision.
type Redis struct {
	client                             redis.UniversalClient
	commit, scan, page                 *redis.Script
	revision, values, order, operation string
	format, oldRevision, changes       string
}

// OpenRedis creates or opens the store. The caller remains responsible for closing the client.
func OpenRedis(ctx context.Context, client redis.UniversalClient) (*Redis, error) {
	// This prefix cannot collide with a cell's, since no cell's name starts with an underscore.
	prefix := redisdb.Prefix("_catalog")
	if err := redisdb.CheckFormat(ctx, client, prefix+"format", format); err != nil {
		return nil, err
	}
	return &Redis{
		client: client, commit: redis.NewScript(commitScript), scan: redis.NewScript(scanScript), page: redis.NewScript(pageScript),
		revision: prefix + "commits", values: prefix + "values", order: prefix + "order", operation: prefix + "operation:",
		format: prefix + "format", oldRevision: prefix + "revision", changes: prefix + "changes",
	}, nil
}

// Revision implements Store.
func (r *Redis) Revision(ctx context.Context) (int64, error) {
	revision, err := r.client.Get(ctx, r.revision).Int64()
	if errors.Is(err, redis.Nil) {
		return 0, nil
	}
	return revision, err
}

// Get implements Store.
func (r *Redis) Get(ctx context.Context, key string) ([]byte, error) {
	value, err := r.client.HGet(ctx, r.values, key).Bytes()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	}
	return value, err
}

// Scan implements Store.
func (r *Redis) Scan(ctx context.Context, after, before string, limit int) ([]Entry, error) {
	found, err := r.scan.Run(ctx, r.client, []string{r.values, r.order}, after, before, limit).StringSlice()
	var entries []Entry
	for i := 0; i < len(found); i += 2 {
		entries = append(entries, Entry{found[i], []byte(found[i+1])})
	}
	return entries, err
}

// Commit implements Store.
func (r *Redis) Commit(ctx context.Context, expected int64, writes map[string][]byte) error {
	args := []any{expected, format, changesKept}
	for key, value := range writes {
		args = append(args, key, value)
	}
	keys := []string{r.revision, r.values, r.order, r.operation + rand.Text(), r.format, r.oldRevision, r.changes}
	switch done, err := redisdb.Write(ctx, r.client, r.commit, keys, args...); {
	case errors.Is(err, redisdb.ErrBusy):
		return fmt.Errorf("%w: %w", ErrBusy, err)
	case errors.Is(err, redisdb.ErrFull):
		return fmt.Errorf("%w: %w", ErrFull, err)
	case err == nil && !done:
		return ErrStale
	default:
		return err
	}
}
