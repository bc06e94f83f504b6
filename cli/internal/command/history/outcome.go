package history

import (
	"errors"
	"fmt"
	"slices"

	"bothy.example/bothy/cli/internal/diffview"
	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

const restoreVerb = "restore"

// action holds the words for one rollback, such as "undo", "Undid" and "run night-7".
type action struct{ do, did, what string }

type rollback struct {
	models.WriteResult
	restOfRun
}

func (a action) print(sh *shell.Shell, target shell.Target, result rollback) error {
	return sh.Result(result, func() {
		sh.Printf("%s\n", a.summary(result.WriteResult))
		shell.Sample(sh, result.Changes, phrase.Change)
		if len(result.LeftInPlace) > 0 {
			sh.Printf("Left in place, because others have written under it:\n")
			shell.Sample(sh, result.LeftInPlace, leftLine)
		}
		if len(result.Skipped) > 0 {
			sh.Printf("Skipped %s:\n", phrase.Count(len(result.Skipped), "conflict"))
			shell.Sample(sh, result.Skipped, phrase.RollbackConflictLine)
		}
		_ = diffview.Print(sh, result.Diffs, diffview.Options{All: true}) // Like Printf, it has nowhere to report a closed output.
		for _, line := range result.advice {
			sh.Printf("%s\n", line)
		}
		switch {
		case !result.Changed:
		case result.DryRun:
			sh.Printf("To do this and nothing else, replace --dry-run with --base %d\n", result.Version)
		case target.Checkout != nil:
			sh.Printf("To bring it into this checkout: bothy sync\n")
		}
	})
}

func (a action) summary(result models.WriteResult) string {
	files := phrase.Count(len(result.Changes), "file")
	switch {
	case result.Changed && result.DryRun:
		return fmt.Sprintf("Would %s %s, changing %s", a.do, a.what, files)
	case result.Changed:
		return fmt.Sprintf("%s %s as version %d, changing %s", a.did, a.what, result.Version, files)
	case a.do == restoreVerb:
		return fmt.Sprintf("Nothing to restore: the head stays at version %d", result.Version)
	case len(result.Skipped) > 0:
		return fmt.Sprintf("Nothing to %s apart from the conflicts: the head is version %d", a.do, result.Version)
	case result.DryRun:
		return fmt.Sprintf("Nothing to %s in the files. Without --dry-run, %s is still marked as undone, so its changes stay out even if later work is undone.", a.do, a.what)
	}
	return fmt.Sprintf("Nothing to %s in the files. As of version %d, %s is marked as undone, so its changes stay out even if later work is undone.", a.do, result.Version, a.what)
}

func leftLine(left models.LeftInPlace) string { return phrase.Line(left.Path + ": " + left.Text) }

// refusal words the failure of an undo or a revert.
func (a action) refusal(err error) *shell.Failure {
	failure := shell.Explain(err)
	problem, ok := errors.AsType[*bothy.Problem](err)
	switch {
	case !ok:
	case problem.Code == bothy.CodeConflict:
		failure.Lines = linesOf(problem.Conflicts, "", phrase.RollbackConflictLine)
		failure.Hint = "Nothing was changed. Add --skip-conflicts to take back the rest, and edit these files by hand."
	case problem.Preview != nil:
		preview := problem.Preview
		failure.Detail += fmt.Sprintf(". To %s %s would now change %s", a.do, a.what, phrase.Count(len(preview.Changes), "file"))
		// The conflicts come first, since a long list is cut.
		failure.Lines = slices.Concat(linesOf(preview.Skipped, "conflict: ", phrase.RollbackConflictLine),
			linesOf(preview.Changes, "", phrase.Change), linesOf(preview.LeftInPlace, "left in place: ", leftLine))
		failure.Hint = fmt.Sprintf("Nothing was changed. If this is what you want, run it again with --base %d", preview.Version)
		if len(preview.Skipped) > 0 {
			failure.Hint += " --skip-conflicts"
		}
	}
	return failure
}

func linesOf[T any](items []T, prefix string, line func(T) string) (lines []string) {
	for _, item := range items {
		lines = append(lines, prefix+line(item))
	}
	return lines
}
