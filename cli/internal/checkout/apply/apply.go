// Package apply changes the working files, together with the saved state, so that a command can be
// killed at any point without losing unsent work. It leaves the server to packages authors and remote.
//
// A working file is never written in place. Its new content goes to the staging folder, the plan is
// saved, and then the two files are swapped. What the staging folder holds afterwards shows whether
// a step was made, both to this command and, if it is killed, to the next one.
package apply

import (
	"bytes"

	"bothy.example/bothy/cli/internal/checkout/authors"
	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/remote"
	"bothy.example/bothy/cli/internal/checkout/scan"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/snapshot"
)

// Effects lists what an Applier did to the user's files.
type Effects struct {
	// Received lists the repository's changes that were applied to working files.
	Received []feedback.Change
	// Backups are in BackupFolder, and Copies are among the working files.
	Backups, Copies []Saved
	BackupFolder    string
}

// Saved says where a file was moved to make room for another. As is empty if the user's side was a deletion.
type Saved struct {
	Path string `json:"path"`
	As   string `json:"as,omitempty"`
}

// Applier changes the working files of a locked checkout.
type Applier struct {
	tree        *worktree.Tree
	store       *state.Store
	scanner     *scan.Scanner
	hooks       feedback.Hooks
	findAuthors FindAuthors
	office      *remote.Office
	effects     *Effects
	// assumesWork is set by AssumeWork.
	assumesWork bool
	// lateWritesWait means that a kept file has a change which could not be brought in yet.
	lateWritesWait bool
	// arrived holds the files that WhileLoading has staged.
	arrived map[string]worktree.File
}

// FindAuthors returns who wrote their side of each place of a conflict, with nil where that is not known.
type FindAuthors func(authors.Question) []*snapshot.Author

// New returns an Applier that adds what it does to effects. Call Recover before any other method.
func New(tree *worktree.Tree, store *state.Store, hooks feedback.Hooks, findAuthors FindAuthors, office *remote.Office, effects *Effects) *Applier {
	return &Applier{tree: tree, store: store, scanner: scan.New(tree, store), hooks: hooks, findAuthors: findAuthors, office: office, effects: effects}
}

// Recover brings the state in line with what a killed command did to the files, and with what programs have written to replaced ones.
func (a *Applier) Recover() error {
	if err := a.finishRespelling(); err != nil {
		return err
	}
	if a.store.Creating {
		if err := a.recoverCreated(); err != nil {
			return err
		}
	}
	if a.HasUnfinishedPlan() {
		if err := a.recordPlan(nil); err != nil {
			return err
		}
	} else if err := a.ClearStaging(); err != nil {
		return err
	}
	return a.rescueLateWrites()
}

// HasUnfinishedPlan reports whether a plan's outcome is still to be recorded. No other plan can run until it is.
func (a *Applier) HasUnfinishedPlan() bool { return len(a.store.Plan) > 0 }

// ClearStaging deletes the staging folder, unless a plan is unfinished: the folder may then hold the only copy of a file.
func (a *Applier) ClearStaging() error {
	if a.HasUnfinishedPlan() {
		return nil
	}
	return a.tree.Remove(stagingDir)
}

// recoverCreated records the new files that were written completely, and clears away those that were not.
// A file that holds a prefix of its content is backed up, since the user could have written that too.
func (a *Applier) recoverCreated() error {
	backup := a.newBackup()
	for _, entry := range a.store.NeedingUpdate() {
		if entry.Base.Exists() {
			continue
		}
		whole, err := a.store.Bytes(entry.Head)
		if err != nil {
			return err
		}
		disk, data, err := a.tree.Read(entry.Path, int64(len(whole)))
		switch {
		case err != nil: // The next update meets the same error, and reports it.
		case disk.Content == entry.Head.Content:
			a.recordCreated(entry, disk)
		case data != nil && len(data) < len(whole) && bytes.HasPrefix(whole, data):
			if len(data) > 0 {
				err = backup(entry.Path, entry.Path)
			} else {
				err = a.tree.Remove(entry.Path)
			}
			if err != nil {
				return err
			}
		}
	}
	a.store.Creating = false
	return a.store.Commit()
}

// recordCreated records that an entry's head was written at a path that was free.
func (a *Applier) recordCreated(e *state.Entry, disk worktree.File) {
	e = a.store.Edit(e.Path)
	e.SyncState = decide.AfterWriteHead(*e, worktree.Content{}, a.store.FetchAll)
	e.Disk = disk
	e.By = nil
}

func (a *Applier) reportReceived(e *state.Entry, op feedback.Op, from string) {
	a.effects.Received = append(a.effects.Received, feedback.Change{Op: op, Path: e.Path, From: from, By: e.By})
}
