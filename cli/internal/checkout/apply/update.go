package apply

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/remote"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// A file that changes while it is being merged is tried mergeRounds times, and then left for the next sync.
const (
	mergeRounds = 4
	mergePause  = 5 * time.Millisecond
)

// NoConflicts is the argument of Update with which it records no conflict.
func NoConflicts(string) bool { return false }

// Update merges the heads into the working files. If that would be a conflict and mayConflict
// returns false for the path, the file is left alone and keeps its old base.
func (a *Applier) Update(mayConflict func(path string) bool) error {
	a.noteChangesDuringWork()
	return a.UpdateAfterSendingAll(mayConflict)
}

// UpdateAfterSendingAll is Update for a checkout that is known to have no unsent work, which saves looking for any.
func (a *Applier) UpdateAfterSendingAll(mayConflict func(path string) bool) error {
	if a.store.Purged {
		a.forgetPurgedNames()
	}
	return a.stoppingPurgedCopies(func() error { return a.mergeHeads(mayConflict) })
}

func (a *Applier) mergeHeads(mayConflict func(path string) bool) error {
	if err := a.scanner.RecheckStaleSaves(); err != nil {
		return err
	}
	if behind := a.store.NeedingUpdate(); len(behind) > 0 && a.store.HeadsCurrent() {
		respelling := a.findRespelling(behind)
		err := a.keepingIgnored(touchesIgnoreRules(behind) || len(respelling.names) > 0, func() error { return a.update(respelling, mayConflict) })
		if err != nil {
			return err
		}
	}
	if a.lateWritesWait {
		return a.rescueLateWrites()
	}
	return nil
}

func (a *Applier) update(respelling respelling, mayConflict func(path string) bool) error {
	if err := a.respell(respelling); err != nil {
		return err
	}
	behind := a.store.NeedingUpdate()
	if err := a.followMoves(behind, mayConflict); err != nil {
		return err
	}
	// Existing files go first, because deleting one can free its name for a folder.
	var existing, added []*state.Entry
	for _, entry := range behind {
		if entry.Base.Exists() {
			existing = append(existing, entry)
		} else if entry.Head.Exists() {
			added = append(added, entry)
		}
	}
	if err := a.updateAll(existing, mayConflict); err != nil {
		return err
	}
	if err := a.createAll(added); err != nil {
		return err
	}
	return a.updateAll(added, mayConflict)
}

func (a *Applier) updateAll(entries []*state.Entry, mayConflict func(path string) bool) error {
	for round := range mergeRounds {
		var attempted []*state.Entry
		err := a.runSteps(len(entries), func(i int) (*state.Step, error) {
			entry := entries[i]
			if !entry.NeedsUpdate() {
				return nil, nil
			}
			step, err := a.prepareUpdate(entry, mayConflict(entry.Path))
			if errors.Is(err, worktree.ErrNested) {
				return nil, nil
			}
			if step != nil {
				attempted = append(attempted, entry)
			}
			return step, err
		})
		entries = slices.DeleteFunc(attempted, func(e *state.Entry) bool { return !e.NeedsUpdate() })
		if err != nil || len(entries) == 0 {
			return err
		}
		time.Sleep(mergePause << round)
	}
	return nil
}

// prepareUpdate gathers the facts about one path, asks package decide, and stages the result.
// It returns nil if the file needs no step, or must wait.
func (a *Applier) prepareUpdate(e *state.Entry, mayConflict bool) (*state.Step, error) {
	if err := a.scanner.Refresh(e); err != nil {
		return nil, err
	}
	if !e.Head.Exists() && e.Disk.Exists() && !e.Disk.Same(e.Base.Content) && !a.store.Readable().Shows(e.Path) {
		// Nobody deleted the file: the token may no longer read it. The edit keeps its base, to merge if the token may again.
		a.store.SetHead(e.Path, e.Base, nil)
		return nil, nil
	}
	if err := a.withholdIfShadowed(e); err != nil {
		return nil, err
	}
	if e.Disk.Mode == worktree.Obstacle && e.Head.Exists() && a.tree.RemoveIfNoFiles(e.Path) {
		e.Disk = worktree.File{}
	}
	decision, texts, err := a.decide(e, a.blocker(e))
	if err != nil {
		return nil, err
	}
	if decision.Reason == decide.Binary && remote.CanMerge(*e) {
		return a.prepareOfficeUpdate(e, mayConflict)
	}
	// A merge would hide that the file lacks an earlier change.
	if isStale, err := a.stopAtStaleSave(e, texts, mayConflict); isStale || err != nil {
		return nil, err
	}
	if decision.IsConflict() && !mayConflict {
		return nil, nil
	}
	replaces := slices.Contains([]decide.Action{decide.Delete, decide.WriteHead, decide.WriteMerged}, decision.Action)
	if replaces && e.Disk.Exists() && !e.Disk.Pointer && a.scanner.LockFile(e.Path) != "" {
		return nil, nil
	}
	switch decision.Action {
	case decide.Keep, decide.KeepBytes:
		if err := a.setMode(e, decision); err != nil {
			return nil, err
		}
		a.adoptHead(e)
		return nil, nil
	case decide.Delete:
		return &state.Step{Path: e.Path, Expect: e.Disk.Content, Refresh: a.refreshToHead(e)}, nil
	case decide.WriteHead:
		return a.stageHead(e, decision.Mode)
	case decide.WriteMerged:
		return a.stageMerged(e, decision, texts.Disk)
	case decide.WriteMarkers:
		return a.stageMarkers(e, decision, texts)
	case decide.Conflict:
		return nil, a.recordConflict(e, state.Conflict{Reason: decision.Reason, Mine: decision.Mine, MovedTo: e.DisplacedTo})
	}
	return nil, fmt.Errorf("update %s: unexpected action %d", e.Path, decision.Action)
}

