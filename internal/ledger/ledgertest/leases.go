package ledgertest

import (
	"fmt"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/ledger"
)

// lease and condemn take times from now, and return the condemned objects.
func (f *fixture) lease(repo string, until time.Duration, oids ...string) []string {
	f.Helper()
	condemned, err := f.one.Lease(f.Context(), repo, oids, f.now().Add(until))
	assert.NoError(f, err)
	return condemned
}

func (f *fixture) condemn(repo string, since time.Duration, oids ...string) []string {
	f.Helper()
	condemned, err := f.other.Condemn(f.Context(), repo, oids, f.now().Add(since))
	assert.NoError(f, err)
	return condemned
}

func leasesKeepTheCollectorAway(f *fixture) {
	require.Empty(f, f.lease("repo", time.Hour))
	require.Empty(f, f.condemn("repo", 0))
	require.Empty(f, f.lease("repo", 3*time.Hour, "long"))
	require.Empty(f, f.lease("repo", time.Hour, "long", "short", "short"))

	require.Equal(f, []string{"none"}, f.condemn("repo", 0, "long", "none", "short"))
	require.Equal(f, []string{"short"}, f.condemn("repo", 2*time.Hour, "long", "short"), "a lease is never shortened")
	require.Equal(f, []string{"long"}, f.condemn("another", 0, "long"))

	f.skip(4 * time.Hour)
	require.Empty(f, f.condemn("repo", -2*time.Hour, "long"), "a lease that ended after the collector began still counts")
}

func condemnedObjectsCannotBeLeased(f *fixture) {
	for range 2 {
		require.Equal(f, []string{"a", "b"}, f.condemn("repo", 0, "a", "b"))
	}
	require.Equal(f, []string{"a", "b"}, f.lease("repo", time.Hour, "a", "b", "c"))
	require.Equal(f, []string{"a"}, f.condemn("repo", 0, "a", "c"), "a refused lease is not stored")
	require.Empty(f, f.lease("another", time.Hour, "a"))

	require.NoError(f, f.other.ClearCondemned(f.Context(), "repo", nil))
	require.NoError(f, f.other.ClearCondemned(f.Context(), "repo", []string{"a", "unknown"}))
	require.Equal(f, []string{"b"}, f.lease("repo", time.Hour, "a", "b"))

	f.skip(ledger.CondemnationLifetime + time.Second)
	require.Empty(f, f.lease("repo", time.Hour, "b"), "the collector died")
}

func oldLeasesAreForgotten(f *fixture) {
	f.lease("repo", -ledger.LeaseMemory-time.Hour, "old")
	f.lease("repo", -ledger.LeaseMemory+time.Hour, "recent")
	f.condemn("repo", 0)
	require.Equal(f, []string{"old"}, f.condemn("repo", -2*ledger.LeaseMemory, "old", "recent"))
}

func leasedOrCondemned(f *fixture) {
	for round := range 30 {
		oid := fmt.Sprint("object", round)
		var refused, condemned []string
		var group sync.WaitGroup
		group.Go(func() { refused = f.lease("repo", time.Hour, oid) })
		group.Go(func() { condemned = f.condemn("repo", 0, oid) })
		group.Wait()
		require.Equal(f, len(condemned), len(refused), "the writer is refused exactly when the collector may delete")
	}
}
