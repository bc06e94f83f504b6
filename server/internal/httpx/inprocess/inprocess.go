// Package inprocess lets a process call its own routes as a client would, without a connection. A process
// may be unable to reach its own public address.
package inprocess

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
)

// Transport answers each request by calling Handler, and streams the reply.
type Transport struct{ Handler http.Handler }

// RoundTrip implements http.RoundTripper.
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	// Without the caller's values, the handler shares neither the log line nor the budget of the caller's own request.
	// A reverse proxy aborts a reply that broke off only if it finds a server in the context.
	ctx, cancel := context.WithCancel(context.WithValue(context.Background(), http.ServerContextKey, &http.Server{})) //nolint:gosec // This server never listens.
	incoming := request.Clone(ctx)
	incoming.RequestURI = request.URL.RequestURI()
	incoming.URL.Scheme, incoming.URL.Host = "", ""
	if incoming.Body == nil {
		incoming.Body = http.NoBody
	}
	reader, writer := io.Pipe()
	reply := &pipedReply{header: http.Header{}, body: writer, begun: make(chan *http.Response, 1)}
	stopWatching := context.AfterFunc(request.Context(), func() {
		cancel()
		writer.CloseWithError(request.Context().Err())
	})
	aborted := make(chan error, 1)
	go func() {
		defer cancel()
		defer stopWatching()
		defer incoming.Body.Close()
		err := serve(t.Handler, reply, incoming)
		if err != nil && !reply.hasBegun {
			aborted <- err
		}
		writer.CloseWithError(err)
	}()
	select {
	case response := <-reply.begun:
		response.Body = pipedBody{reader, cancel}
		return response, nil
	case err := <-aborted:
		return nil, err
	}
}

// serve turns a panic, by which a handler aborts its reply, into an error.
func serve(handler http.Handler, reply *pipedReply, request *http.Request) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the reply was aborted: %v", cause)
		}
	}()
	handler.ServeHTTP(reply, request)
	reply.WriteHeader(http.StatusOK)
	if reply.written < reply.promised {
		return io.ErrUnexpectedEOF
	}
	return nil
}

type pipedReply struct {
	header            http.Header
	body              *io.PipeWriter
	begun             chan *http.Response
	hasBegun          bool
	promised, written int64
}

func (p *pipedReply) Header() http.Header { return p.header }
func (p *pipedReply) Flush()              { p.WriteHeader(http.StatusOK) }

func (p *pipedReply) WriteHeader(status int) {
	if p.hasBegun || status < http.StatusOK {
		return
	}
	length, err := strconv.ParseInt(p.header.Get("Content-Length"), 10, 64)
	if err != nil {
		length = -1
	}
	p.hasBegun, p.promised = true, length
	p.begun <- &http.Response{StatusCode: status, Status: fmt.Sprint(status, " ", http.StatusText(status)), Header: p.header.Clone(), ContentLength: length}
}

func (p *pipedReply) Write(data []byte) (int, error) {
	p.WriteHeader(http.StatusOK)
	n, err := p.body.Write(data)
	p.written += int64(n)
	return n, err
}

// pipedBody ends the handler's work when it is closed, as a closed connection does.
type pipedBody struct {
	*io.PipeReader
	cancel context.CancelFunc
}

func (b pipedBody) Close() error {
	b.cancel()
	return b.PipeReader.Close()
}
