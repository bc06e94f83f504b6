package apply

import (
	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// The names of the files that are kept for a conflict.
const (
	mineSide   = "mine"
	theirsSide = "theirs"
	editedSide = "edited"
	markedSide = "marked"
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
	saved, err := a.saveSide(e.Path, mineSide, e.Disk.Mode, mine)
	if err != nil {
		return nil, err
	}
	after, err := a.saveTheirs(e, state.Conflict{Reason: marked.Reason, Mine: saved, Marked: worktree.Describe(marked.Content, marked.Mode)})
	if err != nil {
		return nil, err
	}
	return a.stageUnsentWork(e, marked, after)
}

// saveTheirs writes the head where the user can read it, and returns the entry's sync state with the conflict.
func (a *Applier) saveTheirs(e *state.Entry, conflict state.Conflict) (state.SyncState, error) {
	if e.Head.Exists() && !e.Head.Pointer {
		theirs, err := a.store.Bytes(e.Head)
		if err == nil {
			conflict.Theirs, err = a.saveSide(e.Path, theirsSide, e.Head.Mode, theirs)
		}
		if err != nil {
			return state.SyncState{}, err
		}
	}
	return decide.AfterConflict(*e, conflict), nil
}

// saveSide writes one side of a conflict and returns its path. A link is
// written as a plain file, since its target would mean something else in that folder.
func (a *Applier) saveSide(file, side string, mode worktree.Mode, data []byte) (string, error) {
	saved := state.SidePath(file, side)
	if mode == worktree.Symlink {
		mode = worktree.Regular
	}
	if err := a.tree.Remove(saved); err != nil {
		return "", err
	}
	if err := a.tree.Create(saved, mode, data); err != nil || side != mineSide {
		return saved, err
	}
	return saved, a.tree.Flush(saved)
}
