package plan

import (
	"cmp"
	"slices"

	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// fileRollback is what the versions being taken back did to one file, through all its names.
type fileRollback struct {
	location journal.Location
	// spans go from the newest to the oldest. Someone else wrote between two of them.
	spans []span
	// movedFrom and movedTo are the ends of its moves, if it was moved.
	movedFrom, movedTo string
	// result is the file with those changes taken out.
	result file
}

type span struct{ before, after file }

func keep(rollbacks []*fileRollback, succeeds func(*fileRollback) (bool, error)) ([]*fileRollback, error) {
	var kept []*fileRollback
	for _, t := range rollbacks {
		ok, err := succeeds(t)
		if err != nil {
			return nil, err
		}
		if ok {
			kept = append(kept, t)
		}
	}
	return kept, nil
}

func (w *workspace) rollbacksOf(versions []int64, done map[string]undone) ([]*fileRollback, error) {
	var rollbacks []*fileRollback
	byLocation := map[journal.Location]*fileRollback{}
	for _, version := range versions {
		entry, err := w.History.Entry(version)
		if err != nil {
			return nil, err
		}
		for _, change := range entry.Changes {
			location, err := w.locate(change, version, versions)
			if err != nil {
				return nil, err
			}
			if location.Path == "" || done[location.Path].covers(version) {
				continue
			}
			if byLocation[location] == nil {
				byLocation[location] = &fileRollback{location: location}
				rollbacks = append(rollbacks, byLocation[location])
			}
			if err := w.extend(byLocation[location], change, version); err != nil {
				return nil, err
			}
		}
	}
	slices.SortStableFunc(rollbacks, func(a, b *fileRollback) int { return cmp.Compare(a.location.Path, b.location.Path) })
	return rollbacks, nil
}

// locate follows a changed file through moves, and through deletions that a rollback took back.
// If someone else deleted it for good, what has its name now is another file, and it has no path.
func (w *workspace) locate(change journal.Change, version int64, takenBack []int64) (journal.Location, error) {
	if change.Op == journal.Delete {
		return journal.Location{Path: change.Path, DeletedIn: version}, nil
	}
	for location := (journal.Location{Path: change.Path}); ; {
		var err error
		if location, err = w.tracker.Follow(location.Path, version); err != nil || location.DeletedIn == 0 {
			return location, err
		}
		if _, byThem := slices.BinarySearchFunc(takenBack, location.DeletedIn, func(a, b int64) int { return cmp.Compare(b, a) }); byThem {
			return location, nil
		}
		if version, err = w.tracker.NextChange(location.Path, location.DeletedIn); err != nil || version == 0 || !w.History.IsRollback(version) {
			return journal.Location{}, err
		}
	}
}

// extend adds an older change to a fileRollback.
func (w *workspace) extend(t *fileRollback, change journal.Change, version int64) (err error) {
	var older span
	if change.Op != journal.Add {
		if older.before, err = w.at(version-1, cmp.Or(change.From, change.Path)); err != nil {
			return err
		}
	}
	if change.Op != journal.Delete {
		if older.after, err = w.at(version, change.Path); err != nil {
			return err
		}
	}
	if change.Op == journal.Move && (t.movedTo == "" || t.movedFrom == change.Path) {
		t.movedFrom, t.movedTo = change.From, cmp.Or(t.movedTo, change.Path)
	}
	if len(t.spans) > 0 {
		newer := &t.spans[len(t.spans)-1]
		if adjoins, err := w.sameContent(newer.before, older.after); err != nil || adjoins && newer.before.Mode == older.after.Mode {
			newer.before = older.before
			return err
		}
	}
	t.spans = append(t.spans, older)
	return nil
}

// unwind works out a fileRollback's result. It reports false if there is nothing to place.
func (w *workspace) unwind(t *fileRollback) (ok bool, err error) {
	if t.location.DeletedIn == 0 {
		if t.result, err = w.get(t.location.Path); err != nil || !t.result.IsFile() {
			return false, err
		}
	}
	for _, s := range t.spans {
		var reason, message string
		if t.result, reason, message, err = w.unwindSpan(t.location.Path, t.result, s); err != nil {
			return false, err
		} else if reason != "" {
			return false, w.conflict(t.location.Path, reason, message, t.spans[len(t.spans)-1].before)
		}
	}
	return true, nil
}

func (w *workspace) unwindSpan(path string, now file, s span) (result file, reason, message string, err error) {
	if !now.Exists() && s.after.Exists() {
		return file{}, "", "", nil
	}
	untouched, err := w.sameContent(now, s.after)
	switch {
	case err != nil:
		return file{}, "", "", err
	case untouched && (!s.before.Exists() || !now.Exists()):
		return s.before, "", "", nil
	case !s.before.Exists() && !merge.KeepsBoth(w.State.Contract.KeepBoth, path):
		return file{}, "edit_delete", "would be deleted, but someone has edited it since", nil
	case !s.before.Exists():
		// Others' entries in a log outlive the run that started it.
		s.before = gitstore.NewFile(s.after.Mode, nil)
	}
	merged, err := w.threeWayWith(target{path, s.after, now}, s.before, merge.Options{Adjacent: true})
	if merged.Conflict == merge.BothEdited {
		return file{}, merged.Conflict, "has been edited since, in the lines that would be taken back", err
	}
	return merged.file, merged.Conflict, explainMerge(merged.Result), err
}
