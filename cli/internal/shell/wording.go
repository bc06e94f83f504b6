package shell

import (
	"cmp"
	"fmt"
	"slices"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

// Wording puts the next step after a refusal into the terms of one kind of caller. The server speaks only
// of the API. Both functions decide by a problem's facts, never by its prose, and return "" to keep the server's words.
type Wording struct {
	Hint func(models.Problem) string
	Fix  func(models.Violation) string
}

// apply returns a copy of the problem, with its hint and its fixes reworded.
func (w Wording) apply(problem models.Problem) models.Problem {
	if problem.SeeSpec {
		problem.Hint = "" // The server's hint is for those who write requests themselves.
	}
	problem.Violations = slices.Clone(problem.Violations)
	for i, violation := range problem.Violations {
		fix := w.Fix(violation)
		problem.Violations[i].Fix = cmp.Or(fix, violation.Fix)
		if i == 0 {
			problem.Hint = cmp.Or(fix, problem.Hint)
		}
	}
	problem.Hint = cmp.Or(w.Hint(problem), problem.Hint)
	return problem
}

func commandHint(problem models.Problem) string {
	if len(problem.Users) > 0 {
		return "Say whose to undo, with --user."
	}
	if len(problem.Agents) > 0 {
		return "Say which agent's work to undo, with --agent."
	}
	switch problem.Missing {
	case "project":
		return `Check the name with "bothy project list", or ask an owner to add you.`
	case "repo":
		if problem.UndeleteUntil != nil {
			return "It was deleted. Until " + Time(*problem.UndeleteUntil) + `, an owner can bring it back with "bothy repo undelete".`
		}
		return `Check the name. Every project has a repository called files, and "bothy repo create" adds others.`
	case "member":
		return `See "bothy member list".`
	case "cell":
		return `See "bothy cell list".`
	}
	return ""
}

func commandFix(violation models.Violation) string {
	switch violation.Remedy {
	case bothy.RemedyAllowMassDelete:
		return "If you mean it, add --allow-mass-delete."
	case bothy.RemedyRaiseLimit:
		return fmt.Sprintf("Delete what is not needed, or have an owner raise %s with `bothy contract set`.", violation.Rule)
	}
	return ""
}
