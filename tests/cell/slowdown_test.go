package cell_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// failingS3 returns the flag that makes replicas and clients reach the bucket through a proxy, which answers with
// status to the requests that refuses picks.
func failingS3(c *cell, status int, refuses func(*http.Request) bool) (flag string) {
	return "--s3-endpoint=" + frontS3(c, func(w http.ResponseWriter, r *http.Request) bool {
		refused := refuses(r)
		if refused {
			w.WriteHeader(status)
		}
		return refused
	})
}

func TestGitLFSTriesABatchAgainAfterTheReplicaGivesUp(t *testing.T) {
	t.Parallel()
	var refusals atomic.Int64
	c := newCell(t)
	admin := c.start(1, failingS3(c, http.StatusInternalServerError, func(r *http.Request) bool {
		return r.Method == http.MethodHead && refusals.Add(-1) >= 0
	})).createAcme()
	agent, picture := checkout(t, admin, "acme"), randomBinary()
	agent.Write("picture.bin", picture)
	agent.Run("bothy", "submit", "-m", "Add a picture")

	// This is enough to fail two batches, since git-lfs asks once more for a file that it could not fetch.
	refusals.Store(6)
	require.Equal(t, picture, clone(t, admin, "acme").Read("picture.bin"))
	require.Contains(t, c.replicas[0].Log(), `"status":429`)
}

func TestLargeFilesGetThroughSlowDowns(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--relay-lfs=false", "--relay-lfs=true"} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			var transfers atomic.Int64
			c := newCell(t)
			admin := c.start(1, flag, failingS3(c, http.StatusServiceUnavailable, func(r *http.Request) bool {
				isTransfer := r.Method != http.MethodHead && strings.Contains(r.URL.Path, "/lfs/") && !strings.Contains(r.URL.Path, "/uploads/")
				return isTransfer && transfers.Add(1)%2 == 1
			})).createAcme()
			// These are too large for a replica to keep in memory while it relays them.
			pushed, submitted := strings.Repeat(randomBinary(), 100_000), strings.Repeat(randomBinary(), 100_000)
			person, agent := clone(t, admin, "acme"), checkout(t, admin, "acme")
			person.Write("pushed.zip", pushed)
			commit(person, "Add an archive")
			person.Run("git", "push")
			agent.Write("submitted.zip", submitted)
			agent.Run("bothy", "submit", "-m", "Add another")
			agent.Run("bothy", "get", "pushed.zip")
			person.Run("git", "pull")
			require.True(t, pushed == agent.Read("pushed.zip") && submitted == person.Read("submitted.zip"))
			require.GreaterOrEqual(t, transfers.Load(), int64(8))
		})
	}
}
