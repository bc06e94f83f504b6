package plan

import (
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

func (s submit) put(change models.Change) error {
	t, err := s.find(change.Path, change.Base)
	if err != nil {
		return err
	}
	mine, err := s.newFile(change, t)
	if err != nil {
		return err
	}
	result := mine
	switch {
	case t.seen.Exists() && !t.current.Exists():
		if unedited, err := s.sameContent(mine, t.seen); unedited || err != nil {
			return err
		}
		return s.conflict(t.path, "edit_delete", "was edited here, but someone deleted it", mine)
	case !t.current.IsFile():
	case !t.seen.Exists() && change.Base == nil:
		return s.conflict(t.path, "no_base", `exists already, and without a "base" nothing shows that you have read it`, mine)
	default:
		merged, err := s.threeWay(t, mine)
		if err != nil {
			return err
		} else if merged.Conflict != "" {
			return s.mergeConflict(merged, change.Base)
		}
		result = merged.file
	}
	s.record(change.Path, t, mine)
	_, err = s.set(t.path, result)
	return err
}

// record keeps what the author now pictures at a path. A file that someone else moved
// stays based on the version that was read, so that later changes follow it too.
func (s submit) record(path string, t target, pictured file) {
	if t.path == path {
		s.authored[path] = pictured
	} else {
		s.followed[t.path] = pictured
		s.merged[t.path] = true
	}
}

func (s submit) newFile(change models.Change, t target) (file, error) {
	mode := gitstore.Regular
	switch {
	case change.Mode == models.ChangeModeSymlink:
		return gitstore.NewFile(gitstore.Symlink, Content(change)), nil
	case change.Mode == models.ChangeModeExecutable, change.Mode == "" && t.seen.Mode == gitstore.Executable:
		mode = gitstore.Executable
	}
	mine := gitstore.NewFile(mode, Content(change))
	if change.LFS == nil && s.State.Contract.NeedsLFS(t.path, mine.Content) {
		return s.toLFS(t.path, mine)
	}
	return s.withoutManaged(t.path, mine)
}
