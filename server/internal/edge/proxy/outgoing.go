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

// maxBufferedBody is the largest body that is kept in memory for a retry. Larger ones are streamed.
const maxBufferedBody = 1 << 20

// outgoing is a request on its way to another process, over one or more attempts.
type outgoing struct {
	w  http.ResponseWriter
	r  *http.Request
	to target

	buffered []byte
	duplex   bool
	// reached is set once any attempt got a connection, and so may have had an effect.
	reached atomic.Bool
}

// send makes one attempt on the server at base. It relays the reply, or returns why there was none.
// If the server's lease ends before the reply begins, a repeatable request is cancelled so that it
// can be tried elsewhere.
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
	stopWatchingLease := context.AfterFunc(leased, func() {
		if o.repeatable() {
			cancel(errors.New("the replica's lease ended"))
		}
	})
	defer stopWatchingLease()
	relay := httputil.ReverseProxy{
		Transport: transport,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(address)
			r.Out.URL.RawQuery = r.In.URL.RawQuery
			r.Out.Header.Del("Expect")
			setHost(r)
		},
		ModifyResponse: func(reply *http.Response) error {
			if !stopWatchingLease() && o.repeatable() {
				<-ctx.Done()
				return context.Cause(ctx)
			}
			// This process has already set these headers on its own reply.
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

// prepare buffers a small body for retries, or enables full duplex for a streamed Git request.
func (o *outgoing) prepare() error {
	switch size := o.r.ContentLength; {
	case size == 0 || o.buffered != nil:
	case size > 0 && size <= maxBufferedBody:
		buffered, err := io.ReadAll(o.r.Body)
		if err != nil {
			return problem.New(problem.InvalidRequest, "the body was cut off").WithHint("Send it again.").WithCause(err)
		}
		o.buffered = buffered
	case o.to.git:
		// Git may answer while it is still reading.
		o.duplex = http.NewResponseController(o.w).EnableFullDuplex() == nil
	}
	return nil
}

// close closes a full-duplex body, which net/http requires before the handler returns.
func (o *outgoing) close() {
	if o.duplex {
		o.r.Body.Close()
	}
}

// request returns a copy of the request for one attempt. Closing the copy's body leaves the
// original open for the next attempt.
func (o *outgoing) request(ctx context.Context) *http.Request {
	r := o.r.WithContext(ctx)
	if o.buffered != nil {
		r.Body = io.NopCloser(bytes.NewReader(o.buffered))
	} else {
		r.Body = io.NopCloser(r.Body)
	}
	return r
}

func (o *outgoing) isRead() bool { return o.to.isRead(o.r.Method) }

// repeatable reports whether the request can be sent twice: it must be idempotent, and its body
// must be empty or buffered.
func (o *outgoing) repeatable() bool {
	hasResendKey := !o.to.git && o.r.Header.Get("Idempotency-Key") != ""
	return (o.isRead() || hasResendKey) && (o.r.ContentLength == 0 || o.buffered != nil)
}

func (o *outgoing) canResend() bool {
	size := o.r.ContentLength
	cutOff := size > 0 && size <= maxBufferedBody && o.buffered == nil
	return !cutOff && o.r.Context().Err() == nil && (!o.reached.Load() || o.repeatable())
}

// explain turns a failed attempt into the error for the client. If a write may have reached the
// server, the error says that the outcome is unknown, never that nothing was changed.
func (o *outgoing) explain(who string, failure error) error {
	if problem.Is(failure, problem.InvalidRequest) {
		return failure
	}
	if o.isRead() || !o.reached.Load() {
		return problem.Outage(who, failure)
	}
	return problem.New(problem.OutcomeUnknown, "%s stopped answering, and the write may have landed", who).
		WithHint("Send it again with the same Idempotency-Key, or first look whether it is there.").WithCause(failure)
}

// streamBody returns EOF instead of an error when the proxy ends an event stream, so that the
// client sees a clean end.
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
