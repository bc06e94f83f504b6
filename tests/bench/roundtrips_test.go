//go:build linux

package bench_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

// countingProxy delays each request, and counts requests and the bytes of bodies.
type countingProxy struct {
	url string
	// refused counts the replies with status 409, which a stale base or a conflict gets.
	requests, sent, received, refused atomic.Int64
}

func newCountingProxy(b *testing.B, target string, delay time.Duration) *countingProxy {
	address, err := url.Parse(target)
	require.NoError(b, err)
	l := &countingProxy{}
	relay := httputil.NewSingleHostReverseProxy(address)
	relay.ModifyResponse = func(reply *http.Response) error {
		if reply.StatusCode == http.StatusConflict {
			l.refused.Add(1)
		}
		reply.Body = countedBody{reply.Body, &l.received}
		return nil
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.requests.Add(1)
		r.Body = countedBody{r.Body, &l.sent}
		time.Sleep(delay)
		relay.ServeHTTP(w, r)
	}))
	b.Cleanup(server.Close)
	l.url = server.URL
	return l
}

type countedBody struct {
	io.ReadCloser
	count *atomic.Int64
}

func (c countedBody) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.count.Add(int64(n))
	return n, err
}

// BenchmarkRoundTrips adds 50 ms to each request, and fails if a command makes more than it should.
func BenchmarkRoundTrips(b *testing.B) {
	for b.Loop() {
		w := newWorkspace(b)
		proxy := newCountingProxy(b, w.server.Direct(), 50*time.Millisecond)
		sandbox := harness.NewSandbox(b, harness.NewClient(b, proxy.url, w.admin.Token))
		other := &author{path: note(1), base: 1}
		edit := func() { sandbox.Write(note(0), noteText(time.Now().String())) }
		othersEdit := func() { require.NoError(b, w.write(other)) }
		binary := func() { sandbox.Write("chart.png", "\x00"+noteText("chart")) }
		fmt.Println("\n| Command | Round trips | Time |\n|---|---|---|")
		for _, step := range []struct {
			name    string
			before  []func()
			command []string
			most    int64
		}{
			{"checkout", nil, []string{"checkout", "acme", "."}, 2},
			{"submit", []func(){edit}, []string{"submit", "-m", "Edit"}, 2},
			{"submit, behind the head", []func(){edit, othersEdit}, []string{"submit", "-m", "Edit"}, 2},
			{"sync, with nothing new", nil, []string{"sync"}, 1},
			{"sync", []func(){othersEdit}, []string{"sync"}, 1},
			{"submit of a binary", []func(){binary}, []string{"submit", "-m", "Add a chart"}, 6},
			{"status", []func(){edit}, []string{"status"}, 0},
		} {
			for _, prepare := range step.before {
				prepare()
			}
			proxy.requests.Store(0)
			took, _ := measureCLI(b, sandbox, step.command...)
			fmt.Printf("| %s | %d | %s ms |\n", step.name, proxy.requests.Load(), round(took.Seconds()*1000))
			require.LessOrEqual(b, proxy.requests.Load(), step.most, step.name)
			require.Equal(b, step.most > 0, proxy.requests.Load() > 0, "%s: the requests go through the proxy", step.name)
		}
	}
}
