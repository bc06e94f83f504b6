package mcp

import (
	"context"
	"fmt"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
)

type submitInput struct {
	inRepo
	Changes []changeInput `json:"changes" jsonschema:"applied in order; each takes the arguments of the tool that op names"`
	Base    *int64        `json:"base,omitempty" jsonschema:"the oldest version at which you read any of these paths"`
	Reads   []string      `json:"reads,omitempty" jsonschema:"files or folders that you relied on; if one has changed since base, nothing is written"`
	Message string        `json:"message,omitempty" jsonschema:"why, for the history"`
}

type changeInput struct {
	Op    string      `json:"op" jsonschema:"write, edit, append, move, delete or set_cells"`
	Path  string      `json:"path"`
	Text  *string     `json:"text,omitempty"`
	Old   string      `json:"old,omitempty"`
	New   *string     `json:"new,omitempty"`
	To    string      `json:"to,omitempty"`
	Cells []cellInput `json:"cells,omitempty"`
	Base  *int64      `json:"base,omitempty" jsonschema:"if you read this path later"`
}

func submit(ctx context.Context, repo repository, in submitInput) (string, error) {
	if len(in.Changes) == 0 {
		return "", usage("changes is empty").WithHint("Give at least one change.")
	} else if len(in.Reads) > 0 && in.Base == nil {
		return "", usage("reads needs a base").WithHint("Pass base: the oldest version at which you read those paths.")
	}
	submission := models.Submission{Base: in.Base, Reads: in.Reads, Message: in.Message}
	for i, given := range in.Changes {
		change, err := given.asChange(fmt.Sprintf("changes[%d]", i))
		if err != nil {
			return "", err
		}
		if change.Op == models.ChangeOpEdit && in.Base == nil && change.Base == nil {
			return "", usage("changes[%d] is an edit, which needs a base", i).WithHint("Pass base: the version at which you read the file.")
		}
		submission.Changes = append(submission.Changes, change)
	}
	return repo.land(ctx, submission)
}

// asChange leaves it to the server to refuse an argument that does not go with the op.
func (in changeInput) asChange(name string) (change models.Change, err error) {
	change = models.Change{Op: models.ChangeOp(in.Op), Path: pathrule.Clean(in.Path), Base: in.Base, Text: in.Text, Old: in.Old, New: in.New, To: pathrule.Clean(in.To)}
	if in.Op == "write" {
		change.Op = models.ChangeOpPut
	}
	if !change.Op.Valid() {
		return change, usage("%s has the unknown op %.100q", name, in.Op).WithHint("Use write, edit, append, move, delete or set_cells.")
	}
	takesText := change.Op == models.ChangeOpPut || change.Op == models.ChangeOpAppend
	if takesText && in.Text == nil {
		return change, usage("%s has no text", name).WithHint("Give it the text to %s.", in.Op)
	}
	// Some models fill in every argument, with an empty text for those that do not apply.
	if !takesText && in.Text != nil {
		change.Text = optional(*in.Text)
	}
	if change.Op != models.ChangeOpEdit && in.New != nil {
		change.New = optional(*in.New)
	}
	change.Cells, err = cellEdits(in.Cells)
	return change, err
}
