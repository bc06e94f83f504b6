// Package api serves the control plane's REST routes. Its handlers only translate between HTTP and
// package control, which holds the rules.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"bothy.example/bothy/gen/controlserver"
	"bothy.example/bothy/server/internal/control"
	"bothy.example/bothy/server/internal/control/oauth"
	"bothy.example/bothy/server/internal/control/oidc"
	"bothy.example/bothy/server/internal/httpx/ratelimit"
	"bothy.example/bothy/server/internal/httpx/requestlog"
	"bothy.example/bothy/server/internal/httpx/rest"
)

const (
	maxBody   = 64 << 10
	callerKey = "caller"
)

// Config describes the routes of one process.
type Config struct {
	Control *control.Service
	Spec    *rest.Spec
	Rate    *ratelimit.Limiter
	// OwnCell is the cell that this process also serves, if any. Clients reach it at the same
	// address.
	OwnCell   string
	PublicURL string
	// OIDC is nil if there is no provider.
	OIDC  *oidc.Provider
	OAuth *oauth.Server
}

type api struct{ Config }

// New serves the routes tagged "control" in the spec.
func New(config Config) http.Handler {
	a := api{config}
	engine := rest.NewEngine()
	handlers := controlserver.NewStrictHandlerWithOptions(a, nil, controlserver.StrictGinServerOptions{
		RequestErrorHandlerFunc: rest.FailRequest, HandlerErrorFunc: rest.Fail, ResponseErrorHandlerFunc: rest.Fail,
	})
	routes := engine.Group(rest.Prefix, a.authenticate, config.Spec.Validate(maxBody), a.reauthenticate)
	controlserver.RegisterHandlersWithOptions(routes, handlers, controlserver.GinServerOptions{ErrorHandler: rest.FailParameter})
	return engine
}

// authenticate requires a valid token on every route except the public ones that it lists. The
// routes that a cell calls need its token instead of a user's.
func (a api) authenticate(c *gin.Context) {
	c.Header("Cache-Control", "no-store")
	var err error
	switch strings.TrimPrefix(c.FullPath(), rest.Prefix) {
	case "/keys", "/session", "/invitations/preview", "/invitations/accept",
		"/session/methods", "/session/oidc", "/session/oidc/finish", "/logins", "/logins/collect":
	case "/cells/:cell/heartbeat", "/cells/:cell/revocations":
		err = a.Control.AuthenticateCell(c.Request.Context(), rest.Secret(c.Request), c.Param("cell"))
	default:
		err = a.identify(c)
	}
	if err != nil {
		rest.Fail(c, err)
	}
}

// identify authenticates the caller, stores them in the context, and counts the request against
// their token's rate limit.
func (a api) identify(c *gin.Context) error {
	caller, err := a.Control.Authenticate(c.Request.Context(), rest.Secret(c.Request))
	if err != nil {
		return err
	}
	c.Set(callerKey, caller)
	identity := caller.Identity()
	requestlog.Note(c.Request.Context(), slog.String("user", identity.User.Name), slog.String("token_id", identity.Token.ID))
	return a.Rate.Count(identity.Token.ID)
}

// reauthenticate checks the token again after the body has been read, so that a client cannot send
// a body slowly and still act after its token was revoked.
func (a api) reauthenticate(c *gin.Context) {
	if _, identified := c.Get(callerKey); !identified || c.Request.ContentLength == 0 {
		return
	}
	if _, err := a.Control.Authenticate(c.Request.Context(), rest.Secret(c.Request)); err != nil {
		rest.Fail(c, err)
	}
}

// ginContext recovers gin's context, which the generated server passes as a context.Context.
func ginContext(ctx context.Context) *gin.Context { return ctx.(*gin.Context) }

// contextAndCaller returns the request's context and its authenticated caller.
func contextAndCaller(ctx context.Context) (context.Context, control.Caller) {
	return requestContext(ctx), ginContext(ctx).MustGet(callerKey).(control.Caller)
}

// requestContext returns the context of the HTTP request. Gin reuses its own context for the next
// request, so that one must not reach a library that may keep it.
func requestContext(ctx context.Context) context.Context { return ginContext(ctx).Request.Context() }

func (a api) baseURL(ctx context.Context) string {
	return rest.BaseURL(ginContext(ctx).Request, a.PublicURL)
}

func paging(limit *int, cursor *string) control.Paging {
	return control.Paging{Limit: orZero(limit), Cursor: orZero(cursor)}
}

func orZero[T any](optional *T) (value T) {
	if optional != nil {
		return *optional
	}
	return value
}
