package checkout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/snapshot"
)

const backupsDir = pathrule.StateDir + "/backups"

// Choice is the side with which to resolve a conflict.
type Choice int

// AsEdited takes the working file as it now is.
const (
	AsEdited Choice = iota
	Mine
	Theirs
)

// Resolve ends the conflicts at or below paths. Whatever loses is kept as a backup. Without
// force, it refuses to keep conflict markers, or anything that would replace their side unseen.
func (c *Checkout) Resolve(ctx context.Context, paths []string, choice Choice, force bool) error {
	chosen, _, err := c.settledEdits(ctx, paths)
	if err != nil {
		return err
	}
	entries := c.conflicted(chosen)
	backup := c.newBackup()
	if choice == Theirs {
		for _, entry := range entries {
			entry.Wanted = entry.Conflict.Reason == Binary || entry.Conflict.Reason == Unfetched
		}
		err = c.takeHeads(entries, backup)
	} else {
		err = c.keepOwn(entries, choice, force, backup)
	}
	if err != nil {
		return err
	}
	return c.finishLocalChange(ctx, entries)
}

// Discard makes the files at or below paths what the repository has, and keeps what they were as a backup.
func (c *Checkout) Discard(ctx context.Context, paths []string) error {
	chosen, edits, err := c.settledEdits(ctx, paths)
	if err != nil {
		return err
	}
	entries := slices.Concat(edits, c.conflicted(chosen))
	for _, entry := range entries {
		entry.Wanted = entry.Seen && !entry.Disk.Pointer
	}
	if err := c.takeHeads(entries, c.newBackup()); err != nil {
		return err
	}
	return c.finishLocalChange(ctx, entries)
}

// settledEdits first learns the outcome of an unfinished submit, without which the heads mean nothing.
func (c *Checkout) settledEdits(ctx context.Context, paths []string) (selection, []*state.Entry, error) {
	if err := c.catchUp(ctx); err != nil {
		return selection{}, nil, err
	}
	return c.edits(paths)
}

func (c *Checkout) finishLocalChange(ctx context.Context, entries []*state.Entry) error {
	affected := map[string]bool{}
	for _, entry := range entries {
		c.report.Affected, affected[entry.Path] = append(c.report.Affected, entry.Path), true
	}
	slices.Sort(c.report.Affected)
	if err := c.update(func(path string) bool { return affected[path] }); err != nil {
		return err
	}
	// A file that has only come back is no news from anyone.
	c.report.Received = slices.DeleteFunc(c.report.Received, func(change Change) bool { return affected[change.Path] && change.By == nil })
	c.hydrateIfPossible(ctx)
	c.takeStock(selection{})
	return c.state.Commit()
}

// keeper moves a file to a safe place, on behalf of a path.
type keeper func(path, file string) error

// newBackup returns a keeper with a folder of its own, named for the time.
func (c *Checkout) newBackup() keeper {
	c.report.BackupFolder = c.unusedName(backupsDir + "/" + time.Now().UTC().Format("20060102-150405"))
	return func(path, file string) error {
		return c.keep(&c.report.Backups, path, file, c.report.BackupFolder+"/"+path)
	}
}

func (c *Checkout) keep(list *[]Saved, path, file, wanted string) error {
	place := c.unusedName(wanted)
	if err := c.tree.Move(file, place); err != nil {
		return err
	}
	*list = append(*list, Saved{Path: path, As: place})
	return nil
}

// unusedName numbers a name that is taken, and any folder above it whose name a file has.
func (c *Checkout) unusedName(wanted string) string {
	return c.numbered(wanted, func(mode worktree.Mode) bool { return mode != worktree.Absent })
}

