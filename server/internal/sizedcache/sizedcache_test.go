package sizedcache

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheLeastRecentlyUsedGoesFirst(t *testing.T) {
	const size = 1000 - entryOverhead
	cache := New[string, int](4000)
	for _, key := range []string{"a", "a", "b", "c", "d"} {
		cache.Add(key, 1, size)
	}
	cache.Get("a")
	cache.Add("e", 1, size)
	cache.Add("too large", 1, size+1)

	require.ElementsMatch(t, []string{"a", "c", "d", "e"}, cache.entries.Keys())
}
