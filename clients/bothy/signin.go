package bothy

import (
	"context"
	"net/http"
	"time"

	"bothy.example/bothy/gen/client"
	"bothy.example/bothy/gen/models"
)

const loginPollInterval = time.Second

// SetPassword sets the password with which the token's user signs in to the web UI.
func (c *Client) SetPassword(ctx context.Context, request models.SetPasswordRequest) error {
	// A refusal for too many guesses lasts minutes, so it is not retried.
	_, err := fetch[struct{}](ctx, c, call{write: true, once: true, build: func(server string) (*http.Request, error) {
		return client.NewSetPasswordRequest(server, request)
	}})
	return err
}

// DisconnectOIDC stops a user's identity at the OpenID Connect provider from signing in as them.
func (c *Client) DisconnectOIDC(ctx context.Context, user string) error {
	return remove(ctx, c, func(server string) (*http.Request, error) { return client.NewDisconnectOIDCRequest(server, user) })
}

// Login gets a user token through a browser, and needs no token itself. It calls show with the address of a page and
// the code to type there, and then waits up to ten minutes for a person to do so.
func (c *Client) Login(ctx context.Context, label string, show func(page, code string)) (models.NewToken, error) {
	login, err := fetch[models.PendingLogin](ctx, c, call{build: client.NewBeginLoginRequest})
	if err != nil {
		return models.NewToken{}, err
	}
	show(c.url+"/#/login", login.Code)
	for {
		collected, err := fetch[models.CollectedLogin](ctx, c, call{build: func(server string) (*http.Request, error) {
			return client.NewCollectLoginRequest(server, models.CollectLoginRequest{Secret: login.Secret, Label: label})
		}})
		if err != nil {
			return models.NewToken{}, err
		}
		if collected.Token != nil {
			return *collected.Token, nil
		}
		if !sleep(ctx, loginPollInterval) {
			return models.NewToken{}, ctx.Err()
		}
	}
}
