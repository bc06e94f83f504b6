package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/go-oauth2/oauth2/v4/server"
	"golang.org/x/net/idna"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/edge/webauth"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
)

const maxQuery = 8 << 10

// authorize sends the browser to the consent page. It never redirects to the client, whose address anyone may have chosen.
func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	if _, err := parseRequest(rest.BaseURL(r, s.publicURL), r.URL.RawQuery); err != nil {
		http.Error(w, fmt.Sprintf("This application cannot connect to Bothy: %v.\nTell its makers, or remove it and add it again.", err), http.StatusBadRequest)
		return
	}
	w.Header().Set("Location", webauth.ConsentPage+"#/connect?"+r.URL.Query().Encode())
	w.WriteHeader(http.StatusFound)
}

// authorization is a request for a person's consent.
type authorization struct {
	*server.AuthorizeRequest
	client   client
	redirect *url.URL
}

// parseRequest checks all that needs no fetch.
func parseRequest(baseURL, query string) (parsed authorization, _ error) {
	form, err := url.ParseQuery(query)
	if err != nil || len(query) > maxQuery || len(form.Get("client_id")) > maxClientID {
		return parsed, errors.New("its request is malformed, or too long")
	}
	if err := checkForm(baseURL, form); err != nil {
		return parsed, err
	}
	if parsed.AuthorizeRequest, err = protocol(nil).ValidationAuthorizeRequest(&http.Request{Method: http.MethodGet, Form: form}); err != nil {
		return parsed, errors.New("its request must have a client_id, response_type=code, and a code_challenge with code_challenge_method=S256")
	}
	if parsed.redirect, err = parseRedirect(parsed.RedirectURI); err != nil || isDocument(parsed.ClientID) {
		return parsed, err
	}
	if parsed.client, err = registeredClient(parsed.ClientID); err != nil {
		return parsed, err
	}
	return parsed, parsed.checkRedirect()
}

func (a authorization) checkRedirect() error {
	if !a.client.allows(a.RedirectURI) {
		return errors.New("its redirect_uri is not one that it has registered")
	}
	return nil
}

// errWrongResource is for a client that wants a token for some other server (RFC 8707).
var errWrongResource = errors.New("it asks for another resource")

func checkForm(baseURL string, form url.Values) error {
	for _, resource := range form["resource"] {
		if !strings.EqualFold(strings.TrimSuffix(strings.TrimSuffix(resource, "/"), Resource), baseURL) {
			return fmt.Errorf("%w than %s", errWrongResource, baseURL+Resource)
		}
	}
	for name, values := range form {
		if len(values) > 1 && name != "resource" {
			return errors.New("its request has a parameter twice")
		}
	}
	return nil
}

// examine is only for people who are signed in, so that strangers cannot make the server fetch anything.
func (s *Server) examine(ctx context.Context, caller control.Caller, baseURL, query string) (authorization, error) {
	if err := caller.CheckMayConsent(); err != nil {
		return authorization{}, err
	}
	asked, err := parseRequest(baseURL, query)
	if err == nil && isDocument(asked.ClientID) {
		asked.client, err = s.fetchClient(ctx, asked.ClientID)
		err = cmp.Or(err, asked.checkRedirect())
	}
	if err != nil {
		return asked, problem.New(problem.InvalidRequest, "the application cannot connect, because %v", err).WithHint("Tell its makers, or remove it and add it again.")
	}
	return asked, nil
}

// Preview says who asks for consent.
func (s *Server) Preview(ctx context.Context, caller control.Caller, baseURL, query string) (preview models.ConsentPreview, _ error) {
	asked, err := s.examine(ctx, caller, baseURL, query)
	if err != nil {
		return preview, err
	}
	words := strings.FieldsFunc(fmt.Sprintf("%.*s", maxName, asked.client.Name), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) })
	preview.Name, preview.Agent = cmp.Or(strings.Join(words, " "), "An application"), cmp.Or(strings.ToLower(strings.Join(words, "-")), "assistant")
	preview.ReturnsTo, preview.IsLocal = asked.returnsTo(), asked.redirect.Scheme != "https"
	if document, err := url.Parse(asked.ClientID); err == nil && isDocument(asked.ClientID) {
		preview.PublishedBy = plainHost(document)
	}
	preview.DenyURL, err = protocol(nil).GetRedirectURI(asked.AuthorizeRequest, map[string]any{"error": "access_denied", "iss": baseURL})
	return preview, err
}

// Consent makes the application's agent, and returns the address that hands the application its code.
func (s *Server) Consent(ctx context.Context, caller control.Caller, baseURL string, consent models.ConsentRequest) (string, error) {
	asked, err := s.examine(ctx, caller, baseURL, consent.Request)
	if err != nil {
		return "", err
	}
	flow := protocol(&store{control: s.control, caller: caller, consent: consent, label: "connected to " + asked.returnsTo()})
	code, err := flow.GetAuthorizeToken(ctx, asked.AuthorizeRequest)
	if err != nil {
		return "", err
	}
	return flow.GetRedirectURI(asked.AuthorizeRequest, map[string]any{"code": code.GetCode(), "iss": baseURL})
}

func (a authorization) returnsTo() string {
	if a.redirect.Scheme == "https" || a.redirect.Scheme == "http" {
		return plainHost(a.redirect)
	}
	return a.redirect.Scheme + ":"
}

// plainHost spells a host in ASCII, so that letters of another script cannot pass for a well-known name.
func plainHost(address *url.URL) string {
	host, _ := idna.Punycode.ToASCII(address.Hostname()) // Even after an error, the result is the best there is.
	return host
}
