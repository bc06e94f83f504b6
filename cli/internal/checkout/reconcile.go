package checkout

import (
	"bytes"
	"errors"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/internal/snapshot"
)

// reconcile decides how a working file takes in its head. It returns the step
// that does so, staged, or nil if the file needs none or must wait.
func (c *Checkout) reconcile(e *state.Entry, mayConflict bool) (*state.Step, error) {
	if err := c.look(e); err != nil {
		return nil, err
	}
	if e.Disk.Mode == worktree.Obstacle && e.Head.Exists() && c.tree.RemoveIfHollow(e.Path) {
		e.Disk = worktree.File{}
	}
	disk, base, head := e.Disk.Content, e.Base.Content, e.Head.Content
	var clash state.Conflict
	switch blocker := c.blocker(e); {
	case !head.Exists() && !disk.Exists(), head.Same(base) && !disk.Same(base):
		c.adopt(e)
		return nil, nil
	case !head.Exists() && disk.Same(base):
		return &state.Step{Path: e.Path, Expect: disk}, nil
	case head.Exists() && blocker != "":
		clash = state.Conflict{Reason: FileFolder, Mine: blocker}
	case !disk.Exists() && !base.Exists():
		return c.stageHead(e, head.Mode)
	case !disk.Exists():
		clash = state.Conflict{Reason: EditDelete}
	case !head.Exists():
		clash = state.Conflict{Reason: EditDelete, Mine: e.Path}
	default:
		return c.reconcileFiles(e, mayConflict)
	}
	if !mayConflict {
		return nil, nil
	}
	return nil, c.markConflict(e, clash)
}

// reconcileFiles is for a path where both sides have a file.
func (c *Checkout) reconcileFiles(e *state.Entry, mayConflict bool) (*state.Step, error) {
	disk, base, head := e.Disk.Content, e.Base.Content, e.Head.Content
	switch sameBytes := disk.SameBytes(head); {
	case sameBytes && disk.Pointer && !head.Pointer:
		return c.stageHead(e, mergedMode(e))
	case sameBytes, head.SameBytes(base):
		return nil, c.adoptWithMode(e)
	case disk.SameBytes(base):
		return c.stageHead(e, mergedMode(e))
	}
	mine, result, err := c.mergeText(e)
	switch {
	case err != nil:
		return nil, err
	case result.Conflict == "" && bytes.Equal(result.Content, mine):
		return nil, c.adoptWithMode(e)
	case result.Conflict == "":
		return c.stageWork(e, result.Content, state.Standing{Base: e.Head})
	case !mayConflict:
		return nil, nil
	case result.Content == nil:
		return nil, c.markConflict(e, state.Conflict{Reason: result.Conflict, Mine: e.Path})
	}
	clash := state.Conflict{Reason: result.Conflict, Marked: worktree.Describe(result.Content, mergedMode(e))}
	if clash.Mine, err = c.saveSide(e.Path, mineSide, e.Disk.Mode, mine); err != nil {
		return nil, err
	}
	after, err := c.inConflict(e, clash)
	if err != nil {
		return nil, err
	}
	return c.stageWork(e, result.Content, after)
}

