package cell_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const benchWriters = 32

// directClient keeps a connection open for each writer. It bypasses the harness's load balancer, whose checks
// would otherwise be timed too.
type directClient struct{ http.Client }

func newDirectClient() *directClient {
	return &directClient{http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: benchWriters}}}
}

func (c *directClient) call(method string, server *harness.Server, path, token string, body []byte) error {
	request, err := http.NewRequest(method, server.Direct()+"/api/v1"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Idempotency-Key": {rand.Text()}}
	reply, err := c.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	if reply.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s", method, path, content)
	}
	return err
}

// inParallel calls work once for each number below total, spread over the writers.
func inParallel(b *testing.B, total int, work func(writer, n int) error) {
	var group errgroup.Group
	var next atomic.Int64
	for writer := range benchWriters {
		group.Go(func() (err error) {
			for n := int(next.Add(1) - 1); n < total && err == nil; n = int(next.Add(1) - 1) {
				err = work(writer, n)
			}
			return err
		})
	}
	require.NoError(b, group.Wait())
}

// BenchmarkWriters lands submits from 32 writers on one repository of 1,000 files, first on an embedded server and
// then on a cell of two replicas. Half of the writers call each replica, so half of the cell's submits are
// forwarded.
func BenchmarkWriters(b *testing.B) {
	const submits = 10_000
	var embedded, cell float64
	for b.Loop() {
		server := harness.Start(b, harness.Options{})
		embedded = commitRate(b, submits, server)
		server.Stop()
		cell = commitRate(b, submits, newCell(b).start(2).replicas...)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(embedded, "embedded-commits/s")
	b.ReportMetric(cell, "cell-commits/s")
	b.ReportMetric(cell/embedded, "cell/embedded")
}

func commitRate(b *testing.B, submits int, servers ...*harness.Server) float64 {
	admin := servers[0].Admin()
	admin.CreateProject("acme")
	file := func(n int) string { return fmt.Sprintf("folder-%d/note-%d.md", n%20, n) }
	var seed models.Submission
	for n := range 1000 {
		seed.Changes = append(seed.Changes, models.Change{Op: "put", Path: file(n), Text: new(rand.Text())})
	}
	submit(admin, "acme", seed).Want(http.StatusOK)

	client := newDirectClient()
	credential := admin.Locate("acme/files").Credential
	defer client.CloseIdleConnections()
	last := make([]string, benchWriters)
	for writer := range last {
		last[writer] = *seed.Changes[writer].Text
	}
	started := time.Now()
	inParallel(b, submits, func(writer, _ int) error {
		text := rand.Text()
		body := fmt.Appendf(nil, `{"message": "Edit", "changes": [{"op": "edit", "path": %q, "old": %q, "new": %q}]}`, file(writer), last[writer], text)
		last[writer] = text
		return client.call(http.MethodPost, servers[writer%len(servers)], route("acme", "submit"), credential, body)
	})
	rate := float64(submits) / time.Since(started).Seconds()
	require.EqualValues(b, 1+submits, harness.Decode[models.Head](admin.Do(http.MethodGet, route("acme", "head"), nil)).Version)
	return rate
}

// BenchmarkTenThousandRepositories has one replica create and write each repository, and then read each again. It
// samples memory and open files after every thousand, and reports the highest samples.
func BenchmarkTenThousandRepositories(b *testing.B) {
	const repositories, step = 10_000, 1000
	var memory, files []float64
	for b.Loop() {
		c := newCell(b).start(1)
		client := newDirectClient()
		replica := c.replicas[0]
		token := c.replicas[0].AdminToken()
		write := func(project string) error {
			if err := client.call(http.MethodPost, replica, "/projects", token, fmt.Appendf(nil, `{"name": %q}`, project)); err != nil {
				return err
			}
			return client.call(http.MethodPut, replica, route(project, "file?path=note.md"), token, []byte(project))
		}
		read := func(project string) error {
			return client.call(http.MethodGet, replica, route(project, "file?path=note.md"), token, nil)
		}
		for _, visit := range []func(string) error{write, read} {
			for first := 0; first < repositories; first += step {
				inParallel(b, step, func(_, n int) error { return visit(fmt.Sprint("project-", first+n)) })
				memory = append(memory, replica.Metric("process_resident_memory_bytes")/(1<<20))
				files = append(files, replica.Metric("process_open_fds"))
			}
		}
		b.ReportMetric(redisMemory(b, c)/repositories, "redis-B/repo")
	}
	b.ReportMetric(slices.Max(memory), "resident-MiB")
	b.ReportMetric(slices.Max(files), "open-files")
}

func redisMemory(b *testing.B, c *cell) float64 {
	used, err := strconv.ParseFloat(c.redisClient().InfoMap(b.Context(), "memory").Item("Memory", "used_memory"), 64)
	require.NoError(b, err)
	return used
}
