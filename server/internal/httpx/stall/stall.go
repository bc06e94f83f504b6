// Package stall drops clients that stop sending or reading. Unlike the timeouts of
// http.Server, it limits each wait, and so never ends a transfer that is moving.
package stall

import (
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// Bodies makes reading a request's body fail once the client has sent nothing for timeout.
func Bodies(timeout time.Duration, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			watched := &body{ReadCloser: r.Body, timeout: timeout, connection: http.NewResponseController(w)}
			// This deadline also applies when net/http discards a body that the handler did not
			// read.
			watched.setDeadline(time.Now().Add(timeout))
			defer watched.release()
			r = r.WithContext(r.Context())
			r.Body = watched
		}
		next.ServeHTTP(w, r)
	})
}

type body struct {
	io.ReadCloser
	timeout time.Duration
	ended   bool

	// connection is set to nil when the handler returns. A reverse proxy may still be reading then,
	// and must no longer change the connection's deadline.
	mu         sync.Mutex
	connection *http.ResponseController
}

// Read keeps returning EOF after the first one, even if the server has since closed the body.
func (b *body) Read(p []byte) (int, error) {
	if b.ended {
		return 0, io.EOF
	}
	b.setDeadline(time.Now().Add(b.timeout))
	n, err := b.ReadCloser.Read(p)
	b.ended = err == io.EOF
	if b.ended {
		b.setDeadline(time.Time{})
	}
	return n, err
}

func (b *body) setDeadline(until time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.connection != nil {
		_ = b.connection.SetReadDeadline(until) // On a closed connection the read fails anyway.
	}
}

func (b *body) release() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.connection = nil
}

// Listener returns connections whose writes fail once the client has read nothing for timeout.
func Listener(timeout time.Duration, inner net.Listener) net.Listener {
	return listener{inner, timeout, &unfinished{}}
}

type listener struct {
	net.Listener
	timeout    time.Duration
	unfinished *unfinished
}

func (l listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &conn{Conn: accepted, timeout: l.timeout, unfinished: l.unfinished}, nil
}

type conn struct {
	net.Conn
	timeout time.Duration

	unfinished    *unfinished
	awaitsHeaders atomic.Bool
	headerBytes   atomic.Int64

	mu sync.Mutex
	// deadline is one that the server has set, which no progress extends.
	deadline time.Time
}

func (c *conn) SetWriteDeadline(deadline time.Time) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.deadline = deadline
	return c.Conn.SetWriteDeadline(deadline)
}

func (c *conn) extendDeadline() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.deadline.IsZero() {
		return nil
	}
	return c.Conn.SetWriteDeadline(time.Now().Add(c.timeout))
}

func (c *conn) Write(p []byte) (written int, _ error) {
	for {
		if err := c.extendDeadline(); err != nil {
			return written, err
		}
		n, err := c.Conn.Write(p[written:])
		written += n
		if n == 0 || !errors.Is(err, os.ErrDeadlineExceeded) {
			return written, err
		}
	}
}

// CloseWrite lets the server deliver a refusal to a client that is still uploading.
func (c *conn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
