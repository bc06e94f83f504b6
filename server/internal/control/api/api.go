// Package api translates between the control plane's routes and its rules.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"bothy.example/bothy/gen/controlserver"
	"bothy.example/bothy/server/internal/control"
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
	// OwnCell is the cell that this process serves too, at its own address.
	OwnCell   string
	PublicURL string
}

type api struct{ Config }

// New serves the routes tagged "control" in the spec.
func New(config Config) http.Handler {
	a := api{config}
	engine := rest.NewEngine()
	handlers := controlserver.NewStrictHandlerWithOptions(a, nil, controlserver.StrictGinServerOptions{
		RequestErrorHandlerFunc: rest.FailRequest, HandlerErrorFunc: rest.Fail, ResponseErrorHandlerFunc: rest.Fail,
	})
	routes := engine.Group(rest.Prefix, a.authenticate, config.Spec.Validate(maxBody), a.reconfirm)
	controlserver.RegisterHandlersWithOptions(routes, handlers, controlserver.GinServerOptions{ErrorHandler: rest.FailParameter})
	return engine
}

// authenticate demands a caller on every route that it does not name.
func (a api) authenticate(c *gin.Context) {
	c.Header("Cache-Control", "no-store")
	var err error
	switch strings.TrimPrefix(c.FullPath(), rest.Prefix) {
	case "/keys", "/session", "/invitations/preview", "/invitations/accept":
	case "/cells/:cell/heartbeat":
		err = a.Control.AuthenticateCell(c.Request.Context(), rest.Secret(c.Request), c.Param("cell"))
	default:
		err = a.identify(c)
	}
	if err != nil {
		rest.Fail(c, err)
	}
}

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

// reconfirm keeps a body that is sent slowly from outliving its token.
func (a api) reconfirm(c *gin.Context) {
	if _, identified := c.Get(callerKey); !identified || c.Request.ContentLength == 0 {
		return
	}
	if _, err := a.Control.Authenticate(c.Request.Context(), rest.Secret(c.Request)); err != nil {
		rest.Fail(c, err)
	}
}

// exchange undoes the generated server's passing of gin's context as a plain one.
func exchange(ctx context.Context) *gin.Context { return ctx.(*gin.Context) }

// scope returns what a rule needs of a request. Gin's own context is reused for the
// next request, and so must not reach a library that may hold on to it.
func scope(ctx context.Context) (context.Context, control.Caller) {
	return plain(ctx), exchange(ctx).MustGet(callerKey).(control.Caller)
}

// plain is scope for a route without a caller.
func plain(ctx context.Context) context.Context { return exchange(ctx).Request.Context() }

func (a api) baseURL(ctx context.Context) string {
	return rest.BaseURL(exchange(ctx).Request, a.PublicURL)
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
