package apply

import (
	"errors"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/rename"
)

// followMoves handles the files that either side has renamed, so that the other side's edit ends up at the new path.
func (a *Applier) followMoves(behind []*state.Entry, mayConflict func(path string) bool) error {
	contested, err := a.changedOnBothSides(behind)
	if err != nil {
		return err
	}
	theirs := a.scanner.Theirs(behind)
	if len(contested) == 0 {
		return a.followTheirMoves(theirs.ExactRenames())
	}
	edits, err := a.scanner.Edits(pathset.Set{})
	if err != nil {
		return err
	}
	// The scan leaves out a change that the head has too.
	edits = append(edits, contested...)
	slices.SortFunc(edits, state.ByPath)
	mine := a.scanner.Mine(slices.Compact(edits))
	if err := a.markDisplaced(contested, theirs.Displaced, mine.Displaced); err != nil {
		return err
	}
	theirMoves, theirErr := theirs.Renames()
	myMoves, myErr := mine.Renames()
	if err := errors.Join(theirErr, myErr); err != nil {
		return err
	}
	a.joinEqualMoves(theirMoves, myMoves)
	if err := a.followTheirMoves(theirMoves); err != nil {
		return err
	}
	return a.runSteps(len(myMoves), func(i int) (*state.Step, error) { return a.followMyMove(myMoves[i], mayConflict(myMoves[i].From)) })
}

// changedOnBothSides returns the entries whose working file, like their head, is no longer their base.
func (a *Applier) changedOnBothSides(behind []*state.Entry) (contested []*state.Entry, _ error) {
	for _, entry := range behind {
		if !entry.Base.Exists() {
			continue
		}
		switch err := a.scanner.Refresh(entry); {
		case errors.Is(err, worktree.ErrNested):
		case err != nil:
			return nil, err
		case entry.Base.Exists() && !entry.Disk.SameBytes(entry.Base.Content):
			contested = append(contested, entry)
		}
	}
	return contested, nil
}

// markDisplaced marks the files whose path one side has given to another file, as in a swap. The mark is
// saved because such a file may be held, and nothing shows the swap once the other files are up to date.
func (a *Applier) markDisplaced(contested []*state.Entry, sides ...func() (map[string]string, error)) error {
	for _, find := range sides {
		displaced, err := find()
		if err != nil {
			return err
		}
		for _, entry := range contested {
			if to := displaced[entry.Path]; to != "" {
				a.store.Edit(entry.Path).DisplacedTo = to
			}
		}
	}
	return nil
}

// joinEqualMoves gives a file that both sides renamed alike its base at the new path.
func (a *Applier) joinEqualMoves(theirs, mine []rename.Move) {
	targets := map[string]string{}
	for _, move := range mine {
		targets[move.From] = move.To
	}
	for _, move := range theirs {
		if targets[move.From] == move.To {
			a.store.Edit(move.To).TakeOver(a.store.Edit(move.From))
		}
	}
}

// followTheirMoves moves working files, which keep their base. The update then merges what else changed.
func (a *Applier) followTheirMoves(moves []rename.Move) error {
	return a.runSteps(len(moves), func(i int) (*state.Step, error) {
		move, source := moves[i], a.store.Entry(moves[i].From)
		if mode, _ := a.tree.ModeAt(move.From); !mode.IsFile() || !source.NeedsUpdate() || a.tree.IsNested(move.To) {
			return nil, nil
		}
		gone := &state.Refresh{Before: source.Base, By: source.By, Written: a.tree.BackdatedTime()}
		return &state.Step{Path: move.To, From: move.From, After: source.SyncState, Refresh: gone}, nil
	})
}

// followMyMove merges the head's edit of a file into the file that the user has renamed it to.
// If it prepares no step and the source stays behind, the update reports an edit against a deletion.
func (a *Applier) followMyMove(move rename.Move, mayConflict bool) (*state.Step, error) {
	source, target := a.store.Entry(move.From), a.store.Entry(move.To)
	if !source.NeedsUpdate() || !source.Head.Exists() || source.DisplacedTo != "" || target.Tracked() {
		return nil, nil
	}
	moved := &state.Entry{Path: move.To, Head: source.Head, By: source.By, SyncState: source.SyncState, Disk: target.Disk}
	decision, texts, err := a.decide(moved, "")
	var step *state.Step
	switch {
	case err != nil:
		return nil, err
	case decision.Action == decide.Keep, decision.Action == decide.KeepBytes:
		a.adoptHead(source)
		return nil, a.setMode(moved, decision)
	case decision.Action == decide.WriteHead:
		step, err = a.stageHead(moved, decision.Mode)
	case decision.Action == decide.WriteMerged:
		step, err = a.stageMerged(moved, decision, texts.Disk)
	case decision.IsConflict() && mayConflict:
		// The conflict is the old path's, so that its deletion is not sent before their edit has been dealt with.
		conflict := state.Conflict{Reason: decision.Reason}
		if decision.Action == decide.WriteMarkers {
			conflict, _, err = a.describePlaces(source, move.To, texts)
			if err != nil {
				return nil, err
			}
		}
		conflict.Mine, conflict.MovedTo = move.To, move.To
		return nil, a.recordConflict(source, conflict)
	}
	if step != nil {
		a.store.Edit(move.To).By = source.By
		step.After, step.Absorbs = state.SyncState{}, move.From
	}
	return step, err
}
