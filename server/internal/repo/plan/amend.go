package plan

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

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
