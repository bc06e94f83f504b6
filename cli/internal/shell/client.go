package shell

import (
	"cmp"
	"strings"

	"bothy.example/bothy/cli/internal/checkout"
	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/internal/shellword"
)

// Login is a server, and the token that was given for it.
type Login struct {
	URL, Token string
}

// Client returns a client of the server in BOTHY_URL, else that of the enclosing
// checkout, else that of the last login.
func (s *Shell) Client() (*bothy.Client, error) {
	var near string
	if s.Getenv("BOTHY_URL") == "" {
		if location, err := checkout.Find(s.Dir); err == nil {
			near = location.URL
		}
	}
	return s.ClientFor(near)
}

// ClientFor returns a client for a checkout that was made from checkoutURL. That address only selects one of
// the saved logins. Anyone may have written it, so no other token is ever sent there.
func (s *Shell) ClientFor(checkoutURL string) (*bothy.Client, error) {
	login, err := s.Login(checkoutURL)
	if err != nil {
		return nil, err
	}
	return s.Connect(login)
}

// Login returns the server and token that ClientFor would use.
func (s *Shell) Login(checkoutURL string) (Login, error) {
	login := Login{Token: strings.TrimSpace(s.Getenv("BOTHY_TOKEN"))}
	if address := s.Getenv("BOTHY_URL"); address != "" {
		var err error
		login.URL, err = ServerURL(address)
		if err != nil {
			return Login{}, Usagef("BOTHY_URL: %v", err).WithHint("Set it to the address that bothyd printed when it started.")
		}
	}
	if login.URL != "" && login.Token != "" {
		return login, nil
	}
	saved, err := s.Logins()
	if err != nil {
		return Login{}, err
	}
	if login.Token != "" {
		if saved.Current == "" || checkoutURL != "" && checkoutURL != saved.Current {
			return Login{}, notLoggedIn("BOTHY_TOKEN is set, but BOTHY_URL is not").WithHint("Set BOTHY_URL to the server that the token is for.")
		}
		return Login{URL: saved.Current, Token: login.Token}, nil
	}
	login.URL = cmp.Or(login.URL, checkoutURL, saved.Current)
	if login.URL == "" {
		return Login{}, notLoggedIn("not logged in").WithHint("Set BOTHY_URL and BOTHY_TOKEN, or run: bothy login URL")
	}
	login.Token = saved.Tokens[login.URL]
	if login.Token == "" {
		return Login{}, notLoggedIn("not logged in to "+login.URL).WithHint("Set BOTHY_URL and BOTHY_TOKEN, or run: bothy login %s", shellword.Quote(login.URL))
	}
	return login, nil
}

// Connect returns a client for a login.
func (s *Shell) Connect(login Login) (*bothy.Client, error) {
	options := []bothy.Option{bothy.WithUserAgent("bothy/" + s.Version)}
	if memos := s.credentials(); memos.dir != "" {
		options = append(options, bothy.WithCredentialCache(credentialFiles{memos: memos, owner: login.URL + "\n" + login.Token}))
	}
	client, err := bothy.New(login.URL, login.Token, options...)
	if err != nil {
		return nil, notLoggedIn(err.Error()).WithHint("Give the token alone, as it was printed.")
	}
	return client, nil
}

// ServerURL returns an address in the one spelling that logins and checkouts record.
func ServerURL(address string) (string, error) {
	client, err := bothy.New(address, "")
	if err != nil {
		return "", err
	}
	return client.URL(), nil
}

func notLoggedIn(detail string) *Failure {
	return &Failure{Status: StatusNotAllowed, Code: bothy.CodeUnauthorized, Detail: detail}
}
