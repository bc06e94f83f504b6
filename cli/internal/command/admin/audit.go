package admin

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

func audit(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "audit [PROJECT]",
		Short: "Show who changed members, tokens, limits and repositories",
		Long: `Show a project's audit log, newest first. Only an owner may. For changes to files, see "bothy log".
With --server, show an administrator the log of users, their own tokens, and cells.`,
		Example: "  bothy audit acme --action contract",
		Args:    cobra.MaximumNArgs(1),
	}
	action := command.Flags().String("action", "", "only this `ACTION`, such as member.add, or this kind, such as member")
	user := command.Flags().String("user", "", "only what `USER` did")
	server := command.Flags().Bool("server", false, "show the server's log instead")
	limit := sh.LimitFlags(command, listLimit)
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		params := models.ListAuditParams{Action: shell.Optional(*action), User: shell.Optional(*user)}
		none := "No entries"
		if *action != "" || *user != "" {
			none = "No entries match. Leave out --action and --user to see the names that the log has."
		}
		if *server && len(args) > 0 {
			return shell.Usagef("the server's log belongs to no project").WithHint("Leave out the project, or --server.")
		}
		if *server {
			return shell.Table(sh, client.ServerAudit(ctx, models.ListServerAuditParams(params)), limit, none, auditRow)
		}
		project, err := projectIn(sh, args)
		if err != nil {
			return err
		}
		return shell.Table(sh, client.Audit(ctx, project, params), limit, none, auditRow)
	})
}

func auditRow(entry models.AuditEntry) []string {
	var changes []string
	for _, change := range entry.Changes {
		value := cmp.Or(change.To, "none")
		if change.From != "" {
			value = change.From + " -> " + value
		}
		changes = append(changes, change.Field+" "+value)
	}
	what := strings.TrimSpace(entry.Repo + " " + entry.Subject)
	if len(changes) > 0 {
		what += ": " + strings.Join(changes, ", ")
	}
	return []string{phrase.Time(entry.Time), phrase.Who(entry.User, entry.Agent, entry.Run), entry.Action, what}
}
