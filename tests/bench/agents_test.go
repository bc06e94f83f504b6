//go:build linux

package bench_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

// BenchmarkPacedAgents has 20 agents each work for 5 to 30 seconds, and then submit through a proxy that adds 50
// ms. Three such teams work at once, each in its own repository. The CLI hides stale replies by resending, so the
// proxy counts them.
func BenchmarkPacedAgents(b *testing.B) {
	const agents, period = 20, 3 * time.Minute
	for b.Loop() {
		bothy := newBothy(b)
		teams := []*team{{name: "`replay`", onStale: "replay"}, {name: "`reject`", onStale: "reject"}, {name: "`reject`, just after a sync", onStale: "reject", syncFirst: true}}
		for n, t := range teams {
			own := *bothy
			t.repository, _ = own.newSeededRepository(b, fmt.Sprint("team-", n), 1000)
			t.proxy = newCountingProxy(b, bothy.caller.URL, 50*time.Millisecond)
			own.caller = harness.NewClient(b, t.proxy.url, bothy.caller.Token)
		}
		var running sync.WaitGroup
		for n, t := range teams {
			for id := range agents {
				sandbox, _ := t.checkout()
				writer := t.newAuthor()
				random := rand.New(rand.NewPCG(uint64(n), uint64(id)))
				running.Go(func() {
					for end := time.Now().Add(period); time.Now().Before(end) && !b.Failed(); {
						time.Sleep(5*time.Second + time.Duration(random.Int64N(int64(25*time.Second))))
						t.submit(sandbox, writer)
					}
				})
			}
		}
		running.Wait()
		fmt.Println("\n| On a stale base | Submits | Stale replies | p50 / p99, with resends |\n|---|---|---|---|")
		for _, t := range teams {
			t.verify()
			latencies := latenciesOf(t.authors)
			stale := int(t.proxy.refused.Load())
			require.NotEmpty(b, latencies)
			require.Equal(b, t.onStale == "reject", stale > 0, t.name)
			fmt.Printf("| %s | %d | %.1f%% | %s |\n", t.name, len(latencies), 100*float64(stale)/float64(stale+len(latencies)), timeFigure(latencies).text)
		}
	}
}

type team struct {
	*repository
	name, onStale string
	syncFirst     bool
	proxy         *countingProxy
}

func (t *team) submit(sandbox *harness.Sandbox, writer *author) {
	message := writer.next()
	sandbox.Write(writer.path, noteText(message))
	writer.landed(timed(func() {
		if t.syncFirst {
			t.sync(sandbox)
		}
		sandbox.Run("bothy", "submit", "-m", message, "--on-stale", t.onStale)
	}))
}
