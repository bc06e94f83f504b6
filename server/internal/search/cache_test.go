package search

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestABusyCacheDropsWhatLiesIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, idle, used := newCache(1<<20, time.Minute), cacheKey{contentID: "idle"}, cacheKey{contentID: "used"}
		c.put(idle, "text", 4, c.touch())
		c.put(used, "text", 4, c.touch())
		for range 3 {
			time.Sleep(30 * time.Second)
			c.touch()
			require.NotNil(t, c.get(used))
		}
		require.Nil(t, c.get(idle))
	})
}
