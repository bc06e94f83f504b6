package decide

import (
	"cmp"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/office"
)

// MaxConflictDownload is the size of the largest file that is downloaded only because it is one side of a conflict.
const MaxConflictDownload = 64 << 20

// AfterKeep is an entry's sync state once its head is its base and its working file was left alone.
// fetchAll means that the checkout downloads every large file.
func AfterKeep(e state.Entry, fetchAll bool) state.SyncState {
	if !e.Head.Pointer {
		return state.SyncState{Base: e.Head}
	}
	onDisk := e.Disk.SameBytes(e.Head.Content) && !e.Disk.Pointer
	hadContent := onDisk || e.Head.SameBytes(e.Base.Content) && (e.HadContent || !e.Base.Pointer)
	return state.SyncState{Base: e.Head, HadContent: hadContent, WantsContent: !hadContent && (e.WantsContent || fetchAll)}
}

// AfterWriteHead is an entry's sync state once its head has been written over replaced.
// A user who had downloaded a large file gets its new content too.
func AfterWriteHead(e state.Entry, replaced worktree.Content, fetchAll bool) state.SyncState {
	downloaded := (e.Base.Pointer || office.KindOf(e.Path).Merges()) && replaced.Exists() && !replaced.Pointer
	return state.SyncState{Base: e.Head, WantsContent: e.Head.Pointer && (fetchAll || e.WantsContent || downloaded)}
}

// AfterConflict is the sync state of an entry that is in conflict with its head.
func AfterConflict(e state.Entry, conflict state.Conflict) state.SyncState {
	conflict.By = cmp.Or(conflict.By, e.By)
	return state.SyncState{Base: e.Head, Conflict: &conflict, WantsContent: e.Head.Pointer && e.Head.Size <= MaxConflictDownload}
}
