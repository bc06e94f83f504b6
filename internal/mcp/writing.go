package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/phrase"
)

func (s *server) addWriting() {
	addTool(s, "write", replaces, "Create a text file or, given base, replace all of one. What others changed since base is merged in.", s.write)
	addTool(s, "edit", replaces, "Replace text that occurs exactly once in a text file or a Word file.", s.edit)
	addTool(s, "set_cells", replaces, "Set cells of an xlsx workbook. They keep their formatting, and what others changed since base is merged in.", s.setCells)
	addTool(s, "append", adds, "Add lines to the end of a file, which is created if missing. It never conflicts.", s.appendText)
	addTool(s, "move", adds, "Move or rename a file or folder. It never overwrites.", s.move)
	addTool(s, "delete", replaces, "Delete a file or folder, unless someone changed it since base. History keeps it.", s.remove)
}

// inWrite is part of the input of every tool that writes.
type inWrite struct {
	inRepo
	Path    string `json:"path"`
	Message string `json:"message,omitempty" jsonschema:"why, for the history"`
}

type writeInput struct {
	inWrite
	Text string `json:"text"`
	Base *int64 `json:"base,omitempty" jsonschema:"the version at which you read this file; absent for a new one"`
}

func (s *server) write(ctx context.Context, repo *bothy.Repo, in writeInput) (string, error) {
	// A model that has read a document's parsed text may take it for the file.
	if artifact.IsBinaryFormat(pathrule.Clean(in.Path)) {
		return "", phrase.Mistakef(codeFailed, "%s is not a text format, and writing text would damage it", in.Path).WithHint("Call edit on a Word file and set_cells on a workbook, or write a .md file beside it.")
	}
	return s.submit(ctx, repo, in.inWrite, in.Base, "Write", models.Change{Op: models.ChangeOpPut, Text: &in.Text})
}

type editInput struct {
	inWrite
	Old     string  `json:"old" jsonschema:"text that occurs exactly once"`
	New     string  `json:"new"`
	Base    *int64  `json:"base,omitempty" jsonschema:"the version at which you read this file; your last read of it if absent"`
	Choices choices `json:"choices,omitempty" jsonschema:"after a conflict in a Word file: mine or theirs for the id of each place"`
}

func (s *server) edit(ctx context.Context, repo *bothy.Repo, in editInput) (string, error) {
	change := models.Change{Op: models.ChangeOpEdit, Old: in.Old, New: &in.New, Choices: in.Choices}
	if read := s.seen.version(repo, pathrule.Clean(in.Path)); read != nil && in.Base == nil {
		text, err := s.submit(ctx, repo, in.inWrite, read, "Edit", change)
		if !isNotInBase(err) {
			return text, err
		}
		// The agent has the old text from somewhere newer, such as a search or its own append.
	}
	return s.submit(ctx, repo, in.inWrite, in.Base, "Edit", change)
}

func isNotInBase(err error) bool {
	problem, ok := errors.AsType[*bothy.Problem](err)
	return ok && len(problem.Conflicts) == 1 && problem.Conflicts[0].Reason == "not_in_base"
}

type appendInput struct {
	inWrite
	Text string `json:"text" jsonschema:"starts on a line of its own; end it with a newline"`
}

func (s *server) appendText(ctx context.Context, repo *bothy.Repo, in appendInput) (string, error) {
	return s.submit(ctx, repo, in.inWrite, nil, "Append to", models.Change{Op: models.ChangeOpAppend, Text: &in.Text})
}

type moveInput struct {
	inWrite
	To   string `json:"to" jsonschema:"the whole new path"`
	Base *int64 `json:"base,omitempty" jsonschema:"the version at which you saw it"`
}

func (s *server) move(ctx context.Context, repo *bothy.Repo, in moveInput) (string, error) {
	return s.submit(ctx, repo, in.inWrite, in.Base, "Move", models.Change{Op: models.ChangeOpMove, To: pathrule.Clean(in.To)})
}

type deleteInput struct {
	inWrite
	Base int64 `json:"base" jsonschema:"the version at which you read or listed it"`
}

func (s *server) remove(ctx context.Context, repo *bothy.Repo, in deleteInput) (string, error) {
	return s.submit(ctx, repo, in.inWrite, &in.Base, "Delete", models.Change{Op: models.ChangeOpDelete})
}

func (s *server) submit(ctx context.Context, repo *bothy.Repo, in inWrite, base *int64, verb string, change models.Change) (string, error) {
	change.Path = pathrule.Clean(in.Path)
	result, err := repo.Submit(ctx, models.Submission{
		Base: base, OnStale: models.OnStaleReplay, Message: cmp.Or(in.Message, verb+" "+change.Path), Changes: []models.Change{change},
	})
	if err != nil {
		return "", err
	}
	switch {
	case change.Op == models.ChangeOpMove:
		s.seen.forget(repo, change.Path)
		s.seen.forget(repo, change.To)
	case change.Op == models.ChangeOpDelete:
		s.seen.forget(repo, change.Path)
	case len(result.Merged) == 0 && (base != nil || change.Op == models.ChangeOpPut):
		s.seen.remember(repo, change.Path, result.Version)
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
	case base == nil && (change.Op == models.ChangeOpAppend || change.Op == models.ChangeOpEdit):
		text += " Read the file before you replace it: others may have changed it too."
	}
	return text, nil
}
