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

// BaseURL is the server's address as this client should use it, with no final slash.
// The request's own headers may shape it, since it only ever goes back to their sender.
func BaseURL(r *http.Request, publicURL string) string {
	if publicURL != "" {
		return strings.TrimRight(publicURL, "/")
	}
	return Scheme(r) + "://" + r.Host
}

// Scheme is how the client reached the first hop.
func Scheme(r *http.Request) string {
	if forwarded := r.Header.Get("X-Forwarded-Proto"); forwarded == "http" || forwarded == "https" {
		return forwarded
	}
	if r.TLS != nil {
		return "https"
	}
	return "http"
}
