package apply

import (
	"errors"
	"slices"
	"time"

	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/snapshot"
)

// Leftovers is what may still hold purged content, because it holds the user's own work too.
type Leftovers struct {
	// Paths are in conflict or in use. Their copies go once that has ended.
	Paths []string
	// Backups is the folder of backups, if it has any.
	Backups string
}

// DropPurged deletes the checkout's own copies of earlier content, once a purge has been fetched. The server does not say what was purged,
// so all of them go, apart from unsent work. The caller must then call the store's Tidy, which rewrites the pack and the log.
func (a *Applier) DropPurged() (left Leftovers, _ error) {
	store := a.store
	store.Vacated.Expire(time.Now())
	if !store.Purged && len(store.Unpurged) == 0 || store.CopiesUnchecked || !store.HeadsCurrent() || a.HasUnfinishedPlan() {
		return left, nil
	}
	var entries []*state.Entry
	for _, path := range store.Unpurged {
		entries = append(entries, store.Entry(path))
	}
	if store.Purged {
		if err := a.mergeAgain(); err != nil {
			return left, err
		}
		entries = store.All()
	}
	stored := map[worktree.Sum]bool{}
	var vacated []string
	for _, entry := range entries {
		if len(entry.Refreshes) > 0 && !entry.Tracked() && !a.tree.Exists(entry.Path) {
			vacated = append(vacated, entry.Path)
		}
		done, err := a.dropCopies(entry, stored)
		if err != nil {
			return left, err
		}
		if !done {
			left.Paths = append(left.Paths, entry.Path)
		}
	}
	store.Vacated.Add(vacated)
	if !store.Purged && slices.Equal(left.Paths, store.Unpurged) {
		return Leftovers{}, nil
	}
	hasBackups, err := a.dropBackups(stored)
	if hasBackups {
		left.Backups = backupsDir
	}
	if err != nil {
		return left, err
	}
	store.Purged, store.Unpurged, store.MustRepack = false, left.Paths, true
	return left, nil
}

// mergeAgain takes back each conflict whose markers nobody has edited and whose other side is out of date, and merges with the head instead.
func (a *Applier) mergeAgain() error {
	outdated := slices.DeleteFunc(a.store.All(), func(e *state.Entry) bool {
		return e.Conflict == nil || e.Conflict.Inputs == nil || !e.Conflict.Marked.Exists() || !e.Behind() || !a.hasSavedSide(e)
	})
	if len(outdated) == 0 {
		return nil
	}
	err := a.runSteps(len(outdated), func(i int) (*state.Step, error) {
		e := outdated[i]
		file, mine, err := a.tree.Read(e.Conflict.Mine, snapshot.MaxFileSize)
		if err := errors.Join(err, a.scanner.Refresh(e)); err != nil || mine == nil || e.Disk.Content != e.Conflict.Marked {
			return nil, err
		}
		inputs := e.Conflict.Inputs
		return a.stageUnsentWork(e, decide.Decision{Content: mine, Mode: file.Mode}, state.SyncState{Base: inputs.Base, MayOverlap: inputs.MayOverlap})
	})
	undone := map[string]bool{}
	for _, e := range outdated {
		if err == nil && e.Conflict == nil {
			undone[e.Path] = true
			err = a.tree.Remove(state.SidesDir(e.Path))
		}
	}
	if err != nil {
		return err
	}
	return a.Update(func(path string) bool { return undone[path] })
}

// dropCopies forgets an entry's earlier content, and reports whether that was all of it. It adds to stored what the repository had.
func (a *Applier) dropCopies(e *state.Entry, stored map[worktree.Sum]bool) (done bool, _ error) {
	stored[e.Base.Sum] = true
	for _, refresh := range e.Refreshes {
		stored[refresh.Before.Sum] = stored[refresh.Before.Sum] || !refresh.Unsent
	}
	for _, kept := range slices.Clone(e.Replaced) {
		found, err := a.tree.Identify(kept.File, worktree.File{})
		if err != nil || found.Exists() && found.Sum != kept.Seen.Sum || a.tree.BeingWritten(kept.File) {
			continue
		}
		if err := a.tree.Remove(kept.File); err != nil {
			return false, err
		}
		a.store.Edit(e.Path).ForgetReplaced(kept.File)
	}
	if conflict := e.Conflict; conflict != nil && e.Behind() && pathrule.Within(conflict.Theirs, state.ConflictsDir) {
		if err := a.tree.Remove(conflict.Theirs); err != nil {
			return false, err
		}
		a.store.Edit(e.Path).Conflict.Theirs = ""
	}
	if e.Conflict != nil || e.Behind() {
		return false, nil
	}
	if len(e.Refreshes) > 0 {
		a.store.Edit(e.Path).ForgetEarlierTexts()
	}
	return len(e.Replaced) == 0, nil
}

// dropBackups deletes the backups of what the repository had, which are nobody's unsent work, and reports whether any others remain.
func (a *Applier) dropBackups(stored map[worktree.Sum]bool) (remain bool, _ error) {
	var paths []string
	err := a.tree.Stamps(backupsDir, func(path string, _ worktree.Stamp) error {
		paths = append(paths, path)
		return nil
	})
	for _, path := range paths {
		if found, identifyErr := a.tree.Identify(path, worktree.File{}); identifyErr != nil || !stored[found.Sum] {
			remain = true
			continue
		}
		err = errors.Join(err, a.tree.Remove(path))
		a.tree.RemoveEmptyParents(path)
	}
	return remain, err
}
