package state

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

const plainFiles = 20

// newMixedFixture has been rewritten and reopened, so its plain entries are not decoded yet.
func newMixedFixture(t *testing.T) *fixture {
	f := newFixture(t)
	add := func(path string) *Entry {
		entry := f.Edit(path)
		entry.Head = f.blob([]byte(path))
		entry.Base = entry.Head
		entry.Disk = worktree.File{Content: entry.Head.Content, Stamp: worktree.Stamp{Inode: 1}}
		return entry
	}
	for i := range plainFiles {
		add(fmt.Sprint("plain/", i))
	}
	add("page.html")
	add("behind").Head = f.blob([]byte("newer"))
	add("conflict").Conflict = &Conflict{Reason: "binary"}
	add("copy").IsCopy = true
	add("edited").Disk.Content = worktree.Describe([]byte("edit"), worktree.Regular)
	add("wanted").WantsContent = true
	add("moved-pointer").Disk.Pointer = true
	add("deleted-later")
	require.NoError(t, f.Commit())
	require.NoError(t, f.rewriteLog())
	deleted := f.Edit("deleted-later")
	deleted.Head, deleted.Base = Blob{}, Blob{}
	require.NoError(t, f.Commit())
	f.reopen()
	require.Equal(t, plainFiles+1, f.lazy.count)
	return f
}

func paths(entries []*Entry) (list []string) {
	for _, entry := range entries {
		list = append(list, entry.Path)
	}
	return list
}

func TestQueriesAnswerAlikeWhetherOrNotEntriesAreDecoded(t *testing.T) {
	f := newMixedFixture(t)
	var everything pathset.Set
	check := func() {
		assert.Equal(t, []string{"behind"}, paths(f.NeedingUpdate()))
		assert.Equal(t, []string{"conflict"}, paths(f.Conflicted(everything)))
		assert.Empty(t, f.Conflicted(pathset.Of([]string{"plain"})))
		assert.Equal(t, []string{"moved-pointer"}, paths(f.LargeFiles(everything)))
		assert.Equal(t, []string{"wanted"}, paths(f.WantingContent()))
		assert.Equal(t, []string{"copy"}, paths(f.UnsentCopies()))
		assert.True(t, f.HasDocuments())
		assert.True(t, f.Peek("plain/3").Head.Exists())
		files, _ := f.Count()
		assert.Equal(t, plainFiles+7, files)
		tracked := slices.Collect(f.TrackedPaths())
		assert.Len(t, tracked, plainFiles+7)
		assert.NotContains(t, tracked, "deleted-later")
	}
	check()
	assert.Equal(t, plainFiles+1, f.lazy.count, "the queries decode nothing")
	assert.Len(t, f.All(), plainFiles+8)
	assert.Zero(t, f.lazy.count)
	check()
}

func TestTrackedPathsIsCompleteWhileEntriesAreDecoded(t *testing.T) {
	f := newMixedFixture(t)
	want := slices.Sorted(f.TrackedPaths())
	var got []string
	for path := range f.TrackedPaths() {
		f.Entry("plain/9")
		got = append(got, f.Entry(path).Path)
	}
	assert.ElementsMatch(t, want, got)
}

func TestAStampCheckFindsEveryEntryThatMayHaveChanged(t *testing.T) {
	f := newMixedFixture(t)
	check := f.NewStampCheck()
	for path := range f.TrackedPaths() {
		switch path {
		case "plain/1", "page.html": // These have gone, and only the first is selected.
		case "plain/2":
			tracked, unchanged := check.Check(path, worktree.Stamp{Inode: 2})
			assert.True(t, tracked && !unchanged)
		default:
			check.Check(path, worktree.Stamp{Inode: 1})
		}
	}
	tracked, _ := check.Check("new", worktree.Stamp{Inode: 1})
	assert.False(t, tracked)

	got := map[string]bool{}
	for entry, unchanged := range check.NotClean(pathset.Of([]string{"plain", "conflict", "edited", "wanted"})) {
		got[entry.Path] = unchanged
	}
	assert.Equal(t, map[string]bool{"plain/1": false, "plain/2": false, "conflict": true, "edited": true}, got)
	assert.Equal(t, plainFiles-1, f.lazy.count, "only the two that changed were decoded")
}
