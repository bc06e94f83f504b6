package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/phrase"
)

// versionsChecked is how many of a file's versions an edit without a base is checked against.
const versionsChecked = 1000

type editInput struct {
	inWrite
	Old     string   `json:"old" jsonschema:"text that occurs exactly once"`
	New     string   `json:"new"`
	Base    *int64   `json:"base,omitempty" jsonschema:"the version at which you read it"`
	Choices []choice `json:"choices,omitempty" jsonschema:"after a conflict in a Word file"`
}

func edit(ctx context.Context, repo repository, in editInput) (string, error) {
	change := models.Change{Op: models.ChangeOpEdit, Path: pathrule.Clean(in.Path), Old: in.Old, New: &in.New, Choices: byID(in.Choices)}
	if in.Base == nil && repo.caller.seen == nil {
		return editAfterAnyRead(ctx, repo, in.inWrite, change)
	}
	if read := repo.lastSeen(in.Path); in.Base == nil && read != nil {
		text, err := repo.landOne(ctx, in.inWrite, read, change)
		if conflictOf(err).Reason != "not_in_base" {
			return text, err
		}
		// The agent has the old text from somewhere newer, such as a search or its own append.
	}
	return repo.landOne(ctx, in.inWrite, in.Base, change)
}

// editAfterAnyRead is for an edit whose author may have read any version.
func editAfterAnyRead(ctx context.Context, repo repository, in inWrite, change models.Change) (string, error) {
	head, err := repo.Head(ctx)
	if err == nil {
		err = checkFitsAnyRead(ctx, repo, head.Version, change)
	}
	if err != nil {
		return "", err
	}
	text, err := repo.landOne(ctx, in, &head.Version, change)
	return text + readBeforeReplacing, err
}

// checkFitsAnyRead refuses an edit if the sentence around its old text has changed since that text
// appeared, because the result might then be a sentence that nobody wrote.
func checkFitsAnyRead(ctx context.Context, repo repository, head int64, change models.Change) error {
	var versions []int64
	for item, err := range repo.History(ctx, models.ListHistoryParams{Path: &change.Path, Version: &head}) {
		if err != nil {
			return err
		}
		if !item.Retained || len(versions) == versionsChecked {
			break
		}
		versions = append(versions, item.Version)
	}
	slices.Reverse(versions)
	// This bisects for the oldest version that has the old text. The newest needs no check.
	var oldest error
	for low, high := 0, len(versions)-1; low < high; {
		middle := (low + high) / 2
		_, err := repo.Submit(ctx, models.Submission{Base: &versions[middle], OnStale: models.OnStaleReplay, DryRun: true, Changes: []models.Change{change}})
		switch reason := conflictOf(err).Reason; {
		case reason == "not_in_base", reason == "no_match", bothy.HasCode(err, bothy.CodeBaseCompacted), bothy.HasCode(err, bothy.CodeHistoryChanged):
			low = middle + 1
		case reason == "missing":
			return nil // The edit itself says so.
		case err != nil && reason == "":
			return err
		default:
			high, oldest = middle, err
		}
	}
	if oldest == nil {
		return nil
	}
	now := "the text around it has changed"
	if places := conflictOf(oldest).Places; len(places) > 0 {
		now += fmt.Sprintf(", and now reads %.500q", strings.TrimSpace(places[0].Theirs))
	}
	return phrase.Mistakef(bothy.CodeConflict, "this edit of %s needs a base, because %s", change.Path, now).
		WithHint("Nothing was written. Call again with base: the version at which you read the file, or last saved it.")
}

// conflictOf returns the one conflict that an error reports, or the zero value.
func conflictOf(err error) models.PathConflict {
	if problem, ok := errors.AsType[*bothy.Problem](err); ok && len(problem.Conflicts) == 1 {
		return problem.Conflicts[0]
	}
	return models.PathConflict{}
}
