// Package webauth has the parts of the API that only browsers need: the session cookie, protection
// from cross-site requests, and CORS.
package webauth

import (
	"net/http"
	"strings"
	"time"

	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
)

const cookieName = "bothy_session"

// SetSession stores a session's secret in a cookie that scripts cannot read.
func SetSession(w http.ResponseWriter, baseURL, secret string, expires time.Time) {
	setCookie(w, baseURL, cookieName, secret, expires)
}

func setCookie(w http.ResponseWriter, baseURL, name, value string, expires time.Time) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: rest.Prefix, Expires: expires,
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: strings.HasPrefix(baseURL, "https:"),
	})
}

// ClearSession has the browser forget its session.
func ClearSession(w http.ResponseWriter, baseURL string) { SetSession(w, baseURL, "", time.Unix(0, 0)) }

// Sessions turns the session cookie into an Authorization header, so that later handlers need not
// know about cookies. It refuses a cross-origin write that has no Authorization header, since the
// browser would add the cookie to a forged request by itself.
func Sessions(publicURL string, next http.Handler) (http.Handler, error) {
	forgery := http.NewCrossOriginProtection()
	if publicURL != "" {
		// A load balancer may have changed the Host.
		if err := forgery.AddTrustedOrigin(publicURL); err != nil {
			return nil, err
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "" && strings.HasPrefix(r.URL.Path, rest.Prefix+"/") {
			if forgery.Check(r) != nil {
				rest.WriteProblem(w, r, problem.New(problem.Forbidden, "a page of another origin cannot use or start a browser session").
					WithHint(`Send a token as "Authorization: Bearer TOKEN".`))
				return
			}
			if cookie, err := r.Cookie(cookieName); err == nil {
				r.Header.Set("Authorization", "Bearer "+cookie.Value)
			}
		}
		// The next process that sees this request has another Host, and would take it for a
		// cross-origin request.
		r.Header.Del("Origin")
		keepSignInCookies(r)
		next.ServeHTTP(w, r)
	}), nil
}
