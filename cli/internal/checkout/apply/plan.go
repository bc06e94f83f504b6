package apply

import (
	"cmp"
	"errors"
	"path"
	"time"

	"bothy.example/bothy/cli/internal/checkout/decide"
	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
)

const (
	stagingDir   = pathrule.StateDir + "/tmp"
	stepsPerPlan = 500
	// writerTimeout is how long to wait for another program to close a file that has been replaced.
	writerTimeout = time.Second
)

func stagedPath(path string) string { return stagingDir + "/" + state.PathKey(path) }
func asidePath(path string) string  { return stagedPath(path) + ".old" }

// runSteps calls prepare n times, and makes the steps that it returns, in plans of at most stepsPerPlan.
// prepare stages a step's new content, and returns nil if there is nothing to do.
func (a *Applier) runSteps(n int, prepare func(i int) (*state.Step, error)) error {
	if a.HasUnfinishedPlan() {
		return errors.New("an earlier change to the files could not be finished")
	}
	for i := 0; i < n; {
		if err := a.tree.ReadClock(); err != nil {
			return err
		}
		var steps []state.Step
		for ; i < n && len(steps) < stepsPerPlan; i++ {
			step, err := prepare(i)
			if err != nil {
				return errors.Join(err, a.ClearStaging())
			}
			if step != nil {
				steps = append(steps, *step)
			}
		}
		if err := a.runPlan(steps); err != nil {
			return err
		}
	}
	return nil
}

// runPlan saves staged steps, makes them, and records the outcome. It skips a step whose file has changed since it was prepared.
func (a *Applier) runPlan(steps []state.Step) error {
	if len(steps) == 0 {
		return a.store.Commit()
	}
	a.hooks.AtStage(feedback.StageStaged)
	a.store.Plan, a.store.PlanTime = steps, time.Now().UnixNano()
	if err := a.commitPlan(steps, stagedPath); err != nil {
		return err
	}
	a.hooks.AtStage(feedback.StagePlanned)
	var failure error
	displaced := map[string]worktree.File{}
	for _, step := range steps {
		file, err := a.swap(step)
		displaced[step.Path] = file
		if !worktree.IsOccupied(err) && !worktree.IsMissing(err) {
			failure = cmp.Or(failure, err)
		}
	}
	return cmp.Or(a.recordPlan(displaced), failure)
}

// commitPlan commits the state, with an fsync only if a step holds unsent work. It first syncs the
// folders of those steps' files, so that after a power cut the state never refers to a name that
// was lost. location says where the new content of a path is now.
func (a *Applier) commitPlan(steps []state.Step, location func(path string) string) error {
	flushed := map[string]bool{}
	for _, step := range steps {
		if dir := path.Dir(location(step.Path)); holdsUnsentWork(step) && !flushed[dir] {
			if err := a.tree.Flush(dir); err != nil && !worktree.IsMissing(err) && !errors.Is(err, worktree.ErrNested) {
				return err
			}
			flushed[dir] = true
		}
	}
	if len(flushed) > 0 {
		return a.store.CommitDurably()
	}
	return a.store.Commit()
}

func holdsUnsentWork(step state.Step) bool {
	return step.Result.Sum != step.After.Base.Sum && step.From == ""
}

// swap makes one step. It returns the identity of the file that it displaced, to save reading that again.
func (a *Applier) swap(step state.Step) (worktree.File, error) {
	staged := stagedPath(step.Path)
	if !step.Expect.Exists() {
		defer a.hooks.AtStage(feedback.StageSwapped)
		return worktree.File{}, a.tree.Move(cmp.Or(step.From, staged), step.Path)
	}
	if _, ok := a.isUntouched(step.Path, a.store.Entry(step.Path).Disk, step.Expect); !ok {
		return worktree.File{}, nil
	}
	a.hooks.AtStage(feedback.StageChecked)
	if !step.Result.Exists() {
		defer a.hooks.AtStage(feedback.StageSwapped)
		return worktree.File{}, a.tree.Move(step.Path, asidePath(step.Path))
	}
	if err := a.tree.Inherit(staged, step.Path); err != nil {
		return worktree.File{}, err
	}
	if err := a.tree.Replace(step.Path, staged, asidePath(step.Path)); err != nil {
		return worktree.File{}, err
	}
	a.hooks.AtStage(feedback.StageSwapped)
	// A program may have written to the old file since the check. If so, swap back, unless the new file was written to as well.
	displaced, ok := a.isUntouched(staged, worktree.File{}, step.Expect)
	if !ok && displaced.Mode != worktree.Absent {
		if _, untouched := a.isUntouched(step.Path, worktree.File{}, step.Result); untouched {
			return worktree.File{}, a.tree.Replace(step.Path, staged, asidePath(step.Path))
		}
	}
	return displaced, nil
}

// isUntouched reports whether a file has the expected content and no program has it open for writing.
func (a *Applier) isUntouched(path string, known worktree.File, expect worktree.Content) (worktree.File, bool) {
	busy := a.tree.BeingWritten(path)
	found, err := a.tree.Identify(path, known)
	return found, err == nil && !busy && found.Content == expect
}

