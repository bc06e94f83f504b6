package mcp

import (
	"context"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// stdio is a transport that answers all calls that it has read before it reports the end of its input. The
// library's own transport abandons them, which would break a script that pipes calls in.
type stdio struct {
	in  io.Reader
	out io.Writer

	sdk.Connection
	unanswered sync.Map // jsonrpc.ID to a channel that closes with the answer
}

func (s *stdio) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	in, ok := s.in.(io.ReadCloser)
	if !ok {
		in = io.NopCloser(s.in)
	}
	s.Connection, err = (&sdk.IOTransport{Reader: in, Writer: unclosed{s.out}}).Connect(ctx)
	return s, err
}

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := s.Connection.Read(ctx)
	// Other calls, such as subscriptions, may never be answered.
	if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() && (call.Method == "initialize" || strings.HasPrefix(call.Method, "tools/")) {
		s.unanswered.LoadOrStore(call.ID, make(chan struct{}))
	}
	if err != nil {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		for _, answered := range s.unanswered.Range {
			select {
			case <-answered.(chan struct{}):
			case <-ctx.Done():
			}
		}
	}
	return message, err
}

func (s *stdio) Write(ctx context.Context, message jsonrpc.Message) error {
	err := s.Connection.Write(ctx, message)
	if reply, ok := message.(*jsonrpc.Response); ok {
		if answered, ok := s.unanswered.LoadAndDelete(reply.ID); ok {
			close(answered.(chan struct{}))
		}
	}
	return err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
