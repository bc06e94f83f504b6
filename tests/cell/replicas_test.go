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

// splitCell is a cell that runs each role in a process of its own.
type splitCell struct {
	*cell
	proxy *harness.Server
	admin *harness.Client
	// pastTheProxy is a load balancer directly in front of the Git replicas, so that both serve the same
	// repository.
	pastTheProxy *harness.Front
}

func newSplitCell(t *testing.T) splitCell {
	c := newCell(t)
	control := c.process(nil, "--roles", "control")
	s := splitCell{cell: c, pastTheProxy: harness.NewFront(t)}
	for range 2 {
		c.replicas = append(c.replicas, c.process(s.pastTheProxy, "--roles", "git", "--control-url", control.URL, "--public-url", c.front.URL))
	}
	s.proxy = c.process(c.front, "--roles", "proxy", "--control-url", control.URL)
	s.admin = s.proxy.Admin()
	for _, replica := range c.replicas {
		s.awaitReplica(replica)
	}
	eventually(t, "the cell registers", func() bool {
		return s.admin.Do(http.MethodPost, "/projects", models.CreateProjectRequest{Name: "acme"}).Status == http.StatusCreated
	})
	return s
}

// awaitReplica waits until the proxy knows of a replica's current process.
func (s splitCell) awaitReplica(replica *harness.Server) {
	eventually(s.t, "the replica joins", func() bool { return strings.Contains(s.proxy.Log(), `"replica":"`+replica.Direct()+`"`) })
}

func hasWritten(replica *harness.Server) bool {
	return replica.Metric("bothy_batch_size_count") > 0
}

func TestTheProxyHidesReplicasThatStopOrDie(t *testing.T) {
	t.Parallel()
	s := newSplitCell(t)
	writers := startLoad(t, s.admin, "acme")
	require.NotEqual(t, hasWritten(s.replicas[0]), hasWritten(s.replicas[1]), "one replica gets all of a repository's writes")

	// Each round ends both replicas in turn, so it is sure to end the one that serves the repository.
	for _, end := range []func(*harness.Server){(*harness.Server).Stop, (*harness.Server).Kill} {
		for _, replica := range s.replicas {
			end(replica)
			writers.awaitProgress()
			replica.Start()
			s.awaitReplica(replica)
			writers.awaitProgress()
		}
	}
	writers.finish()
	require.Empty(t, writers.failures)
	s.stopAndCheck()
}

func TestReplicasThatRaceOnOneRepositoryLoseNothing(t *testing.T) {
	t.Parallel()
	s := newSplitCell(t)
	writers := startLoad(t, harness.NewClient(t, s.pastTheProxy.URL, s.admin.Token), "acme")
	eventually(t, "the replicas collide", func() bool { return s.replicas[0].Metric("bothy_lost_swaps_total") > 0 })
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
	s := newSplitCell(t)
	s.admin.Do(http.MethodPut, route("acme", "file?path=memo.rtf"), `{\rtf1 The roof needs slates.}`).Want(http.StatusOK)
	status := func() models.ManifestItemStatus {
		return harness.Decode[models.ManifestPage](s.admin.Do(http.MethodGet, route("acme", "manifest"), nil).Want(http.StatusOK)).Items[0].Status
	}
	require.EqualValues(t, "pending", status())

	s.process(nil, "--roles", "worker")
	eventually(t, "the document is parsed", func() bool { return status() != "pending" })
	require.Contains(t, checkout(t, s.admin, "acme").Read("_parsed/memo.rtf.txt"), "The roof needs slates.")
}

func TestSIGTERMFinishesTheRequestsUnderWay(t *testing.T) {
	t.Parallel()
	c := newCell(t).start(1)
	admin := c.createAcme()
	replica := c.replicas[0]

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

func TestTheProxyGivesUpOnAReplicaThatHangs(t *testing.T) {
	t.Parallel()
	s := newSplitCell(t)
	s.admin.Header.Set("Idempotency-Key", "first")
	submit(s.admin, "acme", appendLine("note.md", "first")).Want(http.StatusOK)
	holder := s.replicas[0]
	if !hasWritten(holder) {
		holder = s.replicas[1]
	}

	require.NoError(t, holder.Process().Signal(syscall.SIGSTOP))
	wake := func() { _ = holder.Process().Signal(syscall.SIGCONT) }
	defer wake()
	s.admin.Header.Set("Idempotency-Key", "second")
	submit(s.admin, "acme", appendLine("note.md", "second")).Want(http.StatusOK)

	wake()
	holder.Stop() // It has now read the request that it was sent while it hung.
	require.Equal(t, "first\nsecond\n", read(s.admin, "acme", "note.md"))
}
