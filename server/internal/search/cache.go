package search

import (
	"container/list"
	"sync"
	"time"
)

// entryOverhead is about what an entry costs beyond its value.
const entryOverhead = 300

type cacheKey struct {
	contentID string
	// index tells a file's index from its text, and document tells how that index was cut into passages.
	index, document bool
}

type cacheEntry struct {
	key   cacheKey
	value any
	size  int64
	// used is on the cache's own clock.
	used   uint64
	usedAt time.Time
}

// cache drops what was used longest ago, and whatever has lain idle.
type cache struct {
	limit     int64
	idleAfter time.Duration

	mu      sync.Mutex
	entries map[cacheKey]*list.Element
	recent  list.List
	size    int64
	clock   uint64
	idle    *time.Timer
}

func newCache(limit int64, idleAfter time.Duration) *cache {
	c := &cache{limit: limit, idleAfter: idleAfter, entries: map[cacheKey]*list.Element{}}
	c.idle = time.AfterFunc(idleAfter, c.empty)
	return c
}

// touch marks the start of a request, and returns the time on the cache's own clock.
func (c *cache) touch() uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle.Reset(c.idleAfter)
	for c.recent.Len() > 0 && time.Since(c.oldest().usedAt) > c.idleAfter {
		c.dropOldest()
	}
	c.clock++
	return c.clock
}

func (c *cache) oldest() *cacheEntry { return c.recent.Back().Value.(*cacheEntry) }

func (c *cache) dropOldest() {
	oldest := c.recent.Remove(c.recent.Back()).(*cacheEntry)
	delete(c.entries, oldest.key)
	c.size -= oldest.size
}

func (c *cache) empty() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries, c.size = map[cacheKey]*list.Element{}, 0
	c.recent.Init()
}

func (c *cache) get(key cacheKey) any {
	c.mu.Lock()
	defer c.mu.Unlock()
	element, found := c.entries[key]
	if !found {
		return nil
	}
	c.recent.MoveToFront(element)
	entry := element.Value.(*cacheEntry)
	entry.used, entry.usedAt = c.clock, time.Now()
	return entry.value
}

// put never drops an entry used since the request began. Otherwise a corpus a little
// larger than the cache would push out its own start, and miss on every file next time.
func (c *cache) put(key cacheKey, value any, size int64, began uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	size += entryOverhead
	if _, found := c.entries[key]; found || size > c.limit {
		return
	}
	for c.size+size > c.limit {
		if c.oldest().used >= began {
			return
		}
		c.dropOldest()
	}
	c.entries[key] = c.recent.PushFront(&cacheEntry{key, value, size, c.clock, time.Now()})
	c.size += size
	c.idle.Reset(c.idleAfter)
}
