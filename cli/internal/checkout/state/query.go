package state

import (
	"iter"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// All returns every entry, sorted by path. It is slow in a large checkout, so prefer the narrower queries, which sort in the same way.
func (s *Store) All() []*Entry {
	s.decodeAll()
	return slices.SortedFunc(slices.Values(s.decoded), ByPath)
}

// NeedingUpdate returns the entries for which NeedsUpdate is true.
func (s *Store) NeedingUpdate() []*Entry { return s.selectNotPlain((*Entry).NeedsUpdate) }

// Conflicted returns the selected entries that have a conflict.
func (s *Store) Conflicted(selected pathset.Set) []*Entry {
	return s.selectNotPlain(func(e *Entry) bool { return e.Conflict != nil && selected.Contains(e.Path) })
}

// LargeFiles returns the selected entries whose base or working file is a pointer.
// A pointer that the user has copied or moved has no base.
func (s *Store) LargeFiles(selected pathset.Set) []*Entry {
	return s.selectNotPlain(func(e *Entry) bool { return (e.Base.Pointer || e.Disk.Pointer) && selected.Contains(e.Path) })
}

// WantingContent returns the entries for which WantsContent is set.
func (s *Store) WantingContent() []*Entry {
	return s.selectNotPlain(func(e *Entry) bool { return e.WantsContent })
}

// UnsentCopies returns the entries for which IsCopy is set.
func (s *Store) UnsentCopies() []*Entry {
	return s.selectNotPlain(func(e *Entry) bool { return e.IsCopy })
}

// WithheldEntries returns the entries for which Withheld is set.
func (s *Store) WithheldEntries() []*Entry {
	return s.selectNotPlain(func(e *Entry) bool { return e.Withheld })
}

// ChangedDuringWork returns the entries for which the field of that name is set.
func (s *Store) ChangedDuringWork() []*Entry {
	return s.selectNotPlain(func(e *Entry) bool { return e.ChangedDuringWork != nil })
}

// WithReplaced returns the entries that have kept files.
func (s *Store) WithReplaced() []*Entry {
	return s.selectNotPlain(func(e *Entry) bool { return len(e.Replaced) > 0 })
}

// selectNotPlain looks only at decoded entries, so match must be false for every plain one.
// That is why callers outside the package get named queries, and cannot pass a condition of their own.
func (s *Store) selectNotPlain(match func(*Entry) bool) []*Entry {
	var matched []*Entry
	for _, entry := range s.decoded {
		if match(entry) {
			matched = append(matched, entry)
		}
	}
	slices.SortFunc(matched, ByPath)
	return matched
}

// TrackedPaths yields the path of every tracked entry, in no order.
func (s *Store) TrackedPaths() iter.Seq[string] {
	return func(yield func(string) bool) {
		// The first loop covers the lazy entries whether or not they have been decoded,
		// so that no path is missed or repeated if the caller looks entries up as it goes.
		for i, path := range s.lazy.all() {
			if (!s.lazy.decoded[i] || s.byPath[path].Tracked()) && !yield(path) {
				return
			}
		}
		for _, entry := range s.decoded {
			if entry.index >= len(s.lazy.starts) && entry.Tracked() && !yield(entry.Path) {
				return
			}
		}
	}
}

// Count returns how many files the heads have, and how many large files are here only as pointers.
func (s *Store) Count() (files, pointers int) {
	files = s.lazy.count
	for _, entry := range s.decoded {
		if entry.Head.Exists() {
			files++
		}
		if entry.Base.Pointer && (entry.Disk.Pointer || !entry.HadContent) {
			pointers++
		}
	}
	return files, pointers
}

// HasDocuments reports whether the manifest would list any of the heads.
func (s *Store) HasDocuments() bool {
	for path := range s.TrackedPaths() {
		if isDocument(path, s.Peek(path).Head) {
			return true
		}
	}
	return false
}

// StampCheck compares the stamps that one walk of the working files finds with the recorded ones.
// The Store must not change between NewStampCheck and NotClean.
type StampCheck struct {
	store *Store
	lazy  pathTable
	// unchanged is by entry index. It needs no lock, since a walk visits each path once.
	unchanged []bool
}

// NewStampCheck starts a comparison.
func (s *Store) NewStampCheck() *StampCheck {
	return &StampCheck{store: s, lazy: s.lazy.newPathTable(), unchanged: make([]bool, s.total)}
}

// Check reports whether a file is tracked and, if so, whether it still has its recorded stamp.
// Calls for different paths may run concurrently.
func (c *StampCheck) Check(path string, stamp worktree.Stamp) (tracked, unchanged bool) {
	if index, recorded, found := c.lazy.stampOf(path); found && !c.store.lazy.decoded[index] {
		unchanged = worktree.File{Stamp: recorded}.Unchanged(stamp)
		c.unchanged[index] = unchanged
		return true, unchanged
	}
	entry := c.store.byPath[path]
	if entry == nil || !entry.Tracked() {
		return false, false
	}
	unchanged = entry.Disk.Unchanged(stamp)
	c.unchanged[entry.index] = unchanged
	return true, unchanged
}

// NotClean yields every selected entry, in no order, except those that Check found unchanged and that equal
// their base without a conflict. With each comes whether Check found it unchanged.
func (c *StampCheck) NotClean(selected pathset.Set) iter.Seq2[*Entry, bool] {
	return func(yield func(*Entry, bool) bool) {
		lazy := &c.store.lazy
		for i, start := range lazy.starts {
			if !c.unchanged[i] && selected.Contains(lazy.pathAt(start)) {
				c.store.lookUp(lazy.pathAt(start))
			}
		}
		for _, entry := range c.store.decoded {
			unchanged := c.unchanged[entry.index]
			clean := unchanged && entry.Disk.Content == entry.Base.Content && entry.Conflict == nil
			if !clean && selected.Contains(entry.Path) && !yield(entry, unchanged) {
				return
			}
		}
	}
}
