package budget

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"bothy.example/bothy/server/internal/problem"
)

// Request is what one request has taken from a budget. It travels in the request's context. The functions of
// this package limit nothing in a context that has none, such as that of the server's own upkeep.
type Request struct {
	budget         *Budget
	project, token string
	open           *claim
	cutOff         func()
	// writingSince is in Unix nanoseconds, and zero unless the request is waiting for its client to read.
	writingSince atomic.Int64

	mu   sync.Mutex
	held *claim
	// streaming is set while held is what the handler asked for to write its reply.
	streaming bool
}

type requestKey struct{}

// Open admits a request, which must be closed. cutOff must make its writes to the client fail, and must not block.
func (b *Budget) Open(ctx context.Context, project, token string, headerBytes int64, cutOff func()) (_ context.Context, _ *Request, err error) {
	r := &Request{budget: b, project: project, token: token, cutOff: cutOff}
	r.open, err = b.requests.takeNow(r, 1+headerBytes/headerBytesPerRequest, false)
	return context.WithValue(ctx, requestKey{}, r), r, err
}

// Close gives back all that the request holds.
func (r *Request) Close() {
	r.budget.held.release(r.held)
	r.budget.requests.release(r.open)
}

// HoldUntilReply waits until the request may keep this many bytes in memory, and keeps them until its reply begins.
// They replace what it held before, so a request never holds memory while it waits for more.
func HoldUntilReply(ctx context.Context, bytes int64) error { return hold(ctx, bytes, false) }

// Hold is like HoldUntilReply, but keeps the bytes while the reply is written. Holding 0 bytes gives them back.
func Hold(ctx context.Context, bytes int64) error { return hold(ctx, bytes, true) }

func hold(ctx context.Context, bytes int64, streaming bool) (err error) {
	r, limited := ctx.Value(requestKey{}).(*Request)
	if !limited {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	bytes = min(bytes, r.budget.largestHold)
	if r.held == nil || r.held.amount != bytes {
		r.budget.held.release(r.held)
		r.held = nil
		if bytes > freeBytes {
			r.held, err = r.budget.held.take(ctx, r, bytes)
		}
	}
	r.streaming = streaming && r.held != nil
	return err
}

// HoldReply counts a reply that has been made already, unless Hold has covered it. Waiting would keep
// the reply in memory too, so one that does not fit is refused at once, unless it must be sent.
func (r *Request) HoldReply(written int64, mustBeSent bool) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.streaming && r.held.amount >= written {
		return nil
	}
	r.budget.held.release(r.held)
	r.held, r.streaming = nil, false
	if bytes := replyByteCost * written; bytes > freeBytes {
		r.held, err = r.budget.held.takeNow(r, min(bytes, r.budget.largestHold), mustBeSent)
	}
	return err
}

// Writing runs a write to the client. If that stalls while others wait for what the request holds, it is cut off.
func (r *Request) Writing(write func()) {
	r.writingSince.Store(time.Now().UnixNano())
	defer r.writingSince.Store(0)
	write()
}

func (r *Request) cutOffIfStalled() {
	if since := r.writingSince.Load(); since != 0 && time.Since(time.Unix(0, since)) > stallLimit {
		r.cutOff()
	}
}

// Turn waits until the request may do a kind of work. Unless it fails, the caller must call done.
func Turn(ctx context.Context, kind Kind) (done func(), err error) {
	r, limited := ctx.Value(requestKey{}).(*Request)
	if !limited {
		return func() {}, nil
	}
	turn, err := r.budget.work[kind].take(ctx, r, 1)
	return func() { r.budget.work[kind].release(turn) }, err
}

// Work runs work in its turn, with a context that ends at the time limit.
func Work(ctx context.Context, kind Kind, work func(context.Context) error) error {
	r, limited := ctx.Value(requestKey{}).(*Request)
	if !limited {
		return work(ctx)
	}
	done, err := Turn(ctx, kind)
	if err != nil {
		return err
	}
	defer done()
	timed, cancel := context.WithTimeout(ctx, r.budget.workLimit)
	defer cancel()
	err = work(timed)
	if err != nil && ctx.Err() == nil && errors.Is(timed.Err(), context.DeadlineExceeded) {
		return problem.New(problem.TooLarge, "the request was stopped at the limit of %v of work", r.budget.workLimit).
			WithHint("Nothing was changed. Ask for less at once, such as one folder or fewer versions.")
	}
	return err
}
