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
	// index is set for a file's index, and unset for its text. document is set if
	// the index was cut into passages as a parsed document.
	index, document bool
}

// slot names the file that an entry was made for. When the file's content
// changes, the new entry evicts the old one from the slot.
type slot struct {
	repo, path string
	index      bool
}

type cacheEntry struct {
	key   cacheKey
	slot  slot
	value any
	size  int64
	// used is the value of the cache's clock, which counts requests, when the entry was last used.
	used   uint64
	usedAt time.Time
}

// cache evicts the least recently used entries, idle ones, and those for content that a file
// no longer has. It differs from sizedcache in the last of these, in emptying itself when
// idle, and in protecting a running request's entries (see put).
type cache struct {
	limit     int64
	idleAfter time.Duration

	mu      sync.Mutex
	entries map[cacheKey]*list.Element
	slots   map[slot]*list.Element
	recent  list.List
	size    int64
	clock   uint64
	idle    *time.Timer
}

func newCache(limit int64, idleAfter time.Duration) *cache {
	c := &cache{limit: limit, idleAfter: idleAfter, entries: map[cacheKey]*list.Element{}, slots: map[slot]*list.Element{}}
	c.idle = time.AfterFunc(idleAfter, c.empty)
	return c
}

// touch marks the start of a request. It advances the cache's clock, and returns the new value.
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
	if c.slots[entry.slot] == element {
		delete(c.slots, entry.slot)
	}
	c.size -= entry.size
}

func (c *cache) empty() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = map[cacheKey]*list.Element{}
	c.slots = map[slot]*list.Element{}
	c.size = 0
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
	entry.used = c.clock
	entry.usedAt = time.Now()
	return entry.value
}

// put never evicts an entry that was used since the request began. Otherwise, scanning a corpus slightly larger
// than the cache would evict its first files, and the next scan would miss on every file.
func (c *cache) put(key cacheKey, file File, value any, size int64, began uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	size += entryOverhead
	if _, found := c.entries[key]; found || size > c.limit {
		return
	}
	at := slot{file.Repo, file.Path, key.index}
	if replaced := c.slots[at]; replaced != nil && replaced.Value.(*cacheEntry).used < began {
		c.drop(replaced)
	}
	for c.size+size > c.limit {
		if c.oldest().used >= began {
			return
		}
		c.drop(c.recent.Back())
	}
	element := c.recent.PushFront(&cacheEntry{key, at, value, size, c.clock, time.Now()})
	c.entries[key] = element
	c.slots[at] = element
	c.size += size
	c.idle.Reset(c.idleAfter)
}
