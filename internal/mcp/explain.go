package mcp

import (
	"errors"
	"fmt"
	"slices"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

const (
	codeFailed = "failed"
	linesShown = 20
)

// usage is a mistake in a call's arguments.
func usage(format string, args ...any) *phrase.Mistake {
	return phrase.Mistakef(phrase.CodeUsage, format, args...)
}

// failed is a refusal that has no better code.
func failed(format string, args ...any) *phrase.Mistake {
	return phrase.Mistakef(codeFailed, format, args...)
}

// explain words a failure for a caller that has these tools, and no shell.
func explain(err error) string {
	said := models.Problem{Code: codeFailed, Detail: err.Error()}
	if _, ok := errors.AsType[*bothy.OutcomeUnknownError](err); ok {
		said.Code, said.Hint = "outcome_unknown", "Call history on that path to see whether it landed, before you write again."
	} else if _, ok := errors.AsType[*bothy.UnreachableError](err); ok {
		said.Code, said.Hint = "unreachable", "Nothing was changed. Try again later."
	} else if mistake, ok := errors.AsType[*phrase.Mistake](err); ok {
		said.Code, said.Hint = mistake.Code, mistake.Hint
	} else if problem, ok := errors.AsType[*bothy.Problem](err); ok {
		said = phrase.Wording{Hint: toolHint, Fix: toolFix}.Apply(problem.Problem)
	}
	if len(said.Conflicts) > 0 {
		said.Detail = phrase.Count(len(said.Conflicts), "conflict")
	}
	text := said.Code + ": " + said.Detail + "\n" + indented(phrase.ProblemLines(said))
	if said.Hint != "" {
		text += "hint: " + said.Hint + "\n"
	}
	return phrase.Safe(text) + mergedChoices(err)
}

// indented returns the first lines of a list, and says how many more there are.
func indented(lines []string) (text string) {
	for i, line := range lines {
		if i == linesShown {
			return text + fmt.Sprintf("  %d more\n", len(lines)-i)
		}
		text += "  " + line + "\n"
	}
	return text
}

// maxChoiceBytes keeps a reply that holds a file twice within the limit of a reply.
const maxChoiceBytes = 6 << 10

// mergedChoices gives a small file as it would be with each side chosen, which saves the agent from merging it by hand.
func mergedChoices(err error) string {
	problem, ok := errors.AsType[*bothy.Problem](err)
	if !ok || len(problem.Conflicts) != 1 || problem.Head == nil {
		return ""
	}
	conflict := problem.Conflicts[0]
	mine, theirs := conflict.MergedMine, conflict.MergedTheirs
	if mine == nil || theirs == nil || max(len(*mine), len(*theirs)) > maxChoiceBytes {
		return ""
	}
	return fmt.Sprintf("Or write one of these to %s, with base=%d. Each has everything else merged.\n[with your side of each place]\n%s\n[with their side of each place]\n%s",
		phrase.Line(conflict.Path), problem.Head.Version, *mine, *theirs)
}

func toolHint(problem models.Problem) string {
	if len(problem.Conflicts) > 0 {
		return "Nothing was written. " + conflictHint(problem.Conflicts)
	}
	switch problem.Missing {
	case "project", "repo":
		return "Check the repo argument, which is PROJECT/REPO, or leave it out for the usual repository."
	case "tag":
		return "Give a version's number, or a name that tags lists."
	}
	switch problem.Code {
	case bothy.CodeBaseCompacted, bothy.CodeHistoryChanged:
		return "Nothing was written. " + readAgain
	case bothy.CodeNotReady:
		return "Its text is still being parsed. Try again in a few seconds."
	case bothy.CodeUnauthorized:
		return "These tools have lost their access. Ask the user to connect them again."
	case bothy.CodeOverloaded:
		return "Nothing was changed. Try again in a few seconds, with fewer calls at once."
	}
	if problem.SeeSpec {
		return "Correct the arguments, and call again."
	}
	return ""
}

const readAgain = "Read the file again, redo your change on what is there now, and pass that version as base."

func conflictHint(conflicts []models.PathConflict) string {
	first := conflicts[0]
	if slices.ContainsFunc(conflicts, func(other models.PathConflict) bool { return other.Reason != first.Reason }) {
		return "Read those paths again, redo your changes on what is there now, and pass that version as base."
	}
	switch first.Reason {
	case "no_match":
		return "Read the file, and give an old text that occurs in it exactly once."
	case "read_changed":
		return "Read those paths again, check that your changes still fit, and pass that version as base."
	case "missing":
		return "Call list to see what is there now, or history on the path to see where it went."
	}
	if len(conflicts) == 1 && phrase.TakesChoices(first) {
		return "Call edit or set_cells again with the same base, and with choices: a side, mine or theirs, for each id."
	}
	if first.Reason == "exists" {
		return "Choose another path. Or, to replace what is there, read it and pass that version as base."
	}
	return readAgain
}

func toolFix(violation models.Violation) string {
	switch violation.Remedy {
	case bothy.RemedyAllowMassDelete:
		return "These tools cannot delete so many files. Ask a person to do it."
	case bothy.RemedyAllowSecret:
		return "Take the secret out. If it is not one, ask an owner of the project to exempt the file."
	case bothy.RemedyRaiseLimit:
		return fmt.Sprintf("Delete what is not needed, or ask an owner to raise %s.", violation.Rule)
	case bothy.RemedyStoreInLFS, bothy.RemedyUploadObject:
		return "Call write or upload with the whole file."
	}
	if violation.Rule == "not_text" {
		return "Call set_cells on a workbook. Replace any other file whole, with write or upload."
	}
	return ""
}