// mergeText reads the working file again, and merges the head into it in memory.
// A conflict without content is one that gets no markers.
func (c *Checkout) mergeText(e *state.Entry) ([]byte, merge.Result, error) {
	unmergeable := merge.Result{Conflict: Binary}
	for _, side := range []worktree.Content{e.Base.Content, e.Head.Content, e.Disk.Content} {
		if side.Pointer || side.Mode == worktree.Symlink || side.Size > snapshot.MaxFileSize {
			return nil, unmergeable, nil
		}
	}
	disk, mine, err := c.tree.Read(e.Path, snapshot.MaxFileSize)
	if err != nil || mine == nil || disk.Mode != e.Disk.Mode {
		return nil, unmergeable, err
	}
	e.Disk = disk
	base, baseErr := c.state.Bytes(e.Base)
	theirs, err := c.state.Bytes(e.Head)
	if err = errors.Join(baseErr, err); err != nil {
		return nil, unmergeable, err
	}
	options := merge.Options{KeepBoth: c.state.KeepBoth, MineLabel: "mine", TheirsLabel: Credit(e.By)}
	if e.MayOverlap || !e.Base.Exists() {
		options.KeepBoth = nil
	}
	switch {
	case e.Base.Exists():
		return mine, merge.Text(e.Path, base, theirs, mine, options), nil
	case lfs.IsBinary(mine) || lfs.IsBinary(theirs):
		return nil, unmergeable, nil
	case e.By == nil:
		// It was here before the repository's file was: markers in it would be an intrusion.
		return nil, merge.Result{Conflict: Exists}, nil
	}
	result := merge.Text(e.Path, nil, theirs, mine, options)
	if result.Conflict == "" {
		result.Content = nil
	}
	result.Conflict = BothAdded
	return mine, result, nil
}

// mergedMode keeps whichever side changed the executable bit.
func mergedMode(e *state.Entry) worktree.Mode {
	if e.Base.Exists() && e.Disk.Mode != e.Base.Mode && e.Head.Mode != worktree.Symlink {
		return e.Disk.Mode
	}
	return e.Head.Mode
}

// blocker returns the folder that is at a path, or the file that is where its folder should be.
func (c *Checkout) blocker(e *state.Entry) string {
	switch e.Disk.Mode {
	case worktree.Obstacle:
		return e.Path
	case worktree.Absent:
		for dir := range folders(e.Path) {
			if mode, _, _ := c.tree.Stat(dir); mode.IsFile() {
				return dir
			}
		}
	}
	return ""
}

// adopt makes the head the base of a working file that needs no change for it.
func (c *Checkout) adopt(e *state.Entry) {
	unchanged := e.Head.SameBytes(e.Base.Content)
	seen := e.Disk.SameBytes(e.Head.Content) && !e.Disk.Pointer || unchanged && (e.Seen || !e.Base.Pointer)
	c.state.Edit(e.Path).By = nil
	e.Standing = state.Standing{Base: e.Head, Seen: e.Head.Pointer && seen, Wanted: e.Head.Pointer && !seen && (e.Wanted || c.state.All)}
}

// adoptWithMode is adopt for a file whose executable bit the head may have changed.
func (c *Checkout) adoptWithMode(e *state.Entry) error {
	if mode := mergedMode(e); mode != e.Disk.Mode {
		if err := c.tree.SetMode(e.Path, mode); err != nil {
			return err
		}
		c.received(e, Modify, "")
	}
	c.adopt(e)
	return nil
}

// stageHead prepares to replace a working file that holds no work.
func (c *Checkout) stageHead(e *state.Entry, mode worktree.Mode) (*state.Step, error) {
	step := &state.Step{Path: e.Path, Expect: e.Disk.Content, Result: e.Head.Content, After: c.arrived(e, e.Disk.Content)}
	step.Result.Mode = mode
	return step, c.stageBlob(step, e.Head)
}

func (c *Checkout) stageBlob(step *state.Step, blob state.Blob) error {
	data, err := c.state.Bytes(blob)
	if err != nil {
		return err
	}
	return c.tree.Create(stagedPath(step.Path), step.Result.Mode, data)
}

// stageWork prepares to replace a working file with what will be the only copy of unsent work.
func (c *Checkout) stageWork(e *state.Entry, data []byte, after state.Standing) (*state.Step, error) {
	step := &state.Step{Path: e.Path, Expect: e.Disk.Content, Result: worktree.Describe(data, mergedMode(e)), After: after}
	if err := c.tree.Create(stagedPath(e.Path), step.Result.Mode, data); err != nil {
		return nil, err
	}
	return step, c.tree.Flush(stagedPath(e.Path))
}
