package harness

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

// Front is a round-robin load balancer in front of the running servers. It never retries a request. A reply under
// /api/v1 that violates the spec fails the test.
type Front struct {
	URL string
	// NoAffinity has each replica serve the requests that it is sent, so that all write to one repository.
	// BOTHY_TEST_AFFINITY=off sets it for every test.
	NoAffinity bool

	t      testing.TB
	spec   *specChecker
	server *http.Server
	relay  httputil.ReverseProxy

	mu         sync.Mutex
	listener   net.Listener
	backends   []string
	turn       int
	violations []string
}

// NewFront returns a load balancer that has no servers yet. It is closed when the test ends.
func NewFront(t testing.TB) *Front {
	t.Helper()
	f := &Front{URL: "http://" + testenv.FreeAddress(t), t: t, spec: newSpecChecker(t), NoAffinity: os.Getenv("BOTHY_TEST_AFFINITY") == "off"}
	transport := &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 64}
	quiet := log.New(io.Discard, "", 0)
	f.relay = httputil.ReverseProxy{
		Transport: transport, ErrorLog: quiet, Rewrite: f.rewrite, ModifyResponse: f.inspect,
		// When a server dies, the client's connection breaks, as it would without a load balancer.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	f.server = &http.Server{Handler: http.HandlerFunc(f.serve), ErrorLog: quiet}
	t.Cleanup(func() {
		f.server.Close()
		transport.CloseIdleConnections()
		f.mu.Lock()
		defer f.mu.Unlock()
		assert.Empty(t, f.violations, "replies that break the spec")
	})
	return f
}

func (f *Front) serve(w http.ResponseWriter, r *http.Request) {
	// Without full duplex, net/http closes the request's body when the reply begins, while the reverse proxy may
	// still be reading it.
	_ = http.NewResponseController(w).EnableFullDuplex()
	f.relay.ServeHTTP(w, r)
}

func (f *Front) rewrite(r *httputil.ProxyRequest) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.backends) == 0 {
		panic(http.ErrAbortHandler)
	}
	f.turn++
	r.SetURL(&url.URL{Scheme: "http", Host: strings.TrimPrefix(f.backends[f.turn%len(f.backends)], "http://")})
	r.Out.Host = r.In.Host
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	if f.NoAffinity {
		r.Out.Header.Set("Bothy-Hop", "1")
	}
}

func (f *Front) inspect(reply *http.Response) error {
	violation, err := f.spec.check(reply)
	if violation != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.violations = append(f.violations, reply.Request.Method+" "+reply.Request.URL.Path+": "+reply.Status+": "+violation.Error())
	}
	return err
}

func (f *Front) attach(backend string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.backends = append(f.backends, backend)
	if f.listener == nil {
		listener, err := net.Listen("tcp", strings.TrimPrefix(f.URL, "http://"))
		require.NoError(f.t, err)
		f.listener = listener
		f.server.SetKeepAlivesEnabled(true)
		go func() { _ = f.server.Serve(listener) }()
	}
}

func (f *Front) detach(backend string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.backends = slices.DeleteFunc(f.backends, func(other string) bool { return other == backend })
	if len(f.backends) == 0 && f.listener != nil {
		f.listener.Close()
		f.listener = nil
		f.server.SetKeepAlivesEnabled(false)
	}
}
