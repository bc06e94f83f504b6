package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// Restore plans making files or folders, or with no paths everything, what they were in a version.
func Restore(input Input, request models.RestoreRequest) (Plan, error) {
	if err := input.History.CheckReadable(input.State.HeadState, request.Version); err != nil {
		return Plan{}, err
	}
	w := newWorkspace(input)
	differences, err := w.toRestore(request)
	if err != nil {
		return Plan{}, err
	}
	// Removals come first, since a file may take the place of a folder.
	for _, d := range differences {
		if request.Base != nil && w.History.LastChange(d.Path, w.State.Version) > *request.Base {
			err = w.conflict(d.Path, "read_changed", fmt.Sprintf("has changed since version %d, which the preview showed", *request.Base), file{Entry: d.After})
		} else if !d.After.Exists() {
			err = w.remove(d.Path)
		}
		if err != nil {
			return Plan{}, err
		}
	}
	for _, d := range differences {
		if d.After.Exists() {
			if _, err := w.set(d.Path, file{Entry: d.After}); err != nil {
				return Plan{}, err
			}
		}
	}
	if err := w.refusal("Look at those paths, then restore again."); err != nil {
		return Plan{}, err
	}
	plan, err := w.finish()
	if plan.Tree != w.State.Tree {
		plan.Rollback = &journal.Rollback{Restored: &request.Version}
	}
	return plan, err
}

func (w *workspace) toRestore(request models.RestoreRequest) ([]gitstore.Difference, error) {
	if !request.FollowMoves || len(request.Paths) == 0 {
		return w.differencesTo(request.Version, request.Paths)
	}
	var inPlace []string
	followed := map[string]gitstore.Difference{}
	for _, path := range request.Paths {
		then, now, err := w.namesOf(pathrule.Clean(path), request.Version, request.Base)
		if err != nil {
			return nil, err
		} else if then == now {
			inPlace = append(inPlace, path)
			continue
		}
		before, beforeErr := w.get(now)
		after, afterErr := w.at(request.Version, then)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return nil, err
		}
		followed[now] = gitstore.Difference{Path: now, Before: before.Entry, After: after.Entry}
	}
	differences := slices.Collect(maps.Values(followed))
	if len(inPlace) == 0 {
		return differences, nil
	}
	others, err := w.differencesTo(request.Version, inPlace)
	return append(slices.DeleteFunc(others, func(d gitstore.Difference) bool { return followed[d.Path].Path != "" }), differences...), err
}

// namesOf returns a file's path in a version and its path now, given either. They are the same unless it has been moved and is still there.
// A file that was there at the base keeps its last path, so that its deletion is a conflict.
func (w *workspace) namesOf(path string, version int64, base *int64) (then, now string, _ error) {
	old, err := w.at(version, path)
	if err != nil || old.IsFolder() {
		return path, path, err
	}
	if old.IsFile() {
		location, err := w.tracker.Follow(path, version)
		if location.DeletedIn != 0 && (base == nil || location.DeletedIn <= *base) {
			return path, path, err
		}
		return path, location.Path, err
	}
	history, err := w.tracker.FileHistory(path, w.State.Version, version)
	if err != nil || len(history) == 0 || history[len(history)-1].Op == journal.Add {
		return path, path, err
	}
	oldest := history[len(history)-1]
	return cmp.Or(oldest.From, oldest.Path), path, nil
}

func (w *workspace) differencesTo(version int64, paths []string) (differences []gitstore.Difference, err error) {
	chosen, above := map[string]bool{"": len(paths) == 0}, map[string]bool{}
	for _, path := range paths {
		path = pathrule.Clean(path)
		then, thenErr := w.at(version, path)
		now, nowErr := w.get(path)
		if err := errors.Join(thenErr, nowErr); err != nil {
			return nil, err
		}
		if !then.Exists() && !now.Exists() {
			return nil, problem.New(problem.NotFound, "there is no %q, in version %d or now", path, version).
				WithHint("Ask for the history of that path to find a version that has it.")
		}
		chosen[path] = true
		for path != "" {
			path = contract.FolderOf(path)
			above[path] = true
		}
	}
	err = w.Objects.Diff(w.State.Tree, w.History.Tree(version), func(d gitstore.Difference) error {
		wanted := chosen[d.Path] || chosen[contract.FolderOf(d.Path)]
		switch {
		case wanted && d.IsFolder():
			chosen[d.Path] = true
		case wanted && w.History.Scope().Covers(d.Path):
			differences = append(differences, d)
		case !above[d.Path]:
			return fs.SkipDir
		}
		return nil
	})
	return differences, err
}
