package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bothy.example/bothy/clients/bothy"
)

const (
	maxLineBytes = 16 << 20
	// maxUnanswered makes a script that pipes in many calls wait for the earlier ones.
	maxUnanswered = 64
)

// Serve answers one client until its input ends. usual is the repository of a call that names none. If it is nil, the token decides.
func (s *Server) Serve(ctx context.Context, client *bothy.Client, usual *bothy.Repo, in io.Reader, out io.Writer) error {
	ctx = context.WithValue(ctx, callerKey{}, &caller{client: client, usual: usual, seen: &seen{}})
	err := s.tools.Run(ctx, newStdio(in, out))
	if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// stdio is a transport of one JSON message to a line. Unlike the library's own, it carries on after a line that it
// cannot read, and answers every call that it has read before it reports the end of its input.
type stdio struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	// end is why there are no more messages.
	end    error
	closed context.Context
	close  context.CancelFunc

	mu         sync.Mutex
	out        io.Writer
	unanswered map[jsonrpc.ID]*exchange
	answered   chan struct{}
}

// exchange gathers the replies to one line, which may be a batch.
type exchange struct {
	isBatch bool
	waiting int
	replies [][]byte
}

func newStdio(in io.Reader, out io.Writer) *stdio {
	s := &stdio{in: bufio.NewReader(in), out: out, messages: make(chan jsonrpc.Message), unanswered: map[jsonrpc.ID]*exchange{}, answered: make(chan struct{}, 1)}
	s.closed, s.close = context.WithCancel(context.Background())
	return s
}

func (s *stdio) Connect(context.Context) (sdk.Connection, error) {
	// A read of standard input cannot be interrupted, so this may last until the process ends.
	go func() {
		defer close(s.messages)
		for s.end == nil {
			s.awaitAnswers(maxUnanswered - 1)
			s.end = cmp.Or(s.closed.Err(), s.passLine())
		}
		s.awaitAnswers(0)
	}()
	return s, nil
}

func (s *stdio) awaitAnswers(mostLeft int) {
	for s.closed.Err() == nil {
		s.mu.Lock()
		left := len(s.unanswered)
		s.mu.Unlock()
		if left <= mostLeft {
			return
		}
		select {
		case <-s.answered:
		case <-s.closed.Done():
		}
	}
}

func (s *stdio) passLine() error {
	line, readErr := s.readLine()
	messages, err := s.admit(line)
	for _, message := range messages {
		select {
		case s.messages <- message:
		case <-s.closed.Done():
		}
	}
	return cmp.Or(err, readErr)
}

// readLine keeps little more of a line than the limit allows.
func (s *stdio) readLine() (line []byte, _ error) {
	for {
		part, err := s.in.ReadSlice('\n')
		if len(line) <= maxLineBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// admit returns the messages of a line, and itself answers whatever is not one.
func (s *stdio) admit(line []byte) (messages []jsonrpc.Message, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(line) > maxLineBytes {
		cause := fmt.Sprintf("the message is longer than %d MiB: call upload for a large file", maxLineBytes>>20)
		return nil, s.send(&exchange{replies: [][]byte{refusal(idOf(line), jsonrpc.CodeInvalidRequest, cause)}})
	}
	// PowerShell puts a byte order mark before what it pipes.
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	if len(line) == 0 {
		return nil, nil
	} else if !json.Valid(line) {
		return nil, s.send(&exchange{replies: [][]byte{refusal(nil, jsonrpc.CodeParseError, "the line is not JSON: send one whole message to a line")}})
	}
	var parts []json.RawMessage
	e := &exchange{isBatch: line[0] == '[' && json.Unmarshal(line, &parts) == nil && len(parts) > 0}
	if !e.isBatch {
		parts = []json.RawMessage{line}
	}
	for _, part := range parts {
		message, err := jsonrpc.DecodeMessage(part)
		if err != nil {
			e.replies = append(e.replies, refusal(idOf(part), jsonrpc.CodeInvalidRequest, "this is not a JSON-RPC 2.0 message"))
			continue
		}
		if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() {
			if s.unanswered[call.ID] != nil {
				e.replies = append(e.replies, refusal(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("a call with the id %v is still under way", call.ID.Raw())))
				continue
			}
			s.unanswered[call.ID] = e
			e.waiting++
		}
		messages = append(messages, message)
	}
	return messages, s.send(e)
}

// idOf returns a message's id, if that comes before any damage, so that its sender does not wait for ever.
func idOf(message []byte) any {
	decoder := json.NewDecoder(bytes.NewReader(message))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		var value any
		if _, isName := token.(string); isName && decoder.Decode(&value) != nil {
			break
		}
		if _, isScalar := asText(value); token == "id" && isScalar {
			return value
		}
	}
	return nil
}

func refusal(id any, code int, cause string) []byte {
	encoded, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": map[string]any{"code": code, "message": cause}}) // These values always encode.
	return encoded
}

// send writes an exchange's replies once it has them all. The caller holds the lock.
func (s *stdio) send(e *exchange) error {
	if e.waiting > 0 || len(e.replies) == 0 {
		return nil
	}
	format := "%s\n"
	if e.isBatch {
		format = "[%s]\n"
	}
	_, err := fmt.Fprintf(s.out, format, bytes.Join(e.replies, []byte(",")))
	return err
}

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, more := <-s.messages:
		if !more {
			return nil, s.end
		}
		return message, nil
	case <-s.closed.Done():
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *stdio) Write(_ context.Context, message jsonrpc.Message) error {
	encoded, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	e := &exchange{}
	if reply, ok := message.(*jsonrpc.Response); ok && s.unanswered[reply.ID] != nil {
		e = s.unanswered[reply.ID]
		e.waiting--
		delete(s.unanswered, reply.ID)
		select {
		case s.answered <- struct{}{}:
		default:
		}
	}
	e.replies = append(e.replies, encoded)
	return s.send(e)
}

func (s *stdio) Close() error {
	s.close()
	return nil
}

func (s *stdio) SessionID() string { return "" }
