// Package scan finds local edits by comparing the working files with the saved state.
//
// It records what it sees in each entry's Disk. It deletes only two things, neither of which is the
// user's work: a received file that a power cut truncated, and their side of a conflict that has gone away.
package scan

import (
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/snapshot"
)

// Scanner reads the working files of a locked checkout.
type Scanner struct {
	tree  *worktree.Tree
	store *state.Store
}

// New returns a Scanner.
func New(tree *worktree.Tree, store *state.Store) *Scanner { return &Scanner{tree: tree, store: store} }

// visitor sorts the working files into those whose stamp is unchanged and those that must be read.
type visitor struct {
	forms
	stamps   *state.StampCheck
	selected pathset.Set

	mu      sync.Mutex
	toRead  map[string]bool
	skipped map[string]bool
	ignored []string
}

func (v *visitor) Wants(path string) bool { return v.selected.Overlaps(path) }

// Known claims every tracked file, since ignore rules apply only to new ones.
func (v *visitor) Known(path string, stamp worktree.Stamp) bool {
	tracked, unchanged := v.stamps.Check(path, stamp)
	if tracked && !unchanged {
		v.Found(path)
	}
	return tracked
}

func (v *visitor) Found(path string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.toRead[path] = true
}

func (v *visitor) Ignored(path string, isFolder bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if isFolder {
		v.skipped[path] = true
	}
	v.ignored = append(v.ignored, path)
}

func (v *visitor) Nested(dir string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.skipped[dir] = true
}

// Edits returns the selected entries whose working file differs from its base, sorted by
// path and with Disk up to date. It leaves out those in conflict, and those that are withheld.
func (s *Scanner) Edits(selected pathset.Set) ([]*state.Entry, error) {
	work, err := s.scan(selected)
	return work.Edits, err
}

// Touched is like Edits for the whole checkout, but records no conflict, and includes the files that are in conflict or equal to their head.
func (s *Scanner) Touched() ([]*state.Entry, error) {
	work, err := s.scanFor(pathset.Set{}, func(candidates []*state.Entry) ([]*state.Entry, error) {
		return slices.DeleteFunc(candidates, func(e *state.Entry) bool { return e.Conflict == nil && e.Disk.Same(e.Base.Content) }), nil
	})
	return work.Edits, err
}

func (s *Scanner) scan(selected pathset.Set) (Work, error) {
	return s.scanFor(selected, func(candidates []*state.Entry) ([]*state.Entry, error) {
		for _, entry := range candidates {
			if err := s.checkSave(entry); err != nil {
				return nil, err
			}
		}
		return slices.DeleteFunc(candidates, func(e *state.Entry) bool { return !s.classify(e) }), nil
	})
}

// scanFor finds the entries that may have changed, and lets choose pick the edits among them.
func (s *Scanner) scanFor(selected pathset.Set, choose func(candidates []*state.Entry) ([]*state.Entry, error)) (Work, error) {
	if err := s.tree.ReadClock(); err != nil {
		return Work{}, err
	}
	v := &visitor{forms: newForms(s.store), stamps: s.store.NewStampCheck(), selected: selected, toRead: map[string]bool{}, skipped: map[string]bool{}}
	if err := s.tree.Walk(v); err != nil {
		return Work{}, err
	}
	withholding := s.followMoves(s.Withholding())
	holders := s.skipWithheld(v, withholding)
	var candidates []*state.Entry
	for entry, unchanged := range v.stamps.NotClean(selected) {
		switch {
		case v.toRead[entry.Path]:
		case unchanged:
			candidates = append(candidates, entry)
		case entry.Tracked() && pathset.Within(entry.Path, v.skipped):
			// The walk did not enter its folder, so the file may well be there.
			v.toRead[entry.Path] = true
		default:
			if entry.Disk != (worktree.File{}) {
				s.store.Edit(entry.Path).Disk = worktree.File{}
			}
			candidates = append(candidates, entry)
		}
	}
	read, err := s.readAll(v)
	if err != nil {
		return Work{}, err
	}
	edits, err := choose(append(candidates, read...))
	if err != nil {
		return Work{}, err
	}
	work := Work{Edits: edits}
	slices.SortFunc(work.Edits, state.ByPath)
	slices.Sort(v.ignored)
	for _, path := range v.ignored {
		work.LeftOut = append(work.LeftOut, feedback.LeftOut{Path: path, Reason: feedback.Ignored})
	}
	return withhold(work, withholding, selected, holders), nil
}

