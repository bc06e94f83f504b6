//go:build linux

package bench_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/internal/testenv/slowfs"
	"bothy.example/bothy/tests/harness"
)

// BenchmarkManyProjects has 32 writers rewrite notes on one head, and then each in ten projects of its own, in turn.
// The two loads alternate, so that changes in the machine's speed affect both equally. The
// server's processor time for a commit includes packing it, even if that comes after the last reply.
func BenchmarkManyProjects(b *testing.B) {
	b.Run("SQLite", func(b *testing.B) {
		for b.Loop() {
			compareSpread(b, newServer(b))
		}
	})
	b.Run("Redis", func(b *testing.B) {
		for b.Loop() {
			compareSpread(b, serverWith(b, harness.Options{Flags: []string{"--redis", services.Redis(b).URL}}))
		}
	})
}

func compareSpread(b *testing.B, w *workspace) {
	const projectsPerWriter, rounds, submits = 10, 2, 8000
	project := func(n int) string { return fmt.Sprint("project-", n) }
	w.seed("acme", workspaceFiles)
	for n := range writers * projectsPerWriter {
		w.seed(project(n), 20)
	}
	loads := []struct {
		name         string
		project      func(writer, turn int) string
		seconds, cpu float64
	}{
		{name: "one-head", project: func(int, int) string { return "acme" }},
		{name: "spread", project: func(writer, turn int) string { return project(writer*projectsPerWriter + turn%projectsPerWriter) }},
	}
	type place struct{ project, path string }
	var authors sync.Map
	for round := range 2 * rounds {
		load := &loads[round%2]
		w.awaitIdle()
		began, cpu := time.Now(), w.cpuSeconds()
		var sent atomic.Int64
		var group errgroup.Group
		for writer := range writers {
			group.Go(func() (err error) {
				for turn := 0; err == nil && sent.Add(1) <= submits; turn++ {
					at := place{load.project(writer, turn), note(writer)}
					known, _ := authors.LoadOrStore(at, &author{path: at.path, base: 1})
					err = w.put(at.project, known.(*author), rand.Text())
				}
				return err
			})
		}
		require.NoError(b, group.Wait())
		load.seconds += time.Since(began).Seconds()
		w.awaitIdle()
		load.cpu += w.cpuSeconds() - cpu
	}
	require.EqualValues(b, 1+rounds*submits, w.version())
	for _, load := range loads {
		b.ReportMetric(rounds*submits/load.seconds, load.name+"-commits/s")
		b.ReportMetric(1e6*load.cpu/(rounds*submits), load.name+"-cpu-µs")
	}
	b.ReportMetric(loads[0].seconds/loads[1].seconds, "spread/one-head")
	b.ReportMetric(0, "ns/op")
	w.server.Stop()
}

func (w *workspace) cpuSeconds() float64 { return w.server.Metric("process_cpu_seconds_total") }

// awaitIdle waits until the server has packed what was written, and so hardly uses the processor.
func (w *workspace) awaitIdle() {
	time.Sleep(time.Second)
	for before := -1.0; w.cpuSeconds()-before > 0.05; time.Sleep(500 * time.Millisecond) {
		before = w.cpuSeconds()
	}
}

// BenchmarkSlowFilesystem submits to a repository whose filesystem adds 2 ms to every call, and caches nothing.
// The ledger is in Redis, as it is whenever the data folder is on a network.
func BenchmarkSlowFilesystem(b *testing.B) {
	const samples, delay = 41, 2 * time.Millisecond
	for b.Loop() {
		folder := slowfs.Mount(b)
		w := serverWith(b, harness.Options{Data: filepath.Join(folder.Dir, "data"), Flags: []string{"--redis", services.Redis(b).URL}})
		w.seed("acme", workspaceFiles)
		token := w.admin.Token
		w.admin.Token = w.admin.Locate("acme/files").Credential
		w.server.Restart()
		writer := &author{path: note(0), base: w.version()}
		submit := func() { require.NoError(b, w.write(writer)) }
		b.ReportMetric(float64(folder.Record(delay, submit).Rounds), "first-waits")

		var waits, calls []int
		writer.latencies = nil
		for range samples {
			time.Sleep(200 * time.Millisecond)
			trace := folder.Record(delay, submit)
			waits, calls = append(waits, trace.Rounds), append(calls, len(trace.Calls))
		}
		b.ReportMetric(float64(slices.Sorted(slices.Values(waits))[samples/2]), "waits")
		b.ReportMetric(float64(slices.Sorted(slices.Values(calls))[samples/2]), "calls")
		b.ReportMetric(milliseconds(writer.latencies, 50), "submit-ms")
		// By now the server has packed the writes.
		time.Sleep(3 * time.Second)
		b.ReportMetric(float64(folder.Record(delay, submit).Rounds), "waits-after-a-pause")
		w.admin.Token = token
		b.ReportMetric(float64(folder.Record(delay, submit).Rounds), "waits-with-a-token")
		w.server.Stop()
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkLogAppend appends 95 bytes to a log of 3 MB and to a small file, in turn, and watches the repository's size on disk.
func BenchmarkLogAppend(b *testing.B) {
	const appends, logBytes, lineBytes = 600, 3_000_000, 95
	for b.Loop() {
		w := newWorkspace(b)
		var log strings.Builder
		for log.Len() < logBytes {
			log.WriteString(noteText(fmt.Sprint(log.Len())))
		}
		change := func(op models.ChangeOp, path, text string) time.Duration {
			began := time.Now()
			w.must(http.MethodPost, "/submit", models.Submission{Changes: []models.Change{{Op: op, Path: path, Text: &text}}}, nil)
			return time.Since(began)
		}
		change(models.ChangeOpPut, "large.log", log.String())
		change(models.ChangeOpPut, "small.log", "")
		var peak int64
		watch := func() {
			_, bytes := diskUsage(w.server.Data, "repos")
			peak = max(peak, bytes)
		}
		var large, small []time.Duration
		for range appends {
			line := strings.ReplaceAll(noteText(rand.Text()), "\n", " ")[:lineBytes-1] + "\n"
			large = append(large, change(models.ChangeOpAppend, "large.log", line))
			small = append(small, change(models.ChangeOpAppend, "small.log", line))
			watch()
		}
		w.awaitIdle()
		watch()
		w.server.Stop()
		watch()
		b.ReportMetric(milliseconds(large, 50), "large-ms")
		b.ReportMetric(milliseconds(small, 50), "small-ms")
		b.ReportMetric(milliseconds(large, 50)/milliseconds(small, 50), "large/small")
		b.ReportMetric(float64(peak)/1e6, "peak-MB")
	}
	b.ReportMetric(0, "ns/op")
}
