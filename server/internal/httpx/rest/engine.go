// Package rest is what the server's HTTP handlers share: validation against the spec, and the
// translation of a problem into a reply.
package rest

import (
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"

	"github.com/gin-gonic/gin"

	"bothy.example/bothy/server/internal/problem"
)

// Prefix is where the spec's routes are served.
const Prefix = "/api/v1"

// NewEngine returns a router that also reports unknown routes, wrong methods and panics as
// problems.
func NewEngine() *gin.Engine {
	gin.SetMode(gin.ReleaseMode)
	engine := gin.New()
	engine.ContextWithFallback = true
	engine.HandleMethodNotAllowed = true
	engine.RedirectTrailingSlash = false
	engine.Use(recoverPanic)
	engine.NoRoute(func(c *gin.Context) { Fail(c, NoRoute(c.Request)) })
	engine.NoMethod(func(c *gin.Context) {
		wrong := problem.New(problem.InvalidRequest, "%s does not take %s", clip(c.Request.URL.Path), clip(c.Request.Method)).
			WithHint("Use %s.", c.Writer.Header().Get("Allow"))
		write(c.Writer, c.Request, http.StatusMethodNotAllowed, wrong)
	})
	return engine
}

// NoRoute returns the error for a path that nothing serves.
func NoRoute(r *http.Request) error {
	return problem.New(problem.NotFound, "there is no route %s", clip(r.URL.Path)).WithHint(seeSpec)
}

func recoverPanic(c *gin.Context) {
	defer func() {
		cause := recover()
		if err, ok := cause.(error); ok && errors.Is(err, http.ErrAbortHandler) {
			panic(cause)
		}
		if cause != nil {
			Fail(c, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	c.Next()
}

// Fail ends a request with err. If the reply has already begun, it breaks the connection, so that
// the client cannot mistake a partial reply for a complete one.
func Fail(c *gin.Context, err error) {
	c.Abort()
	if c.Writer.Written() {
		noteProblem(c.Request, problem.From(err))
		panic(http.ErrAbortHandler)
	}
	WriteProblem(c.Writer, c.Request, err)
}

// FailRequest ends a request whose parameters or body could not be decoded.
func FailRequest(c *gin.Context, err error) {
	if _, known := errors.AsType[*problem.Error](err); !known {
		err = invalid("%s", clip(err.Error()))
	}
	Fail(c, err)
}

// FailParameter is FailRequest in the shape of the generated router's ErrorHandler.
func FailParameter(c *gin.Context, err error, _ int) { FailRequest(c, err) }
