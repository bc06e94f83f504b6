// Package bothy is the Go client of a Bothy server.
//
// A [Client] manages users, projects and tokens, and a [Repo] reads and writes one
// repository. Requests and replies are the types of package models.
//
// Every call retries what is safe to retry. One that still fails returns a [*Problem]
// (the server refused), an [*UnreachableError] (nothing was changed) or an
// [*OutcomeUnknownError] (a write may have landed).
package bothy

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

const (
	apiPrefix = "/api/v1/"

	defaultPatience = 30 * time.Second
	defaultStall    = 30 * time.Second
	dialTimeout     = 5 * time.Second
)

// Client talks to one server with one token. It is safe for concurrent use.
type Client struct {
	url       string
	token     string
	userAgent string
	transport http.RoundTripper
	patience  time.Duration
	stall     time.Duration
	cells     cells
}

// Option changes how a Client works.
type Option func(*Client)

// WithTransport replaces the default transport, which honours HTTPS_PROXY and SSL_CERT_FILE.
func WithTransport(transport http.RoundTripper) Option {
	return func(c *Client) { c.transport = transport }
}

// WithUserAgent names the program in the server's log.
func WithUserAgent(name string) Option { return func(c *Client) { c.userAgent = name } }

// WithPatience sets how long a call keeps retrying an overloaded server: 30 seconds by
// default. An outage gets a third of that, and a refused connection a twentieth.
// Zero turns retries off.
func WithPatience(patience time.Duration) Option { return func(c *Client) { c.patience = patience } }

// WithStallTimeout sets how long a connection may move no bytes: 30 seconds by default.
// A transfer that keeps moving has no limit but its context's.
func WithStallTimeout(stall time.Duration) Option { return func(c *Client) { c.stall = stall } }

// WithAlwaysLocate makes the client send only short-lived credentials to a repository's routes, and never the token. By
// default the client locates a repository only once a reply shows that it lives in another cell.
func WithAlwaysLocate() Option { return func(c *Client) { c.cells.always = true } }

// WithCredentialCache keeps credentials beyond the life of the Client.
func WithCredentialCache(cache CredentialCache) Option {
	return func(c *Client) { c.cells.cache = cache }
}

// New returns a client of the server at serverURL, such as "https://bothy.example".
// It sends nothing.
func New(serverURL, token string, options ...Option) (*Client, error) {
	address, err := url.Parse(strings.TrimSpace(serverURL))
	switch {
	// The error does not quote the address, which may hold a secret.
	case err != nil, address.Host == "", address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("the server's address must look like http://127.0.0.1:7420 or https://bothy.example")
	case address.User != nil, address.RawQuery != "", address.Fragment != "":
		return nil, errors.New(`the server's address must hold no user name, password, "?" or "#"`)
	}
	address.Host = strings.ToLower(address.Host)
	token = strings.TrimSpace(token)
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the token holds a space or another character that no token has")
	}
	client := &Client{
		url:       strings.TrimSuffix(strings.TrimRight(address.String(), "/"), "/api/v1"),
		token:     token,
		userAgent: "bothy-go",
		patience:  defaultPatience,
		stall:     defaultStall,
		cells:     cells{locations: &sync.Map{}},
		transport: &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			OnProxyConnectResponse: checkTunnel,
			DialContext:            (&net.Dialer{Timeout: dialTimeout}).DialContext,
			TLSHandshakeTimeout:    2 * dialTimeout,
			ForceAttemptHTTP2:      true,
			MaxIdleConnsPerHost:    64,
			IdleConnTimeout:        time.Minute,
		},
	}
	return client.With(options...), nil
}

// With returns a client that differs by the options, and shares this one's connections and credentials.
func (c *Client) With(options ...Option) *Client {
	derived := *c
	for _, option := range options {
		option(&derived)
	}
	return &derived
}

// URL returns the server's address, with no trailing slash.
func (c *Client) URL() string { return c.url }

// Repo names a repository. It sends nothing.
func (c *Client) Repo(project, name string) *Repo {
	return &Repo{client: c, project: project, name: name}
}

// Repo reads and writes one repository. It is safe for concurrent use.
type Repo struct {
	client        *Client
	project, name string
}

// Project returns the name of the repository's project.
func (r *Repo) Project() string { return r.project }

// Name returns the repository's name within its project.
func (r *Repo) Name() string { return r.name }

// String returns "project/name".
func (r *Repo) String() string { return r.project + "/" + r.name }
