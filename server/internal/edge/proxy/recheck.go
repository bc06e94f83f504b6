package proxy

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"bothy.example/bothy/server/internal/problem"
)

// recheckInterval is how long an event stream, or an upload, may outlive its token.
const recheckInterval = time.Second

var errStreamOver = errors.New("the event stream was ended")

// watch returns a context that is cancelled once check fails, or the process begins to shut down.
func (p *proxy) watch(ctx context.Context, check func(context.Context) error) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		defer cancel(errStreamOver)
		ticker := time.NewTicker(recheckInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-p.Serving.Done():
				return
			case <-ticker.C:
				if check(ctx) != nil {
					return
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// recheckAfterBody keeps a slow upload from landing after its token was revoked.
func (p *proxy) recheckAfterBody(r *http.Request, token string, to target) *http.Request {
	r = r.WithContext(r.Context())
	authorizedAt := time.Now()
	r.Body = &recheckedBody{ReadCloser: r.Body, check: func() error {
		if time.Since(authorizedAt) < recheckInterval {
			return nil
		}
		// An outage of the control plane is no reason to lose an upload.
		if _, err := p.authorize(r.Context(), token, to); problem.Is(err, problem.Unauthorized) || problem.Is(err, problem.NotFound) {
			return err
		}
		return nil
	}}
	return r
}

// recheckedBody runs check at the end of the body. If that fails, Read returns the error instead of
// EOF.
type recheckedBody struct {
	io.ReadCloser
	check   func() error
	refusal error
}

func (b *recheckedBody) Read(p []byte) (n int, err error) {
	if b.refusal == nil {
		n, err = b.ReadCloser.Read(p)
		if err == io.EOF {
			b.refusal = b.check()
		}
	}
	if b.refusal != nil {
		return 0, b.refusal
	}
	return n, err
}
