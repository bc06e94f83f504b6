// Package sizedcache keeps the most recently used values within a budget of bytes.
package sizedcache

import (
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	// entryOverhead is roughly what the map and the list spend on one value.
	entryOverhead = 200
	// maxIdle is how long an unused value stays, so that memory use follows what is in use. Most
	// values belong to versions that are soon replaced.
	maxIdle = 5 * time.Minute
)

// Cache is safe for concurrent use. Its values must not be changed.
type Cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries *simplelru.LRU[K, *entry[V]]
	free    int
	largest int
}

type entry[V any] struct {
	value V
	size  int
	used  time.Time
}

// New returns an empty cache.
func New[K comparable, V any](budget int) *Cache[K, V] {
	cache := &Cache[K, V]{free: budget, largest: budget / 4}
	// The only error is for a count that is not positive.
	cache.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ K, evicted *entry[V]) { cache.free += evicted.size })
	return cache
}

// Get returns a value and marks it as used.
func (c *Cache[K, V]) Get(key K) (value V, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, ok := c.entries.Get(key)
	if ok {
		value = found.value
		found.used = time.Now()
	}
	return value, ok
}

// Add stores a value, unless it would take more than a quarter of the budget. It evicts values
// until the cache fits its budget, and also those unused for maxIdle.
func (c *Cache[K, V]) Add(key K, value V, size int) {
	size += entryOverhead
	if size > c.largest {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	now := time.Now()
	c.entries.Add(key, &entry[V]{value, size, now})
	c.free -= size
	for {
		_, oldest, _ := c.entries.GetOldest()
		if c.free >= 0 && now.Sub(oldest.used) < maxIdle {
			return
		}
		c.entries.RemoveOldest()
	}
}

// Clear drops every value.
func (c *Cache[K, V]) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Purge()
}
