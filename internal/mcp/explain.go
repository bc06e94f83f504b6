package mcp

import (
	"errors"
	"fmt"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

const (
	codeFailed = "failed"
	linesShown = 20
)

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
	switch {
	case len(problem.Conflicts) == 1 && problem.Conflicts[0].Reason == "no_match":
		return "Nothing was written. Read the file, and give an old text that occurs in it exactly once."
	case len(problem.Conflicts) == 1 && len(problem.Conflicts[0].Places) > 0 && problem.Conflicts[0].Places[0].ID != "":
		return "Nothing was written. Call again with the same base, and with choices: mine or theirs for each id."
	case problem.Code == bothy.CodeConflict, problem.Code == bothy.CodeBaseCompacted:
		return "Nothing was written. Read the file again, redo your change on what is there now, and pass that version as base."
	case problem.Code == bothy.CodeNotReady:
		return "Its text is still being parsed. Try again in a few seconds."
	case problem.Missing == "project", problem.Missing == "repo":
		return "Check the repo argument, which is PROJECT/REPO, or leave it out for the usual repository."
	}
	return ""
}

func toolFix(violation models.Violation) string {
	switch violation.Remedy {
	case bothy.RemedyAllowMassDelete:
		return "These tools cannot delete so many files. Ask a person to do it."
	case bothy.RemedyRaiseLimit:
		return fmt.Sprintf("Delete what is not needed, or ask an owner to raise %s.", violation.Rule)
	case bothy.RemedyStoreInLFS:
		return "Call write with the whole file."
	}
	return ""
}