// decide also returns the texts that the decision was made from, if they were needed and could be read.
func (a *Applier) decide(e *state.Entry, blocker string) (decide.Decision, *decide.Texts, error) {
	if decision := decide.Update(*e, blocker); decision.Action != decide.CompareTexts {
		return decision, nil, nil
	}
	if e.Withheld && !e.Base.Exists() && e.By != nil {
		// The file may be secret, so it is not mixed with theirs.
		return decide.Decision{Action: decide.Conflict, Reason: decide.BothAdded, Mine: e.Path}, nil, nil
	}
	texts, err := a.scanner.Texts(e)
	if err != nil {
		return decide.Decision{}, nil, err
	}
	return decide.Merge(*e, texts, a.store.KeepBoth), texts, nil
}

// stopAtStaleSave reports whether a file is a stale save, and records that as a conflict if it may.
func (a *Applier) stopAtStaleSave(e *state.Entry, texts *decide.Texts, mayConflict bool) (bool, error) {
	if texts == nil {
		return false, nil
	}
	conflict, err := a.scanner.StaleSave(e, texts.Disk)
	if conflict != nil && mayConflict {
		err = a.scanner.RecordStaleSave(e, conflict)
	}
	return conflict != nil, err
}

// blocker returns the folder that is at an entry's path, or the file that is where one of its folders should be.
func (a *Applier) blocker(e *state.Entry) string {
	switch e.Disk.Mode {
	case worktree.Obstacle:
		return e.Path
	case worktree.Absent:
		for dir := range pathset.Parents(e.Path) {
			if mode, _ := a.tree.ModeAt(dir); mode.IsFile() {
				return dir
			}
		}
	}
	return ""
}

// adoptHead makes the head the base of a working file that needs no change.
func (a *Applier) adoptHead(e *state.Entry) {
	e = a.store.Edit(e.Path)
	if e.Disk.SameBytes(e.Head.Content) {
		e.ForgetOutdatedRefreshes()
	}
	e.SyncState = decide.AfterKeep(*e, a.store.FetchAll)
	e.By = nil
}

// setMode changes the executable bit of a file that keeps its bytes, if the decision says so.
func (a *Applier) setMode(e *state.Entry, decision decide.Decision) error {
	if decision.Action != decide.KeepBytes || decision.Mode == e.Disk.Mode {
		return nil
	}
	if err := a.tree.SetMode(e.Path, decision.Mode); err != nil {
		return err
	}
	a.reportReceived(e, feedback.Modify, "")
	return nil
}

// stageHead prepares to replace a working file that has no local edit.
func (a *Applier) stageHead(e *state.Entry, mode worktree.Mode) (*state.Step, error) {
	after := decide.AfterWriteHead(*e, e.Disk.Content, a.store.FetchAll)
	step := &state.Step{Path: e.Path, Expect: e.Disk.Content, Result: e.Head.Content, After: after, Refresh: a.refreshToHead(e)}
	step.Result.Mode = mode
	return step, a.stageBlob(step, e.Head)
}

func (a *Applier) stageBlob(step *state.Step, blob state.Blob) error {
	data, err := a.store.Bytes(blob)
	if err != nil {
		return err
	}
	return a.tree.Create(stagedPath(step.Path), step.Result.Mode, data)
}

// stageMerged prepares to replace a working file, which holds mine, with the result of a clean merge.
func (a *Applier) stageMerged(e *state.Entry, merged decide.Decision, mine []byte) (*state.Step, error) {
	step, err := a.stageUnsentWork(e, merged, state.SyncState{Base: e.Head})
	if err == nil {
		step.Refresh, err = a.refreshToMerged(e, mine, merged.Content)
	}
	return step, err
}

// stageUnsentWork prepares to replace a working file with a merge result. It syncs the
// staged file, which is about to be the only copy of the user's edit.
func (a *Applier) stageUnsentWork(e *state.Entry, merged decide.Decision, after state.SyncState) (*state.Step, error) {
	step := &state.Step{Path: e.Path, Expect: e.Disk.Content, Result: worktree.Describe(merged.Content, merged.Mode), After: after, KeptBoth: merged.KeptBoth}
	if err := a.tree.Create(stagedPath(e.Path), merged.Mode, merged.Content); err != nil {
		return nil, err
	}
	return step, a.tree.Flush(stagedPath(e.Path))
}
