// Package cutoff ends a request that is under way when its caller's access ends. A request that
// takes less than a second is never checked.
package cutoff

import (
	"context"
	"io"
	"net/http"
	"sync"
	"time"

	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/httpx/rest"
)

const (
	checkInterval = time.Second
	// maxWrite is how much of a reply is written without looking whether it has been cut off.
	maxWrite = 256 << 10
)

// Check says why a grant no longer holds. It must not block.
type Check func(access.Basis) error

type basisKey struct{}

// Request is what a request may do, and on which basis.
type Request struct {
	Basis access.Basis
	// Writes says that the request may change something, so that a reply which tells its outcome must get through.
	Writes bool
}

// Serve runs next. Once check fails, it cancels the request's context, stops its upload or
// download, and answers with check's error if that is still possible.
func (check Check) Serve(w http.ResponseWriter, r *http.Request, request Request, next http.HandlerFunc) {
	ctx, cancel := context.WithCancelCause(context.WithValue(r.Context(), basisKey{}, request.Basis))
	defer cancel(nil)
	r = r.WithContext(ctx)
	e := &exchange{ResponseWriter: w, r: r, request: request, check: check, cancel: cancel, uploading: r.ContentLength != 0}
	if e.uploading {
		r.Body = body{r.Body, e}
	}
	e.mu.Lock()
	e.timer = time.AfterFunc(checkInterval, e.tick)
	e.mu.Unlock()
	defer e.finish()
	next(e, r)
	if e.downloadCut() != nil {
		// A reply that ended properly could be taken for a whole one.
		panic(http.ErrAbortHandler)
	}
}

// exchange is one request and its reply.
type exchange struct {
	http.ResponseWriter
	r       *http.Request
	request Request
	check   Check
	cancel  context.CancelCauseFunc

	// begun is set once the reply has a status, and replaced if that is the refusal's. Only the handler uses them.
	begun, replaced bool

	mu                     sync.Mutex
	timer                  *time.Timer
	refusal                error
	uploading, downloading bool
	finished               bool
}

func (e *exchange) tick() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.finished {
		return
	}
	e.timer.Reset(checkInterval)
	if e.refusal == nil {
		e.refusal = e.check(e.request.Basis)
	}
	if e.refusal == nil {
		return
	}
	e.cancel(e.refusal)
	// The deadlines wake a handler that waits for a silent client. They are set on every tick, because
	// the limit on stalls moves them too.
	connection := http.NewResponseController(e.ResponseWriter)
	if e.uploading {
		_ = connection.SetReadDeadline(time.Now())
	}
	if e.downloading {
		_ = connection.SetWriteDeadline(time.Now())
	}
}

func (e *exchange) finish() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.finished = true
	e.timer.Stop()
}

func (e *exchange) downloadCut() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.downloading {
		return e.refusal
	}
	return nil
}

func (e *exchange) WriteHeader(status int) {
	if e.begun {
		return
	}
	e.begun = status >= http.StatusOK
	e.mu.Lock()
	refusal, uploading := e.refusal, e.uploading
	e.downloading = e.begun && refusal == nil && !e.request.Writes
	e.mu.Unlock()
	if e.begun && refusal != nil {
		e.Header().Set("Connection", "close")
		// A write that succeeded says so, and so does one that arrived whole and may have landed.
		tellsOutcome := status < http.StatusBadRequest || status == http.StatusServiceUnavailable && !uploading
		e.replaced = !e.request.Writes || !tellsOutcome
	}
	if e.replaced {
		e.Header().Del("Location")
		rest.WriteProblem(e.ResponseWriter, e.r, refusal)
		return
	}
	e.ResponseWriter.WriteHeader(status)
}

func (e *exchange) Write(p []byte) (written int, _ error) {
	e.WriteHeader(http.StatusOK)
	if e.replaced {
		return len(p), nil
	}
	for written < len(p) {
		if err := e.downloadCut(); err != nil {
			return written, err
		}
		n, err := e.ResponseWriter.Write(p[written:min(written+maxWrite, len(p))])
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// Flush ignores its error, since the next write fails too.
func (e *exchange) Flush() {
	e.WriteHeader(http.StatusOK)
	_ = http.NewResponseController(e.ResponseWriter).Flush()
}

func (e *exchange) Unwrap() http.ResponseWriter { return e.ResponseWriter }

// body fails once the request has been cut off, and so never reaches its end.
type body struct {
	io.ReadCloser
	exchange *exchange
}

func (b body) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	e := b.exchange
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.uploading && e.refusal != nil {
		return 0, e.refusal
	}
	e.uploading = e.uploading && err != io.EOF
	return n, err
}
