package faults_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

var soakTime = flag.Duration("soak", 0, "how long to soak the servers") //nolint:gochecknoglobals // A test flag must be a global.

// gauge is a metric of the server that must not keep growing.
type gauge struct {
	series string
	unit   float64
	// slack is how much it may grow from one quarter of a steady run to the next.
	slack float64
}

func gauges() []gauge {
	return []gauge{
		{"process_resident_memory_bytes", 1 << 20, 16},
		// The garbage collector's target is twice the live heap, and it fluctuates less than the heap's size does.
		{"go_memstats_next_gc_bytes", 1 << 20, 12},
		{"go_goroutines", 1, 8},
		{"process_open_fds", 1, 8},
	}
}

// Caches keep what was used in the last ten minutes, so the test compares the last quarter of the run with the
// third. Without -soak the run is too short for that, and checks only that the work succeeds and no error is
// logged.
func TestAMixedLoadLeaksNothing(t *testing.T) {
	samples := 240
	backends := onBothBackends
	if *soakTime == 0 {
		samples = 4
		backends = onEmbedded
	}
	backends(t, func(t *testing.T, r *rig) {
		if *soakTime > 0 {
			t.Parallel()
		}
		flags := []string{"--collection-grace=10s", "--maintenance-interval=1s", "--undelete-window=5s", "--credential-lifetime=30s"}
		r.start(flags...)
		if r.redis != nil {
			r.start(flags...)
		}
		r.seed()
		r.call(http.MethodPatch, "/contract", `{"compact_after":1500,"keep_commits":1000,"keep_hours":0}`).Want(http.StatusOK)
		c := r.startClients(2, true)
		c.pause.Store(int64(20 * time.Millisecond))
		stop := r.startBackgroundJobs()

		seen := map[string][]float64{}
		for range samples {
			time.Sleep(*soakTime / time.Duration(samples))
			for n, server := range r.servers {
				for _, g := range gauges() {
					key := fmt.Sprint(n, g.series)
					seen[key] = append(seen[key], server.Metric(g.series)/g.unit)
				}
			}
		}
		stop()
		c.verify()

		for n, server := range r.servers {
			for _, g := range gauges() {
				var quarters []float64
				for quarter := range slices.Chunk(seen[fmt.Sprint(n, g.series)], samples/4) {
					quarters = append(quarters, slices.Sorted(slices.Values(quarter))[len(quarter)/2])
				}
				t.Logf("server %d, %s by quarter: %.0f", n, g.series, quarters)
				if *soakTime > 0 {
					assert.LessOrEqual(t, quarters[3], quarters[2]+g.slack, g.series)
				}
			}
			assert.Empty(t, errorLines(server))
		}
	})
}

func errorLines(server *harness.Server) string {
	var found strings.Builder
	for line := range strings.Lines(server.Log()) {
		if strings.Contains(line, `"level":"ERROR"`) && found.Len() < 4096 {
			found.WriteString(line)
		}
	}
	return found.String()
}

// startBackgroundJobs repeats each job until stop is called. Each job runs at least once.
func (r *rig) startBackgroundJobs() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	var done atomic.Int64
	r.admin.CreateProject("desk")
	for name, work := range r.backgroundJobs() {
		running.Go(func() {
			for round := 0; round == 0 || ctx.Err() == nil && !r.t.Failed(); round++ {
				assert.NoError(r.t, work.run(round), "%s, round %d", name, round)
				done.Add(1)
				select {
				case <-ctx.Done():
				case <-time.After(work.pause):
				}
			}
		})
	}
	r.t.Cleanup(func() { cancel(); running.Wait() })
	return func() {
		cancel()
		running.Wait()
		require.False(r.t, r.t.Failed())
		r.t.Logf("%d rounds of other work", done.Load())
	}
}
