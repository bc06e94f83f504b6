// Package admin has the commands that manage projects, people, tokens and cells.
package admin

import (
	"time"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

// listLimit is high, as these lines are short and rarely read by agents.
const listLimit = 50

// Commands returns the commands, each a family such as "project".
func Commands(sh *shell.Shell) []*cobra.Command {
	return []*cobra.Command{
		family("project", "Create, rename and delete projects", createProject(sh), listProjects(sh), projectUsage(sh),
			renameProject(sh), releaseProjectName(sh), deleteProject(sh), undeleteProject(sh)),
		family("repo", "Create and delete a project's repositories", createRepo(sh), listRepos(sh), deleteRepo(sh), undeleteRepo(sh)),
		family("contract", "Show or change a repository's limits", showContract(sh), setContract(sh)),
		family("member", "Say who may use a project", addMember(sh), removeMember(sh), listMembers(sh)),
		family("invitation", "Invite people to a project by link", createInvitation(sh), listInvitations(sh), revokeInvitation(sh), acceptInvitation(sh)),
		family("token", "Delegate tokens to agents, and revoke them", createToken(sh), listTokens(sh), revokeTokens(sh)),
		audit(sh),
		family("user", "Manage users", createUser(sh), listUsers(sh), setUser(sh), deleteUser(sh), createUserToken(sh),
			createSignInLink(sh), setPassword(sh), disconnectUser(sh)),
		family("cell", "Manage the cells that hold repositories", listCells(sh), openCell(sh), closeCell(sh),
			family("token", "Manage the tokens that cells register with", createCellToken(sh), listCellTokens(sh), revokeCellToken(sh))),
		family("key", "Manage the keys that sign credentials", rotateKeys(sh)),
	}
}

func family(name, short string, members ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short}
	command.AddCommand(members...)
	return command
}

// done returns err if there is one, and otherwise prints the change that the server has made.
func done(sh *shell.Shell, err error, value any, format string, args ...any) error {
	if err != nil {
		return err
	}
	return sh.Result(value, func() { sh.Printf(format+"\n", args...) })
}

// secret prints a new token or link alone on standard output, so that $(…)
// can capture it. The note is shown only to a person.
func secret(sh *shell.Shell, err error, value any, secret, note string) error {
	if err == nil && !sh.JSON && shell.IsTerminal(sh.Err) {
		sh.Notef("%s It is shown only now.\n", note)
	}
	return done(sh, err, value, "%s", secret)
}

// until words a token's expiry, which is sooner than was asked for if the caller's own token ends first.
func until(expiry *time.Time) string {
	if expiry == nil {
		return "no expiry"
	}
	return "until " + phrase.Time(*expiry)
}

func lastUsed(token models.Token) string {
	if token.LastUsedAt == nil {
		return "no use recorded"
	}
	return "used " + phrase.Time(*token.LastUsedAt)
}

// projectIn returns the project of "acme" or "acme/brain", or the enclosing checkout's.
func projectIn(sh *shell.Shell, args []string) (string, error) {
	if len(args) > 0 {
		project, _, err := shell.ParseRepo(args[0])
		return project, err
	}
	target, err := sh.Target("")
	if err != nil {
		return "", shell.Usagef("name a project")
	}
	return target.Repo.Project(), nil
}
