package plan

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/server/internal/repo/contract"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/textedit"
)

// amend applies an append, an edit or a set_cells.
func (s submit) amend(change models.Change) error {
	t, err := s.find(change.Path, change.Base)
	if err != nil {
		return err
	}
	if change.Op != models.ChangeOpAppend && !t.current.IsFile() {
		return s.conflict(t.path, "missing", "cannot be edited, because there is no such file", file{})
	}
	if change.Op == models.ChangeOpSetCells || change.Op == models.ChangeOpEdit && office.KindOf(t.path) == office.WordFile {
		return s.editOffice(change, t)
	}
	known, err := s.sameContent(t.seen, t.current)
	if err != nil {
		return err
	}
	stale := !known && change.Base != nil
	if stale && change.Op == models.ChangeOpEdit {
		return s.editStale(change, t)
	}
	if stale && change.Text != nil {
		if reshaped, err := s.isReshaped(t); err != nil {
			return err
		} else if reshaped {
			return s.appendByMerge(change, t)
		}
	}
	result, err := s.amended(t.path, t.current, change)
	if isMismatch(err) {
		return s.mismatch(t.path, "no_match", err.Error(), change)
	} else if err != nil {
		return err
	}
	// An author who had not seen what was there has still not seen it.
	if known {
		s.record(change.Path, t, result)
	} else if stale {
		s.merged[t.path] = true
		if err := s.pictureAppend(change, t); err != nil {
			return err
		}
	}
	_, err = s.set(t.path, result)
	return err
}

// isReshaped reports whether text that was written for the end of a data file could mean something else at its end now.
// That is so if a table has other columns, and after any change to keys, since the text may repeat one or fall under one.
func (s submit) isReshaped(t target) (bool, error) {
	f := format.Of(t.path)
	isTable := f == format.CSV || f == format.TSV
	if !isTable && f != format.YAML && f != format.TOML || !t.seen.IsFile() || !t.current.IsFile() {
		return false, nil
	}
	var headers [2][]byte
	for i, side := range []file{t.seen, t.current} {
		if inline, err := s.isInline(side); !inline || err != nil {
			return false, err
		}
		text, err := s.content(side)
		if err != nil {
			return false, err
		}
		headers[i], _, _ = bytes.Cut(text, []byte("\n"))
	}
	return !isTable || len(headers[0]) > 0 && !bytes.Equal(bytes.TrimSpace(headers[0]), bytes.TrimSpace(headers[1])), nil
}

// appendByMerge appends to the text that the author saw, and merges that as a put would.
func (s submit) appendByMerge(change models.Change, t target) error {
	// The head's text may have grown from the same memory.
	t.seen.Content = slices.Clip(t.seen.Content)
	mine, err := s.amended(t.path, t.seen, change)
	if err != nil {
		return err
	}
	merged, err := s.threeWay(t, mine, nil)
	if err != nil {
		return err
	} else if merged.Conflict != "" {
		return s.mergeConflict(merged, change.Base)
	}
	s.record(change.Path, t, mine)
	s.merged[t.path] = true
	_, err = s.set(t.path, merged.file)
	return err
}

// pictureAppend adds a stale append to what its author saw, so that the submission's later changes can build on it.
func (s submit) pictureAppend(change models.Change, t target) error {
	if !s.several {
		return nil
	}
	if inline, err := s.isInline(t.seen); !inline || err != nil {
		return err
	}
	// The head's text may have grown from the same memory.
	t.seen.Content = slices.Clip(t.seen.Content)
	pictured, err := s.amended(t.path, t.seen, change)
	if err != nil {
		return err
	}
	s.record(change.Path, t, pictured)
	return s.spend(len(pictured.Content))
}

