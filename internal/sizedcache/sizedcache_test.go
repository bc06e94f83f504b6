package sizedcache

import (
	"testing"
	"testing/synctest"
	"time"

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

func TestWhatLiesIdleGoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := New[string, int](1 << 20)
		cache.Add("idle", 1, 1)
		cache.Add("used", 2, 1)
		time.Sleep(maxIdle / 2)
		cache.Get("used")
		time.Sleep(maxIdle / 2)
		cache.Add("new", 3, 1)
		require.Equal(t, []string{"used", "new"}, cache.entries.Keys())
	})
}
