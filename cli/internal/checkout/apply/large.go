package apply

import (
	"errors"
	"fmt"
	"io"

	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// Download is the content of a large file on its way to a path.
type Download struct {
	Path string
	// Pointer identifies the content.
	Pointer worktree.Content

	staged bool
}

// StageDownload writes a download's content to the staging folder. Calls for different downloads may run concurrently.
func (a *Applier) StageDownload(d *Download, content io.Reader) error {
	d.staged = false
	file, err := a.tree.CreateEmpty(stagedPath(d.Path), d.Pointer.Mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	err = errors.Join(err, file.Close())
	d.staged = err == nil
	return err
}

// PlaceDownloads puts the completely staged downloads in place of their pointers.
// For a path in conflict, the download becomes their side.
func (a *Applier) PlaceDownloads(downloads []*Download) error {
	return a.runSteps(len(downloads), func(i int) (*state.Step, error) {
		d := downloads[i]
		if !d.staged {
			return nil, nil
		}
		entry := a.store.Edit(d.Path)
		if entry.Conflict != nil {
			theirs := state.SidePath(d.Path, state.TheirsSide)
			if err := a.tree.Overwrite(stagedPath(d.Path), theirs); err != nil {
				return nil, fmt.Errorf("keep their side of %s: %w", d.Path, err)
			}
			entry.Conflict.Theirs = theirs
			entry.WantsContent = false
			return nil, nil
		}
		a.tree.Backdate(stagedPath(d.Path))
		step := &state.Step{Path: d.Path, Expect: d.Pointer, Result: d.Pointer}
		step.Result.Pointer = false
		step.After = state.SyncState{Base: entry.Base, HadContent: entry.HadContent || entry.Base.Pointer && entry.Base.Sum == d.Pointer.Sum}
		return step, nil
	})
}

// RestorePointers replaces the downloaded large files among entries with their pointers, and
// returns the paths that it replaced. If any has an unsent edit, it replaces none.
func (a *Applier) RestorePointers(entries []*state.Entry) (replaced []string, err error) {
	var downloaded []*state.Entry
	for _, entry := range entries {
		switch {
		case !entry.Base.Pointer:
		case !entry.Disk.Exists() || entry.Disk.Pointer || a.tree.IsNested(entry.Path):
			a.store.Edit(entry.Path).WantsContent = false
		case entry.Conflict != nil || !entry.Disk.SameBytes(entry.Base.Content):
			name := a.hooks.Show(entry.Path)
			return nil, &feedback.Error{Cause: name + " has changes that were not submitted", Hint: "Submit them, or give them up: bothy discard " + name}
		default:
			downloaded = append(downloaded, entry)
		}
	}
	err = a.runSteps(len(downloaded), func(i int) (*state.Step, error) {
		entry := downloaded[i]
		step := &state.Step{Path: entry.Path, Expect: entry.Disk.Content, Result: entry.Disk.Content, After: state.SyncState{Base: entry.Base, HadContent: true}}
		step.Result.Pointer = true
		return step, a.stageBlob(step, entry.Base)
	})
	for _, entry := range downloaded {
		if entry.Disk.Pointer {
			replaced = append(replaced, entry.Path)
		} else if err == nil {
			err = feedback.InUse(a.hooks.Show(entry.Path))
		}
	}
	return replaced, err
}
