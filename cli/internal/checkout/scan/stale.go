package scan

import (
	"errors"

	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/stale"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/internal/snapshot"
)

// StaleSave returns the conflict for a working file that takes back a refresh, or nil. text is the content that e.Disk describes.
func (s *Scanner) StaleSave(e *state.Entry, text []byte) (*state.Conflict, error) {
	if !needsStaleCheck(e) {
		return nil, nil
	}
	finding, err := stale.Find(e.FileRefreshes(), stale.Save{File: e.Disk, Text: text}, s.store.Bytes)
	return staleConflict(e, finding), err
}

func needsStaleCheck(e *state.Entry) bool {
	refreshes := e.FileRefreshes()
	return len(refreshes) > 0 && e.Disk.Exists() && e.Disk.Mode != worktree.Symlink &&
		!e.Disk.SameBytes(e.Base.Content) && !e.Disk.SameBytes(refreshes[len(refreshes)-1].After.Content)
}

func staleConflict(e *state.Entry, finding stale.Finding) *state.Conflict {
	if len(finding.Missed) == 0 {
		return nil
	}
	first, latest := finding.Missed[0], e.Refreshes[len(e.Refreshes)-1]
	conflict := &state.Conflict{Reason: decide.StaleSave, By: first.By, Mine: e.Path}
	isOffice := office.KindOf(e.Path).Merges() && first.Before.Exists()
	if latest.After.Exists() && (isOffice || !latest.After.Pointer && !first.Before.Pointer) {
		conflict.Inputs = &state.MergeInputs{Base: first.Before, Theirs: latest.After}
	}
	return conflict
}

// RecheckStaleSaves ends the conflicts of the stale saves that have been put right since.
func (s *Scanner) RecheckStaleSaves() error {
	for _, entry := range s.store.Conflicted(pathset.Set{}) {
		if entry.Conflict.Reason != decide.StaleSave {
			continue
		}
		err := s.Refresh(entry)
		if err == nil {
			err = s.checkSave(entry)
		}
		if err != nil && !errors.Is(err, worktree.ErrNested) {
			return err
		}
	}
	return nil
}

// checkSave records a conflict for a stale save, and ends it once the file has what it had missed.
func (s *Scanner) checkSave(e *state.Entry) error {
	if e.Conflict != nil && e.Conflict.Reason != decide.StaleSave || isOverwrittenPointer(e) || e.Conflict != nil && e.Conflict.Save == e.Disk.Sum && e.Disk.Exists() {
		return nil
	}
	finding := stale.Finding{Current: true}
	if needsStaleCheck(e) {
		disk, text, err := s.tree.Read(e.Path, snapshot.MaxFileSize)
		if err != nil {
			return err
		}
		s.recordDisk(e, disk)
		finding, err = stale.Find(e.FileRefreshes(), stale.Save{File: disk, Text: text}, s.store.Bytes)
		if err != nil {
			return err
		}
	}
	if conflict := staleConflict(e, finding); conflict != nil {
		return s.RecordStaleSave(e, conflict)
	}
	// Only the server can judge another save of an Office file, and the next submit asks it.
	if e.Conflict == nil || !finding.Current && e.Conflict.Save == (worktree.Sum{}) {
		return nil
	}
	s.store.Edit(e.Path).Conflict = nil
	return s.tree.Remove(state.SidesDir(e.Path))
}

// RecordStaleSave records what StaleSave returned. The base stays, and is their side. A newer head waits for the conflict's end.
func (s *Scanner) RecordStaleSave(e *state.Entry, conflict *state.Conflict) error {
	switch {
	case e.Conflict != nil:
		conflict.Theirs = e.Conflict.Theirs
	case e.Base.Exists() && !e.Base.Pointer:
		theirs, err := s.store.Bytes(e.Base)
		if err != nil {
			return err
		}
		conflict.Theirs, err = state.SaveSide(s.tree, e.Path, state.TheirsSide, e.Base.Mode, theirs)
		if err != nil {
			return err
		}
	}
	if !conflict.Equal(e.Conflict) {
		s.store.Edit(e.Path).Conflict = conflict
	}
	return nil
}
