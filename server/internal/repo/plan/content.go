package plan

import (
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

func (s submit) put(change models.Change) error {
	t, err := s.find(change.Path, change.Base)
	if err != nil {
		return err
	}
	if t.seen, err = s.startedFrom(change, t.seen); err != nil {
		return err
	}
	mine, err := s.newFile(change, t)
	if err != nil {
		return err
	}
	result := mine
	switch {
	case change.InPlace && t.path != change.Path:
		return s.conflict(change.Path, "missing", "was edited here, but someone moved it to "+quote(t.path), mine)
	case t.seen.Exists() && !t.current.Exists():
		if unedited, err := s.sameContent(mine, t.seen); unedited && !change.InPlace || err != nil {
			return err
		}
		return s.conflict(t.path, "edit_delete", "was edited here, but someone deleted it", mine)
	case !t.current.IsFile():
	case !t.seen.Exists() && change.Base == nil:
		return s.conflict(t.path, "no_base", `exists already, and without a "base" nothing shows that you have read it`, mine)
	default:
		merged, err := s.threeWay(t, mine, change.Choices)
		if err != nil {
			return err
		} else if merged.Conflict != "" {
			merged.takesChoices = true
			return s.mergeConflict(merged, change.Base)
		}
		result = merged.file
		// The result also differs from the put if only the other side changed the file.
		if same, err := s.sameContent(result, mine); err != nil {
			return err
		} else if !same {
			s.merged[t.path] = true
		}
	}
	s.record(change.Path, t, mine)
	_, err = s.set(t.path, result)
	return err
}

// startedFrom returns the file that a put's author changed. That is the file that they saw, unless the put gives its text.
func (s submit) startedFrom(change models.Change, seen file) (file, error) {
	if _, own := s.authored[change.Path]; own || change.BaseText == nil {
		return seen, nil
	}
	if inline, err := s.isInline(seen); err != nil {
		return file{}, err
	} else if !inline || !seen.IsFile() {
		return file{}, problem.New(problem.InvalidRequest, `the put of %.300q has "base_text", but version %d has no text file there`, change.Path, *change.Base).
			WithHint(`Read the file again, and send the put without "base_text".`)
	}
	return gitstore.NewFile(seen.Mode, []byte(*change.BaseText)), nil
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
		if stays, err := s.staysText(t, mine.Content); err != nil {
			return file{}, err
		} else if !stays {
			return s.toLFS(t.path, mine)
		}
	}
	return s.withoutManaged(t.path, mine)
}

// staysText reports whether large content continues a text file, at its path or under a new name.
func (s submit) staysText(t target, content []byte) (bool, error) {
	size := int64(len(content))
	switch {
	case lfs.IsBinary(content):
		return false, nil
	case t.current.IsFile():
		return contract.StaysText(s.Objects, t.current, size)
	}
	deleted, err := s.largestDeleted()
	return size <= lfs.MaxTextSize && lfs.MayBeRenamed(deleted, size), err
}

// largestDeletedText returns the size of the largest text file at the head that some changes delete.
func (w *workspace) largestDeletedText(changes []models.Change) (largest int64, _ error) {
	for _, change := range changes {
		if change.Op != models.ChangeOpDelete {
			continue
		}
		found, err := w.at(w.State.Version, change.Path)
		if err != nil {
			return 0, err
		} else if !found.IsFile() {
			continue
		}
		info, err := w.stat(found)
		if err != nil {
			return 0, err
		} else if !info.InLFS() {
			largest = max(largest, info.Size)
		}
	}
	return largest, nil
}
