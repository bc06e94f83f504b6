package webauth

import (
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"time"

	"bothy.example/bothy/server/internal/httpx/rest"
)

// OIDCPage is the page of the web UI to which the OpenID Connect provider sends a browser back.
const OIDCPage = "/signin/oidc"

// ConsentPage is the page on which a person connects an application.
const ConsentPage = "/consent"

const (
	deviceCookie   = "bothy_device"
	deviceLifetime = 365 * 24 * time.Hour

	attemptCookie   = "bothy_oidc"
	attemptLifetime = 10 * time.Minute
)

// keepSignInCookies drops every cookie but those that the control plane needs to sign someone in.
func keepSignInCookies(r *http.Request) {
	cookies := r.Cookies()
	r.Header.Del("Cookie")
	if !strings.HasPrefix(r.URL.Path, rest.Prefix+"/session") && r.URL.Path != rest.Prefix+"/invitations/accept" {
		return
	}
	for _, cookie := range cookies {
		if cookie.Name == deviceCookie || cookie.Name == attemptCookie {
			r.AddCookie(cookie)
		}
	}
}

func cookieValue(r *http.Request, name string) string {
	cookie, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// SetDevice marks a browser that has given the right password. The mark outlasts its session.
func SetDevice(w http.ResponseWriter, baseURL, device string) {
	setCookie(w, baseURL, deviceCookie, device, time.Now().Add(deviceLifetime))
}

// Device returns the browser's mark, or "".
func Device(r *http.Request) string { return cookieValue(r, deviceCookie) }

// Attempt is what a browser keeps while it is at the OpenID Connect provider. The browser could change it, so it grants nothing.
type Attempt struct {
	Secret     string
	Connect    bool
	Next       string
	Invitation string
}

// SetAttempt replaces any earlier attempt of the browser.
func SetAttempt(w http.ResponseWriter, baseURL string, a Attempt) {
	lines := strings.Join([]string{a.Secret, strconv.FormatBool(a.Connect), a.Next, a.Invitation}, "\n")
	setCookie(w, baseURL, attemptCookie, base64.RawURLEncoding.EncodeToString([]byte(lines)), time.Now().Add(attemptLifetime))
}

// ClearAttempt has the browser forget its attempt.
func ClearAttempt(w http.ResponseWriter, baseURL string) {
	setCookie(w, baseURL, attemptCookie, "", time.Unix(0, 0))
}

// AttemptOf returns the browser's attempt, which is zero if it has none.
func AttemptOf(r *http.Request) Attempt {
	decoded, err := base64.RawURLEncoding.DecodeString(cookieValue(r, attemptCookie))
	lines := strings.SplitN(string(decoded), "\n", 4)
	if err != nil || len(lines) < 4 {
		return Attempt{}
	}
	return Attempt{Secret: lines[0], Connect: lines[1] == "true", Next: lines[2], Invitation: lines[3]}
}
