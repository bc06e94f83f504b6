package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/journal"
)

// Revert plans taking back one version.
func Revert(input Input, request models.RevertRequest) (Plan, error) {
	if err := input.State.CheckExists(request.Version); err != nil {
		return Plan{}, err
	}
	return newWorkspace(input).takeBack([]int64{request.Version}, nil, request.SkipConflicts)
}

// Undo plans taking back every version that an agent run made.
func Undo(input Input, request models.UndoRequest) (Plan, error) {
	var versions []int64
	users := map[string]bool{}
	for version := input.State.Version; version > 0; version-- {
		if actor := input.History.Actor(version); actor.Run == request.Run && cmp.Or(request.User, actor.User) == actor.User {
			versions, users[actor.User] = append(versions, version), true
		}
	}
	if len(versions) == 0 {
		return Plan{}, problem.New(problem.NotFound, "run %.100q made no version in this repository", request.Run).
			WithHint("Find the run's id in the history. It may have written to another repository of the project.")
	}
	if len(users) > 1 {
		names := slices.Sorted(maps.Keys(users))
		return Plan{}, problem.New(problem.InvalidRequest, "several users have a run %q: %s", request.Run, strings.Join(names, ", ")).
			WithHint("Say whose to undo, with `user`.").WithFacts(models.Problem{Users: names})
	}
	w := newWorkspace(input)
	done, err := w.alreadyUndone(versions[len(versions)-1])
	if err != nil {
		return Plan{}, err
	}
	return w.takeBack(versions, done, request.SkipConflicts)
}

// undone says which of a run's changes to one file have been taken back already.
// Taking the same lines out twice could hit someone else's.
type undone struct {
	upTo     int64
	reverted []int64
}

func (u undone) covers(version int64) bool {
	return version <= u.upTo || slices.Contains(u.reverted, version)
}

func (w *workspace) alreadyUndone(first int64) (map[string]undone, error) {
	files, run := map[string]undone{}, w.History.Actor(first)
	for version := first; version <= w.State.Version; version++ {
		if !w.History.IsRollback(version) {
			continue
		}
		entry, err := w.History.Entry(version)
		if err != nil {
			return nil, err
		}
		for _, change := range entry.Changes {
			location, err := w.locate(change, version, nil)
			if err != nil {
				return nil, err
			}
			for _, path := range slices.Compact([]string{change.Path, location.Path}) {
				files[path] = w.after(files[path], entry, run)
			}
		}
	}
	return files, nil
}

// after returns what stands of a file's rollbacks once another has changed it.
func (w *workspace) after(before undone, entry journal.Entry, run access.Actor) undone {
	switch reverted := entry.Rollback.Version; {
	case entry.Rollback.Run == run.Run && cmp.Or(entry.Rollback.User, run.User) == run.User:
		return undone{upTo: entry.Version}
	case reverted == 0 || w.History.IsRollback(reverted):
		// It may have brought the run's changes back.
		return undone{}
	case w.History.Actor(reverted).Run == run.Run:
		before.reverted = append(before.reverted, reverted, entry.Version)
	}
	return before
}

// takeBack plans removing what some versions did, given newest first, and keeping all
// that others did. With skipConflicts, a file for which that fails stays as it is.
func (w *workspace) takeBack(versions []int64, done map[string]undone, skipConflicts bool) (Plan, error) {
	if err := w.State.CheckRetained(versions[len(versions)-1] - 1); err != nil {
		return Plan{}, err
	}
	rollbacks, err := w.rollbacksOf(versions, done)
	if err != nil {
		return Plan{}, err
	}
	if rollbacks, err = keep(rollbacks, w.unwind); err != nil {
		return Plan{}, err
	}
	// A file that cannot return stays where it is, and may then be in another's way.
	for settled := false; !settled; {
		count := len(rollbacks)
		if rollbacks, err = w.placeAll(rollbacks); err != nil {
			return Plan{}, err
		}
		settled = len(rollbacks) == count
	}
	if err := w.refusal("Leave those files as they are with `skip_conflicts`, or restore them one by one."); err != nil && !skipConflicts {
		return Plan{}, err
	}
	for _, skipped := range w.conflicts {
		delete(w.merged, skipped.Path)
	}
	plan, err := w.finish()
	plan.Skipped = w.conflicts
	return plan, err
}
