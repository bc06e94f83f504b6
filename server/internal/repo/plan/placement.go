package plan

import (
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// filesAt lists the files that a move or a delete of a path is about: those there now
// or, if there are none, the path itself.
func (s submit) filesAt(path string) ([]string, error) {
	paths, err := s.editor.Paths(path)
	paths = slices.DeleteFunc(paths, func(found string) bool { return !s.History.Scope().Shows(found) })
	if len(paths) == 0 {
		return []string{path}, err
	}
	// A few changes can move a huge folder back and forth.
	return paths, s.spend(len(paths) * 1024)
}

func (s submit) delete(change models.Change) error {
	paths, err := s.filesAt(change.Path)
	for _, path := range paths {
		if err == nil {
			err = s.deleteFile(path, change)
		}
	}
	return err
}

func (s submit) deleteFile(path string, change models.Change) error {
	seen, err := s.seen(path, change.Base)
	if err != nil {
		return err
	}
	current, err := s.get(path)
	if err != nil {
		return err
	}
	// Deleting a file and adding it where someone moved it is the same change on both sides.
	if movedTo, err := s.currentPath(path, change.Base, seen); err != nil {
		return err
	} else if movedTo != path && !s.destinations[movedTo] {
		return s.conflict(path, "edit_delete", "was deleted here, but someone moved it to "+quote(movedTo), file{})
	}
	unchanged, err := s.sameContent(seen, current)
	_, own := s.authored[path]
	switch {
	case err != nil:
		return err
	case change.Base == nil && !own:
		return s.conflict(path, "no_base", `cannot be deleted without a "base", which shows that you have read it`, file{})
	case current.Exists() && !unchanged:
		return s.conflict(path, "edit_delete", "was deleted here, but someone has written it since", file{})
	case !current.Exists() && !seen.Exists() && !own:
		// A folder that someone else emptied is no mistake, but a mistyped name is.
		if then, err := s.at(*change.Base, path); then.Exists() || err != nil {
			return err
		}
		return s.conflict(path, "missing", "cannot be deleted, because there is no such file", file{})
	}
	s.authored[path] = file{}
	return s.remove(path)
}

func (s submit) move(change models.Change) error {
	paths, err := s.filesAt(change.Path)
	for _, path := range paths {
		if err == nil {
			err = s.moveFile(path, change.To+path[len(change.Path):], change.Base)
		}
	}
	return err
}

// moveFile carries along whatever the head has at the path, so no edit is lost.
func (s submit) moveFile(from, to string, base *int64) error {
	t, err := s.find(from, base)
	if err != nil {
		return err
	}
	occupant, err := s.get(to)
	switch {
	case err != nil:
		return err
	case t.path == to && t.current.Exists():
	case t.path != from:
		return s.conflict(from, "missing", "cannot be moved, because someone moved it to "+quote(t.path), t.seen)
	case !t.current.Exists():
		return s.conflict(from, "missing", "cannot be moved, because there is no such file", t.seen)
	case occupant.IsFile():
		return s.conflict(to, "exists", "exists already, and a move never overwrites", t.current)
	default:
		if err := s.relocate(from, to, t.current); err != nil {
			return err
		}
	}
	s.authored[from], s.authored[to] = file{}, t.seen
	return nil
}

func (w *workspace) relocate(from, to string, moving gitstore.File) error {
	if err := w.remove(from); err != nil {
		return err
	}
	w.recordMove(from, to)
	_, err := w.set(to, moving)
	return err
}
