package rest

import (
	"net/http"
	"strings"
)

// Secret returns the token or credential of a request: a Bearer value, or a Basic password.
func Secret(r *http.Request) string {
	if scheme, value, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(value)
	}
	user, password, _ := r.BasicAuth()
	if password == "" {
		// People also write https://TOKEN@host.
		return user
	}
	return password
}

// BaseURL returns the server's address as this client should use it, with no final slash. It may
// trust the request's headers, since the result only goes back to their sender.
func BaseURL(r *http.Request, publicURL string) string {
	if publicURL != "" {
		return strings.TrimRight(publicURL, "/")
	}
	return Scheme(r) + "://" + r.Host
}

// Scheme returns the scheme that the client used to reach the first proxy or server.
func Scheme(r *http.Request) string {
	if forwarded := r.Header.Get("X-Forwarded-Proto"); forwarded == "http" || forwarded == "https" {
		return forwarded
	}
	if r.TLS != nil {
		return "https"
	}
	return "http"
}
