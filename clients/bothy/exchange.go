package bothy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// slowestStore is the lowest rate, in bytes a second, at which a server is expected to store a body
// that it has received. It extends the wait for the reply to a large request.
const slowestStore = 1 << 20

// smallBody is the size below which a request is sent in one piece.
const smallBody = 64 << 10

// exchange sends one request and follows no redirect. sent is false only if the
// request cannot have left this process.
func (c *Client) exchange(ctx context.Context, request *http.Request) (reply *http.Response, sent bool, err error) {
	var dialled, connected atomic.Bool
	watched, cancel := context.WithCancelCause(ctx)
	request = request.WithContext(httptrace.WithClientTrace(watched, &httptrace.ClientTrace{
		GetConn: func(string) { dialled.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}))
	request.Header.Set("User-Agent", c.userAgent)
	stalled := func() { cancel(fmt.Errorf("the connection stalled for %v", c.stall)) }
	sending := &requestBody{timer: time.AfterFunc(c.stall, stalled), stall: c.stall}
	// A small body is not wrapped, because the transport could then no longer send it in one packet with the headers.
	if small := request.ContentLength > 0 && request.ContentLength < smallBody && request.GetBody != nil; !small && request.Body != nil && request.Body != http.NoBody {
		sending.ReadCloser = request.Body
		request.Body = sending
		request.GetBody = nil
	}
	if request.Header.Get("Idempotency-Key") != "" {
		request.GetBody = nil // Otherwise the transport could retry by itself, and hide an attempt that may have landed.
	}
	failure := func(err error) error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if local := sending.failure.Load(); local != nil {
			return *local
		}
		if cause := context.Cause(watched); cause != nil {
			err = cause
		}
		if explained, ok := errors.AsType[*UnreachableError](err); ok {
			return explained
		}
		return &UnreachableError{Host: request.URL.Host, Err: err}
	}

	if err := ctx.Err(); err != nil {
		sending.timer.Stop()
		cancel(nil)
		return nil, false, err
	}
	reply, err = c.transport.RoundTrip(request)
	sending.answered.Store(true)
	sending.timer.Stop()
	if err != nil {
		defer cancel(nil)
		read := sending.read.Load()
		if size := max(request.ContentLength, read); size >= smallBody && connected.Load() && watched.Err() == nil && sending.failure.Load() == nil {
			if reply, refused := c.isTooLarge(ctx, request, size); refused {
				return reply, true, nil
			}
			if read < request.ContentLength || request.ContentLength <= 0 && !sending.ended.Load() {
				return nil, true, &UnreachableError{Host: request.URL.Host, Err: fmt.Errorf("%w: %w", errCutOff, err), Hint: cutOffHint}
			}
		}
		return nil, connected.Load() || !dialled.Load(), failure(err)
	}
	timer := time.AfterFunc(c.stall, stalled)
	timer.Stop()
	reply.Request = request
	reply.Body = &replyBody{body: reply.Body, timer: timer, stall: c.stall, failure: failure, cancel: cancel}
	return reply, true, nil
}

// requestBody detects a stalled upload. Its timer runs between reads, while the
// network is busy, and not while its own source is read.
type requestBody struct {
	io.ReadCloser
	timer    *time.Timer
	stall    time.Duration
	read     atomic.Int64
	ended    atomic.Bool
	answered atomic.Bool
	failure  atomic.Pointer[error]
}

func (b *requestBody) Read(p []byte) (int, error) {
	b.timer.Stop()
	n, err := b.ReadCloser.Read(p)
	read := b.read.Add(int64(n))
	wait := b.stall
	if errors.Is(err, io.EOF) {
		b.ended.Store(true)
		wait += time.Duration(read/slowestStore) * time.Second
	} else if err != nil {
		b.failure.Store(&err)
	}
	if !b.answered.Load() {
		b.timer.Reset(wait)
	}
	return n, err
}

// replyBody detects a stalled download. Its timer runs during reads, and not while the caller is busy between them.
type replyBody struct {
	body    io.ReadCloser
	timer   *time.Timer
	stall   time.Duration
	failure func(error) error
	cancel  context.CancelCauseFunc
}

func (b *replyBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.stall)
	n, err := b.body.Read(p)
	b.timer.Stop()
	if err != nil && err != io.EOF { //nolint:errorlint // A wrapped EOF is a connection that broke.
		err = b.failure(err)
	}
	return n, err
}

func (b *replyBody) Close() error {
	defer b.cancel(nil)
	return b.body.Close()
}
