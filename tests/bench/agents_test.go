//go:build linux

package bench_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

// BenchmarkPacedAgents has 20 agents each work for 5 to 30 seconds, and then submit over a link of 50 ms.
// Three such teams work at once, each in its own repository. One that is told of a stale base syncs and resends.
func BenchmarkPacedAgents(b *testing.B) {
	const agents, period = 20, 3 * time.Minute
	for b.Loop() {
		bothy := newBothy(b)
		link := newLink(b, bothy.caller.URL, 50*time.Millisecond)
		teams := []*team{{name: "`replay`", onStale: "replay"}, {name: "`reject`", onStale: "reject"}, {name: "`reject`, just after a sync", onStale: "reject", syncFirst: true}}
		for n, t := range teams {
			t.repository, _ = bothy.seeded(b, fmt.Sprint("team-", n), 1000)
		}
		bothy.caller = harness.NewClient(b, link.url, bothy.caller.Token)
		var running sync.WaitGroup
		for n, t := range teams {
			for id := range agents {
				sandbox, _ := t.checkout()
				as, random := t.newAuthor(), rand.New(rand.NewPCG(uint64(n), uint64(id)))
				running.Go(func() {
					for end := time.Now().Add(period); time.Now().Before(end) && !b.Failed(); {
						time.Sleep(5*time.Second + time.Duration(random.Int64N(int64(25*time.Second))))
						t.submit(sandbox, as)
					}
				})
			}
		}
		running.Wait()
		fmt.Println("\n| On a stale base | Submits | Stale replies | p50 / p99, with resends |\n|---|---|---|---|")
		for _, t := range teams {
			t.verify()
			latencies, stale := latenciesOf(t.authors), rateFigure(t.authors, period).rejected
			require.NotEmpty(b, latencies)
			fmt.Printf("| %s | %d | %.1f%% | %s |\n", t.name, len(latencies), 100*float64(stale)/float64(stale+len(latencies)), timeFigure(latencies).text)
		}
	}
}

type team struct {
	*repository
	name, onStale string
	syncFirst     bool
}

func (t *team) submit(sandbox *harness.Sandbox, as *author) {
	const conflict = 3
	mark := as.next()
	sandbox.Write(as.path, noteText(mark))
	began := time.Now()
	for behind := t.syncFirst; ; behind = true {
		if behind {
			t.sync(sandbox)
		}
		command := sandbox.Command("bothy", "submit", "-m", mark, "--on-stale", t.onStale)
		output, err := command.CombinedOutput()
		if err == nil || !assert.Equal(t.b, conflict, command.ProcessState.ExitCode(), "%s", output) {
			as.landed(time.Since(began))
			return
		}
		as.rejected++
	}
}
