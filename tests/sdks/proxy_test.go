package sdks

import (
	"bytes"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// always makes a fault last until the proxy is healed.
const always = 1 << 30

var errCut = errors.New("the proxy cut the connection")

type (
	matcher func(*http.Request) bool
	relay   func(*http.Request) (*http.Response, error)
	// fault handles a request in the proxy's place. An error breaks the client's connection.
	fault func(*http.Request, relay) (*http.Response, error)
)

type rule struct {
	matches matcher
	left    int
	fault   fault
}

// proxy stands between an SDK and the server. It keeps the Host header, so signed links lead through it too.
// A token that is sent to a signed link fails the test.
type proxy struct {
	*httptest.Server

	t        *testing.T
	upstream *http.Transport
	mu       sync.Mutex
	rules    []*rule
	seen     []*http.Request
}

func newProxy(t *testing.T, server string) *proxy {
	target, err := url.Parse(server)
	require.NoError(t, err)
	p := &proxy{t: t, upstream: &http.Transport{DisableCompression: true}}
	reverse := &httputil.ReverseProxy{
		Transport: p, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Host = r.In.Host
			r.Out.Header.Del("Accept-Encoding")
		},
	}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Otherwise net/http closes the request's body when the reply begins, while it may still be relayed.
		_ = http.NewResponseController(w).EnableFullDuplex()
		reverse.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		p.CloseClientConnections()
		p.Close()
		p.upstream.CloseIdleConnections()
		for _, rule := range p.rules {
			assert.True(t, rule.left == 0 || rule.left > always/2 && rule.left < always, "a fault did not meet its requests")
		}
	})
	return p
}

// on applies a fault to some of the next requests that match. Rules take their turns in the order that they were added.
func (p *proxy) on(matches matcher, times int, fault fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rules = append(p.rules, &rule{matches, times, fault})
}

func (p *proxy) heal() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rules = nil
}

// requests returns those so far that match.
func (p *proxy) requests(matches matcher) (found []*http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, request := range p.seen {
		if matches(request) {
			found = append(found, request)
		}
	}
	return found
}

func (p *proxy) RoundTrip(r *http.Request) (*http.Response, error) {
	if isLink(r) {
		assert.Empty(p.t, r.Header.Get("Authorization"), "a signed link was sent a token")
	}
	if fault := p.faultFor(r); fault != nil {
		return fault(r, p.upstream.RoundTrip)
	}
	return p.upstream.RoundTrip(r)
}

func (p *proxy) faultFor(r *http.Request) fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seen = append(p.seen, r.Clone(r.Context()))
	for _, rule := range p.rules {
		if rule.left > 0 && rule.matches(r) {
			rule.left--
			return rule.fault
		}
	}
	return nil
}

func route(method, name string) matcher {
	return func(r *http.Request) bool { return r.Method == method && strings.HasSuffix(r.URL.Path, "/"+name) }
}

func isLink(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/blobs/") }

// An SDK may write a file by either route, and may send a large one to a signed link first.
func isWrite(r *http.Request) bool {
	return route(http.MethodPost, "submit")(r) || route(http.MethodPut, "file")(r)
}

func isUpload(r *http.Request) bool   { return r.Method == http.MethodPut }
func isDownload(r *http.Request) bool { return r.Method == http.MethodGet && isLink(r) }

// loseReply lets the server finish, and then breaks the connection.
func loseReply(r *http.Request, next relay) (*http.Response, error) {
	reply, err := next(r)
	if err == nil {
		_, _ = io.Copy(io.Discard, reply.Body)
		reply.Body.Close()
	}
	return nil, errCut
}

// answer replies as a load balancer would, without asking the server.
func answer(status int, header http.Header) fault {
	return func(r *http.Request, _ relay) (*http.Response, error) {
		if r.Body != nil {
			_, _ = io.Copy(io.Discard, r.Body)
		}
		reply := &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {"text/html"}}, Request: r, ContentLength: -1}
		for name, values := range header {
			reply.Header[name] = values
		}
		reply.Body = io.NopCloser(strings.NewReader("<h1>" + http.StatusText(status) + "</h1>"))
		return reply, nil
	}
}

// answerAfterwards lets the server finish, and then replies with a status of its own.
func answerAfterwards(status int) fault {
	return func(r *http.Request, next relay) (*http.Response, error) {
		_, _ = loseReply(r, next) //nolint:bodyclose // There is no reply.
		return answer(status, nil)(&http.Request{}, nil)
	}
}

// first does something before the request goes on.
func first(do func()) fault {
	return func(r *http.Request, next relay) (*http.Response, error) {
		do()
		return next(r)
	}
}

// filterReply passes a reply's body through a filter.
func filterReply(filter func(*http.Response) io.Reader) fault {
	return func(r *http.Request, next relay) (*http.Response, error) {
		reply, err := next(r)
		if err == nil {
			reply.Body = struct {
				io.Reader
				io.Closer
			}{filter(reply), reply.Body}
		}
		return reply, err
	}
}

// cutAfter breaks the connection after some bytes of the reply's body.
func cutAfter(size int64) fault {
	return filterReply(func(reply *http.Response) io.Reader {
		return io.MultiReader(io.LimitReader(reply.Body, size), iotest.ErrReader(errCut))
	})
}

// cutAt breaks the connection as soon as it has passed on some text.
func cutAt(text string) fault {
	return filterReply(func(reply *http.Response) io.Reader {
		var passed bytes.Buffer
		for !bytes.HasSuffix(passed.Bytes(), []byte(text)) {
			if _, err := io.CopyN(&passed, reply.Body, 1); err != nil {
				break
			}
		}
		return io.MultiReader(&passed, iotest.ErrReader(errCut))
	})
}

// rewrite changes a reply's whole body.
func rewrite(change func([]byte) []byte) fault {
	return filterReply(func(reply *http.Response) io.Reader {
		body, _ := io.ReadAll(reply.Body) // A short body fails the scenario.
		reply.Header.Del("Content-Length")
		reply.ContentLength = -1
		return bytes.NewReader(change(body))
	})
}

func flipLastByte(content []byte) []byte {
	content[len(content)-1] ^= 1
	return content
}

func damageRequest(r *http.Request, next relay) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	r.Body = io.NopCloser(bytes.NewReader(flipLastByte(body)))
	return next(r)
}