// editStale edits the text that the author saw, and merges that as a put would.
// Looking for the old text in the head could find it in a place that the author never meant.
func (s submit) editStale(change models.Change, t target) error {
	head, err := s.amendable(t.path, t.current)
	if err != nil {
		return err
	}
	var editor textedit.Editor
	if err := editor.CheckEncoding(head, change.Old, *change.New); err != nil {
		return encodingRefusal(t.path, err)
	}
	inHead := editor.Has(head, change.Old)
	if err := s.spend(editor.Work); err != nil {
		return err
	}
	mine, err := s.editSeen(change, t)
	switch {
	case errors.Is(err, textedit.ErrNotFound) && inHead:
		return s.mismatch(t.path, "not_in_base", fmt.Sprintf(`has the "old" text now, but did not have it in version %d, the edit's base`, *change.Base), change)
	case isMismatch(err):
		return s.mismatch(t.path, "no_match", fmt.Sprintf("at version %d %v", *change.Base, err), change)
	case err != nil:
		return err
	}
	merged, err := s.threeWay(t, mine, nil)
	if err != nil {
		return err
	}
	// Two agents that claim one task make the same edit, and the second must not be told that it succeeded.
	noEffect, err := s.sameContent(merged.file, t.current)
	switch {
	case err != nil:
		return err
	case !inHead && (merged.Conflict != "" || noEffect):
		return s.mismatch(t.path, "no_match", `no longer has the "old" text: someone has changed it`, change)
	case merged.Conflict != "":
		return s.mergeConflict(merged, change.Base)
	}
	s.record(change.Path, t, mine)
	s.merged[t.path] = true
	_, err = s.set(t.path, merged.file)
	return err
}

func (s submit) editSeen(change models.Change, t target) (file, error) {
	inline, err := s.isInline(t.seen)
	if err != nil {
		return file{}, err
	}
	if !inline {
		return file{}, textedit.ErrNotFound
	}
	return s.amended(t.path, t.seen, change)
}

// amended returns a file after an append or an edit.
func (s submit) amended(path string, before file, change models.Change) (file, error) {
	content, err := s.amendable(path, before)
	if err != nil {
		return file{}, err
	}
	var editor textedit.Editor
	switch {
	case change.Op == models.ChangeOpEdit:
		content, err = editor.Replace(content, change.Old, *change.New)
	case change.Text != nil:
		content, err = editor.Append(content, *change.Text)
	default:
		content = append(content, Content(change)...)
	}
	if err := s.spend(editor.Work); err != nil {
		return file{}, err
	}
	if err != nil && !isMismatch(err) {
		return file{}, encodingRefusal(path, err)
	}
	if !before.IsFile() {
		before.Mode = gitstore.Regular
	}
	return gitstore.NewFile(before.Mode, content), err
}

// isInline reports whether a file's content is its own text, and not a pointer or a link's target.
func (w *workspace) isInline(f file) (bool, error) {
	if !f.IsFile() {
		return true, nil
	}
	info, err := w.stat(f)
	return !info.InLFS() && f.Mode != gitstore.Symlink, err
}

func (s submit) amendable(path string, f file) ([]byte, error) {
	if !f.IsFile() {
		return nil, nil
	}
	info, err := s.stat(f)
	if err != nil {
		return nil, err
	}
	if office.KindOf(path) == office.Workbook {
		return nil, contract.Refusal(models.Violation{Rule: "not_text", Path: path, Fix: "Set its cells, or replace the whole file with a put.",
			Message: quote(path) + " is a workbook, so it has no text to append to or replace"})
	}
	if info.InLFS() || f.Mode == gitstore.Symlink {
		return nil, contract.Refusal(models.Violation{Rule: "not_text", Path: path, Fix: "Replace the whole file with a put.",
			Message: quote(path) + " is a link or is in LFS, as large, binary and UTF-16 files are, so it cannot be appended to or edited in place"})
	}
	if stored := !f.ID.IsZero(); stored {
		if err := s.hold(info.Size); err != nil {
			return nil, err
		}
	}
	return s.content(f)
}

func isMismatch(err error) bool {
	return errors.Is(err, textedit.ErrNotFound) || errors.Is(err, textedit.ErrRepeated)
}

func (s submit) mismatch(path, reason, message string, change models.Change) error {
	return s.conflict(path, reason, message, gitstore.NewFile(gitstore.Regular, []byte(change.Old)))
}

func encodingRefusal(path string, cause error) error {
	fix := "Save the whole file as UTF-8 first."
	if errors.Is(cause, textedit.ErrUnknownEncoding) {
		fix = "Use only ASCII in this change, or save the whole file as UTF-8 first."
	}
	return contract.Refusal(models.Violation{Rule: "encoding", Path: path, Message: quote(path) + " " + cause.Error(), Fix: fix})
}
