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

// door is a proxy of the cell "east", which has acme/files. acme/brain is in "west".
type door struct {
	proxy.Config
	t        *testing.T
	url      string
	west     string
	replicas []replica.Replica
	revoked  atomic.Bool
	drain    context.CancelFunc
	metrics  *prometheus.Registry
}

func newDoor(t *testing.T) *door {
	d := &door{t: t, metrics: prometheus.NewRegistry()}
	transport := &http.Transport{DisableCompression: true, DisableKeepAlives: true}
	d.Config = proxy.Config{
		Cell: "east", Verify: d.verify, Trade: d.trade, Peers: transport, Cells: transport, Metrics: d.metrics,
		Rank: func(string) []replica.Replica { return d.replicas },
	}
	d.Serving, d.drain = context.WithCancel(t.Context())
	return d
}

func (d *door) verify(_ context.Context, secret string) (access.Grant, error) {
	if secret != credential || d.revoked.Load() {
		return access.Grant{}, problem.New(problem.Unauthorized, "not valid")
	}
	return access.Grant{Repo: access.Repo{ID: "r1", Project: "acme", Name: "files"}}, nil
}

func (d *door) trade(_ context.Context, secret, _, repo string) (models.Location, error) {
	switch {
	case secret != token || d.revoked.Load():
		return models.Location{}, problem.New(problem.Unauthorized, "unknown")
	case repo == "brain":
		return models.Location{RepoID: "r2", Cell: "west", URL: d.west, Credential: "signed.for.west"}, nil
	}
	return models.Location{RepoID: "r1", Cell: "east", Credential: credential}, nil
}

func (d *door) serve(handler http.Handler) string {
	server := httptest.NewServer(stall.Bodies(time.Minute, handler))
	d.t.Cleanup(server.Close)
	return server.URL
}

func (d *door) addReplica(url string) (endLease func()) {
	leased, end := context.WithCancel(context.Background())
	d.replicas = append(d.replicas, replica.Replica{URL: url, Leased: leased})
	return end
}

func (d *door) open(method, path, secret string, body io.Reader, header ...string) *http.Response {
	if d.url == "" {
		d.url = d.serve(proxy.New(d.Config))
	}
	request, err := http.NewRequestWithContext(d.t.Context(), method, d.url+path, body)
	require.NoError(d.t, err)
	request.Host = "bothy.example.com"
	if secret != "" {
		request.SetBasicAuth("anyone", secret)
	}
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	reply, err := d.Peers.RoundTrip(request)
	require.NoError(d.t, err)
	return reply
}

func (d *door) call(method, path, secret string, body io.Reader, header ...string) (int, string) {
	reply := d.open(method, path, secret, body, header...)
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	require.NoError(d.t, err)
	return reply.StatusCode, string(content)
}

func (d *door) affinity() map[string]float64 {
	families, err := d.metrics.Gather()
	require.NoError(d.t, err)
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
	d := newDoor(t)
	d.Local = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s got through", r.URL) })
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
		status, _ := d.call(http.MethodGet, c.path, c.secret, nil, "Bothy-Hop", "1")
		assert.Equal(t, c.want, status, c)
	}
}

func TestARequestArrivesAsItWasSent(t *testing.T) {
	for _, where := range []string{"in process", "on a replica"} {
		d := newDoor(t)
		if where == "in process" {
			d.Local = http.HandlerFunc(describe)
		} else {
			d.addReplica(d.serve(http.HandlerFunc(describe)))
		}
		body := strings.Repeat("x", large)
		_, got := d.call(http.MethodPost, "/git/acme/files.git/git-receive-pack?a=b;c", token, chunked(body), "Content-Encoding", "gzip")
		assert.Equal(t, "bothy.example.com|a=b;c|Bearer "+credential+"|gzip|"+digest(body), got, where)
	}
}

func TestGitCanAnswerWhileItReads(t *testing.T) {
	d := newDoor(t)
	d.addReplica(d.serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, http.NewResponseController(w).EnableFullDuplex())
		for lines := bufio.NewScanner(r.Body); lines.Scan(); w.(http.Flusher).Flush() {
			fmt.Fprintln(w, "ACK", lines.Text())
		}
	})))
	body, sender := io.Pipe()
	go fmt.Fprintln(sender, "have")
	reply := d.open(http.MethodPost, "/git/acme/files.git/git-upload-pack", token, body)
	defer reply.Body.Close()
	line, err := bufio.NewReader(reply.Body).ReadString('\n')
	require.NoError(t, err)
	assert.Equal(t, "ACK have\n", line)
	sender.Close()
}

func TestAnyRequestFailsOverFromAReplicaThatIsGone(t *testing.T) {
	d := newDoor(t)
	d.addReplica("http://" + testenv.FreeAddress(t))
	d.addReplica(d.serve(http.HandlerFunc(describe)))
	for _, body := range []string{"small", strings.Repeat("x", large)} {
		_, got := d.call(http.MethodPost, "/git/acme/files.git/git-receive-pack", token, strings.NewReader(body))
		assert.Contains(t, got, digest(body))
	}
	assert.Equal(t, map[string]float64{"hit": 0, "miss": 2}, d.affinity())
}

