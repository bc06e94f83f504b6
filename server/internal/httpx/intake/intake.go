// Package intake limits the total memory that large request bodies use. A body is first spooled to
// disk at its client's pace, and only then waits for its share of memory, so a slow client does not
// hold up the others.
package intake

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
)

const (
	// freeBytes is the size up to which a body bypasses the gate, as ordinary writes do.
	freeBytes = 64 << 10
	// MaxBody is the largest body that any route reads into memory.
	MaxBody = 64 << 20

	// These are the estimated bytes of memory that one byte and one JSON value of a body use once
	// decoded and stored.
	byteCost, valueCost = 6, 200
)

// Gate admits bodies to a handler while their estimated cost fits a budget.
type Gate struct {
	budget  int64
	timeout time.Duration
	shares  *semaphore.Weighted
	next    http.Handler
}

// New returns a gate that refuses a body after it has waited for timeout. A body that costs more
// than the whole budget runs alone.
func New(budget int64, timeout time.Duration, next http.Handler) *Gate {
	return &Gate{budget, timeout, semaphore.NewWeighted(budget), next}
}

func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !needsBudget(r) {
		g.next.ServeHTTP(w, r)
		return
	}
	var body Spool
	defer body.Close()
	decoded := estimate{json: r.Method != http.MethodPut}
	_, err := body.Fill(io.TeeReader(r.Body, &decoded), MaxBody)
	cost := min(decoded.cost, g.budget)
	if err == nil {
		err = g.wait(r.Context(), cost)
	}
	if err != nil {
		rest.WriteProblem(w, r, err)
		return
	}
	reply := &releasingWriter{w, sync.OnceFunc(func() { g.shares.Release(cost) })}
	defer reply.release()
	r = r.WithContext(r.Context())
	r.Body = io.NopCloser(body.Reader())
	g.next.ServeHTTP(reply, r)
}

// needsBudget reports whether a request's body is large and will be read into memory. It is false
// for small bodies, streamed ones, and those that are refused unread.
func needsBudget(r *http.Request) bool {
	if r.ContentLength < 0 && r.Method == http.MethodPut || strings.HasSuffix(r.URL.Path, "/git-receive-pack") {
		return false
	}
	return r.ContentLength < 0 || r.ContentLength > freeBytes && r.ContentLength <= MaxBody
}

func (g *Gate) wait(ctx context.Context, cost int64) error {
	waitCtx, cancel := context.WithTimeout(ctx, g.timeout)
	defer cancel()
	if err := g.shares.Acquire(waitCtx, cost); err == nil || ctx.Err() != nil {
		return err
	}
	return problem.New(problem.Overloaded, "the server's memory for large requests is taken").WithHint("Nothing was changed. Try again shortly.")
}

// estimate adds up the cost of the body that is written to it.
type estimate struct {
	json bool
	cost int64
}

func (e *estimate) Write(p []byte) (int, error) {
	e.cost += int64(len(p)) * byteCost
	if e.json {
		// Commas and brackets inside strings count too, which only overestimates.
		e.cost += int64(bytes.Count(p, []byte(","))+bytes.Count(p, []byte("["))+bytes.Count(p, []byte("{"))) * valueCost
	}
	return len(p), nil
}

// releasingWriter returns a request's share of the budget as soon as the reply begins, since the
// client may read the reply slowly.
type releasingWriter struct {
	http.ResponseWriter
	release func()
}

func (r *releasingWriter) Write(p []byte) (int, error) {
	r.release()
	return r.ResponseWriter.Write(p)
}

// Flush ignores its error, since the next write fails too.
func (r *releasingWriter) Flush() { _ = http.NewResponseController(r.ResponseWriter).Flush() }

func (r *releasingWriter) Unwrap() http.ResponseWriter { return r.ResponseWriter }
