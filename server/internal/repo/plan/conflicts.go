package plan

import (
	"fmt"
	"unicode/utf8"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/problem"
)

// A reply carries the text of both sides only this far.
const (
	maxSideText       = 64 << 10
	maxConflictsShown = 20
)

func quote(path string) string { return fmt.Sprintf("%q", path) }

// conflict records that a path cannot become mine. The message follows the path.
func (w *workspace) conflict(path, reason, message string, mine file) error {
	return w.conflictWith(path, path, reason, message, mine)
}

func (w *workspace) conflictWith(path, theirPath, reason, message string, mine file) error {
	entry, err := w.Objects.Lookup(w.State.Tree, theirPath)
	if err != nil {
		return err
	}
	found := models.PathConflict{Path: path, Reason: reason, Message: quote(path) + " " + message, ChangedBy: w.History.ChangedBy(theirPath, w.State.Version)}
	if found.Mine, err = w.side(mine); err != nil {
		return err
	}
	found.Theirs, err = w.side(file{Entry: entry})
	w.conflicts = append(w.conflicts, found)
	return err
}

func (w *workspace) side(of file) (models.ConflictSide, error) {
	side := models.ConflictSide{Exists: of.Exists()}
	if !of.IsFile() {
		return side, nil
	}
	info, err := w.stat(of)
	side.Size, side.SHA256 = info.RealSize(), info.Pointer.OID
	if err != nil || info.InLFS() || info.Size > maxSideText || len(w.conflicts) >= maxConflictsShown {
		return side, err
	}
	content, err := w.content(of)
	if utf8.Valid(content) && !lfs.IsBinary(content) {
		side.Text = new(string(content))
	}
	return side, err
}

// refusal is the problem that lists the conflicts, or nil for none.
func (w *workspace) refusal(hint string) error {
	if len(w.conflicts) == 0 {
		return nil
	}
	detail := w.conflicts[0].Message
	if more := len(w.conflicts) - 1; more > 0 {
		detail += fmt.Sprintf(" (and %d more conflicts)", more)
	}
	return problem.New(problem.Conflict, "%s", detail).WithHint("Nothing was changed. %s", hint).
		WithFacts(models.Problem{Head: new(w.State.Summary()), Conflicts: w.conflicts})
}
