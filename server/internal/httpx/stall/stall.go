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
	"time"
)

// Bodies fails the read of a request's body that brings nothing for patience.
func Bodies(patience time.Duration, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			watched := &body{ReadCloser: r.Body, patience: patience, connection: http.NewResponseController(w)}
			// This deadline also covers the server's skipping of a body that nobody read.
			watched.allow(time.Now().Add(patience))
			defer watched.release()
			r = r.WithContext(r.Context())
			r.Body = watched
		}
		next.ServeHTTP(w, r)
	})
}

type body struct {
	io.ReadCloser
	patience time.Duration
	ended    bool

	// A reverse proxy may still be reading when the handler returns, and the connection is no longer ours.
	mu         sync.Mutex
	connection *http.ResponseController
}

// Read keeps answering EOF once it has, even if the server has closed the body since.
func (b *body) Read(p []byte) (int, error) {
	if b.ended {
		return 0, io.EOF
	}
	b.allow(time.Now().Add(b.patience))
	n, err := b.ReadCloser.Read(p)
	if b.ended = err == io.EOF; b.ended {
		b.allow(time.Time{})
	}
	return n, err
}

func (b *body) allow(until time.Time) {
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

// Listener returns connections whose writes fail when the client takes nothing for patience.
func Listener(patience time.Duration, inner net.Listener) net.Listener {
	return listener{inner, patience}
}

type listener struct {
	net.Listener
	patience time.Duration
}

func (l listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return conn{accepted, l.patience}, nil
}

type conn struct {
	net.Conn
	patience time.Duration
}

func (c conn) Write(p []byte) (written int, _ error) {
	for {
		if err := c.SetWriteDeadline(time.Now().Add(c.patience)); err != nil {
			return written, err
		}
		n, err := c.Conn.Write(p[written:])
		if written += n; n == 0 || !errors.Is(err, os.ErrDeadlineExceeded) {
			return written, err
		}
	}
}

// CloseWrite lets the server deliver a refusal to a client that is still uploading.
func (c conn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
