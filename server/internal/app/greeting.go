package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"bothy.example/bothy/internal/shellword"
	"bothy.example/bothy/server/internal/control"
	controlapi "bothy.example/bothy/server/internal/control/api"
	"bothy.example/bothy/server/internal/storage"
)

// greet says where the process listens and what to type next.
func (p *process) greet(ctx context.Context, w io.Writer, welcome control.Welcome) {
	var text strings.Builder
	defer func() { fmt.Fprint(w, text.String()) }()
	fmt.Fprintf(&text, "Bothy is listening on %s\nIts data is in %s\n", p.network.localURL(), p.stores.Data.Path(""))
	if p.control == nil {
		return
	}
	url := cmp.Or(p.PublicURL, p.network.localURL())
	if welcome.SignInCode != "" {
		fmt.Fprintf(&text, "\nTo use it in a browser, open this link. It works once:\n\n    %s\n", controlapi.SignInURL(url, welcome.SignInCode))
	}
	tokenFile := p.stores.Data.Path(storage.AdminTokenFile)
	token, err := os.ReadFile(tokenFile)
	usable, advice := err == nil, ""
	if p.stores.Redis != nil {
		usable, advice = p.adviseOnToken(ctx, strings.TrimSpace(string(token)))
	}
	if usable {
		suggestCommands(&text, url, tokenFile, welcome)
	}
	text.WriteString(advice)
}

// adviseOnToken says whether a cell's admin.token still works, and what its operator should do about it.
func (p *process) adviseOnToken(ctx context.Context, secret string) (usable bool, advice string) {
	const command = "`bothyd admin-token`, with the same --data and --redis"
	switch token, err := p.control.FindToken(ctx, secret); {
	case err != nil:
		return false, "\nFor an administrator's token, run " + command + ".\n\n"
	case token.SetUp:
		return true, fmt.Sprintf("That token is for setting up, and expires at %s. What you create with it lasts.\nFor a token that lasts, run %s.\n\n",
			token.ExpiresAt.Format(time.RFC3339), command)
	default:
		return true, "That token never expires. If the data folder is copied elsewhere, as S3 Files does, revoke it.\nFor another, run " + command + ".\n\n"
	}
}

func suggestCommands(text *strings.Builder, url, tokenFile string, welcome control.Welcome) {
	fmt.Fprintf(text, "\nTo use it from another terminal:\n\n    export BOTHY_URL=%s BOTHY_TOKEN=$(cat %s)\n", shellword.Quote(url), shellword.Quote(tokenFile))
	if welcome.Token != "" {
		text.WriteString("    bothy project create acme\n    bothy checkout acme\n\n")
	} else {
		text.WriteString("    bothy project list\n    bothy user link      # signs a browser in\n\n")
	}
}
