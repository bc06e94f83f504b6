package harness

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// Model is an OpenAI-compatible endpoint that follows a script.
type Model struct {
	// Flags make a server use it.
	Flags []string

	mu       sync.Mutex
	script   []http.HandlerFunc
	received []string
}

// NewModel starts an endpoint on loopback. A request past the end of its script fails the test.
func NewModel(t testing.TB) *Model {
	m := &Model{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m.mu.Lock()
		m.received = append(m.received, r.Header.Get("Authorization")+" "+string(body))
		step := func(http.ResponseWriter, *http.Request) { t.Errorf("the model was called once too often: %s", body) }
		if len(m.script) > 0 {
			step, m.script = m.script[0], m.script[1:]
		}
		m.mu.Unlock()
		step(w, r)
	}))
	t.Cleanup(server.Close)
	m.Flags = []string{"--model-url", server.URL + "/v1", "--model", "scripted"}
	return m
}

// Will replaces the script, and forgets what was received.
func (m *Model) Will(steps ...http.HandlerFunc) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.received = steps, nil
}

// Received returns each request's Authorization header and body.
func (m *Model) Received() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.received
}

// Says is a step that replies with text.
func Says(content string) http.HandlerFunc { return replyWith(map[string]any{"content": content}) }

// Calls is a step that calls a tool.
func Calls(tool, arguments string) http.HandlerFunc {
	call := map[string]any{"id": "call", "type": "function", "function": map[string]string{"name": tool, "arguments": arguments}}
	return replyWith(map[string]any{"tool_calls": []any{call}})
}

func replyWith(message map[string]any) http.HandlerFunc {
	message["role"] = "assistant"
	encoded, _ := json.Marshal(message) // Maps of strings always encode.
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"choices": [{"message": %s}], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}`, encoded)
	}
}
