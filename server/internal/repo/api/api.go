// Package api is the HTTP face of a cell's repositories: REST, Git and LFS.
// It verifies each credential again, and translates. The rules live in repo and browse.
package api

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"bothy.example/bothy/gen/reposerver"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/httpx/intake"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/api/smarthttp"
	"bothy.example/bothy/server/internal/repo/read"
)

const (
	versionHeader = "Bothy-Version"

	// bodyBudget is what the largest body needs.
	bodyBudget = 384 << 20
	// bodyPatience is less than the 30 seconds after which the SDK takes silence for an outage.
	bodyPatience = 20 * time.Second
)

type grantKey struct{}

// Config is what the handler works with.
type Config struct {
	Repos *repo.Service
	Spec  *rest.Spec
	// Verify returns what a credential for this cell allows.
	Verify func(ctx context.Context, credential string) (access.Grant, error)
	// PublicURL, if set, is the server's address in links.
	PublicURL string
}

// handlers implements the spec's repository routes, in files named for them.
type handlers struct {
	Config
	browser *read.Browser
}

// New returns the handler of /api/v1/repos/ and /git/.
func New(config Config) http.Handler {
	h := handlers{Config: config, browser: read.New(config.Repos.Config())}
	engine := rest.NewEngine()
	strict := reposerver.NewStrictHandlerWithOptions(h, nil, reposerver.StrictGinServerOptions{
		RequestErrorHandlerFunc: rest.FailRequest, HandlerErrorFunc: rest.Fail, ResponseErrorHandlerFunc: rest.Fail,
	})
	api := engine.Group(rest.Prefix, matchRepository, config.Spec.Validate(intake.MaxBody))
	reposerver.RegisterHandlersWithOptions(api, strict, reposerver.GinServerOptions{ErrorHandler: rest.FailParameter})

	git, transport := engine.Group("/git/:project/:repo", matchRepository), smarthttp.Server{Repos: config.Repos}
	git.GET("/info/refs", gitRoute(transport.Discover))
	git.POST("/git-upload-pack", gitRoute(transport.Fetch))
	git.POST("/git-receive-pack", gitRoute(transport.Push))
	git.POST("/info/lfs/objects/batch", gitRoute(h.gitLFSBatch))
	return h.authenticate(intake.New(bodyBudget, bodyPatience, engine))
}

// authenticate comes before the body is taken in, which may last longer than a credential.
func (h handlers) authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		grant, err := h.Verify(r.Context(), rest.Secret(r))
		if err != nil {
			rest.WriteProblem(w, r, err)
			return
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), grantKey{}, grant)))
	})
}

func matchRepository(c *gin.Context) {
	if _, grant := caller(c); c.Param("project") != grant.Repo.Project || strings.TrimSuffix(c.Param("repo"), ".git") != grant.Repo.Name {
		rest.Fail(c, problem.New(problem.NotFound, "this credential is for another repository").WithHint("Locate this one to get its own."))
		return
	}
	// Files are users' bytes: no browser may guess that one is a page, or run it.
	c.Header("X-Content-Type-Options", "nosniff")
	c.Header("Content-Security-Policy", "default-src 'none'; sandbox")
	c.Header("Cache-Control", "no-store")
}

func gitRoute(serve func(http.ResponseWriter, *http.Request, access.Grant) error) gin.HandlerFunc {
	return func(c *gin.Context) {
		request, grant := caller(c)
		if err := serve(c.Writer, request, grant); err != nil {
			rest.Fail(c, err)
		}
	}
}

// caller unpacks the context of a strict handler. gin reuses its own once the handler
// returns, so only the request's may be passed on.
func caller(ctx context.Context) (*http.Request, access.Grant) {
	c := ctx.(*gin.Context)
	return c.Request, c.Request.Context().Value(grantKey{}).(access.Grant)
}

// withReader answers from one version of the caller's repository, which it also returns.
func withReader[T any](ctx context.Context, h handlers, page read.Page, answer func(context.Context, *read.Read) (T, error)) (result T, version int64, err error) {
	request, grant := caller(ctx)
	view, err := h.Repos.View(request.Context(), grant)
	if err != nil {
		return result, 0, err
	}
	defer view.Close()
	opened, err := h.browser.Open(view, page)
	if err != nil {
		return result, 0, err
	}
	result, err = answer(request.Context(), opened)
	return result, opened.Version, err
}

// stream is like withReader, but writes the reply itself while the view is open: the generated
// response types would need a goroutine and a pipe.
func (h handlers) stream(ctx context.Context, page read.Page, mediaType string, open func(context.Context, *read.Read) (read.Stream, error)) error {
	c := ctx.(*gin.Context)
	_, _, err := withReader(ctx, h, page, func(ctx context.Context, r *read.Read) (struct{}, error) {
		write, err := open(ctx, r)
		if err != nil {
			return struct{}{}, err
		}
		c.Header("Content-Type", mediaType)
		c.Header(versionHeader, strconv.FormatInt(r.Version, 10))
		return struct{}{}, write(c.Writer)
	})
	return err
}

func value[T any](optional *T) (result T) {
	if optional != nil {
		result = *optional
	}
	return result
}
