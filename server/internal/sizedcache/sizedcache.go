// Package sizedcache keeps the most recently used values within a budget of bytes.
package sizedcache

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// entryOverhead is roughly what the map and the list spend on one value.
const entryOverhead = 200

// Cache is safe for concurrent use. Its values must not be changed.
type Cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries *simplelru.LRU[K, entry[V]]
	spare   int
	largest int
}

type entry[V any] struct {
	value V
	size  int
}

// New returns an empty cache.
func New[K comparable, V any](budget int) *Cache[K, V] {
	cache := &Cache[K, V]{spare: budget, largest: budget / 4}
	// The only error is for a count that is not positive.
	cache.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ K, evicted entry[V]) { cache.spare += evicted.size })
	return cache
}

// Get returns a value and marks it as used.
func (c *Cache[K, V]) Get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, ok := c.entries.Get(key)
	return found.value, ok
}

// Add keeps a value, unless it would take over a quarter of the budget.
func (c *Cache[K, V]) Add(key K, value V, size int) {
	if size += entryOverhead; size > c.largest {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	c.entries.Add(key, entry[V]{value, size})
	for c.spare -= size; c.spare < 0; {
		c.entries.RemoveOldest()
	}
}
