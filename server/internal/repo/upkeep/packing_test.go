package upkeep_test

import (
	"context"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "bothy.example/bothy/server/internal/repo/repotest"
)

func objectLogs(c Cell) []string {
	logs, err := filepath.Glob(filepath.Join(c.Repo().Store.Dir(), "object-logs", "*"))
	require.NoError(c.T, err)
	return logs
}

func branchIsAtHead(c Cell) bool {
	branch, _ := c.Repo().Store.ReadBranch()
	return branch == c.State().Commit
}

func runUpkeep(c Cell) (stop func()) {
	ctx, cancel := context.WithCancel(c.Ctx())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(c.T, c.Upkeep.Run(ctx)) })
	return func() {
		cancel()
		running.Wait()
	}
}

func TestWritesReachGitOnceARepositoryIsQuietAndWhenTheServiceStops(t *testing.T) {
	c := NewCell(t)
	stop := runUpkeep(c)
	c.Land(Put("a.md", "first"))
	assert.Eventually(t, func() bool { return branchIsAtHead(c) }, time.Minute, 20*time.Millisecond)

	c.Land(Put("a.md", "second"))
	stop()
	require.True(t, branchIsAtHead(c))
	require.Empty(t, objectLogs(c))
	c.Verify()
}

func TestAStartShowsGitWhatADeadProcessLogged(t *testing.T) {
	dead := NewCell(t)
	dead.Land(Put("a.md", "text"))
	require.False(t, branchIsAtHead(dead))

	defer runUpkeep(dead.Replica())()
	require.Eventually(t, func() bool { return branchIsAtHead(dead) }, time.Minute, 20*time.Millisecond)
	dead.Verify()
}

func TestAPausedWriterOutlivesTheRemovalOfItsLog(t *testing.T) {
	other := NewCell(t, noGrace)
	c, interrupt := Interruptible(other)
	c.Land(Put("a.md", "before"))
	interrupt(func(swap func() error) error {
		assert.NoError(t, other.Upkeep.RemoveAbandonedLogs(other.Ctx(), other.Repo()))
		assert.Empty(t, objectLogs(other))
		return swap()
	})
	c.Land(Put("b.md", "during"))
	c.Land(Put("c.md", "after"))

	fresh := c.Replica()
	require.Equal(t, Content{"a.md": "before", "b.md": "during", "c.md": "after"}, fresh.Files())
	fresh.Verify()
}

func TestASlowProcessNeverMovesTheBranchBack(t *testing.T) {
	slow := NewCell(t)
	slow.Land(Put("a.md", "first"))
	quick := slow.Replica()
	quick.Land(Put("a.md", "second"))
	require.NoError(t, quick.Repo().ShowToGit(quick.Ctx()))

	require.NoError(t, slow.Repo().ShowToGit(slow.Ctx()))
	require.True(t, branchIsAtHead(quick))
}
