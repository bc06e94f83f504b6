package plan

import (
	"errors"
	"maps"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// checkPreview refuses a plan whose outcome is not the one that a dry run at an earlier version had.
func (u *undoing) checkPreview(plan Plan, previewed int64, choose func(Input) (choice, error)) error {
	if previewed < 0 || previewed > u.State.Version {
		return u.State.CheckExists(previewed)
	}
	now, differences, err := u.outcomeOf(plan)
	if err != nil {
		return err
	}
	if previewed >= u.State.Oldest {
		if then, err := u.outcomeAt(previewed, choose); err != nil || then != nil && maps.Equal(then, now) {
			return err
		}
	}
	head := u.State.Summary()
	preview := models.WriteResult{
		DryRun: true, Version: head.Version, Commit: head.Commit, Tree: head.Tree, Changed: len(differences) > 0, Merged: append([]string{}, plan.Merged...),
		Changes: journal.PathChanges(journal.Describe(differences, plan.Moved)), Skipped: plan.Skipped, LeftInPlace: plan.LeftInPlace,
	}
	return problem.New(problem.StaleBase, "the outcome is no longer the one that the preview at version %d showed", previewed).
		WithHint("Nothing was changed. Check the new preview, and send the request again with version %d as the base.", head.Version).
		WithFacts(models.Problem{Head: &head, Preview: &preview})
}

// outcomeAt returns nil if the request would have been refused at that version.
func (u *undoing) outcomeAt(version int64, choose func(Input) (choice, error)) (outcome, error) {
	input := u.Input
	input.History = u.History.UpTo(version)
	defer input.History.Close()
	input.State.Version, input.State.Tree = version, u.History.Tree(version)
	earlier, plan, err := planRollback(input, choose)
	if _, refused := errors.AsType[*problem.Error](err); refused {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	then, _, err := earlier.outcomeOf(plan)
	return then, err
}

// outcome sums up what a plan does at each path. It stays the same when others write elsewhere in those files.
type outcome map[string]effect

type effect struct {
	existed, exists bool
	conflict        string
	// words is a hash of the words that come, less that of the words that go.
	words uint64
}

func (u *undoing) outcomeOf(plan Plan) (found outcome, differences []gitstore.Difference, err error) {
	found = outcome{}
	for _, skipped := range plan.Skipped {
		found[skipped.Path] = effect{conflict: skipped.Reason}
	}
	err = u.Objects.Diff(u.State.Tree, plan.Tree, func(d gitstore.Difference) error {
		if d.IsFolder() {
			return nil
		}
		before, beforeErr := u.hashOfWords(d.Before)
		after, afterErr := u.hashOfWords(d.After)
		if changes, isOffice := u.reversed[d.Path]; isOffice {
			before, after = 0, xxhash.Sum64String(strings.Join(changes, "\n"))
		}
		differences, found[d.Path] = append(differences, d), effect{existed: d.Before.Exists(), exists: d.After.Exists(), words: after - before}
		return errors.Join(beforeErr, afterErr)
	})
	// A file that only goes back to its old name takes others' new words along.
	for to, from := range plan.Moved {
		arrival, departure := found[to], found[from]
		arrival.words, departure.words = arrival.words+departure.words, 0
		found[to], found[from] = arrival, departure
	}
	return found, differences, err
}

func (u *undoing) hashOfWords(entry gitstore.Entry) (sum uint64, err error) {
	if !entry.IsFile() {
		return 0, nil
	}
	text, err := u.content(file{Entry: entry})
	isGap := func(r rune) bool {
		return r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) || content.IsUnspaced(r) && unicode.IsPunct(r)
	}
	for word := range strings.FieldsFuncSeq(string(text), isGap) {
		sum += xxhash.Sum64String(word)
	}
	return sum, errors.Join(err, u.spend(len(text)))
}
