package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

type undoInput struct {
	inRepo
	Base          *int64 `json:"base,omitempty" jsonschema:"from the preview, to do what it showed"`
	SkipConflicts bool   `json:"skip_conflicts,omitempty" jsonschema:"leave the files that cannot be undone"`
	Message       string `json:"message,omitempty" jsonschema:"why, for the history"`
}

// undo always begins with a preview, because a run may hold the work of earlier chats that the caller does not know of.
func undo(ctx context.Context, repo repository, in undoInput) (string, error) {
	token, err := repo.caller.token(ctx)
	if err != nil {
		return "", err
	} else if token.Run == "" {
		return "", failed("these tools act as the person %s, and not as an agent, so there is no run to undo", token.User).
			WithHint("Call history to find the version before your change, read the file at that version, and write that text back.")
	}
	preview := in.Base == nil
	result, err := repo.Undo(ctx, models.UndoRequest{
		Run: token.Run, User: token.User, Agent: token.Agent, Base: in.Base, DryRun: preview, SkipConflicts: in.SkipConflicts || preview, Message: in.Message,
	})
	if err != nil {
		return "", undoRefusal(err, token.Run)
	} else if preview {
		return "Preview only. " + undoPreview(result, token.Run), nil
	}
	for _, change := range result.Changes {
		repo.forget(change.Path)
	}
	if !result.Changed {
		return fmt.Sprintf("No file changed: the head is version %d.\n", result.Version) + undoLines(result), nil
	}
	return fmt.Sprintf("Undid run %s as version %d:\n", token.Run, result.Version) + undoLines(result), nil
}

func undoPreview(result models.WriteResult, run string) string {
	if !result.Changed {
		return fmt.Sprintf("Undoing run %s would change no file.\n", run) + undoLines(result)
	}
	confirm := fmt.Sprintf("base=%d", result.Version)
	if len(result.Skipped) > 0 {
		confirm += " and skip_conflicts=true"
	}
	return fmt.Sprintf("Undoing run %s, with all that it wrote here in any conversation, would change %s:\n%s[to do this: call again with %s]",
		run, phrase.Count(len(result.Changes), "file"), undoLines(result), confirm)
}

func undoLines(result models.WriteResult) string {
	text := indented(linesOf(result.Changes, phrase.Change))
	if len(result.LeftInPlace) > 0 {
		text += "Left in place, because others have written under it:\n" +
			indented(linesOf(result.LeftInPlace, func(left models.LeftInPlace) string { return phrase.Line(left.Path + ": " + left.Text) }))
	}
	if len(result.Skipped) > 0 {
		text += fmt.Sprintf("Skipped %s, where the run's changes stay:\n", phrase.Count(len(result.Skipped), "file")) +
			indented(linesOf(result.Skipped, phrase.RollbackConflictLine))
	}
	return text
}

func undoRefusal(err error, run string) error {
	problem, ok := errors.AsType[*bothy.Problem](err)
	if !ok {
		return err
	}
	mistake := &phrase.Mistake{Code: problem.Code, Detail: problem.Detail}
	switch {
	case problem.Preview != nil:
		mistake.Detail += ". " + undoPreview(*problem.Preview, run)
		return mistake.WithHint("Nothing was undone. Check this new preview.")
	case len(problem.Conflicts) > 0:
		mistake.Detail = "the run cannot be undone in full\n" + strings.TrimSuffix(indented(linesOf(problem.Conflicts, phrase.RollbackConflictLine)), "\n")
		return mistake.WithHint("Nothing was undone. Call again with skip_conflicts=true to take back the rest, and edit these files yourself.")
	case problem.Code == bothy.CodeNotFound && problem.Missing == "":
		return mistake.WithHint("Call undo without base for a preview. If you wrote to another repository, pass it as repo.")
	}
	return err
}

func linesOf[T any](items []T, line func(T) string) (lines []string) {
	for _, item := range items {
		lines = append(lines, line(item))
	}
	return lines
}
