package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/phrase"
)

const readBeforeReplacing = " Read the file before you replace it: others may have changed it too."

func (s *Server) addWriting() {
	addTool(s, "write", replaces, "Create a text file or, given base, replace all of one. What others changed since base is merged in.", write)
	addTool(s, "edit", replaces, "Replace text that occurs exactly once in a text file or a Word file.", edit)
	addTool(s, "set_cells", replaces, "Set cells of an xlsx workbook, keeping their formatting.", setCells)
	addTool(s, "append", adds, "Add lines to the end of a file, which is created if missing. It never conflicts.", appendText)
	addTool(s, "move", replaces, "Move or rename a file or folder. It never overwrites.", move)
	addTool(s, "delete", replaces, "Delete a file or folder, unless someone changed it since base. History keeps it.", remove)
	addTool(s, "submit", replaces, "Make several changes as one version: all of them, or none.", submit)
	addTool(s, "undo", replaces, "Take back all that your run has written, and keep others' work. Without base, it only shows a preview.", undo)
}

// inWrite is part of the input of every tool that writes one path.
type inWrite struct {
	inRepo
	Path    string `json:"path"`
	Message string `json:"message,omitempty" jsonschema:"why, for the history"`
}

type writeInput struct {
	inWrite
	Text string `json:"text"`
	Base *int64 `json:"base,omitempty" jsonschema:"the version at which you read it; absent for a new file"`
}

func write(ctx context.Context, repo repository, in writeInput) (string, error) {
	return repo.landOne(ctx, in.inWrite, in.Base, models.Change{Op: models.ChangeOpPut, Text: &in.Text})
}

type appendInput struct {
	inWrite
	Text string `json:"text" jsonschema:"starts on a line of its own; end it with a newline"`
}

func appendText(ctx context.Context, repo repository, in appendInput) (string, error) {
	return repo.landOne(ctx, in.inWrite, nil, models.Change{Op: models.ChangeOpAppend, Text: &in.Text})
}

type moveInput struct {
	inWrite
	To   string `json:"to" jsonschema:"the whole new path"`
	Base *int64 `json:"base,omitempty" jsonschema:"the version at which you saw it"`
}

func move(ctx context.Context, repo repository, in moveInput) (string, error) {
	return repo.landOne(ctx, in.inWrite, in.Base, models.Change{Op: models.ChangeOpMove, To: pathrule.Clean(in.To)})
}

type deleteInput struct {
	inWrite
	Base int64 `json:"base" jsonschema:"the version at which you read or listed it"`
}

func remove(ctx context.Context, repo repository, in deleteInput) (string, error) {
	return repo.landOne(ctx, in.inWrite, &in.Base, models.Change{Op: models.ChangeOpDelete})
}

func (r repository) landOne(ctx context.Context, in inWrite, base *int64, change models.Change) (string, error) {
	change.Path = pathrule.Clean(in.Path)
	return r.land(ctx, models.Submission{Base: base, Message: in.Message, Changes: []models.Change{change}})
}

// land makes one version, and says what the caller should know about it.
func (r repository) land(ctx context.Context, submission models.Submission) (string, error) {
	for _, change := range submission.Changes {
		// A model that has read a document's parsed text may take it for the file.
		if change.Text != nil && artifact.IsBinaryFormat(change.Path) {
			return "", failed("%s is not a text format, and writing text would damage it", change.Path).
				WithHint("Call edit on a Word file, set_cells on a workbook, or upload for a whole file.")
		}
	}
	submission.OnStale, submission.Message = models.OnStaleReplay, cmp.Or(submission.Message, defaultMessage(submission.Changes))
	result, err := r.Submit(ctx, submission)
	if err != nil {
		return "", err
	}
	r.noteWritten(submission, result)
	first := submission.Changes[0]
	if first.Op == models.ChangeOpMove && len(submission.Changes) == 1 && !result.Changed && first.Path != first.To {
		// Agents claim a task by moving it, and only one of them may be told that it did.
		return "", phrase.Mistakef(bothy.CodeConflict, "%s has been moved to %s already", first.Path, first.To).
			WithHint("Nothing was written. Call history on that path to see by whom.")
	}
	text := fmt.Sprintf("Saved as version %d.", result.Version)
	if !result.Changed {
		text = fmt.Sprintf("Nothing changed: version %d has it already.", result.Version)
	}
	if len(result.KeptBoth) > 0 {
		text += fmt.Sprintf(" In %s, %s.", strings.Join(result.KeptBoth, ", "), phrase.KeptBoth)
	}
	switch {
	case len(result.Merged) > 0:
		text += fmt.Sprintf(" %s also holds someone else's change: read it before you write it again.", strings.Join(result.Merged, ", "))
	case amendsUnread(submission):
		text += readBeforeReplacing
	}
	return text, nil
}

// amendsUnread reports whether a change goes into whatever the head has, which its author may not have seen.
func amendsUnread(submission models.Submission) bool {
	return submission.Base == nil && slices.ContainsFunc(submission.Changes, func(change models.Change) bool {
		return change.Base == nil && change.Op != models.ChangeOpPut && change.Op != models.ChangeOpMove
	})
}

func (r repository) noteWritten(submission models.Submission, result models.WriteResult) {
	for _, change := range submission.Changes {
		switch {
		case change.Op == models.ChangeOpMove:
			r.forget(change.Path)
			r.forget(change.To)
		case change.Op == models.ChangeOpDelete:
			r.forget(change.Path)
		case len(result.Merged) == 0 && (submission.Base != nil || change.Op == models.ChangeOpPut):
			r.remember(change.Path, result.Version)
		}
	}
}

func defaultMessage(changes []models.Change) string {
	verb := map[models.ChangeOp]string{
		models.ChangeOpPut: "Write", models.ChangeOpEdit: "Edit", models.ChangeOpSetCells: "Set cells of",
		models.ChangeOpAppend: "Append to", models.ChangeOpMove: "Move", models.ChangeOpDelete: "Delete",
	}[changes[0].Op]
	if len(changes) > 1 {
		return fmt.Sprintf("%s %s, and %s", verb, changes[0].Path, phrase.Count(len(changes)-1, "more change"))
	}
	return verb + " " + changes[0].Path
}