// readAll hashes the files that may have changed, except those in a nested checkout.
func (s *Scanner) readAll(v *visitor) ([]*state.Entry, error) {
	var entries []*state.Entry
	for _, path := range slices.Sorted(maps.Keys(v.toRead)) {
		if v.selected.Contains(path) {
			entries = append(entries, s.store.Entry(path))
		}
	}
	found := make([]worktree.File, len(entries))
	failures := make([]error, len(entries))
	workers := min(runtime.GOMAXPROCS(0), len(entries))
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error {
			files := s.tree.NewReader()
			defer files.Close()
			for i := worker; i < len(entries); i += workers {
				found[i], failures[i] = files.Identify(entries[i].Path, entries[i].Disk)
				if failures[i] != nil && !errors.Is(failures[i], worktree.ErrNested) {
					return failures[i]
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	read := entries[:0]
	for i, entry := range entries {
		if failures[i] == nil {
			read = append(read, s.recordDisk(entry, found[i]))
		}
	}
	return read, nil
}

// Refresh brings one entry's Disk up to date.
func (s *Scanner) Refresh(e *state.Entry) error {
	found, err := s.tree.Identify(e.Path, e.Disk)
	if err == nil {
		s.recordDisk(e, found)
	}
	return err
}

// recordDisk records what is at an entry's path. It deletes a file that a
// power cut truncated, so that the next update writes it again.
func (s *Scanner) recordDisk(e *state.Entry, found worktree.File) *state.Entry {
	if found == e.Disk {
		return e
	}
	e = s.store.Edit(e.Path)
	if isTruncated(e, found) && s.tree.Remove(e.Path) == nil {
		e.SyncState = state.SyncState{WantsContent: e.HadContent}
		found = worktree.File{}
	}
	e.Disk = found
	return e
}

// isTruncated reports whether a received file has become shorter while its times and inode stayed
// the same. That happens when the power fails before its data reaches the disk, and is not an edit.
func isTruncated(e *state.Entry, found worktree.File) bool {
	was, is := e.Disk.Stamp, found.Stamp
	shorter := is.Size < was.Size
	is.Size = was.Size
	return shorter && is == was && e.Disk.Same(e.Base.Content) && e.Conflict == nil
}

// classify reports whether an entry is an edit to send, and updates the flags that depend on its Disk.
// A pointer that was overwritten before its content was ever here is a conflict for as long as it stays so.
func (s *Scanner) classify(e *state.Entry) (edited bool) {
	overwritten := isOverwrittenPointer(e)
	switch {
	case e.Conflict != nil && e.Conflict.Reason == decide.Unfetched && !overwritten:
		s.store.Edit(e.Path).Conflict = nil
		e.WantsContent = false
		_ = s.tree.Remove(state.SidesDir(e.Path)) // It holds only their side.
	case e.Conflict != nil && e.Conflict.Reason == decide.Purged && (!e.Disk.Exists() || e.Disk.Same(e.Base.Content)):
		s.store.Edit(e.Path).Conflict = nil
	case !e.Tracked() && e.Disk.Exists() && s.store.Vacated.Has(e.Path):
		s.store.Edit(e.Path).Conflict = &state.Conflict{Reason: decide.Purged, Mine: e.Path, HasPurged: true}
		return false
	case e.Conflict != nil, e.Behind() && s.store.HeadsCurrent() && e.Disk.Same(e.Head.Content) && !decide.AddsEqualRecords(*e):
		return false
	case overwritten:
		s.store.Edit(e.Path).Conflict = &state.Conflict{Reason: decide.Unfetched, Mine: e.Path}
		e.WantsContent = e.Base.Size <= decide.MaxConflictDownload
		return false
	}
	if e.IsCopy && !e.Disk.Exists() {
		s.store.Edit(e.Path).IsCopy = false
	}
	if e.Base.Pointer && !e.HadContent && e.Disk.Exists() && !e.Disk.Pointer {
		s.store.Edit(e.Path).HadContent = true
	}
	return !e.Disk.Same(e.Base.Content)
}

func isOverwrittenPointer(e *state.Entry) bool {
	return e.Base.Pointer && !e.HadContent && e.Disk.Exists() && !e.Disk.SameBytes(e.Base.Content)
}

// Texts reads an entry's three versions for decide.Merge, and sets Disk to what it read.
// It returns nil if they cannot be merged as text, or if the file has just gone or changed its mode.
func (s *Scanner) Texts(e *state.Entry) (*decide.Texts, error) {
	if !decide.Mergeable(*e) {
		return nil, nil
	}
	disk, mine, err := s.tree.Read(e.Path, snapshot.MaxFileSize)
	if err != nil || mine == nil || disk.Mode != e.Disk.Mode {
		return nil, err
	}
	e.Disk = disk
	base, baseErr := s.store.Bytes(e.Base)
	head, headErr := s.store.Bytes(e.Head)
	if err := errors.Join(baseErr, headErr); err != nil {
		return nil, err
	}
	return &decide.Texts{Base: base, Head: head, Disk: mine}, nil
}
