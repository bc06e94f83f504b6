package cell_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const affinityMisses = `bothy_affinity_requests_total{result="miss"}`

// split is a cell with each role in its own process. Its replicas are reached only through the proxy.
type split struct {
	*cell
	proxy *harness.Server
	admin *harness.Client
}

func newSplit(t *testing.T) split {
	c := newCell(t)
	control := c.process(nil, "--roles", "control")
	for range 2 {
		c.replicas = append(c.replicas, c.process(nil, "--roles", "git", "--control-url", control.URL))
	}
	s := split{cell: c, proxy: c.process(c.front, "--roles", "proxy", "--control-url", control.URL)}
	s.admin = s.proxy.Admin()
	eventually(t, "the cell registers", func() bool {
		return s.admin.Do(http.MethodPost, "/projects", models.CreateProjectRequest{Name: "acme"}).Status == http.StatusCreated
	})
	return s
}

// awaitReplica waits until the proxy knows of a replica's current process.
func (s split) awaitReplica(replica *harness.Server) {
	eventually(s.t, "the replica joins", func() bool { return strings.Contains(s.proxy.Log(), `"replica":"`+replica.Direct()+`"`) })
}

func TestTheProxyHidesReplicasThatStopOrDie(t *testing.T) {
	t.Parallel()
	s := newSplit(t)
	writers := startLoad(t, s.admin, "acme")
	require.Zero(t, metric(t, s.proxy, affinityMisses))

	// Whichever replica holds the repository, the first round takes it from each in turn.
	for _, end := range []func(*harness.Server){(*harness.Server).Stop, (*harness.Server).Kill} {
		for _, replica := range s.replicas {
			end(replica)
			writers.awaitProgress()
			replica.Start()
			s.awaitReplica(replica)
		}
	}
	writers.finish()
	require.Empty(t, writers.failures)
	harness.Fsck(t, s.options.Data)
}

func TestReplicasThatRaceOnOneRepositoryLoseNothing(t *testing.T) {
	t.Parallel()
	s := newSplit(t)
	// A process without the proxy role serves what reaches it, so these take no notice of affinity.
	loose := harness.NewFront(t)
	for range 2 {
		s.process(loose, "--roles", "git", "--control-url", s.proxy.URL)
	}
	writers := startLoad(t, harness.NewClient(t, loose.URL, s.admin.Locate("acme/files").Credential), "acme")
	writers.finish()
	require.Empty(t, writers.failures)

	for n := range 10 {
		line := fmt.Sprint("turn ", n)
		submit(harness.NewClient(t, s.replicas[n%2].Direct(), s.admin.Token), "acme", appendLine(line, line)).Want(http.StatusOK)
		require.Equal(t, line+"\n", read(harness.NewClient(t, s.replicas[1-n%2].Direct(), s.admin.Token), "acme", line),
			"a replica sees the pack that another has just written")
	}
}

func TestAWorkerThatStartsLateParsesWhatWaited(t *testing.T) {
	t.Parallel()
	s := newSplit(t)
	s.admin.Do(http.MethodPut, route("acme", "file?path=memo.rtf"), `{\rtf1 The roof needs slates.}`).Want(http.StatusOK)
	status := func() models.ManifestItemStatus {
		return harness.Decode[models.ManifestPage](s.admin.Do(http.MethodGet, route("acme", "manifest"), nil).Want(http.StatusOK)).Items[0].Status
	}
	require.EqualValues(t, "pending", status())

	s.process(nil, "--roles", "worker")
	eventually(t, "the document is parsed", func() bool { return status() != "pending" })
	require.Contains(t, checkout(t, s.admin, "acme").read("_parsed/memo.rtf.txt"), "The roof needs slates.")
}

func TestSIGTERMFinishesTheRequestsUnderWay(t *testing.T) {
	t.Parallel()
	c := newCell(t).start(1)
	admin, replica := c.acme(), c.replicas[0]

	body, sender := io.Pipe()
	reading := make(chan struct{})
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got100Continue: func() { close(reading) }})
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, replica.Direct()+"/api/v1"+route("acme", "file?path=slow.md"), body)
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + admin.Token}, "Expect": {"100-continue"}}
	go func() {
		defer sender.Close()
		<-reading
		fmt.Fprint(sender, "begun before, ")
		_ = replica.Process().Signal(syscall.SIGTERM)
		for answers(t, replica.Direct()) {
			time.Sleep(harness.Tick)
		}
		fmt.Fprint(sender, "ended after")
	}()
	reply, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, reply.Body.Close())
	require.Equal(t, http.StatusOK, reply.StatusCode)

	eventually(t, "the process ends", func() bool { return replica.Process().Signal(syscall.Signal(0)) != nil })
	replica.Restart()
	require.Equal(t, "begun before, ended after", read(admin, "acme", "slow.md"))
}

func answers(t *testing.T, url string) bool {
	_, err := harness.NewClient(t, url, "").Try(http.MethodGet, "/healthz", nil)
	return err == nil
}