// recordPlan works out from the staging folder which steps were made, and saves that. Only then does it clear the folder.
func (a *Applier) recordPlan(displaced map[string]worktree.File) error {
	steps := a.store.Plan
	for _, step := range steps {
		if err := a.recordOutcome(step, displaced[step.Path]); err != nil {
			return err
		}
	}
	a.store.Plan = nil
	if err := a.commitPlan(steps, func(path string) string { return path }); err != nil {
		a.store.Plan = steps
		return err
	}
	a.hooks.AtStage(feedback.StageRecorded)
	return a.ClearStaging()
}

func (a *Applier) recordOutcome(step state.Step, known worktree.File) error {
	if !step.Expect.Exists() {
		source, sourceErr := a.tree.ModeAt(cmp.Or(step.From, stagedPath(step.Path)))
		target, _ := a.tree.ModeAt(step.Path)
		if sourceErr == nil && source == worktree.Absent && target.IsFile() {
			a.recordMade(step)
		}
		return nil
	}
	// The displaced file has the staged name after an atomic exchange, and the aside name after a plain
	// move. It is with the conflicts or the kept files if a command was killed while it was recording this step.
	staged, aside := stagedPath(step.Path), asidePath(step.Path)
	stillStaged := false
	for _, place := range []string{staged, aside, state.SidePath(step.Path, state.EditedSide), a.keptPath(step.Path)} {
		switch found, closed, err := a.awaitWriters(place, known); {
		case err != nil:
			return err
		case found.Mode == worktree.Absent:
		case closed && found.Content == step.Result && place == staged:
			stillStaged = true
		case closed && found.Content == step.Expect && !stillStaged:
			if err := a.keepIfMayBeOpen(step, place); err != nil {
				return err
			}
			a.recordMade(step)
			return nil
		case place == aside && a.tree.Move(aside, step.Path) == nil:
			return nil
		default:
			return a.keepConcurrentEdit(step, place)
		}
	}
	return nil
}

// awaitWriters identifies a file once no program has it open for writing. closed is false if the wait timed out.
func (a *Applier) awaitWriters(path string, known worktree.File) (found worktree.File, closed bool, err error) {
	deadline := time.Now().Add(writerTimeout)
	closed = !a.tree.BeingWritten(path)
	for !closed && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
		closed = !a.tree.BeingWritten(path)
	}
	found, err = a.tree.Identify(path, known)
	return found, closed, err
}

// keepConcurrentEdit records a conflict for a displaced file that was written to while the plan ran.
// The base stays as it was, so that whichever copy the user picks is merged with the head again.
func (a *Applier) keepConcurrentEdit(step state.Step, place string) error {
	kept := state.SidePath(step.Path, state.EditedSide)
	if err := a.tree.Overwrite(place, kept); err != nil {
		return err
	}
	entry := a.store.Edit(step.Path)
	entry.Conflict = &state.Conflict{Reason: decide.EditedMeanwhile, By: entry.By, Mine: kept, Theirs: step.Path}
	if step.After.Conflict != nil {
		entry.Conflict.Marked = step.After.Conflict.Marked
	}
	return nil
}

// recordMade updates the state, and the effects, for a step that was made.
func (a *Applier) recordMade(step state.Step) {
	entry := a.store.Edit(step.Path)
	switch {
	case step.From != "":
		a.reportReceived(entry, feedback.Move, step.From)
		source := a.store.Edit(step.From)
		entry.TakeOver(source)
		if step.Refresh != nil {
			source.AddRefresh(*step.Refresh)
		}
		a.tree.RemoveEmptyParents(step.From)
	case step.Rescues != nil:
		entry.UpdateReplaced(*step.Rescues)
	case step.Resolves != "":
		a.store.Edit(step.Resolves).Conflict = nil
	case step.After.Conflict != nil, step.Expect.Same(step.Result):
	case !step.Result.Exists():
		a.reportReceived(entry, feedback.Delete, "")
		a.tree.RemoveEmptyParents(step.Path)
	case !step.Expect.Exists():
		a.reportReceived(entry, feedback.Add, "")
	case holdsUnsentWork(step):
		a.effects.Received = append(a.effects.Received, feedback.Change{Op: feedback.Merge, Path: entry.Path, By: entry.By, KeptBoth: step.KeptBoth})
	default:
		a.reportReceived(entry, feedback.Modify, "")
	}
	if step.Refresh != nil && step.From == "" {
		entry.AddRefresh(*step.Refresh)
	}
	if step.Absorbs != "" {
		a.adoptHead(a.store.Entry(step.Absorbs))
	}
	entry.SyncState = step.After
	entry.Disk = worktree.File{}
	if step.Result.Exists() {
		entry.Disk = worktree.File{Content: step.Result, Stamp: a.tree.StampOf(step.Path)}
	}
	if !entry.Behind() {
		entry.By = nil
	}
}
