// Package api serves a cell's repositories over HTTP: REST, Git and LFS. It verifies each
// credential again, and translates between HTTP and the packages read and write, which hold the rules.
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
	"bothy.example/bothy/server/internal/budget"
	"bothy.example/bothy/server/internal/httpx/intake"
	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo/api/smarthttp"
	"bothy.example/bothy/server/internal/repo/ask"
	"bothy.example/bothy/server/internal/repo/purge"
	"bothy.example/bothy/server/internal/repo/read"
	"bothy.example/bothy/server/internal/repo/upkeep"
	"bothy.example/bothy/server/internal/repo/write"
	"bothy.example/bothy/server/internal/storage/space"
)

const versionHeader = "Bothy-Version"

type grantKey struct{}

// Config is what the handler works with.
type Config struct {
	Reads  *read.Service
	Writes *write.Service
	Upkeep *upkeep.Service
	Purges *purge.Service
	Asks   *ask.Service
	Spec   *rest.Spec
	Budget *budget.Budget
	// Temp guards the disk of the temporary folder.
	Temp *space.Guard
	// Verify returns what a credential for this cell allows.
	Verify func(ctx context.Context, credential string) (access.Grant, error)
	// PublicURL, if set, is the server's address in links.
	PublicURL string
	// KeepAlive is the interval of keepalives. Zero means the default.
	KeepAlive time.Duration
}

// handlers implements the spec's repository routes, in files named for them.
type handlers struct{ Config }

// New returns the handler of /api/v1/repos/ and /git/.
func New(config Config) http.Handler {
	h := handlers{config}
	engine := rest.NewEngine()
	strict := reposerver.NewStrictHandlerWithOptions(h, nil, reposerver.StrictGinServerOptions{
		RequestErrorHandlerFunc: rest.FailRequest, HandlerErrorFunc: rest.Fail, ResponseErrorHandlerFunc: rest.Fail,
	})
	api := engine.Group(rest.Prefix, matchRepository, config.Spec.Validate(intake.MaxBody))
	reposerver.RegisterHandlersWithOptions(api, strict, reposerver.GinServerOptions{ErrorHandler: rest.FailParameter})

	git, transport := engine.Group("/git/:project/:repo", matchRepository), smarthttp.Server{Reads: config.Reads, Writes: config.Writes, KeepAlive: config.KeepAlive}
	git.GET("/info/refs", gitRoute(transport.Discover))
	git.POST("/git-upload-pack", gitRoute(transport.Fetch))
	git.POST("/git-receive-pack", gitRoute(transport.Push))
	git.POST("/info/lfs/objects/batch", gitRoute(h.gitLFSBatch))
	return h.authenticate(engine)
}

// authenticate runs before the body is read, because a slow upload may outlast its credential.
func (h handlers) authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		grant, err := h.Verify(r.Context(), rest.Secret(r))
		if err != nil {
			rest.WriteProblem(w, r, err)
			return
		}
		intake.Serve(h.Budget, h.Temp, grant.Repo.ProjectID, grant.Payer(), next, w, r.WithContext(context.WithValue(r.Context(), grantKey{}, grant)))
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
		err := grant.CheckGit()
		if err == nil {
			err = serve(c.Writer, request, grant)
		}
		if err != nil {
			rest.Fail(c, err)
		}
	}
}

// caller unpacks the context of a strict handler. gin reuses its context once the handler
// returns, so only the request's context may be passed on.
func caller(ctx context.Context) (*http.Request, access.Grant) {
	c := ctx.(*gin.Context)
	return c.Request, c.Request.Context().Value(grantKey{}).(access.Grant)
}

// withReader answers from one version of the caller's repository, and returns that version too.
func withReader[T any](ctx context.Context, h handlers, page read.Page, answer func(context.Context, *read.Reader) (T, error)) (result T, version int64, err error) {
	request, grant := caller(ctx)
	reader, err := h.Reads.Open(request.Context(), grant, page)
	if err != nil {
		return result, 0, err
	}
	defer reader.Close()
	result, err = answer(request.Context(), reader)
	return result, reader.Version, reader.Explain(request.Context(), err)
}

// withWork is like withReader, for an answer that waits for its turn and has a time limit.
func withWork[T any](ctx context.Context, h handlers, kind budget.Kind, page read.Page, answer func(context.Context, *read.Reader) (T, error)) (T, int64, error) {
	return withReader(ctx, h, page, func(ctx context.Context, r *read.Reader) (result T, err error) {
		err = r.Work(ctx, kind, func(ctx context.Context) (err error) {
			result, err = answer(ctx, r)
			return err
		})
		return result, err
	})
}

// stream is like withReader, but writes the reply itself while the reader is open: the generated
// response types would need a goroutine and a pipe.
func (h handlers) stream(ctx context.Context, page read.Page, mediaType string, open func(context.Context, *read.Reader) (read.Stream, error)) error {
	c := ctx.(*gin.Context)
	_, _, err := withReader(ctx, h, page, func(ctx context.Context, r *read.Reader) (struct{}, error) {
		writeBody, err := open(ctx, r)
		if err != nil {
			return struct{}{}, err
		}
		c.Header("Content-Type", mediaType)
		c.Header(versionHeader, strconv.FormatInt(r.Version, 10))
		return struct{}{}, writeBody(c.Writer)
	})
	return err
}

func value[T any](optional *T) (result T) {
	if optional != nil {
		result = *optional
	}
	return result
}
