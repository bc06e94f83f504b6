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

// watch returns a context that ends once the secret would no longer be admitted.
func (p *proxy) watch(ctx context.Context, secret string, to target) (_ context.Context, stop func()) {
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
				if _, err := p.admit(ctx, secret, to); err != nil {
					return
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// recheckAfterBody keeps a slow upload from landing after its token was revoked.
func (p *proxy) recheckAfterBody(r *http.Request, token string, to target) *http.Request {
	r, admitted := r.WithContext(r.Context()), time.Now()
	r.Body = &rechecked{ReadCloser: r.Body, check: func() error {
		if time.Since(admitted) < recheckInterval {
			return nil
		}
		// An outage of the control plane is no reason to lose an upload.
		if _, err := p.admit(r.Context(), token, to); problem.Is(err, problem.Unauthorized) || problem.Is(err, problem.NotFound) {
			return err
		}
		return nil
	}}
	return r
}

// rechecked is a body that never ends if its check fails.
type rechecked struct {
	io.ReadCloser
	check   func() error
	refusal error
}

func (b *rechecked) Read(p []byte) (n int, err error) {
	if b.refusal == nil {
		if n, err = b.ReadCloser.Read(p); err == io.EOF {
			b.refusal = b.check()
		}
	}
	if b.refusal != nil {
		return 0, b.refusal
	}
	return n, err
}
