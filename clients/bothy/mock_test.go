package bothy_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/clients/bothy"
	"bothy.example/bothy/gen/models"
)

const token = "bothy_secret"

// mock is a server whose handler is told how many requests came before.
type mock struct {
	*httptest.Server

	mu       sync.Mutex
	requests []*http.Request
}

func newMock(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, earlier int)) *mock {
	m := &mock{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		earlier := len(m.requests)
		m.requests = append(m.requests, r.Clone(t.Context()))
		m.mu.Unlock()
		w.Header().Set("Bothy-Version", "7")
		handle(w, r, earlier)
	}))
	t.Cleanup(m.Close)
	return m
}

// headers returns one header of each request so far.
func (m *mock) headers(name string) []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	var values []string
	for _, request := range m.requests {
		values = append(values, request.Header.Get(name))
	}
	return values
}

func (m *mock) count() int { return len(m.headers("")) }

func (m *mock) client(t *testing.T, options ...bothy.Option) *bothy.Client {
	client, err := bothy.New(m.URL, token, options...)
	require.NoError(t, err)
	return client
}

func (m *mock) repo(t *testing.T, options ...bothy.Option) *bothy.Repo {
	return m.client(t, options...).Repo("acme", "files")
}

// impatient gives up after a retry or two.
func impatient() bothy.Option { return bothy.WithPatience(100 * time.Millisecond) }

func answer(w http.ResponseWriter, value any) { _ = json.NewEncoder(w).Encode(value) }

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	answer(w, models.Problem{Status: status, Code: code, Detail: "the detail", Hint: "The hint."})
}

// hangUp sends what was written so far, if flush is set, and breaks the connection.
func hangUp(w http.ResponseWriter, flush bool) {
	if flush {
		w.(http.Flusher).Flush()
	}
	panic(http.ErrAbortHandler)
}

func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }
