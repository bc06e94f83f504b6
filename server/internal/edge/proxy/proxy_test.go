package proxy_test

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/edge/proxy"
	"bothy.example/bothy/server/internal/edge/replica"
	"bothy.example/bothy/server/internal/httpx/stall"
	"bothy.example/bothy/server/internal/problem"
)

const (
	token      = "bothy_token"
	credential = "signed.for.east"
	files      = "/api/v1/repos/acme/files"
	large      = 3 << 20
)

// fixture is a proxy of the cell "east", which has acme/files. acme/brain is in "west".
type fixture struct {
	proxy.Config
	t        *testing.T
	url      string
	west     string
	replicas []replica.Replica
	revoked  atomic.Bool
	drain    context.CancelFunc
	metrics  *prometheus.Registry
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, metrics: prometheus.NewRegistry()}
	transport := &http.Transport{DisableCompression: true, DisableKeepAlives: true}
	f.Config = proxy.Config{
		Cell: "east", Verify: f.verify, Trade: f.trade, Peers: transport, Cells: transport, Metrics: f.metrics,
		Check: func(access.Basis) error { return nil },
		Rank:  func(string) []replica.Replica { return f.replicas },
	}
	f.Serving, f.drain = context.WithCancel(t.Context())
	return f
}

func (f *fixture) verify(_ context.Context, secret string) (access.Grant, error) {
	if secret != credential || f.revoked.Load() {
		return access.Grant{}, problem.New(problem.Unauthorized, "not valid")
	}
	return access.Grant{Repo: access.Repo{ID: "r1", Project: "acme", Name: "files"}}, nil
}

func (f *fixture) trade(_ context.Context, secret, _, repo string) (models.Location, error) {
	switch {
	case secret != token || f.revoked.Load():
		return models.Location{}, problem.New(problem.Unauthorized, "unknown")
	case repo == "brain":
		return models.Location{RepoID: "r2", Cell: "west", URL: f.west, Credential: "signed.for.west"}, nil
	}
	return models.Location{RepoID: "r1", Cell: "east", Credential: credential}, nil
}

func (f *fixture) serve(handler http.Handler) string {
	server := httptest.NewServer(stall.Bodies(time.Minute, handler))
	f.t.Cleanup(server.Close)
	return server.URL
}

func (f *fixture) addReplica(url string) (endLease func()) {
	leased, end := context.WithCancel(context.Background())
	f.replicas = append(f.replicas, replica.Replica{URL: url, Leased: leased})
	return end
}

func (f *fixture) open(method, path, secret string, body io.Reader, header ...string) *http.Response {
	if f.url == "" {
		f.url = f.serve(proxy.New(f.Config))
	}
	request, err := http.NewRequestWithContext(f.t.Context(), method, f.url+path, body)
	require.NoError(f.t, err)
	request.Host = "bothy.example.com"
	if secret != "" {
		request.SetBasicAuth("anyone", secret)
	}
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	reply, err := f.Peers.RoundTrip(request)
	require.NoError(f.t, err)
	return reply
}

func (f *fixture) call(method, path, secret string, body io.Reader, header ...string) (int, string) {
	reply := f.open(method, path, secret, body, header...)
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	require.NoError(f.t, err)
	return reply.StatusCode, string(content)
}

func (f *fixture) affinity() map[string]float64 {
	families, err := f.metrics.Gather()
	require.NoError(f.t, err)
	counts := map[string]float64{}
	for _, metric := range families[0].Metric {
		counts[metric.Label[0].GetValue()] = metric.Counter.GetValue()
	}
	return counts
}

func describe(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	fmt.Fprintf(w, "%s|%s|%s|%s|%s", r.Host, r.URL.RawQuery, r.Header.Get("Authorization"), r.Header.Get("Content-Encoding"), digest(string(body)))
}

func digest(body string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(body))) }

func crash(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	panic(http.ErrAbortHandler)
}

// chunked hides a body's length.
func chunked(body string) io.Reader { return io.MultiReader(strings.NewReader(body)) }

