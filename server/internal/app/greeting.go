package app

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"bothy.example/bothy/internal/shellword"
	"bothy.example/bothy/server/internal/control"
	controlapi "bothy.example/bothy/server/internal/control/api"
	"bothy.example/bothy/server/internal/storage"
)

// greet says where the process listens and what to type next.
func (p *process) greet(w io.Writer, welcome control.Welcome) {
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
	if _, err := os.Stat(tokenFile); err != nil {
		return
	}
	fmt.Fprintf(&text, "\nTo use it from another terminal:\n\n    export BOTHY_URL=%s BOTHY_TOKEN=$(cat %s)\n", shellword.Quote(url), shellword.Quote(tokenFile))
	if welcome.Token != "" {
		text.WriteString("    bothy project create acme\n    bothy checkout acme\n\n")
	} else {
		text.WriteString("    bothy project list\n    bothy user link      # signs a browser in\n\n")
	}
}
