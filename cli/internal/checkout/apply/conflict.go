package apply

import (
	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// recordConflict records a conflict that leaves the working file as it is.
func (a *Applier) recordConflict(e *state.Entry, conflict state.Conflict) error {
	after, err := a.saveTheirs(e, conflict)
	if err != nil {
		return err
	}
	e = a.store.Edit(e.Path)
	e.SyncState = after
	e.By = nil
	return nil
}

// stageMarkers saves both sides of a conflict, and prepares to replace the working file, which holds mine.
func (a *Applier) stageMarkers(e *state.Entry, marked decide.Decision, mine []byte) (*state.Step, error) {
	saved, err := state.SaveSide(a.tree, e.Path, state.MineSide, e.Disk.Mode, mine)
	if err != nil {
		return nil, err
	}
	after, err := a.saveTheirs(e, state.Conflict{Reason: marked.Reason, Mine: saved, Marked: worktree.Describe(marked.Content, marked.Mode), Inputs: mergeInputs(e, marked)})
	if err != nil {
		return nil, err
	}
	return a.stageUnsentWork(e, marked, after)
}

// mergeInputs returns nil unless the decision is a conflict in only some places of a text.
func mergeInputs(e *state.Entry, decision decide.Decision) *state.MergeInputs {
	if decision.Action != decide.WriteMarkers {
		return nil
	}
	return &state.MergeInputs{Base: e.Base, Theirs: e.Head}
}

// saveTheirs writes the head where the user can read it, and returns the entry's sync state with the conflict.
func (a *Applier) saveTheirs(e *state.Entry, conflict state.Conflict) (state.SyncState, error) {
	if e.Head.Exists() && !e.Head.Pointer {
		theirs, err := a.store.Bytes(e.Head)
		if err == nil {
			conflict.Theirs, err = state.SaveSide(a.tree, e.Path, state.TheirsSide, e.Head.Mode, theirs)
		}
		if err != nil {
			return state.SyncState{}, err
		}
	}
	return decide.AfterConflict(*e, conflict), nil
}
