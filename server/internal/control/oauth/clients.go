package oauth

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"bothy.example/bothy/server/internal/httpx/loopback"
)

const (
	// A registered client's id is its own description. Anyone may register, so storing or signing that would prove nothing.
	registeredPrefix = "client_"
	maxClientID      = 1500
	maxRedirectURI   = 1000
	maxName          = 80
)

// client is an application. Every one is public: PKCE, and no secret, shows who began a flow.
type client struct {
	Name         string   `json:"client_name,omitempty"`
	RedirectURIs []string `json:"redirect_uris"`
}

func register(w http.ResponseWriter, r *http.Request) {
	var asked client
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		refuse(w, "invalid_client_metadata", "The body must be a JSON object of up to 32 KiB, with a list in redirect_uris.")
		return
	}
	if len(asked.RedirectURIs) == 0 {
		refuse(w, "invalid_redirect_uri", "Give at least one address in redirect_uris.")
		return
	}
	for _, address := range asked.RedirectURIs {
		if _, err := parseRedirect(address); err != nil {
			refuse(w, "invalid_redirect_uri", err.Error())
			return
		}
	}
	asked.Name = fmt.Sprintf("%.*s", maxName, asked.Name)
	encoded, _ := json.Marshal(asked) // Strings cannot fail.
	id := registeredPrefix + base64.RawURLEncoding.EncodeToString(encoded)
	if len(id) > maxClientID {
		refuse(w, "invalid_client_metadata", "The name and the redirect addresses are longer than 1,000 bytes together. Register fewer.")
		return
	}
	reply(w, http.StatusCreated, map[string]any{
		"client_id": id, "client_name": asked.Name, "redirect_uris": asked.RedirectURIs,
		"token_endpoint_auth_method": "none", "grant_types": grantTypes(), "response_types": []string{"code"},
	})
}

func registeredClient(id string) (found client, _ error) {
	encoded, isRegistered := strings.CutPrefix(id, registeredPrefix)
	decoded, err := base64.RawURLEncoding.DecodeString(encoded)
	if !isRegistered || err != nil || json.Unmarshal(decoded, &found) != nil {
		return found, errors.New("its client_id is neither from /oauth/register nor the https address of a metadata document")
	}
	return found, nil
}

// parseRedirect takes HTTPS, HTTP on the person's own computer, and the scheme of an installed program.
func parseRedirect(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || len(address) > maxRedirectURI || parsed.Scheme == "" || parsed.Opaque != "" || parsed.User != nil || strings.ContainsAny(address, `#\`):
		return nil, errors.New("a redirect address must be a whole URL of up to 1,000 bytes, with no user name or fragment")
	case parsed.Scheme == "https" && parsed.Hostname() == "", parsed.Scheme == "http" && !loopback.Is(parsed),
		slices.Contains([]string{"javascript", "vbscript", "data", "blob", "file", "filesystem", "about", "ftp", "ws", "wss"}, parsed.Scheme):
		return nil, errors.New("a redirect address must use https, http on localhost, or a program's own scheme")
	}
	return parsed, nil
}

// allows compares exactly. Only a loopback port may differ, since a program takes whichever is free (RFC 8252).
func (c client) allows(address string) bool {
	return slices.ContainsFunc(c.RedirectURIs, func(allowed string) bool { return withoutLoopbackPort(allowed) == withoutLoopbackPort(address) })
}

func withoutLoopbackPort(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "http" && loopback.Is(parsed) && parsed.Port() != "" {
		return strings.Replace(address, parsed.Host, strings.TrimSuffix(parsed.Host, ":"+parsed.Port()), 1)
	}
	return address
}
