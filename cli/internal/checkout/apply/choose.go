package apply

import (
	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/snapshot"
)

// canChooseByPlace reports whether a choice leaves anything of the other side to keep.
// For a stale save, Mine confirms that their change is to go.
func (a *Applier) canChooseByPlace(e *state.Entry, choice Choice) bool {
	if e.Conflict.Inputs == nil || choice != Theirs && (choice != Mine || e.Conflict.Reason == decide.StaleSave) {
		return false
	}
	_, chosen, err := a.chosenText(e, choice)
	return err != nil || chosen != nil
}

// chosenText merges a conflict's sides again, and returns the user's side and the result with the choice
// made at every place. The result is nil if the user's side is no longer a text that can be merged.
func (a *Applier) chosenText(e *state.Entry, choice Choice) (mine, chosen []byte, err error) {
	inputs := *e.Conflict.Inputs
	file, mine, err := a.tree.Read(e.Conflict.Mine, snapshot.MaxFileSize)
	if err != nil || mine == nil || file.Pointer || file.Mode == worktree.Symlink {
		return nil, nil, err
	}
	base, err := a.store.Bytes(inputs.Base)
	if err != nil {
		return nil, nil, err
	}
	theirs, err := a.store.Bytes(inputs.Theirs)
	if err != nil {
		return nil, nil, err
	}
	switch result := merge.Text(workingPath(e), base, theirs, mine, decide.Options(inputs, a.store.KeepBoth)); {
	case result.Conflict == merge.Binary:
		return nil, nil, nil
	case result.Conflict == "":
		chosen = result.Content
	case choice == Mine:
		chosen = result.Mine
	default:
		chosen = result.Theirs
	}
	return mine, append([]byte{}, chosen...), nil
}

// workingPath is where the user has the file of a conflict that has Inputs.
func workingPath(e *state.Entry) string {
	if e.Conflict.MovedTo != "" {
		return e.Conflict.MovedTo
	}
	return e.Path
}

// chooseByPlace ends conflicts with one side taken at each place, and everything else merged.
func (a *Applier) chooseByPlace(entries []*state.Entry, choice Choice, backup saveFunc) error {
	if len(entries) == 0 {
		return nil
	}
	if err := a.runSteps(len(entries), func(i int) (*state.Step, error) { return a.stageChoice(entries[i], choice, backup) }); err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Conflict != nil {
			return feedback.InUse(a.hooks.Show(workingPath(entry)))
		}
	}
	return a.endConflicts(entries)
}

// stageChoice returns the step that ends a conflict, or ends it at once if the file needs no change.
func (a *Applier) stageChoice(e *state.Entry, choice Choice, backup saveFunc) (*state.Step, error) {
	conflict, file := e.Conflict, a.store.Edit(workingPath(e))
	disk, edited, err := a.tree.Read(file.Path, snapshot.MaxFileSize)
	if err != nil {
		return nil, err
	}
	file.Disk = disk
	mine, chosen, err := a.chosenText(e, choice)
	if err != nil || chosen == nil || disk.Exists() && edited == nil {
		return nil, err
	}
	decision := decide.Decision{Content: chosen, Mode: disk.Mode}
	if conflict.Marked.Exists() && (!disk.Exists() || disk.Mode == worktree.Symlink) {
		decision.Mode = conflict.Marked.Mode
	}
	if choice == Theirs {
		err = a.backUpCopy(e, mine, backup)
	}
	if err == nil && conflict.Marked.Exists() && disk.Exists() && disk.Content != conflict.Marked {
		err = a.backUpCopy(e, edited, backup)
	}
	if err != nil {
		return nil, err
	}
	if conflict.Reason != decide.StaleSave {
		file.Refreshes = nil
	}
	if worktree.Describe(chosen, decision.Mode) == disk.Content {
		a.store.Edit(e.Path).Conflict = nil
		return nil, nil
	}
	after := file.SyncState
	after.Conflict = nil
	step, err := a.stageUnsentWork(file, decision, after)
	if err != nil {
		return nil, err
	}
	step.Resolves = e.Path
	if choice == Mine && string(mine) != string(chosen) {
		// Their other changes are new to a program that read the file before the conflict.
		step.Refresh, err = a.refreshToMerged(e, mine, chosen)
	}
	return step, err
}

// backUpCopy backs a text up while its file stays in place, so that a kill leaves the conflict as it was.
func (a *Applier) backUpCopy(e *state.Entry, text []byte, backup saveFunc) error {
	saved, err := state.SaveSide(a.tree, e.Path, state.CopySide, worktree.Regular, text)
	if err != nil {
		return err
	}
	return backup(workingPath(e), saved)
}
