// Package oidc asks an OpenID Connect provider who a person is, by the authorization code flow with PKCE.
package oidc

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"bothy.example/bothy/server/internal/httpx/loopback"
	"bothy.example/bothy/server/internal/problem"
)

const callTimeout = 10 * time.Second

// Config names a provider, and this server's registration with it.
type Config struct {
	Issuer, ClientID string
	// ClientSecret is empty for a public client.
	ClientSecret string
}

// IsSafeIssuer reports whether the keys fetched from an address can be trusted to be that address's.
func IsSafeIssuer(issuer string) bool {
	parsed, err := url.Parse(issuer)
	if err != nil || parsed.Hostname() == "" || parsed.User != nil || parsed.RawQuery != "" || parsed.Fragment != "" {
		return false
	}
	return parsed.Scheme == "https" || parsed.Scheme == "http" && loopback.Is(parsed)
}

// Provider is safe for concurrent use.
type Provider struct {
	config Config
	client *http.Client
	// discovered is filled on first use, so that the server starts while the provider is down.
	discovered atomic.Pointer[oidc.Provider]
}

// New sends nothing.
func New(config Config, transport http.RoundTripper) *Provider {
	return &Provider{config: config, client: &http.Client{Transport: transport, Timeout: callTimeout}}
}

// Host is what people know the provider by.
func (p *Provider) Host() string {
	parsed, _ := url.Parse(p.config.Issuer) // IsSafeIssuer has passed it.
	return parsed.Host
}

// Attempt is one sign-in. The browser keeps its secret, so any replica can finish it.
type Attempt struct {
	Secret string
	// Session is the secret of the session that the identity is to be connected to, if any. It keeps anyone else from
	// preparing an attempt that would connect their own identity to that session's user.
	Session     string
	RedirectURL string
}

func (a Attempt) derive(purpose string) string {
	mac := hmac.New(sha256.New, []byte(a.Secret))
	mac.Write([]byte(purpose + " " + a.Session))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// Person is who the provider says someone is. Only Issuer and Subject identify them: people can often choose the rest.
type Person struct {
	Issuer, Subject string
	Username, Email string
}

type profile struct {
	Username string `json:"preferred_username"`
	Email    string `json:"email"`
}

func (p *Provider) discover(ctx context.Context, attempt Attempt) (*oidc.Provider, *oauth2.Config, error) {
	provider := p.discovered.Load()
	if provider == nil {
		var err error
		provider, err = oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.config.Issuer)
		if err != nil {
			return nil, nil, p.outage(err)
		}
		p.discovered.Store(provider)
	}
	return provider, &oauth2.Config{
		ClientID: p.config.ClientID, ClientSecret: p.config.ClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: attempt.RedirectURL, Scopes: []string{oidc.ScopeOpenID, "profile", "email"},
	}, nil
}

func (p *Provider) outage(cause error) error {
	return problem.New(problem.Unavailable, "the server could not use the sign-in provider %s", p.Host()).
		WithHint("Try again shortly. If this lasts, the server's log has the cause.").WithCause(cause)
}

// Begin returns the address at which the person signs in.
func (p *Provider) Begin(ctx context.Context, attempt Attempt) (string, error) {
	_, flow, err := p.discover(ctx, attempt)
	if err != nil {
		return "", err
	}
	options := []oauth2.AuthCodeOption{oidc.Nonce(attempt.derive("nonce")), oauth2.S256ChallengeOption(attempt.derive("verifier"))}
	if attempt.Session != "" {
		// Otherwise whoever is still signed in at the provider would be connected, unseen.
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"))
	}
	return flow.AuthCodeURL(attempt.derive("state"), options...), nil
}

// Finish trades the code that the provider sent back for the person who signed in.
func (p *Provider) Finish(ctx context.Context, attempt Attempt, code, state string) (Person, error) {
	if attempt.Secret == "" || !hmac.Equal([]byte(state), []byte(attempt.derive("state"))) {
		return Person{}, problem.New(problem.Unauthorized, "this sign-in took too long, or was not begun in this browser").WithHint("Start again.")
	}
	provider, flow, err := p.discover(ctx, attempt)
	if err != nil {
		return Person{}, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := flow.Exchange(ctx, code, oauth2.VerifierOption(attempt.derive("verifier")))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The reply's own words stay out of the log, since some providers repeat the code or the client's secret.
		return Person{}, p.refused(fmt.Errorf("the token endpoint answered %d %.40q", refusal.Response.StatusCode, refusal.ErrorCode))
	} else if err != nil {
		return Person{}, p.outage(err)
	}
	signed, _ := tokens.Extra("id_token").(string)
	identity, err := provider.Verifier(&oidc.Config{ClientID: p.config.ClientID}).Verify(ctx, signed)
	if err != nil {
		return Person{}, p.refused(err)
	}
	if identity.Nonce != attempt.derive("nonce") || identity.Subject == "" {
		return Person{}, p.refused(errors.New("the ID token has the wrong nonce, or no subject"))
	}
	// The profile only suggests a name, so a failure to read it is no reason to refuse anyone.
	var inToken, fetched profile
	_ = identity.Claims(&inToken)
	if inToken.Email == "" {
		if info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens)); err == nil && info.Subject == identity.Subject {
			_ = info.Claims(&fetched)
		}
	}
	return Person{p.config.Issuer, identity.Subject, cmp.Or(inToken.Username, fetched.Username), cmp.Or(inToken.Email, fetched.Email)}, nil
}

func (p *Provider) refused(cause error) error {
	return problem.New(problem.Unauthorized, "%s did not confirm who you are", p.Host()).
		WithHint("Start again. If this lasts, the server's log has the cause.").WithCause(cause)
}
