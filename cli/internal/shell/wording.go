package shell

import (
	"fmt"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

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
