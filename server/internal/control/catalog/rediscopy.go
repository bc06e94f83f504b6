package catalog

import (
	"context"
	"errors"
	"fmt"
)

const (
	// changesKept is how many of the latest written keys the store lists. A copy needs those written between two of its pages.
	changesKept = 10_000
	// copyPage is how many entries one command copies, while every other client of Redis waits.
	copyPage     = 1000
	copyAttempts = 10
)

// pageScript returns the revision, the counter of format 1, the page's last key or "" at the end, and then pairs of key
// and value: those written after the revision in ARGV[2], and the page's. A deleted key has "". It returns
// nothing if it cannot tell what was written.
const pageScript = `
local revision, values, order, changes, oldRevision = unpack(KEYS)
local after, since, pageSize, changesKept = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local now = redis.call('GET', revision) or '0'
local page = redis.call('ZRANGEBYLEX', order, '(' .. after, '+', 'LIMIT', 0, pageSize)
local written = {}
if after ~= '' then
  if tonumber(now) < since or redis.call('ZCOUNT', changes, '(' .. ARGV[2], '+inf') >= changesKept then return {} end
  written = redis.call('ZRANGEBYSCORE', changes, '(' .. ARGV[2], '+inf')
end
local found = {now, redis.call('GET', oldRevision) or '', page[pageSize] or ''}
for _, keys in ipairs({written, page}) do
  for _, key in ipairs(keys) do
    table.insert(found, key)
    table.insert(found, redis.call('HGET', values, key) or '')
  end
end
return found`

var errOvertaken = errors.New("the catalog changed faster than it could be copied")

// All implements Store, and holds no writer up. Each page also brings the earlier pages up to date, so
// the result is the catalog as it was at the last page.
func (r *Redis) All(ctx context.Context) ([]Entry, error) {
	for range copyAttempts {
		if entries, err := r.copyPages(ctx); !errors.Is(err, errOvertaken) {
			return entries, err
		}
	}
	return nil, fmt.Errorf("%w, %d times", errOvertaken, copyAttempts)
}

func (r *Redis) copyPages(ctx context.Context) ([]Entry, error) {
	keys := []string{r.revision, r.values, r.order, r.changes, r.oldRevision}
	copied := map[string]string{}
	var after, oldRevision string
	revision := "0"
	for more := true; more; more = after != "" {
		found, err := r.page.Run(ctx, r.client, keys, after, revision, copyPage, changesKept).StringSlice()
		if err != nil {
			return nil, err
		}
		// A server that still runs format 1 does not list what it writes.
		if len(found) == 0 || after != "" && found[1] != oldRevision {
			return nil, errOvertaken
		}
		revision, oldRevision, after = found[0], found[1], found[2]
		for i := 3; i < len(found); i += 2 {
			copied[found[i]] = found[i+1]
		}
	}
	entries := make([]Entry, 0, len(copied))
	for key, value := range copied {
		if value != "" {
			entries = append(entries, Entry{key, []byte(value)})
		}
	}
	return entries, nil
}
