package admin

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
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
