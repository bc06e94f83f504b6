package journal

import "cmp"

// FileChange is what one version did to a file.
type FileChange struct {
	Version int64
	Change
}

// ChangeAt returns the change by which a version wrote a path, deleted it or moved it away.
func (t *Tracker) ChangeAt(version int64, path string) (change Change, found bool, err error) {
	byPath, known := t.byPath[version]
	if !known {
		changes, err := t.ChangesOf(version)
		if err != nil {
			return change, false, err
		}
		if len(changes) == 1 && changes[0].Path == path {
			return changes[0], true, nil
		}
		byPath = make(map[string]Change, len(changes))
		for _, each := range changes {
			byPath[each.Path], byPath[cmp.Or(each.From, each.Path)] = each, each
		}
		t.byPath[version] = byPath
	}
	change, found = byPath[path]
	return change, found, nil
}

// FileHistory returns the changes to the file that is at a path in one version, newest first.
// It follows moves, and goes back to the file's creation or until it reaches the version after.
func (t *Tracker) FileHistory(path string, upTo, after int64) (history []FileChange, err error) {
	for version := t.timeline.LastChange(path, upTo); version > after; version = t.timeline.LastChange(path, version-1) {
		change, found, err := t.ChangeAt(version, path)
		if err != nil || !found || change.Path != path || change.Op == Delete {
			return history, err
		}
		history = append(history, FileChange{version, change})
		if change.Op == Add {
			break
		}
		path = cmp.Or(change.From, path)
	}
	return history, nil
}
