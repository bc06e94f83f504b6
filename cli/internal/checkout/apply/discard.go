package apply

import (
	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
)

// Discard moves edited files to a backup. The next Update writes their heads.
func (a *Applier) Discard(entries []*state.Entry) error {
	for _, entry := range entries {
		entry.WantsContent = entry.HadContent && !entry.Disk.Pointer
	}
	return a.keepingIgnored(touchesIgnoreRules(entries), func() error { return a.dropLocal(entries, a.newBackup()) })
}

// CopyAside resolves conflicts as theirs, moves the user's sides below folder, and calls copied with each new
// path. A file that the user's .gitignore rules cover may be secret, so it goes to a backup and is never sent. So does one with purged content.
func (a *Applier) CopyAside(conflicted []*state.Entry, folder string, copied func(path string)) error {
	return a.keepingIgnored(true, func() error { return a.copyAside(conflicted, folder, copied) })
}

func (a *Applier) copyAside(conflicted []*state.Entry, folder string, copied func(path string)) error {
	// A file of the repository's in an ignored folder is no secret, but it is about to lose the base that shows that.
	shared, purged := map[string]bool{}, map[string]bool{}
	for _, entry := range conflicted {
		var err error
		if purged[entry.Path], err = a.mayHoldPurged(entry); err != nil {
			return err
		}
		entry.WantsContent = false
		if mine := entry.Conflict.Mine; mine == "" || mine == entry.Conflict.MovedTo {
			a.effects.Copies = append(a.effects.Copies, Saved{Path: entry.Path, As: mine})
		}
		if reason := entry.Conflict.Reason; reason == decide.BothAdded || reason == decide.Exists {
			if err := a.withholdIfIgnored(entry.Path); err != nil {
				return err
			}
		}
		shared[entry.Path] = !entry.Withheld && entry.Conflict.Reason != decide.FileFolder
	}
	for _, entry := range conflicted {
		if to := entry.Conflict.MovedTo; to != "" && to == entry.Conflict.Mine {
			copied(to)
		}
	}
	withholding := a.scanner.Withholding()
	var backup saveFunc
	return a.dropLocal(conflicted, func(path, file string) error {
		if purged[path] || !shared[path] && withholding.Holder(*a.store.Entry(path), pathset.Set{}) != "" {
			if backup == nil {
				backup = a.newBackup()
			}
			return backup(path, file)
		}
		place := a.unusedName(folder + "/" + path)
		a.store.Edit(place).IsCopy = true
		a.withholdCopies(path, place)
		copied(place)
		if err := a.store.Commit(); err != nil {
			return err
		}
		return a.saveAs(&a.effects.Copies, path, file, place)
	})
}

// dropLocal clears the entries' bases and then hands their files to save, so that the next Update
// writes the heads as new files. In that order, being killed in between leaves a conflict, never a deletion.
func (a *Applier) dropLocal(entries []*state.Entry, save saveFunc) error {
	for _, entry := range entries {
		// A file that a kill leaves in place must not be merged as if both sides had created it.
		overlaps := entry.Head.Exists()
		a.store.Edit(entry.Path).SyncState = state.SyncState{WantsContent: entry.WantsContent && entry.Head.Pointer, Conflict: entry.Conflict, MayOverlap: overlaps}
		if entry.Head.Exists() {
			entry.Permissions = a.tree.PermissionsOf(entry.Path)
		}
		entry.ForgetOutdatedRefreshes()
	}
	if err := a.store.Commit(); err != nil {
		return err
	}
	a.hooks.AtStage(feedback.StageBaseCleared)
	for _, entry := range entries {
		if err := a.setAside(entry, save); err != nil {
			return err
		}
	}
	a.hooks.AtStage(feedback.StageSetAside)
	return a.endConflicts(entries)
}

// setAside hands the user's side to save, along with whatever occupies the entry's path.
func (a *Applier) setAside(e *state.Entry, save saveFunc) error {
	if err := a.scanner.Refresh(e); err != nil {
		return err
	}
	occupant := e.Path
	if !e.Disk.Exists() {
		occupant = a.blocker(e)
		if !e.Head.Exists() || a.tree.RemoveIfNoFiles(occupant) {
			occupant = ""
		}
	}
	conflict := e.Conflict
	saved := a.hasSavedSide(e)
	if saved {
		if err := save(e.Path, conflict.Mine); err != nil {
			return err
		}
	}
	var err error
	switch {
	case occupant == "":
	case saved && e.Disk.Content == conflict.Marked:
		// A file with markers that nobody edited holds nothing beyond the two sides, so it needs no backup.
		err = a.tree.Overwrite(occupant, state.SidePath(e.Path, state.MarkedSide))
	default:
		err = save(occupant, occupant)
	}
	if !e.Head.Exists() {
		a.tree.RemoveEmptyParents(e.Path)
	}
	return err
}
