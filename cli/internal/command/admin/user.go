package admin

import (
	"context"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
)

func createUser(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:     "create USER",
		Short:   "Create a user, and print their first token",
		Example: "  bothy user create mira > mira.token",
		Args:    cobra.ExactArgs(1),
	}
	admin := command.Flags().Bool("admin", false, "let them manage users and cells")
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		user, err := client.CreateUser(ctx, models.CreateUserRequest{Name: args[0], Admin: *admin})
		return secret(sh, err, user, user.Token, "Created "+user.Name+", with this token ("+until(user.TokenExpiresAt)+").")
	})
}

func listUsers(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List users", Args: cobra.NoArgs}
	limit := sh.LimitFlags(command, listLimit)
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, _ []string) error {
		return shell.Table(sh, client.Users(ctx), limit, "No users", func(user models.User) []string {
			row := []string{user.Name, "", ""}
			if user.Admin {
				row[1] = "administrator"
			} else if !user.CanCreateProjects {
				row[1] = "may not create projects"
			}
			if user.OidcIdentity != "" {
				row[2] = "connected to " + user.OidcIdentity
			}
			return row
		})
	})
}

func setUser(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:     "set USER --create-projects[=false]",
		Short:   "Say whether a user may create projects",
		Long:    "Say whether a user may create projects. Someone who joined by invitation may not, until you allow it.",
		Example: "  bothy user set noor --create-projects",
		Args:    cobra.ExactArgs(1),
	}
	allowed := command.Flags().Bool("create-projects", false, "let them create projects")
	_ = command.MarkFlagRequired("create-projects") // This fails only for an unknown flag.
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		user, err := client.UpdateUser(ctx, args[0], models.UpdateUserRequest{CanCreateProjects: allowed})
		if !user.CanCreateProjects {
			return done(sh, err, user, "%s may not create projects", user.Name)
		}
		return done(sh, err, user, "%s may create projects", user.Name)
	})
}

func deleteUser(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "delete USER",
		Short: "Delete a user, with their tokens and memberships",
		Args:  cobra.ExactArgs(1),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		err := client.DeleteUser(ctx, args[0])
		return done(sh, err, map[string]string{"deleted": args[0]}, "Deleted %s. History keeps the name, so nobody else can take it.", args[0])
	})
}

func createUserToken(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "token [USER]",
		Short: "Print a new token that may do all that the user may",
		Long: `Print a new token that may do all that the user may. It ends no later than the token that you use.
For an agent, use "bothy token create".`,
		Example: "  bothy user token --label laptop --ttl 90d",
		Args:    cobra.MaximumNArgs(1),
	}
	var request models.CreateUserTokenRequest
	command.Flags().StringVar(&request.Label, "label", "", "`TEXT` that tells it apart in lists")
	shell.TTLFlag(command, &request.TTLSeconds, "never")
	return sh.OnServer(command, func(ctx context.Context, client *bothy.Client, args []string) error {
		user, err := userIn(ctx, client, args)
		if err != nil {
			return err
		}
		token, err := client.CreateUserToken(ctx, user, request)
		return secret(sh, err, token, token.Token, "Token "+token.ID+" of "+user+", "+until(token.ExpiresAt)+".")
	})
}

func createSignInLink(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "link [USER]",
		Short: "Print a link that signs a browser in, once",
		Long: `Print a link that signs a browser in, once. An administrator's link also lets the user choose a new
password without the old one.`,
		Args: cobra.MaximumNArgs(1),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		user, err := userIn(ctx, client, args)
		if err != nil {
			return err
		}
		link, err := client.CreateSignInLink(ctx, user)
		return secret(sh, err, link, link.URL, "The link works once, until "+phrase.Time(link.ExpiresAt)+".")
	})
}

func setPassword(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "password",
		Short: "Set or change your password for the web UI",
		Long: `Set or change your password for the web UI. Without a terminal, it reads the current password, if you
have one, and then the new one, a line each. To reset a forgotten password, see "bothy user link".`,
		Args: cobra.NoArgs,
	}, func(ctx context.Context, client *bothy.Client, _ []string) error {
		me, err := client.Me(ctx)
		if err != nil {
			return err
		}
		request, err := askPasswords(ctx, sh, me.User.HasPassword)
		if err == nil {
			err = client.SetPassword(ctx, request)
		}
		return done(sh, err, map[string]string{"user": me.User.Name}, "Set the password of %s", me.User.Name)
	})
}

func askPasswords(ctx context.Context, sh *shell.Shell, hasPassword bool) (request models.SetPasswordRequest, err error) {
	if hasPassword {
		request.CurrentPassword, err = sh.Secret(ctx, "Current password")
		if err != nil {
			return request, err
		}
	}
	request.Password, err = sh.Secret(ctx, "New password")
	if err == nil && request.Password == "" {
		return request, shell.Usagef("no new password was given")
	}
	if err != nil || !shell.IsTerminal(sh.In) {
		return request, err
	}
	again, err := sh.Secret(ctx, "New password again")
	if err == nil && again != request.Password {
		return request, shell.Failf("the two new passwords differ").WithHint("Nothing was changed. Try again.")
	}
	return request, err
}

func disconnectUser(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "disconnect [USER]",
		Short: "Stop a user from signing in through the OpenID Connect provider",
		Args:  cobra.MaximumNArgs(1),
	}, func(ctx context.Context, client *bothy.Client, args []string) error {
		user, err := userIn(ctx, client, args)
		if err != nil {
			return err
		}
		return done(sh, client.DisconnectOIDC(ctx, user), map[string]string{"disconnected": user}, "Disconnected %s from the provider", user)
	})
}

// userIn returns the named user, or the caller.
func userIn(ctx context.Context, client *bothy.Client, args []string) (string, error) {
	if len(args) > 0 && args[0] != "" {
		return args[0], nil
	}
	me, err := client.Me(ctx)
	return me.User.Name, err
}
