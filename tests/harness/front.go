package harness

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

// Front is a load balancer that takes the running servers in turn, and retries nothing.
// A reply under /api/v1 that breaks the spec fails the test.
type Front struct {
	URL string

	t      testing.TB
	spec   *conformance
	server *http.Server
	relay  httputil.ReverseProxy

	mu       sync.Mutex
	listener net.Listener
	backends []string
	turn     int
	breaches []string
}

// NewFront returns a front with nothing behind it yet. It ends with the test.
func NewFront(t testing.TB) *Front {
	t.Helper()
	f := &Front{URL: "http://" + testenv.FreeAddress(t), t: t, spec: newConformance(t)}
	transport, quiet := &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 64}, log.New(io.Discard, "", 0)
	f.relay = httputil.ReverseProxy{
		Transport: transport, ErrorLog: quiet, Rewrite: f.rewrite, ModifyResponse: f.inspect,
		// A server that died looks as it would without a front.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	f.server = &http.Server{Handler: http.HandlerFunc(f.serve), ErrorLog: quiet}
	t.Cleanup(func() {
		f.server.Close()
		transport.CloseIdleConnections()
		f.mu.Lock()
		defer f.mu.Unlock()
		assert.Empty(t, f.breaches, "replies that break the spec")
	})
	return f
}

func (f *Front) serve(w http.ResponseWriter, r *http.Request) {
	// Otherwise the server closes the request's body as the reply begins, under the relay's last read.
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
	r.Out.Host, r.Out.URL.RawQuery = r.In.Host, r.In.URL.RawQuery
}

func (f *Front) inspect(reply *http.Response) error {
	breach, err := f.spec.check(reply)
	if breach != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.breaches = append(f.breaches, reply.Request.Method+" "+reply.Request.URL.Path+": "+reply.Status+": "+breach.Error())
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