func TestNothingUnverifiedReachesTheGitService(t *testing.T) {
	f := newFixture(t)
	f.Local = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s got through", r.URL) })
	for _, c := range []struct {
		path, secret string
		want         int
	}{
		{files + "/head", "", 401},
		{files + "/head", "bothy_other", 401},
		{files + "/head", "signed.for.west", 401},
		{"/git/acme/files.git/info/refs", "", 401},
		{"/git/acme/brain.git/info/refs", credential, 404},
		{"/api/v1/repos/other/files/head", credential, 404},
		{"/git/acme", token, 404},
	} {
		status, _ := f.call(http.MethodGet, c.path, c.secret, nil, "Bothy-Hop", "1")
		assert.Equal(t, c.want, status, c)
	}
}

func TestARequestArrivesAsItWasSent(t *testing.T) {
	for _, where := range []string{"in process", "on a replica"} {
		f := newFixture(t)
		if where == "in process" {
			f.Local = http.HandlerFunc(describe)
		} else {
			f.addReplica(f.serve(http.HandlerFunc(describe)))
		}
		body := strings.Repeat("x", large)
		_, got := f.call(http.MethodPost, "/git/acme/files.git/git-receive-pack?a=b;c", token, chunked(body), "Content-Encoding", "gzip")
		assert.Equal(t, "bothy.example.com|a=b;c|Bearer "+credential+"|gzip|"+digest(body), got, where)
	}
}

func TestGitCanAnswerWhileItReads(t *testing.T) {
	f := newFixture(t)
	f.addReplica(f.serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, http.NewResponseController(w).EnableFullDuplex())
		for lines := bufio.NewScanner(r.Body); lines.Scan(); w.(http.Flusher).Flush() {
			fmt.Fprintln(w, "ACK", lines.Text())
		}
	})))
	body, sender := io.Pipe()
	go fmt.Fprintln(sender, "have")
	reply := f.open(http.MethodPost, "/git/acme/files.git/git-upload-pack", token, body)
	defer reply.Body.Close()
	line, err := bufio.NewReader(reply.Body).ReadString('\n')
	require.NoError(t, err)
	assert.Equal(t, "ACK have\n", line)
	sender.Close()
}

func TestAnyRequestFailsOverFromAReplicaThatIsGone(t *testing.T) {
	f := newFixture(t)
	f.addReplica("http://" + testenv.FreeAddress(t))
	f.addReplica(f.serve(http.HandlerFunc(describe)))
	for _, body := range []string{"small", strings.Repeat("x", large)} {
		_, got := f.call(http.MethodPost, "/git/acme/files.git/git-receive-pack", token, strings.NewReader(body))
		assert.Contains(t, got, digest(body))
	}
	assert.Equal(t, map[string]float64{"hit": 0, "miss": 2}, f.affinity())
}

func TestOnlyWhatIsSafeIsSentTwice(t *testing.T) {
	f := newFixture(t)
	f.addReplica(f.serve(http.HandlerFunc(crash)))
	f.Local = http.HandlerFunc(describe)
	key := []string{"Idempotency-Key", "k"}
	for _, c := range []struct {
		method, path, body string
		header             []string
		want               string
	}{
		{"GET", files + "/head", "", nil, digest("")},
		{"POST", "/git/acme/files.git/git-upload-pack", "want", nil, digest("want")},
		{"POST", files + "/ask", "{}", nil, digest("{}")},
		{"POST", files + "/compare", "{}", nil, digest("{}")},
		{"POST", files + "/merge", "{}", nil, digest("{}")},
		{"POST", files + "/submit", "{}", key, digest("{}")},
		{"POST", files + "/submit", "{}", nil, `"outcome_unknown"`},
		{"PUT", files + "/file", strings.Repeat("x", large), key, `"outcome_unknown"`},
		{"POST", "/git/acme/files.git/git-receive-pack", "push", key, "may have landed"},
	} {
		_, got := f.call(c.method, c.path, token, strings.NewReader(c.body), c.header...)
		assert.Contains(t, got, c.want, c.path)
	}
}

func TestTheReplySaysWhetherAWriteMayHaveLanded(t *testing.T) {
	f := newFixture(t)
	f.addReplica("http://" + testenv.FreeAddress(t))
	status, got := f.call(http.MethodPost, files+"/submit", token, strings.NewReader("{}"))
	assert.Equal(t, http.StatusServiceUnavailable, status)
	assert.Contains(t, got, `"unavailable"`)

	f = newFixture(t)
	f.addReplica(f.serve(http.HandlerFunc(crash)))
	f.addReplica("http://" + testenv.FreeAddress(t))
	_, got = f.call(http.MethodPost, files+"/submit", token, strings.NewReader("{}"), "Idempotency-Key", "k")
	assert.Contains(t, got, `"outcome_unknown"`)
}

