package apply

import (
	"cmp"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/cli/internal/checkout/feedback"
	"bothy.example/bothy/cli/internal/checkout/pathset"
	"bothy.example/bothy/cli/internal/checkout/state"
	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// createsPerTask divides the work by count and not by folder, so that one large folder uses every core too.
const createsPerTask = 256

// createAll writes new files directly, without a plan.
// It skips a path where something is in the way, which updateAll then deals with.
func (a *Applier) createAll(entries []*state.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	a.store.Creating = true
	if err := errors.Join(a.store.Commit(), a.tree.ReadClock()); err != nil {
		return err
	}
	made := make([]worktree.File, len(entries))
	if err := a.moveArrivals(entries, made); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < len(entries); start += createsPerTask {
		end := min(start+createsPerTask, len(entries))
		group.Go(func() error { return a.createSome(entries[start:end], made[start:end]) })
	}
	failure := group.Wait()
	a.hooks.AtStage(feedback.StageCreated)
	for i, entry := range entries {
		if made[i].Exists() {
			a.reportReceived(entry, feedback.Add, "")
			a.recordCreated(entry, made[i])
		}
	}
	a.store.Creating = false
	return cmp.Or(failure, a.store.Commit())
}

// createSome opens each folder once for a run of entries that are in it.
func (a *Applier) createSome(entries []*state.Entry, made []worktree.File) error {
	for len(entries) > 0 {
		dir, _ := pathset.Split(entries[0].Path)
		n := 1
		for ; n < len(entries); n++ {
			if next, _ := pathset.Split(entries[n].Path); next != dir {
				break
			}
		}
		if err := a.createIn(dir, entries[:n], made[:n]); err != nil {
			return err
		}
		entries, made = entries[n:], made[n:]
	}
	return nil
}

func (a *Applier) createIn(dir string, entries []*state.Entry, made []worktree.File) error {
	folder, err := a.tree.MakeFolder(dir)
	if worktree.IsOccupied(err) || errors.Is(err, worktree.ErrNested) {
		return nil
	}
	if err != nil {
		return err
	}
	defer folder.Close()
	for i, entry := range entries {
		if made[i].Exists() {
			continue
		}
		data, err := a.store.Bytes(entry.Head)
		if err != nil {
			return err
		}
		_, name := pathset.Split(entry.Path)
		stamp, err := folder.Create(name, entry.Head.Mode, data)
		if worktree.IsOccupied(err) {
			continue
		} else if err != nil {
			return err
		}
		made[i] = worktree.File{Content: entry.Head.Content, Stamp: stamp}
		if entry.Permissions != 0 {
			if err := a.tree.SetPermissions(entry.Path, entry.Permissions); err != nil {
				return err
			}
		}
	}
	return nil
}
