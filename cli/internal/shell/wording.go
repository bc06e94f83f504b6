package shell

import (
	"fmt"
	"strings"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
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
			return "It was deleted. Until " + phrase.Time(*problem.UndeleteUntil) + `, an owner can bring it back with "bothy repo undelete".`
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

// Allows says what an agent token may read and write.
func Allows(token models.Token) string {
	switch reads := strings.Join(token.ReadPaths, ", "); {
	case reads != "" && token.ReadOnly:
		return "read-only, and reads only " + reads
	case reads != "" && len(token.WritePaths) > 0:
		return "reads only " + reads + ", and writes only " + strings.Join(token.WritePaths, ", ")
	case reads != "":
		return "reads and writes only " + reads
	case token.ReadOnly:
		return "read-only"
	case len(token.WritePaths) > 0:
		return "writes only " + strings.Join(token.WritePaths, ", ")
	}
	return "reads and writes"
}
