package smarthttp

import (
	"io"
	"net/http"
	"sync"

	"bothy.example/bothy/server/internal/httpx/keepalive"
)

// emptyBand is a side-band packet with no data, which Git's own server sends as its keepalive.
const emptyBand = "0005\x01"

// reply starts a response with its first write or keepalive, so that an earlier failure can still be an error.
// Its keepalives ignore errors, because a client that has gone ends the request's context.
type reply struct {
	w           http.ResponseWriter
	kind        string
	preface     string
	acceptsGzip bool

	mu sync.Mutex
	// body is nil until the response has started.
	body io.Writer
	// padding is set if the response is wrapped in gzip.
	padding *keepalive.Gzip
	written bool
}

func newReply(w http.ResponseWriter, r *http.Request, kind, preface string) *reply {
	return &reply{w: w, kind: kind, preface: preface, acceptsGzip: keepalive.AcceptsGzip(r)}
}

// Write sends p at once, because it may be progress or one of Git's keepalives.
func (r *reply) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.written = true
	if err := r.start(); err != nil {
		return 0, err
	}
	defer r.flush()
	return r.body.Write(p)
}

// pad is the keepalive for the parts of the protocol that have none: all that comes before a fetch's pack, and
// a push without side-band. It wraps the response in gzip, unless that has started or the client does not accept gzip.
func (r *reply) pad() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.body == nil && r.acceptsGzip {
		r.padding = keepalive.NewGzip(r.w)
	}
	if r.padding != nil {
		_ = r.start()
		_ = r.padding.Pad()
		r.flush()
	}
}

// onlyPadded reports whether the status has been sent, but nothing of the answer. Keepalives must have stopped.
func (r *reply) onlyPadded() bool { return r.padding != nil && !r.written }

// end completes the response. Keepalives must have stopped.
func (r *reply) end() error {
	if r.padding == nil {
		return nil
	}
	return r.padding.Close()
}

func (r *reply) start() error {
	if r.body != nil {
		return nil
	}
	header := r.w.Header()
	header.Set("Content-Type", "application/x-"+r.kind)
	header.Set("Cache-Control", "no-store")
	header.Set("X-Accel-Buffering", "no")
	r.body = r.w
	if r.padding != nil {
		header.Set("Content-Encoding", "gzip")
		r.body = r.padding
	}
	_, err := io.WriteString(r.body, r.preface)
	return err
}

// flush ignores its error, since the next write fails too.
func (r *reply) flush() { _ = http.NewResponseController(r.w).Flush() }
