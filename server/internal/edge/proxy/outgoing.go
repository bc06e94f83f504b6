package proxy

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptrace"
	"net/http/httputil"
	"net/url"
	"sync/atomic"

	"bothy.example/bothy/server/internal/httpx/requestlog"
	"bothy.example/bothy/server/internal/problem"
)

// maxHeldBody is the largest body that is kept for a second attempt. Others stream.
const maxHeldBody = 1 << 20

// outgoing is a request on its way to another process, over one or more attempts.
type outgoing struct {
	w  http.ResponseWriter
	r  *http.Request
	to target

	held   []byte
	duplex bool
	// reached is set once any attempt had a connection, and so may have had an effect.
	reached atomic.Bool
}

// send relays the reply from base, or returns why there was none. Until the reply
// begins, a request that can be repeated gives up on a server whose lease has ended.
func (o *outgoing) send(leased context.Context, transport http.RoundTripper, base string, setHost func(*httputil.ProxyRequest)) (failure error) {
	address, err := url.Parse(base)
	if err != nil {
		return err
	}
	if err := o.prepare(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(o.r.Context())
	defer cancel(nil)
	commit := context.AfterFunc(leased, func() {
		if o.repeatable() {
			cancel(errors.New("the replica's lease ended"))
		}
	})
	defer commit()
	relay := httputil.ReverseProxy{
		Transport: transport,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(address)
			r.Out.URL.RawQuery = r.In.URL.RawQuery
			r.Out.Header.Del("Expect")
			setHost(r)
		},
		ModifyResponse: func(reply *http.Response) error {
			if !commit() && o.repeatable() {
				<-ctx.Done()
				return context.Cause(ctx)
			}
			// This process has set its own.
			reply.Header.Del(requestlog.Header)
			reply.Header.Del(ForwardedHeader)
			reply.Body = streamBody{reply.Body, ctx}
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) { failure = err },
		// The request's own log line says that it was aborted.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { o.reached.Store(true) }}
	relay.ServeHTTP(o.w, o.request(httptrace.WithClientTrace(ctx, trace)))
	return failure
}

func (o *outgoing) prepare() error {
	switch size := o.r.ContentLength; {
	case size == 0 || o.held != nil:
	case size > 0 && size <= maxHeldBody:
		held, err := io.ReadAll(o.r.Body)
		if err != nil {
			return problem.New(problem.InvalidRequest, "the body was cut off").WithHint("Send it again.").WithCause(err)
		}
		o.held = held
	case o.to.git:
		// Git may answer while it is still reading.
		o.duplex = http.NewResponseController(o.w).EnableFullDuplex() == nil
	}
	return nil
}

// close settles the body before the handler returns, which net/http requires in full duplex.
func (o *outgoing) close() {
	if o.duplex {
		o.r.Body.Close()
	}
}

// request returns a copy whose body survives an attempt that did not read it.
func (o *outgoing) request(ctx context.Context) *http.Request {
	r := o.r.WithContext(ctx)
	if o.held != nil {
		r.Body = io.NopCloser(bytes.NewReader(o.held))
	} else {
		r.Body = io.NopCloser(r.Body)
	}
	return r
}

func (o *outgoing) reads() bool {
	switch o.to.action {
	case "git-upload-pack", "info/lfs/objects/batch", "lfs/batch", "texts", "locate":
		return true
	}
	return o.r.Method == http.MethodGet || o.r.Method == http.MethodHead
}

// repeatable reports whether the request may arrive twice, and can be sent twice.
func (o *outgoing) repeatable() bool {
	once := !o.to.git && o.r.Header.Get("Idempotency-Key") != ""
	return (o.reads() || once) && (o.r.ContentLength == 0 || o.held != nil)
}

func (o *outgoing) canResend() bool {
	size := o.r.ContentLength
	cutOff := size > 0 && size <= maxHeldBody && o.held == nil
	return !cutOff && o.r.Context().Err() == nil && (!o.reached.Load() || o.repeatable())
}

// explain never says that nothing was changed when a write may have arrived.
func (o *outgoing) explain(who string, failure error) error {
	if problem.Is(failure, problem.InvalidRequest) {
		return failure
	}
	if o.reads() || !o.reached.Load() {
		return problem.Outage(who, failure)
	}
	return problem.New(problem.OutcomeUnknown, "%s stopped answering, and the write may have landed", who).
		WithHint("Send it again with the same Idempotency-Key, or first look whether it is there.").WithCause(failure)
}

// streamBody lets an event stream that the proxy ends finish cleanly.
type streamBody struct {
	io.ReadCloser
	ctx context.Context
}

func (b streamBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && errors.Is(context.Cause(b.ctx), errStreamOver) {
		err = io.EOF
	}
	return n, err
}
