package state

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/snapshot"
)

func TestRefreshesSurviveARepackUntilTheyExpire(t *testing.T) {
	f := newFixture(t)
	text := func(n int) []byte { return fmt.Appendf(nil, "text %d\n", n) }
	f.blob(bytes.Repeat([]byte("obsolete"), spareBytes/4))
	entry := f.Edit("a.md")
	const refreshes = maxRefreshes + 3
	for n := range refreshes {
		by := &snapshot.Author{Version: int64(n), User: "mira", Agent: "analyst", Run: "night"}
		entry.AddRefresh(Refresh{Before: f.blob(text(n)), After: f.blob(text(n + 1)), By: by, Written: time.Now().UnixNano(), Unsent: n == 0})
	}
	entry.Head = f.blob(text(refreshes))
	entry.Base, entry.Disk = entry.Head, worktree.File{Content: entry.Head.Content, Stamp: worktree.Stamp{Inode: 1}}
	f.Edit("gone.md").AddRefresh(Refresh{Before: f.blob(text(0)), Written: time.Now().Add(-refreshLifetime - time.Hour).UnixNano()})
	require.NoError(t, f.Tidy())
	f.reopen()

	require.Equal(t, 1, f.Pack)
	assert.Empty(t, f.decoded, "a file with refreshes is still decoded only when needed, and the expired entry is gone")
	kept := f.Entry("a.md").Refreshes
	require.Len(t, kept, maxRefreshes)
	assert.True(t, kept[0].Unsent)
	assert.Equal(t, &snapshot.Author{Version: refreshes - 1, User: "mira", Agent: "analyst", Run: "night"}, kept[maxRefreshes-1].By)
	for want, blob := range map[int]Blob{0: kept[0].Before, 4: kept[0].After, refreshes: kept[maxRefreshes-1].After} {
		data, err := f.Bytes(blob)
		require.NoError(t, err)
		assert.Equal(t, text(want), data)
	}
}
