package admin

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

func roleFlag(command *cobra.Command) *models.Role {
	role := models.RoleWriter
	command.Flags().Func("role", "`owner|writer|reader` (default writer)", func(text string) error {
		role = models.Role(strings.ToLower(text))
		if !role.Valid() {
			return errors.New("give owner, writer or reader")
		}
		return nil
	})
	return &role
}

func addMember(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:     "add PROJECT USER",
		Short:   "Add a member, or change their role or read paths",
		Long:    "Add a member, or change their role or read paths. A member keeps the read paths that they have,\nunless you give others or --read-all.",
		Example: "  bothy member add acme mira --role reader\n  bothy member add acme kit --read-path files/clients/globex",
		Args:    cobra.ExactArgs(2),
	}
	role := roleFlag(command)
	var readPaths []string
	readPathFlag(command, &readPaths)
	readAll := command.Flags().Bool("read-all", false, "let them read the whole project again")
	command.MarkFlagsMutuallyExclusive("read-path", "read-all")
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) (err error) {
		var member models.Member
		if len(readPaths) == 0 && !*readAll {
			member, err = client.SetMember(ctx, args[0], args[1], *role)
		} else if command.Flags().Changed("role") {
			member, err = client.SetMemberWithin(ctx, args[0], args[1], *role, readPaths)
		} else {
			member, err = setReadPaths(ctx, client, args[0], args[1], readPaths)
		}
		return done(sh, err, member, "%s is now %s of %s%s", member.User, member.Role, args[0], readsOnly(member.ReadPaths))
	})
}

// setReadPaths keeps a member's role, so that limiting a reader does not make them a writer.
func setReadPaths(ctx context.Context, client *bothy.Client, project, user string, paths []string) (models.Member, error) {
	role := models.RoleWriter
	for member, err := range client.Members(ctx, project) {
		if err != nil {
			return models.Member{}, err
		}
		if member.User == user {
			role = member.Role
		}
	}
	return client.SetMemberWithin(ctx, project, user, role, paths)
}

func readPathFlag(command *cobra.Command, paths *[]string) {
	command.Flags().StringArrayVar(paths, "read-path", nil, "show nothing outside `REPO[/FOLDER]`; repeatable")
}

// readsOnly follows a role.
func readsOnly(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	return ", and reads only " + strings.Join(paths, ", ")
}

func removeMember(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "remove PROJECT USER",
		Short: "Remove a member, whose agent tokens for the project stop working",
		Args:  cobra.ExactArgs(2),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		err := client.RemoveMember(ctx, args[0], args[1])
		return done(sh, err, map[string]string{"removed": args[1]}, "Removed %s from %s", args[1], args[0])
	})
}

func listMembers(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{Use: "list [PROJECT]", Short: "List members and their roles", Args: cobra.MaximumNArgs(1)}
	limit := sh.LimitFlags(command, listLimit)
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		project, err := projectIn(sh, args)
		if err != nil {
			return err
		}
		return shell.Table(sh, client.Members(ctx, project), limit, "No members", func(member models.Member) []string {
			return []string{member.User, string(member.Role) + readsOnly(member.ReadPaths)}
		})
	})
}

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
