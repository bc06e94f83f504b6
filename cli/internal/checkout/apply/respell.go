package apply

import (
	"fmt"
	"path"
	"slices"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/rename"
)

// respelling brings names to the repository's spelling, on a filesystem that ignores case or normal form. There, a new
// path can lead to a file or folder that is here under another spelling. Unless the two are made one first, an update
// takes one file for two, and the next scan takes the spelling on disk for a rename by the user.
type respelling struct {
	// names are the files and folders to rename on disk, outermost first.
	names []string
	// moves take the state of working files to their new paths.
	moves []rename.Move
}

func (a *Applier) findRespelling(behind []*state.Entry) (found respelling) {
	speller := a.tree.NewSpeller()
	// arriving maps the folded path of each new file or folder that leads to something on disk to its own spelling.
	arriving := map[string]string{}
	for _, entry := range behind {
		if entry.Base.Exists() || !speller.MayFold(entry.Path) {
			continue
		}
		for prefix := range pathset.Prefixes(entry.Path) {
			onDisk := speller.OnDisk(prefix)
			if onDisk == "" {
				break
			}
			key := pathrule.Fold(prefix)
			if arriving[key] == "" && norm.NFC.String(path.Base(onDisk)) != norm.NFC.String(path.Base(prefix)) {
				found.names = append(found.names, prefix)
			}
			arriving[key] = prefix
		}
	}
	if len(arriving) == 0 {
		return found
	}
	found.names = a.withoutOwnRenames(found.names)
	for _, entry := range slices.Concat(behind, a.store.Conflicted(pathset.Set{})) {
		if to := respelledPath(entry.Path, arriving, speller); to != "" && !entry.Head.Exists() && !a.store.Entry(to).Base.Exists() {
			found.moves = append(found.moves, rename.Move{From: entry.Path, To: to})
		}
	}
	return found
}

// withoutOwnRenames leaves out the folders that the checkout already has under the repository's spelling, since the user must have changed it.
func (a *Applier) withoutOwnRenames(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	had := map[string]bool{}
	for file := range a.store.TrackedPaths() {
		if a.store.Peek(file).Base.Exists() {
			for dir := range pathset.Parents(file) {
				had[dir] = true
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return had[name] })
}

// respelledPath returns a file's path with the spelling of the deepest arriving name that leads to it, or "" if that is no change.
func respelledPath(file string, arriving map[string]string, speller *worktree.Speller) (respelled string) {
	for prefix := range pathset.Prefixes(file) {
		to := arriving[pathrule.Fold(prefix)]
		if to != "" && to != prefix && speller.OnDisk(to) == speller.OnDisk(prefix) {
			respelled = to + file[len(prefix):]
		}
	}
	return respelled
}

func (a *Applier) respell(r respelling) error {
	if len(r.names)+len(r.moves) == 0 {
		return nil
	}
	for _, move := range r.moves {
		a.moveState(a.store.Edit(move.From), a.store.Edit(move.To))
	}
	a.store.Respelling = r.names
	if err := a.store.CommitDurably(); err != nil {
		return err
	}
	a.hooks.AtStage(feedback.StageRespelling)
	return a.finishRespelling()
}

// moveState makes a working file another path's, although it is the same file on disk.
func (a *Applier) moveState(source, target *state.Entry) {
	if target.Head.Exists() {
		a.reportReceived(target, feedback.Move, source.Path)
	} else {
		target.By = source.By
	}
	if conflict := source.Conflict; conflict != nil {
		for _, side := range []*string{&conflict.Mine, &conflict.Theirs} {
			if *side == source.Path {
				*side = target.Path
			}
		}
	}
	target.TakeOver(source)
	if !target.Behind() {
		target.By = nil
	}
}

// finishRespelling renames the names that the state lists.
func (a *Applier) finishRespelling() error {
	if len(a.store.Respelling) == 0 {
		return nil
	}
	for _, name := range a.store.Respelling {
		spare := pathrule.StateDir + "/respelling-" + state.PathKey(name)
		if err := a.tree.Respell(name, spare); worktree.IsOccupied(err) {
			return &feedback.Error{
				Cause: fmt.Sprintf("%s was created again while bothy was renaming it", a.hooks.Show(name)),
				Hint:  fmt.Sprintf("Give the new one another name, and run the command again. The old one then comes back from %s.", a.hooks.Show(spare)),
			}
		} else if err != nil {
			return err
		}
	}
	a.store.Respelling = nil
	return a.store.Commit()
}