func TestOnlyWhatIsSafeIsSentTwice(t *testing.T) {
	d := newDoor(t)
	d.addReplica(d.serve(http.HandlerFunc(crash)))
	d.Local = http.HandlerFunc(describe)
	key := []string{"Idempotency-Key", "k"}
	for _, c := range []struct {
		method, path, body string
		header             []string
		want               string
	}{
		{"GET", files + "/head", "", nil, digest("")},
		{"POST", "/git/acme/files.git/git-upload-pack", "want", nil, digest("want")},
		{"POST", files + "/submit", "{}", key, digest("{}")},
		{"POST", files + "/submit", "{}", nil, `"outcome_unknown"`},
		{"PUT", files + "/file", strings.Repeat("x", large), key, `"outcome_unknown"`},
		{"POST", "/git/acme/files.git/git-receive-pack", "push", key, "may have landed"},
	} {
		_, got := d.call(c.method, c.path, token, strings.NewReader(c.body), c.header...)
		assert.Contains(t, got, c.want, c.path)
	}
}

func TestTheReplySaysWhetherAWriteMayHaveLanded(t *testing.T) {
	d := newDoor(t)
	d.addReplica("http://" + testenv.FreeAddress(t))
	status, got := d.call(http.MethodPost, files+"/submit", token, strings.NewReader("{}"))
	assert.Equal(t, http.StatusServiceUnavailable, status)
	assert.Contains(t, got, `"unavailable"`)

	d = newDoor(t)
	d.addReplica(d.serve(http.HandlerFunc(crash)))
	d.addReplica("http://" + testenv.FreeAddress(t))
	_, got = d.call(http.MethodPost, files+"/submit", token, strings.NewReader("{}"), "Idempotency-Key", "k")
	assert.Contains(t, got, `"outcome_unknown"`)
}

func TestALaterRefusalDoesNotDenyAnEarlierAttempt(t *testing.T) {
	for _, local := range []bool{true, false} {
		d := newDoor(t)
		d.addReplica(d.serve(http.HandlerFunc(crash)))
		busy := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "nothing was changed", http.StatusTooManyRequests)
		})
		if local {
			d.Local = busy
		} else {
			d.addReplica(d.serve(busy))
		}
		_, got := d.call(http.MethodPost, files+"/submit", token, strings.NewReader("{}"), "Idempotency-Key", "k")
		assert.Contains(t, got, `"outcome_unknown"`)
		assert.NotContains(t, got, "nothing was changed")
	}
}

func TestAReplicaThatJoinedMeanwhileIsTried(t *testing.T) {
	d := newDoor(t)
	var crashed atomic.Bool
	d.addReplica(d.serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		crashed.Store(true)
		crash(w, r)
	})))
	d.addReplica(d.serve(http.HandlerFunc(describe)))
	d.Rank = func(string) []replica.Replica {
		if crashed.Load() {
			return d.replicas
		}
		return d.replicas[:1]
	}
	status, _ := d.call(http.MethodGet, files+"/head", token, nil)
	assert.Equal(t, http.StatusOK, status)
}

func TestAFrozenReplicaIsLeftWhenItsLeaseEnds(t *testing.T) {
	d := newDoor(t)
	arrived := make(chan struct{})
	endLease := d.addReplica(d.serve(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-r.Context().Done()
	})))
	d.addReplica(d.serve(http.HandlerFunc(describe)))
	go func() {
		<-arrived
		endLease()
	}()
	status, _ := d.call(http.MethodGet, files+"/head", token, nil)
	assert.Equal(t, http.StatusOK, status)
}

func TestATokenIsForwardedToItsCell(t *testing.T) {
	d := newDoor(t)
	d.west = d.serve(http.HandlerFunc(describe))
	reply := d.open(http.MethodGet, "/api/v1/repos/acme/brain/head", token, nil)
	defer reply.Body.Close()
	got, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	assert.Equal(t, "west", reply.Header.Get(proxy.ForwardedHeader))
	assert.Equal(t, strings.TrimPrefix(d.west, "http://")+"||Bearer signed.for.west||"+digest(""), string(got))
}

func TestAnEventStreamEndsCleanly(t *testing.T) {
	events := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, ": hello")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	revoke := func(d *door) { d.revoked.Store(true) }
	for name, c := range map[string]struct {
		secret string
		local  bool
		end    func(*door)
	}{
		"when its token is revoked":   {token, true, revoke},
		"when its credential expires": {credential, false, revoke},
		"when the server drains":      {token, false, func(d *door) { d.drain() }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDoor(t)
			if c.local {
				d.Local = events
			} else {
				d.addReplica(d.serve(events))
			}
			reply := d.open(http.MethodGet, files+"/events", c.secret, nil)
			defer reply.Body.Close()
			c.end(d)
			got, err := io.ReadAll(reply.Body)
			require.NoError(t, err)
			assert.Equal(t, ": hello\n", string(got))
		})
	}
}
