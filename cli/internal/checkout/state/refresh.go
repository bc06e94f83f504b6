package state

import (
	"slices"
	"time"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/snapshot"
)

const (
	maxRefreshes    = 8
	refreshLifetime = 7 * 24 * time.Hour
)

// Refresh is a change that bothy made to a working file. A program that read the file before it may not have seen it.
type Refresh struct {
	// Before and After are the working file's content. After does not exist if the file was removed.
	Before Blob             `json:"before"`
	After  Blob             `json:"after,omitzero"`
	By     *snapshot.Author `json:"by,omitempty"`
	// Written is the modification time that the new file was given, in nanoseconds.
	Written int64 `json:"written"`
	// Unsent means that Before holds an edit which has not been submitted.
	Unsent bool `json:"unsent,omitempty"`
}

// AddRefresh records a refresh. At the limit, the two oldest become one.
func (e *Entry) AddRefresh(refresh Refresh) {
	all := append(slices.Clone(e.FileRefreshes()), refresh)
	if len(all) > maxRefreshes {
		all[1].Before, all[1].Unsent = all[0].Before, all[0].Unsent
		all = all[1:]
	}
	e.Refreshes = all
}

// FileRefreshes returns the refreshes of the file that is at the path now. It leaves out those of an earlier file that was removed.
func (e *Entry) FileRefreshes() []Refresh {
	for i, refresh := range slices.Backward(e.Refreshes) {
		if !refresh.After.Exists() && (e.Base.Exists() || i < len(e.Refreshes)-1) {
			return e.Refreshes[i+1:]
		}
	}
	return e.Refreshes
}

// SettleRefreshes is for a file whose content has just landed and become its base. A save that was made
// since the last refresh has passed the check for stale saves, so later saves are not checked against those refreshes.
func (e *Entry) SettleRefreshes() {
	if n := len(e.Refreshes); n > 0 && e.Refreshes[n-1].After.Sum != e.Base.Sum {
		e.Refreshes = nil
	}
	for i := range e.Refreshes {
		e.Refreshes[i].Unsent = false
	}
}

// ForgetOutdatedRefreshes is for a file that becomes its head without a refresh. That head may lack what earlier refreshes brought.
func (e *Entry) ForgetOutdatedRefreshes() {
	if n := len(e.Refreshes); n > 0 && e.Refreshes[n-1].After.Sum != e.Head.Sum {
		e.Refreshes = nil
	}
}

// expireRefreshes forgets the old refreshes, so that the state does not grow with every file that was ever changed.
func (e *Entry) expireRefreshes(now time.Time) {
	oldest := now.Add(-refreshLifetime).UnixNano()
	e.Refreshes = slices.DeleteFunc(e.Refreshes, func(refresh Refresh) bool { return refresh.Written < oldest })
}

// ForgetEarlierTexts is for after a purge. It keeps only when the file was last refreshed, with a pointer to nothing as the text before.
func (e *Entry) ForgetEarlierTexts() {
	refreshes := e.FileRefreshes()
	e.Refreshes = nil
	if e.Base.Exists() && !slices.ContainsFunc(refreshes, func(r Refresh) bool { return !r.Before.Pointer || !r.After.Pointer }) {
		// The pack has none of their content.
		e.Refreshes = refreshes
	} else if len(refreshes) > 0 && e.Base.Exists() {
		last := refreshes[len(refreshes)-1]
		forgotten := Blob{Content: worktree.Content{Mode: worktree.Regular, Pointer: true}}
		e.Refreshes = []Refresh{{Before: forgotten, After: e.Base, By: last.By, Written: last.Written}}
	}
}

// IsForgotten reports whether ForgetEarlierTexts made the refresh.
func (r Refresh) IsForgotten() bool { return r.Before.Pointer && r.Before.Size == 0 }