func (c *Checkout) numbered(wanted string, taken func(worktree.Mode) bool) string {
	if dir, name := split(wanted); dir != "" {
		wanted = c.numbered(dir, worktree.Mode.IsFile) + "/" + name
	}
	stem, extension := splitExtension(wanted)
	for n := 2; ; n++ {
		if mode, _, _ := c.tree.Stat(wanted); !taken(mode) {
			return wanted
		}
		wanted = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// takeHeads gives up the working files' bases and hands the files to keep, so that
// the next update writes the heads afresh. Dying in between leaves a conflict, never a deletion.
func (c *Checkout) takeHeads(entries []*state.Entry, keep keeper) error {
	for _, entry := range entries {
		c.state.Edit(entry.Path).Standing = state.Standing{Wanted: entry.Wanted && entry.Head.Pointer, Conflict: entry.Conflict}
	}
	if err := c.state.Commit(); err != nil {
		return err
	}
	c.reach(StageGivenUp)
	for _, entry := range entries {
		if err := c.setAside(entry, keep); err != nil {
			return err
		}
	}
	c.reach(StageSetAside)
	return c.endConflicts(entries)
}

// endConflicts forgets them before it deletes their sides, none of which is the user's any more.
func (c *Checkout) endConflicts(entries []*state.Entry) error {
	for _, entry := range entries {
		c.state.Edit(entry.Path).Conflict = nil
	}
	err := c.state.Commit()
	for _, entry := range entries {
		if err == nil {
			err = c.tree.Remove(sidesDir(entry.Path))
		}
	}
	return err
}

// hasSavedSide reports whether the user's side of a conflict is kept apart from the working file.
func (c *Checkout) hasSavedSide(e *state.Entry) bool {
	return e.Conflict != nil && pathrule.Within(e.Conflict.Mine, conflictsDir) && c.tree.Exists(e.Conflict.Mine)
}

func (c *Checkout) setAside(e *state.Entry, keep keeper) error {
	if err := c.look(e); err != nil {
		return err
	}
	own := e.Path
	if !e.Disk.Exists() {
		if own = c.blocker(e); !e.Head.Exists() || c.tree.RemoveIfHollow(own) {
			own = ""
		}
	}
	clash, saved := e.Conflict, c.hasSavedSide(e)
	if saved {
		if err := keep(e.Path, clash.Mine); err != nil {
			return err
		}
	}
	var err error
	switch {
	case own == "":
	case saved && e.Disk.Content == clash.Marked:
		// Untouched markers hold nothing that the two sides do not.
		err = c.tree.Overwrite(own, sidePath(e.Path, "marked"))
	default:
		err = keep(own, own)
	}
	if !e.Head.Exists() {
		c.tree.Prune(e.Path)
	}
	return err
}

// keepOwn checks every path before it changes any.
func (c *Checkout) keepOwn(entries []*state.Entry, choice Choice, force bool, backup keeper) error {
	restores := func(e *state.Entry) bool { return choice == Mine && c.hasSavedSide(e) }
	for _, entry := range entries {
		if err := c.look(entry); err != nil && !errors.Is(err, worktree.ErrNested) {
			return err
		}
		if !force && !restores(entry) {
			if err := c.checkKeepable(entry); err != nil {
				return err
			}
		}
	}
	for _, entry := range entries {
		var err error
		clash, restored := entry.Conflict, restores(entry)
		switch {
		case restored:
			if entry.Disk.Exists() && entry.Disk.Content != clash.Marked {
				err = backup(entry.Path, entry.Path)
			}
			if err == nil {
				err = c.tree.Overwrite(clash.Mine, entry.Path)
			}
		case c.hasSavedSide(entry):
			err = backup(entry.Path, clash.Mine)
		}
		if err != nil {
			return err
		}
		c.state.Edit(entry.Path).Seen, entry.Wanted = entry.Base.Pointer, false
		switch {
		case restored:
		case clash.Reason == EditedMeanwhile:
			entry.MayOverlap = true
		case slices.Contains([]string{FileFolder, Exists, BothAdded}, clash.Reason) && !entry.Disk.Exists() && c.blocker(entry) == "":
			// The user has made room for their file, which has never been here, and so is not deleted.
			entry.Standing = state.Standing{Conflict: clash}
		}
	}
	return c.endConflicts(entries)
}

func (c *Checkout) checkKeepable(e *state.Entry) error {
	name := c.show(e.Path)
	if reason := e.Conflict.Reason; (reason == Binary || reason == Unfetched) && !e.Disk.SameBytes(e.Base.Content) {
		return &Error{
			Cause: fmt.Sprintf("%s cannot be merged, so keeping yours would drop what is in theirs", name), Code: bothy.CodeConflict,
			Hint: fmt.Sprintf("To drop it anyway, add --force. Better, take theirs and redo your edit: bothy resolve --theirs %s", name),
		}
	}
	if blocker := c.blocker(e); e.Conflict.Reason == FileFolder && blocker != "" && e.Base.Exists() {
		return &Error{
			Cause: fmt.Sprintf("keeping your %s would delete their %s", c.show(blocker), name), Code: bothy.CodeConflict,
			Hint: "To keep both, rename yours and run the command again. To delete theirs, add --force.",
		}
	}
	if !e.Conflict.Marked.Exists() || e.Disk.Mode == worktree.Symlink {
		return nil
	}
	_, data, err := c.tree.Read(e.Path, snapshot.MaxFileSize)
	if err == nil && merge.HasMarkers(data) {
		return &Error{
			Cause: fmt.Sprintf("%s still has conflict markers", name), Code: bothy.CodeConflict,
			Hint: fmt.Sprintf("Edit them out (or add --force if they belong there), then run: bothy resolve %s", name),
		}
	}
	return err
}
