package journal

import (
	"cmp"
	"slices"
)

// FileChange is what one version did to a file.
type FileChange struct {
	Version int64
	Change
}

// FileHistory returns the changes to the file that is at a path in one version, newest first.
// It follows moves, and goes back to the file's creation or until it reaches the version after.
func (t *Timeline) FileHistory(path string, upTo, after int64) (history []FileChange, err error) {
	for version := t.LastChange(path, upTo); version > after; version = t.LastChange(path, version-1) {
		entry, err := t.Entry(version)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(entry.Changes, func(change Change) bool { return change.Path == path && change.Op != Delete })
		if i < 0 {
			break
		}
		history = append(history, FileChange{version, entry.Changes[i]})
		if entry.Changes[i].Op == Add {
			break
		}
		path = cmp.Or(entry.Changes[i].From, path)
	}
	return history, nil
}
