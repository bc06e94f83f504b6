package admin

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

func createInvitation(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:     "create PROJECT",
		Short:   "Print a link with which one person joins",
		Example: "  bothy invitation create acme --role reader",
		Args:    cobra.ExactArgs(1),
	}
	role := roleFlag(command)
	var readPaths []string
	readPathFlag(command, &readPaths)
	var ttl int64
	shell.TTLFlag(command, &ttl, "7d")
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		link, err := client.CreateInvitation(ctx, args[0], models.CreateInvitationRequest{Role: *role, ReadPaths: readPaths, TTLSeconds: ttl})
		return secret(sh, err, link, link.URL, "The link works once, until "+phrase.Time(link.ExpiresAt)+".")
	})
}

func listInvitations(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{Use: "list [PROJECT]", Short: "List open invitations", Args: cobra.MaximumNArgs(1)}
	limit := sh.LimitFlags(command, listLimit)
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		project, err := projectIn(sh, args)
		if err != nil {
			return err
		}
		return shell.Table(sh, client.Invitations(ctx, project), limit, "No open invitations", func(open models.Invitation) []string {
			return []string{open.ID, string(open.Role) + readsOnly(open.ReadPaths), "from " + open.InvitedBy, "until " + phrase.Time(open.ExpiresAt)}
		})
	})
}

func revokeInvitation(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "revoke PROJECT ID",
		Short: "Withdraw an invitation",
		Args:  cobra.ExactArgs(2),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		return revoked(sh, client.RevokeInvitation(ctx, args[0], args[1]), args[1])
	})
}

func acceptInvitation(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "accept",
		Short: "Join a project, given the link on standard input",
		Long:  "Join a project as the user who is logged in, given the link on standard input.\nSomeone with no user yet opens the link in a browser instead.",
		Args:  cobra.NoArgs,
	}, func(ctx context.Context, client *bothy.Client, _ []string) error {
		link, err := sh.Secret(ctx, "Invitation link")
		if err != nil {
			return err
		}
		if link == "" {
			return shell.Usagef("no link came on standard input")
		}
		project, err := client.AcceptInvitation(ctx, link[strings.LastIndex(link, "/")+1:])
		return done(sh, err, project, "Joined %s as %s", project.Name, project.Role)
	})
}
