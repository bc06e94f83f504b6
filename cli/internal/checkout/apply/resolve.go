package apply

import (
	"errors"
	"fmt"
	"slices"

	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/snapshot"
)

// Choice is the side with which to resolve a conflict.
type Choice int

const (
	// AsEdited takes the working file as it is now.
	AsEdited Choice = iota
	// Mine takes the user's side of each place that is in conflict, and keeps everything else that merged.
	Mine
	// Theirs is the same for the repository's side.
	Theirs
	// WholeMine takes the user's file as it was before the conflict.
	WholeMine
	// WholeTheirs takes the repository's file.
	WholeTheirs
)

// Resolve ends conflicts, and backs up the side that is not chosen. Without force, it refuses to keep conflict
// markers, or a file that would replace their side without a merge. The next Update writes the heads.
// With places, it settles only those, which must be in one Office file.
func (a *Applier) Resolve(conflicted []*state.Entry, choice Choice, force bool, places ...string) error {
	if len(places) > 0 && (len(conflicted) != 1 || !isOfficeMerge(conflicted[0])) {
		return &feedback.Error{Cause: "--at needs exactly one workbook or Word file that has places in conflict", Hint: "In a text file, edit the conflict markers out."}
	}
	for _, entry := range conflicted {
		// The first release did not keep what it merged, so a side could only be taken whole, and would drop the other's merged edits.
		if (choice == Mine || choice == Theirs) && entry.Conflict.Marked.Exists() && entry.Conflict.Inputs == nil {
			return &feedback.Error{
				Cause: fmt.Sprintf("an older bothy made the conflict in %s, so this one cannot choose a side place by place", entry.Path), Code: bothy.CodeConflict,
				Hint: "Edit the markers out, and run bothy resolve without a side. Or add --whole, to drop all of the other side's changes to the file.",
			}
		}
	}
	return a.keepingIgnored(touchesIgnoreRules(conflicted), func() error { return a.resolve(conflicted, choice, force, places) })
}

func (a *Applier) resolve(conflicted []*state.Entry, choice Choice, force bool, places []string) error {
	backup := a.newBackup()
	var byPlace, whole []*state.Entry
	for _, entry := range conflicted {
		// For a stale save, anything but Theirs confirms that their change is to go.
		if isOfficeMerge(entry) && (choice == Theirs || entry.Conflict.Reason != decide.StaleSave && (choice == Mine || choice == AsEdited && !force)) {
			if err := a.resolveOffice(entry, choice, places, backup); err != nil {
				return err
			}
		} else if !isOfficeMerge(entry) && a.canChooseByPlace(entry, choice) {
			byPlace = append(byPlace, entry)
		} else {
			whole = append(whole, entry)
		}
	}
	var err error
	if choice == Theirs || choice == WholeTheirs {
		err = a.takeTheirs(whole, backup)
	} else {
		err = a.keepLocal(whole, choice, force, backup)
	}
	if err != nil {
		return err
	}
	return a.chooseByPlace(byPlace, choice, backup)
}

func (a *Applier) takeTheirs(entries []*state.Entry, backup saveFunc) error {
	for _, entry := range entries {
		entry.WantsContent = slices.Contains([]string{decide.Binary, decide.Unfetched, decide.StaleSave}, entry.Conflict.Reason) || isOfficeMerge(entry)
	}
	return a.dropLocal(entries, backup)
}

// endConflicts removes conflicts from the state, and then deletes their saved sides, which no longer hold any of the user's work.
func (a *Applier) endConflicts(entries []*state.Entry) error {
	for _, entry := range entries {
		a.store.Edit(entry.Path).Conflict = nil
	}
	if err := a.store.Commit(); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := a.tree.Remove(state.SidesDir(entry.Path)); err != nil {
			return err
		}
	}
	return nil
}

// hasSavedSide reports whether the user's side of a conflict is in the state folder, and not in the working file.
func (a *Applier) hasSavedSide(e *state.Entry) bool {
	return e.Conflict != nil && pathrule.Within(e.Conflict.Mine, state.ConflictsDir) && a.tree.Exists(e.Conflict.Mine)
}

// keepLocal resolves conflicts with the whole of the user's side, or as edited. It checks every path before it changes any.
func (a *Applier) keepLocal(entries []*state.Entry, choice Choice, force bool, backup saveFunc) error {
	restores := func(e *state.Entry) bool { return choice != AsEdited && a.hasSavedSide(e) }
	for _, entry := range entries {
		if err := a.scanner.Refresh(entry); err != nil && !errors.Is(err, worktree.ErrNested) {
			return err
		}
		if !force && !restores(entry) {
			if err := a.checkKeepable(entry); err != nil {
				return err
			}
		}
	}
	for _, entry := range entries {
		if err := a.keepOne(entry, restores(entry), backup); err != nil {
			return err
		}
	}
	return a.endConflicts(entries)
}

// keepOne keeps the working file or, with restore, puts the user's saved side back in its place.
func (a *Applier) keepOne(e *state.Entry, restore bool, backup saveFunc) error {
	conflict := e.Conflict
	var err error
	switch {
	case restore:
		if e.Disk.Exists() && e.Disk.Content != conflict.Marked {
			err = backup(e.Path, e.Path)
		}
		if err == nil {
			err = a.tree.Overwrite(conflict.Mine, e.Path)
		}
	case a.hasSavedSide(e):
		err = backup(e.Path, conflict.Mine)
	}
	if err != nil {
		return err
	}
	e = a.store.Edit(e.Path)
	e.HadContent = e.Base.Pointer
	e.WantsContent = false
	e.Refreshes = nil
	a.store.Vacated.Remove(e.Path)
	switch {
	case restore:
	case conflict.Reason == decide.EditedMeanwhile:
		e.MayOverlap = true
	case slices.Contains([]string{decide.FileFolder, decide.Exists, decide.BothAdded}, conflict.Reason) && !e.Disk.Exists() && a.blocker(e) == "":
		// The user has cleared the path. The repository's file was never on disk, so its absence is not a deletion.
		e.SyncState = state.SyncState{Conflict: conflict}
	}
	return nil
}

func (a *Applier) checkKeepable(e *state.Entry) error {
	name := a.hooks.Show(e.Path)
	if slices.Contains([]string{decide.Binary, decide.Unfetched, decide.Displaced}, e.Conflict.Reason) && !e.Disk.SameBytes(e.Base.Content) {
		return &feedback.Error{
			Cause: fmt.Sprintf("%s cannot be merged, so keeping yours would drop what is in theirs", name), Code: bothy.CodeConflict,
			Hint: fmt.Sprintf("To drop it anyway, add --force. Better, take theirs and redo your edit: bothy resolve --theirs %s", name),
		}
	}
	if blocker := a.blocker(e); e.Conflict.Reason == decide.FileFolder && blocker != "" && e.Base.Exists() {
		return &feedback.Error{
			Cause: fmt.Sprintf("keeping your %s would delete their %s", a.hooks.Show(blocker), name), Code: bothy.CodeConflict,
			Hint: "To keep both, rename yours and run the command again. To delete theirs, add --force.",
		}
	}
	if !e.Conflict.Marked.Exists() || e.Disk.Mode == worktree.Symlink {
		return nil
	}
	_, data, err := a.tree.Read(e.Path, snapshot.MaxFileSize)
	if err == nil && merge.HasMarkers(data) {
		return &feedback.Error{
			Cause: fmt.Sprintf("%s still has conflict markers", name), Code: bothy.CodeConflict,
			Hint: fmt.Sprintf("Edit them out (or add --force if they belong there), then run: bothy resolve %s", name),
		}
	}
	return err
}
