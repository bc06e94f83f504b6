package oauth

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/go-oauth2/oauth2/v4"
	oautherrors "github.com/go-oauth2/oauth2/v4/errors"
	"github.com/go-oauth2/oauth2/v4/manage"
	oauthmodels "github.com/go-oauth2/oauth2/v4/models"
	"github.com/go-oauth2/oauth2/v4/server"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
)

func grantTypes() []oauth2.GrantType {
	return []oauth2.GrantType{oauth2.AuthorizationCode, oauth2.Refreshing}
}

// protocol sets the library up for one request. Checking a request needs no store.
func protocol(tokens *store) *server.Server {
	manager := manage.NewManager()
	manager.MapTokenStorage(tokens)
	manager.MapClientStorage(tokens)
	manager.MapAuthorizeGenerate(codes{})
	manager.MapAccessGenerate(pairs{})
	manager.SetRefreshTokenCfg(&manage.RefreshingConfig{IsGenerateRefresh: true, IsRemoveRefreshing: true})
	// The library knows one domain for each client. The address is checked against the client's list before consent, and against the code after it.
	manager.SetValidateURIHandler(func(_, _ string) error { return nil })
	return server.NewServer(&server.Config{
		TokenType: "Bearer", AllowedResponseTypes: []oauth2.ResponseType{oauth2.Code}, AllowedGrantTypes: grantTypes(),
		ForcePKCE: true, AllowedCodeChallengeMethods: []oauth2.CodeChallengeMethod{oauth2.CodeChallengeS256},
	}, manager)
}

func (s *Server) token(w http.ResponseWriter, r *http.Request) {
	err := cmp.Or(r.ParseForm(), checkForm(rest.BaseURL(r, s.publicURL), r.PostForm))
	if errors.Is(err, errWrongResource) {
		refuse(w, "invalid_target", err.Error())
		return
	} else if err != nil || len(r.PostForm) == 0 {
		refuse(w, "invalid_request", "Send each parameter once, in a body of type application/x-www-form-urlencoded.")
		return
	}
	// A secret in the query would reach the logs of proxies.
	r.Form = r.PostForm
	user, _, _ := r.BasicAuth()
	user, _ = url.QueryUnescape(user)
	tokens := &store{control: s.control, clientID: cmp.Or(r.Form.Get("client_id"), user)}
	flow := protocol(tokens)
	flow.ClientInfoHandler = func(*http.Request) (id, secret string, _ error) { return tokens.clientID, "", nil }
	grantType, request, err := flow.ValidationTokenRequest(r)
	var made oauth2.TokenInfo
	if err == nil {
		request.Scope = ""
		made, err = flow.GetAccessToken(r.Context(), grantType, request)
	}
	// The library's own statuses are not those of RFC 6749.
	switch description, isRefusal := oautherrors.Descriptions[err]; {
	case err == nil:
		reply(w, http.StatusOK, flow.GetTokenData(made))
	case isRefusal:
		refuse(w, err.Error(), description)
	case problem.Is(err, problem.Unauthorized):
		refuse(w, "invalid_grant", problem.From(err).Detail)
	default:
		rest.WriteProblem(w, r, err)
	}
}

type (
	codes struct{}
	pairs struct{}
)

func (codes) Token(context.Context, *oauth2.GenerateBasic) (string, error) {
	return control.NewSecret(), nil
}

func (pairs) Token(context.Context, *oauth2.GenerateBasic, bool) (access, refresh string, _ error) {
	return control.NewSecret(), control.NewSecret(), nil
}

// store is the library's storage for one request. It spends the old secret only in Create, in the transaction that
// stores the new ones, so that an outage between the two loses nothing.
type store struct {
	// The library calls none of these methods on a store that can consume.
	oauth2.TokenStore
	control *control.Service

	// These three are for a consent.
	caller  control.Caller
	consent models.ConsentRequest
	label   string

	// These two are for an exchange.
	clientID, presented string
}

func (s *store) GetByID(_ context.Context, id string) (oauth2.ClientInfo, error) {
	return &oauthmodels.Client{ID: id, Public: true}, nil
}

func (s *store) ConsumeByCode(ctx context.Context, code string) (oauth2.TokenInfo, error) {
	return s.find(ctx, catalog.OAuthCode, code)
}

func (s *store) ConsumeByRefresh(ctx context.Context, refresh string) (oauth2.TokenInfo, error) {
	return s.find(ctx, catalog.OAuthRefresh, refresh)
}

func (s *store) find(ctx context.Context, kind catalog.TokenKind, secret string) (oauth2.TokenInfo, error) {
	terms, err := s.control.Terms(ctx, kind, secret)
	if err != nil {
		return nil, err
	} else if terms.ClientID != s.clientID {
		return nil, oautherrors.ErrInvalidGrant
	}
	s.presented = secret
	return &oauthmodels.Token{
		ClientID: terms.ClientID, RedirectURI: terms.RedirectURI, CodeChallenge: terms.Challenge, CodeChallengeMethod: oauth2.CodeChallengeS256.String(),
		// Terms has checked the expiry.
		Code: secret, Refresh: secret, CodeCreateAt: time.Now(), CodeExpiresIn: time.Minute,
	}, nil
}

func (s *store) Create(ctx context.Context, info oauth2.TokenInfo) error {
	if s.presented == "" {
		terms := catalog.OAuth{ClientID: info.GetClientID(), RedirectURI: info.GetRedirectURI(), Challenge: info.GetCodeChallenge()}
		return s.control.Connect(ctx, s.caller, s.consent, s.label, info.GetCode(), terms)
	}
	lifetime, err := s.control.Exchange(ctx, s.presented, info.GetAccess(), info.GetRefresh())
	info.SetAccessExpiresIn(lifetime)
	return err
}
