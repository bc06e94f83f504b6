package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// Downloads are put in place in batches, so that dying does not waste them all.
const (
	filesPerBatch = 200
	bytesPerBatch = 1 << 30
)

// Get replaces the pointers at or below paths with their real bytes.
// For a path in conflict, it fetches their side.
func (c *Checkout) Get(ctx context.Context, paths []string) error {
	if err := c.catchUp(ctx); err != nil {
		return err
	}
	if err := c.update(never); err != nil {
		return err
	}
	chosen, _, err := c.edits(paths)
	if err != nil {
		return err
	}
	defer c.takeStock(chosen)
	// Disk counts too, since a pointer that was copied or moved has no base.
	c.report.Affected, err = c.hydrate(ctx, func(e *state.Entry) bool { return (e.Base.Pointer || e.Disk.Pointer) && chosen.contains(e.Path) })
	return err
}

// Drop replaces the large files at or below paths with their pointers.
func (c *Checkout) Drop(ctx context.Context, paths []string) error {
	chosen, _, err := c.settledEdits(ctx, paths)
	if err != nil {
		return err
	}
	var fetched []*state.Entry
	for _, entry := range c.state.Select(func(e *state.Entry) bool { return e.Base.Pointer && chosen.contains(e.Path) }) {
		switch {
		case !entry.Disk.Exists() || entry.Disk.Pointer || c.isNested(entry.Path):
			c.state.Edit(entry.Path).Wanted = false
		case entry.Conflict != nil || !entry.Disk.SameBytes(entry.Base.Content):
			name := c.show(entry.Path)
			return &Error{Cause: name + " has changes that were not submitted", Hint: "Submit them, or give them up: bothy discard " + name}
		default:
			fetched = append(fetched, entry)
		}
	}
	err = c.carryOut(len(fetched), func(i int) (*state.Step, error) {
		entry := fetched[i]
		step := &state.Step{Path: entry.Path, Expect: entry.Disk.Content, Result: entry.Disk.Content, After: state.Standing{Base: entry.Base, Seen: true}}
		step.Result.Pointer = true
		return step, c.stageBlob(step, entry.Base)
	})
	for _, entry := range fetched {
		if entry.Disk.Pointer {
			c.report.Affected = append(c.report.Affected, entry.Path)
		} else if err == nil {
			err = c.inUse(entry.Path)
		}
	}
	return err
}

func never(string) bool { return false }

func (c *Checkout) inUse(path string) error {
	return &Error{Cause: c.show(path) + " is being written by another program", Hint: "Run the command again once that has finished."}
}

// hydrateIfPossible is for commands whose own work is done. The files stay wanted if it fails.
func (c *Checkout) hydrateIfPossible(ctx context.Context) {
	if _, err := c.hydrate(ctx, isWanted); err != nil {
		c.warn("some large files are still pointers", err)
	}
}

func isWanted(e *state.Entry) bool { return e.Wanted }

// want is content to download for an entry.
type want struct {
	entry   *state.Entry
	content worktree.Content
}

// hydrate fetches the real bytes of the entries that match, and returns the paths that it fetched.
func (c *Checkout) hydrate(ctx context.Context, match func(*state.Entry) bool) (fetched []string, err error) {
	var wants []want
	var total, done int64
	for _, entry := range c.state.Select(match) {
		if err := c.look(entry); err != nil && !errors.Is(err, worktree.ErrNested) {
			return nil, err
		}
		content := entry.Disk.Content
		if entry.Conflict != nil {
			content = entry.Base.Content
		}
		if !content.Pointer || entry.Conflict != nil && entry.Conflict.Theirs != "" || c.isNested(entry.Path) {
			c.state.Edit(entry.Path).Wanted = false
			continue
		}
		wants, total = append(wants, want{entry, content}), total+content.Size
	}
	if err := c.state.Commit(); err != nil || len(wants) == 0 || len(c.state.Plan) > 0 {
		return nil, err
	}
	progress, finish := c.progress("Fetching")
	defer finish()
	for len(wants) > 0 && err == nil {
		n, size := 0, int64(0)
		for ; n < min(len(wants), filesPerBatch) && size < bytesPerBatch; n++ {
			size += wants[n].content.Size
		}
		err = c.hydrateBatch(ctx, wants[:n], func(moved, _ int64) { progress(done+moved, total) })
		for _, w := range wants[:n] {
			if w.entry.Disk.Same(w.content) && !w.entry.Disk.Pointer || w.entry.Conflict != nil && w.entry.Conflict.Theirs != "" {
				fetched = append(fetched, w.entry.Path)
			} else if err == nil {
				err = c.inUse(w.entry.Path)
			}
		}
		wants, done = wants[n:], done+size
	}
	return fetched, err
}

func (c *Checkout) hydrateBatch(ctx context.Context, wants []want, progress bothy.Progress) error {
	repo, err := c.repo()
	if err != nil {
		return err
	}
	downloads, whole := make([]bothy.Download, len(wants)), make([]bool, len(wants))
	for i, w := range wants {
		downloads[i] = bothy.Download{Name: w.entry.Path, Object: objectOf(w.content), Save: func(content io.Reader) error {
			err := c.stageStream(w.entry.Path, w.content.Mode, content)
			whole[i] = err == nil
			return err
		}}
	}
	failure := repo.Download(ctx, downloads, progress)
	err = c.carryOut(len(wants), func(i int) (*state.Step, error) {
		if !whole[i] {
			return nil, nil
		}
		return c.placeDownload(wants[i])
	})
	return cmp.Or(err, failure, c.clearStaging())
}

func objectOf(content worktree.Content) models.LFSObject {
	return models.LFSObject{OID: content.Sum.String(), Size: content.Size}
}

func (c *Checkout) stageStream(path string, mode worktree.Mode, content io.Reader) error {
	file, err := c.tree.CreateEmpty(stagedPath(path), mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

func (c *Checkout) placeDownload(w want) (*state.Step, error) {
	entry := c.state.Edit(w.entry.Path)
	if entry.Conflict != nil {
		theirs := sidePath(entry.Path, theirsSide)
		if err := c.tree.Overwrite(stagedPath(entry.Path), theirs); err != nil {
			return nil, fmt.Errorf("keep their side of %s: %w", entry.Path, err)
		}
		entry.Conflict.Theirs, entry.Wanted = theirs, false
		return nil, nil
	}
	c.tree.Backdate(stagedPath(entry.Path))
	step := &state.Step{Path: entry.Path, Expect: w.content, Result: w.content}
	step.Result.Pointer = false
	step.After = state.Standing{Base: entry.Base, Seen: entry.Seen || entry.Base.Pointer && entry.Base.Sum == w.content.Sum}
	return step, nil
}
