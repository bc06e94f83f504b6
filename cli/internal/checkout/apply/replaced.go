package apply

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/snapshot"
)

const replacedDir = pathrule.StateDir + "/replaced"

// A replaced file is kept until it has been unchanged for longestKept. Every command looks at each one, so beyond
// the limits the quietest go sooner, though never before shortestKept.
const (
	longestKept   = 7 * 24 * time.Hour
	shortestKept  = 10 * time.Minute
	mostKept      = 1000
	mostKeptBytes = 1 << 30
)

// keptPath is where the current plan keeps the file that it displaces from a path.
func (a *Applier) keptPath(path string) string {
	return fmt.Sprintf("%s/%s-%d", replacedDir, state.PathKey(path), a.store.PlanTime)
}

// keepIfMayBeOpen keeps the file that a step has displaced to place, unless the system says that no program has it open.
func (a *Applier) keepIfMayBeOpen(step state.Step, place string) error {
	dropsContent := step.Result.Pointer && step.Result.Sum == step.Expect.Sum
	if step.Expect.Pointer || step.Expect.Mode == worktree.Symlink || dropsContent || a.tree.Writers(place) == worktree.NoWriters {
		return nil
	}
	entry := a.store.Edit(step.Path)
	kept := state.Replaced{File: a.keptPath(step.Path), Seen: entry.Base, Base: entry.Base, Time: time.Now().Unix()}
	if step.Refresh != nil {
		kept.Seen = step.Refresh.Before
	}
	if kept.Seen.Sum != step.Expect.Sum {
		found, text, err := a.tree.Read(place, snapshot.MaxFileSize)
		if err != nil {
			return err
		}
		if found.Sum != step.Expect.Sum {
			text = nil
		}
		if kept.Seen, err = a.remember(step.Expect, text); err != nil {
			return err
		}
	}
	if err := a.tree.Overwrite(place, kept.File); err != nil {
		return err
	}
	entry.Replaced = append(entry.Replaced, kept)
	return nil
}

// remember stores a text for a later merge. Without the text, it keeps only the identity.
func (a *Applier) remember(content worktree.Content, text []byte) (state.Blob, error) {
	content.Pointer = text == nil
	return a.store.Add(content, text)
}

// rescueLateWrites looks at the kept files again, and brings what has been written to them since into the working files.
func (a *Applier) rescueLateWrites() error {
	a.lateWritesWait = false
	entries := a.store.WithReplaced()
	for _, entry := range entries {
		for _, kept := range slices.Clone(entry.Replaced) {
			if err := a.rescue(entry, kept); err != nil && !errors.Is(err, worktree.ErrNested) {
				return err
			}
		}
	}
	return a.expireReplaced(entries)
}

func (a *Applier) rescue(e *state.Entry, kept state.Replaced) error {
	found, err := a.tree.Identify(kept.File, worktree.File{Content: kept.Seen.Content, Stamp: kept.Stamp})
	switch {
	case err != nil:
		return err
	case !found.Exists():
		a.store.Edit(e.Path).ForgetReplaced(kept.File)
		return nil
	case found.Sum == kept.Seen.Sum:
		if found.Stamp != kept.Stamp {
			kept.Stamp = found.Stamp
			a.store.Edit(e.Path).UpdateReplaced(kept)
		}
		return nil
	case e.Conflict != nil, a.store.Pending.Exists():
		a.lateWritesWait = true
		return nil
	}
	err = a.runSteps(1, func(int) (*state.Step, error) { return a.stageLateWrite(a.store.Edit(e.Path), kept) })
	// The step is not made if the working file has just changed.
	a.lateWritesWait = a.lateWritesWait || slices.Contains(e.Replaced, kept)
	return err
}

// stageLateWrite merges a kept file's change into the working file, as one more unsent edit.
func (a *Applier) stageLateWrite(e *state.Entry, kept state.Replaced) (*state.Step, error) {
	old, written, oldErr := a.tree.Read(kept.File, snapshot.MaxFileSize)
	disk, working, diskErr := a.tree.Read(e.Path, snapshot.MaxFileSize)
	seen, seenErr := a.store.Bytes(kept.Seen)
	if err := cmp.Or(oldErr, diskErr, seenErr); err != nil {
		return nil, err
	}
	e.Disk = disk
	if written == nil || working == nil || kept.Seen.Pointer || disk.Pointer || disk.Mode == worktree.Symlink {
		return nil, a.stopAtLateWrite(e, kept)
	}
	merged := merge.Text(e.Path, seen, working, written, merge.Options{KeepBoth: a.store.KeepBoth})
	if merged.Conflict != "" {
		return nil, a.stopAtLateWrite(e, kept)
	}
	var err error
	if kept.Seen, err = a.remember(old.Content, written); err != nil {
		return nil, err
	}
	kept.Stamp, kept.Time = old.Stamp, time.Now().Unix()
	if bytes.Equal(merged.Content, working) {
		e.UpdateReplaced(kept)
		return nil, nil
	}
	step, err := a.stageUnsentWork(e, decide.Decision{Content: merged.Content, Mode: disk.Mode}, e.SyncState)
	if err == nil {
		step.Rescues = &kept
	}
	return step, err
}

// stopAtLateWrite makes a kept file the user's side of a conflict. The base goes back to that file's, so
// that whichever copy the user picks is merged with the head again.
func (a *Applier) stopAtLateWrite(e *state.Entry, kept state.Replaced) error {
	conflict := &state.Conflict{Reason: decide.EditedMeanwhile, Mine: state.SidePath(e.Path, state.EditedSide)}
	if e.Disk.Exists() {
		conflict.Theirs = e.Path
	}
	e.SyncState = state.SyncState{Base: kept.Base, Conflict: conflict, MayOverlap: true}
	if err := a.store.CommitDurably(); err != nil {
		return err
	}
	a.store.Edit(e.Path).ForgetReplaced(kept.File)
	return a.tree.Overwrite(kept.File, conflict.Mine)
}

// expireReplaced deletes the kept files that have been unchanged for long enough.
func (a *Applier) expireReplaced(entries []*state.Entry) error {
	type owned struct {
		state.Replaced
		path string
	}
	var all []owned
	for _, entry := range entries {
		for _, kept := range entry.Replaced {
			all = append(all, owned{kept, entry.Path})
		}
	}
	slices.SortFunc(all, func(a, b owned) int { return cmp.Compare(b.Time, a.Time) })
	var size int64
	for i, kept := range all {
		size += kept.Seen.Size
		age := time.Since(time.Unix(kept.Time, 0))
		if age < shortestKept || age < longestKept && i < mostKept && size <= mostKeptBytes {
			continue
		}
		if found, err := a.tree.Identify(kept.File, worktree.File{Content: kept.Seen.Content, Stamp: kept.Stamp}); err != nil || found.Sum != kept.Seen.Sum {
			continue
		}
		if err := a.tree.Remove(kept.File); err != nil {
			return err
		}
		a.store.Edit(kept.path).ForgetReplaced(kept.File)
	}
	return nil
}
