package apply

import (
	"errors"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/stale"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/internal/purgemark"
	"bothy.example/bothy/internal/snapshot"
)

// stoppingPurgedCopies runs the first update after a purge, and makes a conflict of each unsent file that has purged content afterwards.
// Only the old bases can tell what that is, so the suspects are saved before the update replaces them.
func (a *Applier) stoppingPurgedCopies(update func() error) error {
	store := a.store
	if !store.CopiesUnchecked || !store.HeadsCurrent() {
		return update()
	}
	purged, err := a.findPurged()
	if err != nil {
		return err
	}
	interrupted := slices.Clone(store.Suspects)
	edits, err := a.scanner.Edits(pathset.Set{})
	if err != nil {
		return err
	}
	for _, entry := range append(edits, store.Conflicted(pathset.Set{})...) {
		if found, err := a.hasPurged(entry, purged); err != nil {
			return err
		} else if found {
			store.Suspects = append(store.Suspects, entry.Path)
		}
	}
	if err := store.CommitDurably(); err != nil {
		return err
	}
	if err := update(); err != nil {
		return err
	}
	for _, path := range store.Suspects {
		entry := store.Entry(path)
		found, err := a.hasPurged(entry, purged)
		switch {
		case err != nil:
			return err
		case !entry.Disk.Exists() || !found && !slices.Contains(interrupted, path):
		case entry.Conflict == nil:
			store.Edit(path).Conflict = &state.Conflict{Reason: decide.Purged, Mine: path, HasPurged: true}
		default:
			store.Edit(path).Conflict.HasPurged = true
		}
	}
	store.CopiesUnchecked, store.Suspects = false, nil
	return store.Commit()
}

func (a *Applier) findPurged() (*stale.Purged, error) {
	purged := stale.NewPurged()
	for _, e := range a.store.All() {
		if !e.Behind() || !e.Base.Exists() {
			continue
		}
		base, baseErr := a.store.Bytes(e.Base)
		head, headErr := a.store.Bytes(e.Head)
		if err := errors.Join(baseErr, headErr); err != nil {
			return nil, err
		}
		if e.Head.Exists() {
			purged.AddEdited(base, head)
		} else if e.By == nil {
			// Any other deletion has an author.
			purged.AddRemoved(e.Path, e.Base.Content, base)
		}
	}
	return purged, nil
}

func (a *Applier) hasPurged(e *state.Entry, purged *stale.Purged) (bool, error) {
	if err := a.scanner.Refresh(e); err != nil || !e.Disk.Mode.IsFile() {
		return false, err
	}
	disk, text, readErr := a.tree.Read(e.Path, snapshot.MaxFileSize)
	base, baseErr := a.store.Bytes(e.Base)
	return purged.IsIn(e.Path, e.Base.Content, base, stale.Save{File: disk, Text: text}), errors.Join(readErr, baseErr)
}

// mayHoldPurged reports whether the user's side of a conflict was made from content that has since been purged.
func (a *Applier) mayHoldPurged(e *state.Entry) (bool, error) {
	conflict := e.Conflict
	switch {
	case a.store.Epoch == 0:
		return false, nil
	case conflict.HasPurged, slices.ContainsFunc(e.Refreshes, state.Refresh.IsForgotten) && conflict.Reason == decide.StaleSave:
		return true, nil
	case !e.Head.Exists() && e.Behind():
		return e.By == nil, nil
	case !e.Head.Exists():
		return conflict.By == nil && conflict.Reason != decide.FileFolder, nil
	}
	earlier := e.Base
	if conflict.Inputs != nil {
		earlier = conflict.Inputs.Base
	}
	before, beforeErr := a.store.Bytes(earlier)
	after, afterErr := a.store.Bytes(e.Head)
	return len(purgemark.Replaced(before, after)) > 0, errors.Join(beforeErr, afterErr)
}
