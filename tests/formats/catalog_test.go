package formats_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/redisdb"
)

func TestEveryReleasedCellSurvivesAnEmptiedRedisOnceItHasStarted(t *testing.T) {
	for _, archive := range archives(t, "testdata/cell") {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			t.Parallel()
			dir, known := unpack(t, archive)
			c := newCell(t, filepath.Join(dir, "data"))
			c.load(t, filepath.Join(dir, storesFile))
			known.start(t, c.Options).Stop()
			_, err := c.redis.Get(t.Context(), redisdb.Prefix("_catalog")+"revision").Int64()
			assert.ErrorContains(t, err, "newer bothyd", "a replica of the first release can no longer write")

			require.NoError(t, c.redis.FlushAll(t.Context()).Err())
			runBothyd(t, c.Options, 0, "check", "--repair")
			delete(known.Replies, "/keys")
			known.requireIntact(t, known.start(t, c.Options))
		})
	}
}

func TestARedisThatEmptiedBeforeThereWasAJournalIsNoNewServer(t *testing.T) {
	t.Parallel()
	dir, _ := unpack(t, "testdata/cell/1.tar.gz")
	c := newCell(t, filepath.Join(dir, "data"))
	// A running replica of the first release would write its heartbeat into the empty catalog.
	prefix := redisdb.Prefix("_catalog")
	require.NoError(t, c.redis.Set(t.Context(), prefix+"revision", 1, 0).Err())
	require.NoError(t, c.redis.HSet(t.Context(), prefix+"values", "cell default", `{"name":"default"}`).Err())
	for _, command := range [][]string{{"serve", "--listen", "127.0.0.1:0"}, {"check", "--repair"}, {"admin-token"}} {
		assert.Contains(t, runBothyd(t, c.Options, 1, command...), "restore a backup")
	}
	journal, _ := os.ReadFile(filepath.Join(c.Data, "catalog.journal")) // Locking it may leave an empty file.
	assert.Empty(t, journal)
}
