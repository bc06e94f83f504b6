// Package account has the commands that say who the caller is.
package account

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/phrase"
	"bothy.example/bothy/internal/shellword"
)

// Commands returns login, logout, whoami and credential.
func Commands(sh *shell.Shell) []*cobra.Command {
	return []*cobra.Command{login(sh), logout(sh), whoami(sh), credential(sh)}
}

func login(sh *shell.Shell) *cobra.Command {
	command := &cobra.Command{
		Use:   "login [URL]",
		Short: "Log in to a server, through a browser or with a token",
		Long: `Log in to a server, and save the token in ~/.config/bothy/logins.json. On a terminal this shows a
code to type into a signed-in browser, which may be on another machine. Otherwise it reads a token
from standard input. URL defaults to BOTHY_URL, else to the last login's.`,
		Example: "  bothy login https://bothy.example\n  bothy login http://127.0.0.1:7420 < admin.token",
		Args:    cobra.MaximumNArgs(1),
	}
	browser := command.Flags().Bool("browser", false, "use a browser, even without a terminal")
	withToken := command.Flags().Bool("with-token", false, "ask for a token, even on a terminal")
	command.MarkFlagsMutuallyExclusive("browser", "with-token")
	command.RunE = func(command *cobra.Command, args []string) error {
		logins, err := sh.Logins()
		if err != nil {
			return err
		}
		server, err := chooseServer(sh, args, logins)
		if err != nil {
			return err
		}
		getToken := readToken
		if *browser || !*withToken && shell.IsTerminal(sh.In) {
			getToken = tokenFromBrowser
		}
		token, err := getToken(command.Context(), sh, server)
		if err != nil {
			return err
		}
		client, err := sh.Connect(shell.Login{URL: server, Token: token})
		if err != nil {
			return err
		}
		me, err := client.Me(command.Context())
		if err != nil {
			return err
		}
		logins.Current = server
		logins.Tokens[server] = token
		if err := sh.SaveLogins(logins); err != nil {
			return err
		}
		if other := strings.TrimSpace(sh.Getenv("BOTHY_TOKEN")); other != "" && other != token {
			sh.Notef("BOTHY_TOKEN is set, and wins over this login.\n")
		}
		return sh.Result(identity{me, server}, func() { sh.Printf("Logged in to %s as %s\n", server, who(me)) })
	}
	return command
}

func readToken(ctx context.Context, sh *shell.Shell, server string) (string, error) {
	token, err := sh.Secret(ctx, "Token for "+server)
	if err == nil && token == "" {
		return "", shell.Usagef("no token came on standard input").WithHint("Run: bothy login %s < FILE, or add --browser.", shellword.Quote(server))
	}
	return token, err
}

func chooseServer(sh *shell.Shell, args []string, logins shell.Logins) (string, error) {
	address := cmp.Or(strings.Join(args, ""), sh.Getenv("BOTHY_URL"), logins.Current)
	server, err := shell.ServerURL(address)
	if err != nil {
		// The error does not quote the argument, which may be a token.
		return "", shell.Usagef("give the server's address, such as http://127.0.0.1:7420")
	}
	return server, nil
}

func logout(sh *shell.Shell) *cobra.Command {
	return &cobra.Command{
		Use:   "logout [URL]",
		Short: "Forget a saved token",
		Long:  `Forget a saved token, and every cached credential. The token works until "bothy token revoke".`,
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			logins, err := sh.Logins()
			if err != nil {
				return err
			}
			if len(logins.Tokens) == 0 {
				return sh.Result(struct{}{}, func() { sh.Printf("No login is saved\n") })
			}
			server, err := chooseServer(sh, args, logins)
			if err != nil {
				return err
			}
			if logins.Tokens[server] == "" {
				return shell.Failf("no login is saved for %s", server).WithHint("%s lists the servers.", sh.LoginsPath())
			}
			delete(logins.Tokens, server)
			if logins.Current == server {
				logins.Current = ""
			}
			if err := cmp.Or(sh.SaveLogins(logins), sh.ForgetCredentials()); err != nil {
				return err
			}
			return sh.Result(map[string]string{"url": server}, func() { sh.Printf("Logged out of %s\n", server) })
		},
	}
}

type identity struct {
	models.Identity
	URL string `json:"url"`
}

func who(me models.Identity) string { return phrase.Who(me.User.Name, me.Token.Agent, me.Token.Run) }

func whoami(sh *shell.Shell) *cobra.Command {
	return sh.OnServer(&cobra.Command{
		Use:   "whoami",
		Short: "Say whose token is in use, and what it allows",
		Args:  cobra.NoArgs,
	}, func(ctx context.Context, client *bothy.Client, _ []string) error {
		me, err := client.Me(ctx)
		if err != nil {
			return err
		}
		line := fmt.Sprintf("%s at %s", who(me), client.URL())
		if me.Token.Project != "" {
			line += ": project " + me.Token.Project + ", " + shell.Allows(me.Token)
		} else if me.User.Admin {
			line += ": administrator"
		}
		if me.Token.ExpiresAt != nil {
			line += ", until " + phrase.Time(*me.Token.ExpiresAt)
		}
		return sh.Result(identity{me, client.URL()}, func() { sh.Printf("%s\n", line) })
	})
}
