package checkout

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path"
	"time"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
)

// A working file is never written over. Its new content is staged, the plan is
// saved, and the two are swapped. What is then in the staging folder shows whether
// the step was made, to this command or, if it dies, to the next.
const (
	stagingDir   = pathrule.StateDir + "/tmp"
	stepsPerPlan = 500
	// writerPatience is how long a program may keep open a file that has left its place.
	writerPatience = time.Second
)

// keyOf is a short name for a path, which can stand in any folder.
func keyOf(path string) string {
	sum := sha256.Sum256([]byte(path))
	return hex.EncodeToString(sum[:6])
}

func stagedPath(path string) string { return stagingDir + "/" + keyOf(path) }
func asidePath(path string) string  { return stagedPath(path) + ".old" }

// carryOut calls plan n times, and makes the steps that it returns.
func (c *Checkout) carryOut(n int, plan func(i int) (*state.Step, error)) error {
	if len(c.state.Plan) > 0 {
		return errors.New("an earlier change to the files could not be finished")
	}
	for i := 0; i < n; {
		if err := c.tree.Tick(); err != nil {
			return err
		}
		var steps []state.Step
		for ; i < n && len(steps) < stepsPerPlan; i++ {
			step, err := plan(i)
			if err != nil {
				return errors.Join(err, c.clearStaging())
			}
			if step != nil {
				steps = append(steps, *step)
			}
		}
		if err := c.execute(steps); err != nil {
			return err
		}
	}
	return nil
}

// execute makes staged steps. It skips any whose file has changed since it was planned.
func (c *Checkout) execute(steps []state.Step) error {
	if len(steps) == 0 {
		return c.state.Commit()
	}
	c.reach(StageStaged)
	c.state.Plan = steps
	if err := c.commitPlan(steps, stagedPath); err != nil {
		return err
	}
	c.reach(StagePlanned)
	var failure error
	displaced := map[string]worktree.File{}
	for _, step := range steps {
		var err error
		if displaced[step.Path], err = c.swap(step); !worktree.IsOccupied(err) && !worktree.IsMissing(err) {
			failure = cmp.Or(failure, err)
		}
	}
	return cmp.Or(c.concludePlan(displaced), failure)
}

// commitPlan pays for durability only where unsent work is at stake. The folders
// go first, so that no record outlives the names that it speaks of: place gives those.
func (c *Checkout) commitPlan(steps []state.Step, place func(path string) string) error {
	flushed := map[string]bool{}
	for _, step := range steps {
		if dir := path.Dir(place(step.Path)); holdsWork(step) && !flushed[dir] {
			if err := c.tree.Flush(dir); err != nil && !worktree.IsMissing(err) && !errors.Is(err, worktree.ErrNested) {
				return err
			}
			flushed[dir] = true
		}
	}
	if len(flushed) > 0 {
		return c.state.CommitDurably()
	}
	return c.state.Commit()
}

func holdsWork(step state.Step) bool {
	return step.Result.Sum != step.After.Base.Sum && step.From == ""
}

// swap makes one step. It returns the file that it displaced, to save reading it again.
func (c *Checkout) swap(step state.Step) (worktree.File, error) {
	staged := stagedPath(step.Path)
	if !step.Expect.Exists() {
		defer c.reach(StageSwapped)
		return worktree.File{}, c.tree.Move(cmp.Or(step.From, staged), step.Path)
	}
	if _, ok := c.isQuiet(step.Path, c.state.Entry(step.Path).Disk, step.Expect); !ok {
		return worktree.File{}, nil
	}
	c.reach(StageChecked)
	if !step.Result.Exists() {
		defer c.reach(StageSwapped)
		return worktree.File{}, c.tree.Move(step.Path, asidePath(step.Path))
	}
	if err := c.tree.Replace(step.Path, staged, asidePath(step.Path)); err != nil {
		return worktree.File{}, err
	}
	c.reach(StageSwapped)
	// A write may have slipped in since the check. If so, swap back while that is still harmless.
	displaced, ok := c.isQuiet(staged, worktree.File{}, step.Expect)
	if !ok && displaced.Mode != worktree.Absent {
		if _, untouched := c.isQuiet(step.Path, worktree.File{}, step.Result); untouched {
			return worktree.File{}, c.tree.Replace(step.Path, staged, asidePath(step.Path))
		}
	}
	return displaced, nil
}

