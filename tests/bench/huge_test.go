//go:build linux

package bench_test

import (
	"fmt"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"
)

// hugeWorkspace submits 50,000 files at once, and then edits one of them. Bothy gets a new server, whose peak memory is that submit's.
func (c *comparison) hugeWorkspace() {
	const files, mostMiB = 50_000, 200
	var agents []*agent
	var cliPeak, serverPeak float64
	for _, s := range []*side{newBothy(c.b), c.sides[stockGit]} {
		r := &repository{side: s, b: c.b, project: "huge", url: s.create("huge")}
		sandbox, _ := r.checkout()
		for n := range files {
			sandbox.Write(note(n), noteText(note(n)))
		}
		syscall.Sync()
		var took time.Duration
		if s.usesGit {
			// Git would otherwise repack in the background, while the next rows are measured.
			sandbox.Run("git", "config", "gc.auto", "0")
			took = timed(func() {
				r.commit(sandbox, "Seed")
				require.NoError(c.b, r.send(sandbox, "Seed"))
			})
		} else {
			took, cliPeak = measureCLI(c.b, sandbox, "submit", "-m", "Seed")
			serverPeak = residentMiB(c.b, s.process, "VmHWM")
		}
		agents = append(agents, &agent{r, r.newAuthor(), sandbox, map[string][]time.Duration{"first": {took}}})
	}
	takeTurns(agents, 4, func(a *agent) {
		whole, _ := a.edit()
		a.record("submit", whole)
	})
	c.rows = append(c.rows,
		versus("First submit, 50,000 files", timesOf(agents, "first"), stockGit, 4),
		row{
			work: "Its peak memory", figures: [3]figure{{text: fmt.Sprintf("server %s MiB, CLI %s MiB", round(serverPeak), round(cliPeak))}},
			target: fmt.Sprint(mostMiB, " MiB each"), met: max(serverPeak, cliPeak) <= mostMiB,
		},
		versus("Edit and submit, 50,000 files", timesOf(agents, "submit"), stockGit, 3),
	)
}
