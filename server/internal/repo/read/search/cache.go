package search

import (
	"container/list"
	"sync"
	"time"
)

// entryOverhead is about what an entry costs beyond its value.
const entryOverhead = 400

type cacheKey struct {
	contentID string
	// index tells a file's index from its text, and document tells how that index was cut into passages.
	index, document bool
}

// place is the file that an entry was made for. Its next content takes the entry's place.
type place struct {
	repo, path string
	index      bool
}

type cacheEntry struct {
	key   cacheKey
	place place
	value any
	size  int64
	// used is on the cache's own clock.
	used   uint64
	usedAt time.Time
}

// cache drops what was used longest ago, what has lain idle, and what a file no longer holds.
type cache struct {
	limit     int64
	idleAfter time.Duration

	mu      sync.Mutex
	entries map[cacheKey]*list.Element
	places  map[place]*list.Element
	recent  list.List
	size    int64
	clock   uint64
	idle    *time.Timer
}

func newCache(limit int64, idleAfter time.Duration) *cache {
	c := &cache{limit: limit, idleAfter: idleAfter, entries: map[cacheKey]*list.Element{}, places: map[place]*list.Element{}}
	c.idle = time.AfterFunc(idleAfter, c.empty)
	return c
}

// touch marks the start of a request, and returns the time on the cache's own clock.
func (c *cache) touch() uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle.Reset(c.idleAfter)
	for c.recent.Len() > 0 && time.Since(c.oldest().usedAt) > c.idleAfter {
		c.drop(c.recent.Back())
	}
	c.clock++
	return c.clock
}

func (c *cache) oldest() *cacheEntry { return c.recent.Back().Value.(*cacheEntry) }

func (c *cache) drop(element *list.Element) {
	entry := c.recent.Remove(element).(*cacheEntry)
	delete(c.entries, entry.key)
	if c.places[entry.place] == element {
		delete(c.places, entry.place)
	}
	c.size -= entry.size
}

func (c *cache) empty() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries, c.places, c.size = map[cacheKey]*list.Element{}, map[place]*list.Element{}, 0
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
func (c *cache) put(key cacheKey, file File, value any, size int64, began uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	size += entryOverhead
	if _, found := c.entries[key]; found || size > c.limit {
		return
	}
	at := place{file.Repo, file.Path, key.index}
	if replaced := c.places[at]; replaced != nil && replaced.Value.(*cacheEntry).used < began {
		c.drop(replaced)
	}
	for c.size+size > c.limit {
		if c.oldest().used >= began {
			return
		}
		c.drop(c.recent.Back())
	}
	element := c.recent.PushFront(&cacheEntry{key, at, value, size, c.clock, time.Now()})
	c.entries[key], c.places[at] = element, element
	c.size += size
	c.idle.Reset(c.idleAfter)
}
