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
		c.put(idle, File{Path: "idle"}, "text", 4, c.touch())
		c.put(used, File{Path: "used"}, "text", 4, c.touch())
		for range 3 {
			time.Sleep(30 * time.Second)
			c.touch()
			require.NotNil(t, c.get(used))
		}
		require.Nil(t, c.get(idle))
	})
}

func TestAFilesNewTextReplacesItsOld(t *testing.T) {
	c := newCache(1<<20, time.Hour)
	put := func(repo, text string) {
		c.put(cacheKey{contentID: text}, File{Repo: repo, Path: "log.md"}, text, 4, c.touch())
	}
	put("a", "old")
	put("b", "another's")
	put("a", "new")
	require.Nil(t, c.get(cacheKey{contentID: "old"}))
	require.NotNil(t, c.get(cacheKey{contentID: "another's"}))
	require.NotNil(t, c.get(cacheKey{contentID: "new"}))
}
