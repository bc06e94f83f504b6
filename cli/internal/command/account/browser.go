package account

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"bothy.example/bothy/cli/internal/shell"
	"bothy.example/bothy/internal/phrase"
)

func tokenFromBrowser(ctx context.Context, sh *shell.Shell, server string) (string, error) {
	client, err := sh.Connect(shell.Login{URL: server})
	if err != nil {
		return "", err
	}
	label := "bothy login"
	if host, err := os.Hostname(); err == nil {
		label += fmt.Sprintf(" on %.64s", host)
	}
	token, err := client.Login(ctx, label, func(page, code string) {
		sh.Notef("Open %s and type this code:\n\n    %s\n\nWaiting for you. To paste a token instead, press Ctrl+C and add --with-token.\n", page, phrase.Line(code))
		openBrowser(sh, page)
	})
	return token.Token, err
}

// openBrowser does nothing without a desktop, where a text browser would take over the terminal. A failure does
// not matter, since the address has been printed.
func openBrowser(sh *shell.Shell, page string) {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	} else if sh.Getenv("DISPLAY") == "" && sh.Getenv("WAYLAND_DISPLAY") == "" {
		return
	}
	if shell.IsTerminal(sh.Err) && sh.Getenv("SSH_CONNECTION") == "" {
		_ = exec.Command(opener, page).Start()
	}
}
