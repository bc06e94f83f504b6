package plan

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/merge"
	"bothy.example/bothy/server/internal/repo/contract"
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
	case !t.seen.Exists():
		if same, err := s.sameContent(mine, t.current); same || err != nil {
			s.record(change.Path, t, mine)
			return err
		}
		return s.conflict(t.path, "both_added", "was added on both sides, with different content", mine)
	default:
		var reason string
		if result, reason, err = s.threeWay(t.path, t.seen, t.current, mine, merge.Options{}); err != nil {
			return err
		} else if reason != "" {
			return s.conflict(t.path, reason, explainMerge(reason), mine)
		}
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

// amend applies an append or an edit. Both work on whatever the head has.
func (s submit) amend(change models.Change) error {
	t, err := s.find(change.Path, change.Base)
	if err != nil {
		return err
	}
	if change.Op == models.ChangeOpEdit && !t.current.IsFile() {
		return s.conflict(t.path, "missing", "cannot be edited, because there is no such file", file{})
	}
	content, err := s.amendable(t)
	if err != nil {
		return err
	}
	if change.Op == models.ChangeOpAppend {
		content = append(content, Content(change)...)
	} else {
		if err := s.spend(len(content)); err != nil {
			return err
		}
		old := []byte(change.Old)
		at := bytes.Index(content, old)
		if at < 0 || bytes.Contains(content[at+1:], old) {
			return s.conflict(t.path, "no_match", explainMismatch(content, old), gitstore.NewFile(gitstore.Regular, old))
		}
		content = slices.Concat(content[:at], []byte(*change.New), content[at+len(old):])
	}
	result := gitstore.NewFile(cmp.Or(t.current.Mode, gitstore.Regular), content)
	if t.current.IsFolder() {
		result.Mode = gitstore.Regular
	}
	// An author who had not seen what was there has still not seen it.
	if known, err := s.sameContent(t.seen, t.current); err != nil {
		return err
	} else if known {
		s.record(change.Path, t, result)
	} else if change.Base != nil {
		s.merged[t.path] = true
	}
	_, err = s.set(t.path, result)
	return err
}

func (s submit) amendable(t target) ([]byte, error) {
	if !t.current.IsFile() {
		return nil, nil
	}
	info, err := s.stat(t.current)
	if err != nil {
		return nil, err
	}
	if info.InLFS() || t.current.Mode == gitstore.Symlink {
		return nil, contract.Refusal(models.Violation{Rule: "not_text", Path: t.path, Fix: "Replace the whole file with a put.",
			Message: quote(t.path) + " is in LFS or is a link, so it cannot be appended to or edited in place"})
	}
	if stored := !t.current.ID.IsZero(); stored {
		if err := s.hold(info.Size); err != nil {
			return nil, err
		}
	}
	return s.content(t.current)
}

func explainMismatch(content, old []byte) string {
	if bytes.Contains(content, old) {
		return fmt.Sprintf(`has the "old" text %d times: add the lines around it, so that it occurs once`, max(bytes.Count(content, old), 2))
	}
	if bytes.Contains(content, bytes.ReplaceAll(old, []byte("\n"), []byte("\r\n"))) {
		return `has the "old" text only with CRLF line ends: write them as \r\n`
	}
	return `does not have the "old" text`
}
