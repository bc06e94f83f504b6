package apply

import (
	"slices"

	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
)

// followMoves handles a file that one side moved without changing it, so that the other side's edit ends up at the new path.
func (a *Applier) followMoves(behind []*state.Entry) error {
	var removed, added, missing []decide.File
	for _, entry := range behind {
		switch {
		case !entry.Base.Exists():
			added = append(added, decide.File{Path: entry.Path, Content: entry.Head.Content})
		case !entry.Head.Exists():
			removed = append(removed, decide.File{Path: entry.Path, Content: entry.Base.Content})
		case !a.tree.Exists(entry.Path):
			missing = append(missing, decide.File{Path: entry.Path, Content: entry.Base.Content})
		}
	}
	moves := decide.PairMoves(removed, added)
	err := a.runSteps(len(removed), func(i int) (*state.Step, error) {
		from := removed[i].Path
		if mode, _, _ := a.tree.Stat(from); moves[from] == "" || !mode.IsFile() || a.tree.IsNested(moves[from]) {
			return nil, nil
		}
		source := a.store.Entry(from)
		gone := &state.Refresh{Before: source.Base, By: source.By, Written: a.tree.BackdatedTime()}
		return &state.Step{Path: moves[from], From: from, After: source.SyncState, Refresh: gone}, nil
	})
	if err != nil || len(missing) == 0 {
		return err
	}
	return a.followLocalMoves(missing)
}

// followLocalMoves writes the head's edit of a file at the path that the user has moved the file to.
func (a *Applier) followLocalMoves(missing []decide.File) error {
	edits, err := a.scanner.Edits(pathset.Set{})
	if err != nil {
		return err
	}
	var added []decide.File
	for _, entry := range edits {
		if !entry.Tracked() {
			added = append(added, decide.File{Path: entry.Path, Content: entry.Disk.Content})
		}
	}
	moves := decide.PairMoves(missing, added)
	missing = slices.DeleteFunc(missing, func(file decide.File) bool { return moves[file.Path] == "" })
	err = a.runSteps(len(missing), func(i int) (*state.Step, error) {
		source := a.store.Entry(missing[i].Path)
		target := a.store.Edit(moves[missing[i].Path])
		if target.Disk.SameBytes(source.Head.Content) {
			return nil, nil
		}
		target.By = source.By
		step := &state.Step{Path: target.Path, Expect: target.Disk.Content, Result: source.Head.Content}
		return step, a.stageBlob(step, source.Head)
	})
	for _, file := range missing {
		if source := a.store.Entry(file.Path); a.store.Entry(moves[file.Path]).Disk.SameBytes(source.Head.Content) {
			a.adoptHead(source)
		}
	}
	return err
}
