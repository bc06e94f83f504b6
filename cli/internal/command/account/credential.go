package account

import (
	"bufio"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"bothy.example/bothy/cli/internal/shell"
)

func credential(sh *shell.Shell) *cobra.Command {
	return &cobra.Command{
		Use:   "credential get|store|erase",
		Short: "Give Git and Git LFS the token, as a credential helper",
		Long: `Git runs this. It answers only for a server that bothy has a token for, so it is safe to set
for every host. It stores and erases nothing.`,
		Example: `  git config --global credential.http://127.0.0.1:7420.helper '!bothy credential'
  git clone http://127.0.0.1:7420/git/acme/files.git`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			asked := map[string]string{}
			lines := bufio.NewScanner(sh.In)
			for lines.Scan() && lines.Text() != "" {
				key, value, _ := strings.Cut(lines.Text(), "=")
				asked[key] = value
			}
			if args[0] != "get" || lines.Err() != nil {
				return lines.Err()
			}
			logins, err := knownLogins(sh)
			for _, login := range logins {
				if origin(login.URL) == origin(asked["protocol"]+"://"+asked["host"]) && !strings.ContainsAny(login.Token, "\r\n") {
					_, err := fmt.Fprintf(sh.Out, "username=bothy\npassword=%s\n", login.Token)
					return err
				}
			}
			return err
		},
	}
}

// knownLogins returns the login that commands use, and then every saved one.
func knownLogins(sh *shell.Shell) ([]shell.Login, error) {
	var logins []shell.Login
	if current, err := sh.Login(""); err == nil {
		logins = append(logins, current)
	}
	saved, err := sh.Logins()
	for server, token := range saved.Tokens {
		logins = append(logins, shell.Login{URL: server, Token: token})
	}
	return logins, err
}

func origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), usualPort)
}