func TestTheReplySaysWhetherTheControlPlaneMayHaveChanged(t *testing.T) {
	f := newFixture(t)
	f.url = f.serve(proxy.ToControl(f.Peers, f.serve(http.HandlerFunc(crash))))
	for _, c := range []struct{ method, path, want string }{
		{"GET", "/api/v1/projects/acme", `"unavailable"`},
		{"POST", files + "/locate", `"unavailable"`},
		{"POST", "/api/v1/invitations/preview", `"unavailable"`},
		{"POST", "/api/v1/projects", `"outcome_unknown"`},
		// These projects and users have the names of routes that only read.
		{"DELETE", "/api/v1/projects/texts", `"outcome_unknown"`},
		{"PUT", "/api/v1/projects/acme/members/locate", `"outcome_unknown"`},
	} {
		_, got := f.call(c.method, c.path, token, nil)
		assert.Contains(t, got, c.want, c.path)
	}
}

func TestALaterRefusalDoesNotDenyAnEarlierAttempt(t *testing.T) {
	for _, local := range []bool{true, false} {
		f := newFixture(t)
		f.addReplica(f.serve(http.HandlerFunc(crash)))
		busy := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "nothing was changed", http.StatusTooManyRequests)
		})
		if local {
			f.Local = busy
		} else {
			f.addReplica(f.serve(busy))
		}
		_, got := f.call(http.MethodPost, files+"/submit", token, strings.NewReader("{}"), "Idempotency-Key", "k")
		assert.Contains(t, got, `"outcome_unknown"`)
		assert.NotContains(t, got, "nothing was changed")
	}
}

func TestAReplicaThatJoinedMeanwhileIsTried(t *testing.T) {
	f := newFixture(t)
	var crashed atomic.Bool
	f.addReplica(f.serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		crashed.Store(true)
		crash(w, r)
	})))
	f.addReplica(f.serve(http.HandlerFunc(describe)))
	f.Rank = func(string) []replica.Replica {
		if crashed.Load() {
			return f.replicas
		}
		return f.replicas[:1]
	}
	status, _ := f.call(http.MethodGet, files+"/head", token, nil)
	assert.Equal(t, http.StatusOK, status)
}

func TestAFrozenReplicaIsLeftWhenItsLeaseEnds(t *testing.T) {
	f := newFixture(t)
	arrived := make(chan struct{})
	endLease := f.addReplica(f.serve(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-r.Context().Done()
	})))
	f.addReplica(f.serve(http.HandlerFunc(describe)))
	go func() {
		<-arrived
		endLease()
	}()
	status, _ := f.call(http.MethodGet, files+"/head", token, nil)
	assert.Equal(t, http.StatusOK, status)
}

func TestATokenIsForwardedToItsCell(t *testing.T) {
	f := newFixture(t)
	f.west = f.serve(http.HandlerFunc(describe))
	reply := f.open(http.MethodGet, "/api/v1/repos/acme/brain/head", token, nil)
	defer reply.Body.Close()
	got, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	assert.Equal(t, "west", reply.Header.Get(proxy.ForwardedHeader))
	assert.Equal(t, strings.TrimPrefix(f.west, "http://")+"||Bearer signed.for.west||"+digest(""), string(got))
}

func TestAnEventStreamEndsCleanly(t *testing.T) {
	events := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, ": hello")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	revoke := func(f *fixture) { f.revoked.Store(true) }
	for name, c := range map[string]struct {
		secret string
		local  bool
		end    func(*fixture)
	}{
		"when its token is revoked":   {token, true, revoke},
		"when its credential expires": {credential, false, revoke},
		"when the server drains":      {token, false, func(f *fixture) { f.drain() }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			if c.local {
				f.Local = events
			} else {
				f.addReplica(f.serve(events))
			}
			reply := f.open(http.MethodGet, files+"/events", c.secret, nil)
			defer reply.Body.Close()
			c.end(f)
			got, err := io.ReadAll(reply.Body)
			require.NoError(t, err)
			assert.Equal(t, ": hello\n", string(got))
		})
	}
}