// isQuiet reports whether a file is as expected, with no program about to write to it.
func (c *Checkout) isQuiet(path string, known worktree.File, expect worktree.Content) (worktree.File, bool) {
	busy := c.tree.BeingWritten(path)
	found, err := c.tree.Look(path, known)
	return found, err == nil && !busy && found.Content == expect
}

// concludePlan records the steps that were made. Only then is the evidence thrown away.
func (c *Checkout) concludePlan(displaced map[string]worktree.File) error {
	steps := c.state.Plan
	for _, step := range steps {
		if err := c.conclude(step, displaced[step.Path]); err != nil {
			return err
		}
	}
	c.state.Plan = nil
	if err := c.commitPlan(steps, func(path string) string { return path }); err != nil {
		c.state.Plan = steps
		return err
	}
	c.reach(StageConcluded)
	return c.clearStaging()
}

func (c *Checkout) conclude(step state.Step, known worktree.File) error {
	if !step.Expect.Exists() {
		source, _, sourceErr := c.tree.Stat(cmp.Or(step.From, stagedPath(step.Path)))
		target, _, _ := c.tree.Stat(step.Path)
		if sourceErr == nil && source == worktree.Absent && target.IsFile() {
			c.made(step)
		}
		return nil
	}
	// The displaced file is under the staged name after an exchange, aside after
	// a plain move, and with the conflicts if an earlier attempt to conclude died.
	staged, aside, stillStaged := stagedPath(step.Path), asidePath(step.Path), false
	for _, place := range []string{staged, aside, sidePath(step.Path, editedSide)} {
		switch found, settled, err := c.awaitWriters(place, known); {
		case err != nil:
			return err
		case found.Mode == worktree.Absent:
		case settled && found.Content == step.Result && place == staged:
			stillStaged = true
		case settled && found.Content == step.Expect && !stillStaged:
			c.made(step)
			return nil
		case place == aside && c.tree.Move(aside, step.Path) == nil:
			return nil
		default:
			return c.surprise(step, place)
		}
	}
	return nil
}

// awaitWriters looks at a file once whoever had it open has finished.
func (c *Checkout) awaitWriters(path string, known worktree.File) (found worktree.File, settled bool, err error) {
	deadline := time.Now().Add(writerPatience)
	for settled = !c.tree.BeingWritten(path); !settled && time.Now().Before(deadline); settled = !c.tree.BeingWritten(path) {
		time.Sleep(time.Millisecond)
	}
	found, err = c.tree.Look(path, known)
	return found, settled, err
}

// surprise keeps a displaced file that holds a write which no plan knew of. The base
// stays, so that whichever copy the user picks is merged with the head afresh.
func (c *Checkout) surprise(step state.Step, place string) error {
	kept := sidePath(step.Path, editedSide)
	if err := c.tree.Overwrite(place, kept); err != nil {
		return err
	}
	entry := c.state.Edit(step.Path)
	entry.Conflict = &state.Conflict{Reason: EditedMeanwhile, By: entry.By, Mine: kept, Theirs: step.Path}
	if step.After.Conflict != nil {
		entry.Conflict.Marked = step.After.Conflict.Marked
	}
	return nil
}

func (c *Checkout) made(step state.Step) {
	entry := c.state.Edit(step.Path)
	switch {
	case step.From != "":
		c.received(entry, Move, step.From)
		source := c.state.Edit(step.From)
		source.Standing, source.By, source.Disk = state.Standing{}, nil, worktree.File{}
		c.tree.Prune(step.From)
	case step.After.Conflict != nil, step.Expect.Same(step.Result):
	case !step.Result.Exists():
		c.received(entry, Delete, "")
		c.tree.Prune(step.Path)
	case !step.Expect.Exists():
		c.received(entry, Add, "")
	case holdsWork(step):
		c.received(entry, Merge, "")
	default:
		c.received(entry, Modify, "")
	}
	entry.Standing, entry.Disk = step.After, worktree.File{}
	if step.Result.Exists() {
		entry.Disk = worktree.File{Content: step.Result, Stamp: c.tree.StampOf(step.Path)}
	}
	if !entry.Behind() {
		entry.By = nil
	}
}
