package edit

import (
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/problem"
)

// Revert plans taking back one version.
func Revert(site Site, request models.RevertRequest) (Plan, error) {
	if err := site.Head.CheckExists(request.Version); err != nil {
		return Plan{}, err
	}
	return newWorkspace(site).takeBack([]int64{request.Version}, nil, request.SkipConflicts)
}

// Undo plans taking back every version that an agent run made.
func Undo(site Site, request models.UndoRequest) (Plan, error) {
	var versions []int64
	for version := site.Head.Version; version > 0; version-- {
		if site.History.Actor(version).Run == request.Run {
			versions = append(versions, version)
		}
	}
	if len(versions) == 0 {
		return Plan{}, problem.New(problem.NotFound, "run %.100q made no version in this repository", request.Run).
			WithHint("Find the run's id in the history. It may have written to another repository of the project.")
	}
	w := newWorkspace(site)
	undone, err := w.alreadyUndone(request.Run, versions[len(versions)-1])
	if err != nil {
		return Plan{}, err
	}
	return w.takeBack(versions, undone, request.SkipConflicts)
}

// alreadyUndone maps each file whose latest rollback was an undo of this run to that
// undo's version. Taking the same lines out twice could hit someone else's.
func (w *workspace) alreadyUndone(run string, first int64) (map[string]int64, error) {
	undone := map[string]int64{}
	for version := first; version <= w.Head.Version; version++ {
		if !w.History.IsRollback(version) {
			continue
		}
		entry, err := w.History.Entry(version)
		if err != nil {
			return nil, err
		}
		for _, change := range entry.Changes {
			fate, err := w.fateOf(change, version, nil)
			if err != nil {
				return nil, err
			}
			for _, path := range []string{change.Path, fate.Path} {
				if undone[path] = version; entry.Rollback.Run != run {
					delete(undone, path)
				}
			}
		}
	}
	return undone, nil
}

// takeBack plans removing what some versions did, given newest first, and keeping all
// that others did. With skipConflicts, a file for which that fails stays as it is.
func (w *workspace) takeBack(versions []int64, undone map[string]int64, skipConflicts bool) (Plan, error) {
	if err := w.Head.CheckRetained(versions[len(versions)-1] - 1); err != nil {
		return Plan{}, err
	}
	threads, err := w.threadsOf(versions, undone)
	if err != nil {
		return Plan{}, err
	}
	if threads, err = keep(threads, w.unwind); err != nil {
		return Plan{}, err
	}
	// A file that cannot return stays where it is, and may then be in another's way.
	for settled := false; !settled; {
		count := len(threads)
		if threads, err = w.placeAll(threads); err != nil {
			return Plan{}, err
		}
		settled = len(threads) == count
	}
	if err := w.refusal("Leave those files as they are with skip_conflicts (--skip-conflicts), or restore them one by one."); err != nil && !skipConflicts {
		return Plan{}, err
	}
	for _, skipped := range w.conflicts {
		delete(w.merged, skipped.Path)
	}
	plan, err := w.finish()
	plan.Skipped = w.conflicts
	return plan, err
}
