// Package intake bounds the memory that large request bodies take together. A body
// arrives at its client's pace, on disk, and only then waits for its share of memory,
// so a slow client keeps nobody waiting.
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
	// freeBytes keeps ordinary writes out of all this.
	freeBytes = 64 << 10
	// MaxBody is the largest that any route takes whole.
	MaxBody = 64 << 20

	// What a byte and a JSON value cost, by the time they are decoded and stored.
	byteCost, valueCost = 6, 200
)

// Gate admits bodies to a handler while their estimated cost fits a budget.
type Gate struct {
	budget   int64
	patience time.Duration
	shares   *semaphore.Weighted
	next     http.Handler
}

// New refuses a body that has waited for patience. One that costs more than the budget runs alone.
func New(budget int64, patience time.Duration, next http.Handler) *Gate {
	return &Gate{budget, patience, semaphore.NewWeighted(budget), next}
}

func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !takenWhole(r) {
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
	reply := &releasing{w, sync.OnceFunc(func() { g.shares.Release(cost) })}
	defer reply.release()
	r = r.WithContext(r.Context())
	r.Body = io.NopCloser(body.Reader())
	g.next.ServeHTTP(reply, r)
}

// takenWhole leaves out small bodies, and those that are streamed or refused unread.
func takenWhole(r *http.Request) bool {
	if r.ContentLength < 0 && r.Method == http.MethodPut || strings.HasSuffix(r.URL.Path, "/git-receive-pack") {
		return false
	}
	return r.ContentLength < 0 || r.ContentLength > freeBytes && r.ContentLength <= MaxBody
}

func (g *Gate) wait(ctx context.Context, cost int64) error {
	patient, cancel := context.WithTimeout(ctx, g.patience)
	defer cancel()
	if err := g.shares.Acquire(patient, cost); err == nil || ctx.Err() != nil {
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
		// Marks within strings count too, which errs on the safe side.
		e.cost += int64(bytes.Count(p, []byte(","))+bytes.Count(p, []byte("["))+bytes.Count(p, []byte("{"))) * valueCost
	}
	return len(p), nil
}

// releasing gives a share back as the reply begins, since its client may read slowly.
type releasing struct {
	http.ResponseWriter
	release func()
}

func (r *releasing) Write(p []byte) (int, error) {
	r.release()
	return r.ResponseWriter.Write(p)
}

func (r *releasing) Flush() { _ = http.NewResponseController(r.ResponseWriter).Flush() } // The next write fails too.

func (r *releasing) Unwrap() http.ResponseWriter { return r.ResponseWriter }
