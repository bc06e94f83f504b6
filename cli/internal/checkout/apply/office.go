package apply

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/remote"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/office"
)

// prepareOfficeUpdate is prepareUpdate for a workbook or a Word file that both sides changed.
func (a *Applier) prepareOfficeUpdate(e *state.Entry, mayConflict bool) (*state.Step, error) {
	if isStale, err := a.stopAtStaleOfficeSave(e, mayConflict); isStale || err != nil {
		return nil, err
	}
	inputs := decide.Inputs(*e)
	merged, err := a.office.Merge(e.Path, inputs, "")
	switch {
	case err != nil || merged.Disk.Content != e.Disk.Content:
		return nil, err
	case merged.Conflict != nil && mayConflict:
		return nil, a.recordConflict(e, officeConflict(e.Path, inputs, merged.Conflict))
	case merged.Conflict != nil || a.scanner.LockFile(e.Path) != "":
		return nil, nil
	case worktree.Describe(merged.Content, e.Disk.Mode) == e.Disk.Content:
		a.store.Edit(e.Path).SyncState, e.By = state.SyncState{Base: e.Head, HadContent: true}, nil
		return nil, nil
	}
	step, err := a.stageMerged(e, decide.Decision{Content: merged.Content, Mode: decide.MergedMode(*e), KeptBoth: merged.KeptBoth}, merged.Mine)
	if err == nil {
		step.After.HadContent = e.Head.Pointer
	}
	return step, err
}

func officeConflict(path string, inputs state.MergeInputs, found *models.PathConflict) state.Conflict {
	conflict := state.Conflict{Reason: found.Reason, Mine: path, MorePlaces: found.MorePlaces}
	if len(found.Places) == 0 {
		_, conflict.Why, _ = strings.Cut(found.Message, "cannot be merged: ")
		return conflict
	}
	conflict.Inputs = &inputs
	for _, place := range found.Places {
		conflict.Places = append(conflict.Places, state.Place{ID: place.ID, Line: place.Line, Within: place.Within, Base: place.Base, Mine: place.Mine, Theirs: place.Theirs})
	}
	return conflict
}

// StopAtStaleOfficeSaves records a conflict for each edited Office file that was saved from a copy which lacks a refresh. It reports whether there was one.
func (a *Applier) StopAtStaleOfficeSaves(edits []*state.Entry) (found bool, _ error) {
	for _, entry := range edits {
		isStale, err := a.stopAtStaleOfficeSave(entry, true)
		if err != nil {
			return false, err
		}
		found = found || isStale
	}
	if !found {
		return false, nil
	}
	return true, a.store.Commit()
}

func (a *Applier) stopAtStaleOfficeSave(e *state.Entry, mayConflict bool) (bool, error) {
	refreshes := e.FileRefreshes()
	if len(refreshes) == 0 || !office.KindOf(e.Path).Merges() || e.Disk.Pointer || !remote.AreFiles(e.Disk.Content) {
		return false, nil
	}
	// A program may have read the file before any of the refreshes.
	latest := refreshes[len(refreshes)-1]
	for _, first := range refreshes {
		missed := state.Refresh{Before: first.Before, After: latest.After, Unsent: first.Unsent}
		if first.IsForgotten() || e.Disk.SameBytes(latest.After.Content) || !remote.AreFiles(missed.Before.Content, missed.After.Content) {
			continue
		}
		isStale, err := a.office.TakesBack(e.Path, missed)
		if isStale && mayConflict {
			err = a.scanner.RecordStaleSave(e, &state.Conflict{
				Reason: decide.StaleSave, By: first.By, Mine: e.Path, Save: e.Disk.Sum, Inputs: &state.MergeInputs{Base: missed.Before, Theirs: missed.After},
			})
		}
		if isStale || err != nil {
			return isStale, err
		}
	}
	return false, nil
}

func isOfficeMerge(e *state.Entry) bool {
	return e.Conflict.Inputs != nil && office.KindOf(e.Path).Merges()
}

// resolveOffice takes one side at some places of a conflict, or at all that are left if none is named. Once no
// place is left, it writes the merged file. With AsEdited, it only merges the working file again.
func (a *Applier) resolveOffice(e *state.Entry, choice Choice, places []string, backup saveFunc) error {
	inputs, side := *e.Conflict.Inputs, map[Choice]office.Side{Mine: office.Mine, Theirs: office.Theirs}[choice]
	inputs.Choices = maps.Collect(maps.All(inputs.Choices))
	for _, name := range places {
		ids, err := a.placesNamed(e, name)
		if err != nil {
			return err
		}
		for _, id := range ids {
			inputs.Choices[id] = string(side)
		}
	}
	if len(places) > 0 {
		side = ""
	}
	merged, err := a.office.Merge(e.Path, inputs, side)
	if err != nil {
		return err
	} else if merged.Conflict != nil {
		left := officeConflict(e.Path, inputs, merged.Conflict)
		left.By, left.Theirs = e.Conflict.By, e.Conflict.Theirs
		a.store.Edit(e.Path).Conflict = &left
		return a.store.Commit()
	} else if a.scanner.LockFile(e.Path) != "" {
		return feedback.InUse(a.hooks.Show(e.Path))
	}
	if choice != AsEdited {
		if err := a.backUpCopy(e, merged.Mine, backup); err != nil {
			return err
		}
	}
	if err := a.runSteps(1, func(int) (*state.Step, error) { return a.stageOfficeChoice(e, merged) }); err != nil {
		return err
	} else if e.Conflict != nil {
		return feedback.InUse(a.hooks.Show(e.Path))
	}
	return a.endConflicts([]*state.Entry{e})
}

func (a *Applier) stageOfficeChoice(e *state.Entry, merged remote.Merge) (*state.Step, error) {
	e = a.store.Edit(e.Path)
	e.Disk = merged.Disk
	after := state.SyncState{Base: e.Base, HadContent: e.Base.Pointer}
	if worktree.Describe(merged.Content, e.Disk.Mode) == e.Disk.Content {
		e.SyncState, e.Refreshes = after, nil
		return nil, nil
	}
	step, err := a.stageUnsentWork(e, decide.Decision{Content: merged.Content, Mode: e.Disk.Mode}, after)
	if err != nil {
		return nil, err
	}
	// Their other changes are new to a program that read the file before the conflict.
	step.Resolves = e.Path
	step.Refresh, err = a.refreshToMerged(e, merged.Mine, merged.Content)
	return step, err
}

// placesNamed returns the ids of a conflict's places that have an id, or are somewhere, such as at "Model!B4".
func (a *Applier) placesNamed(e *state.Entry, name string) (ids []string, _ error) {
	for _, place := range e.Conflict.Places {
		if place.ID == name || strings.EqualFold(place.Within, name) {
			ids = append(ids, place.ID)
		}
	}
	if len(ids) == 0 {
		return nil, &feedback.Error{
			Cause: fmt.Sprintf("%s has no conflict at %q", a.hooks.Show(e.Path), name), Code: bothy.CodeNotFound, Hint: "bothy status lists the places that are left.",
		}
	}
	return slices.Compact(ids), nil
}
