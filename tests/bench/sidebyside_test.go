//go:build linux

package bench_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/fsync"
	"bothy.example/bothy/tests/harness"
)

var onlyParts = flag.String("parts", "", "a pattern for the parts of BenchmarkSideBySide to run") //nolint:gochecknoglobals // A test flag must be a global.

// passes is how many turns each side gets. Taking turns makes changes in the machine's speed affect all sides
// equally.
const passes = 5

// comparison holds the sides, in the order of the table's columns, and the rows measured so far.
type comparison struct {
	b     *testing.B
	sides []*side
	rows  []row
}

// BenchmarkSideBySide does an agent's work on Bothy, stock Git and Gitea, and prints a table.
// It deletes nothing until it ends, since some filesystems then create files slowly for a while.
func BenchmarkSideBySide(b *testing.B) {
	for b.Loop() {
		c := &comparison{b: b, sides: []*side{newBothy(b), newStockGit(b)}}
		if peer := newGitea(b); peer != nil {
			c.sides = append(c.sides, peer)
		}
		for _, part := range []struct {
			name string
			run  func()
		}{
			{"memory", c.idleMemory},
			{"small", func() { c.oneAgent(1000, 10, 1.5) }},
			{"large", func() { c.oneAgent(10_000, 4, 2) }},
			{"huge", c.hugeWorkspace},
			{"log", c.longLog},
			{"aged", c.agedCheckout},
			{"git", c.stockClient},
			{"rest", c.oneRESTWriter},
			{"cli-crowd", c.cliWriters},
			{"rest-crowd", c.restWriters},
		} {
			if regexp.MustCompile(*onlyParts).MatchString(part.name) {
				part.run()
				require.False(b, b.Failed(), part.name)
			}
		}
		fmt.Print("\n", table(c.rows))
		if file := os.Getenv("BOTHY_CHART"); file != "" {
			require.NoError(b, os.MkdirAll(filepath.Dir(file), 0o750))
			require.NoError(b, os.WriteFile(file, chart(c.rows), 0o644))
		}
	}
}

// agent is one author with a checkout.
type agent struct {
	*repository
	*author
	sandbox *harness.Sandbox
	samples map[string][]time.Duration
}

func (c *comparison) agents(sides []*side, project string, files int) (agents []*agent) {
	for _, s := range sides {
		r, sandbox := s.newSeededRepository(c.b, project, files)
		agents = append(agents, &agent{r, r.newAuthor(), sandbox, map[string][]time.Duration{}})
	}
	return agents
}

func (a *agent) record(what string, took time.Duration) {
	a.samples[what] = append(a.samples[what], took)
}

// edit rewrites and submits the agent's file. It returns how long the whole submit took, and how long the sending
// alone took.
func (a *agent) edit() (whole, sending time.Duration) {
	sending = a.submit(a.sandbox, a.author, time.Now())
	require.Zero(a.b, a.rejected, a.name)
	return a.latencies[len(a.latencies)-1], sending
}

// coldCheckout times a new checkout. Call it right after a write, so that no server has that version cached.
func (a *agent) coldCheckout() time.Duration {
	sandbox, took := a.checkout()
	require.Equal(a.b, a.text, sandbox.Read(a.path), a.name)
	return took
}

// takeTurns has the agents take turns of this many rounds. Before each turn it flushes all pending writes to disk.
func takeTurns(agents []*agent, rounds int, round func(*agent)) {
	time.Sleep(agents[len(agents)-1].settle)
	for range passes {
		for _, a := range agents {
			syscall.Sync()
			for range rounds {
				round(a)
			}
			time.Sleep(a.settle)
		}
	}
	for _, a := range agents {
		a.verify()
	}
}

func timesOf(agents []*agent, what string) (figures [3]figure) {
	for i, a := range agents {
		figures[i] = timeFigure(a.samples[what])
	}
	return figures
}

func (c *comparison) oneAgent(files, rounds int, checkoutTarget float64) {
	agents := c.agents(c.sides, fmt.Sprint("files-", files), files)
	takeTurns(agents, rounds, func(a *agent) {
		whole, _ := a.edit()
		a.record("submit", whole)
		a.record("sync", timed(func() { a.sync(a.sandbox) }))
		if len(a.samples["submit"])%rounds >= rounds/2 {
			a.record("checkout", a.coldCheckout())
			syscall.Sync()
		}
	})
	size := humanize.Comma(int64(files)) + " files"
	c.rows = append(c.rows,
		versus("Edit and submit, "+size, timesOf(agents, "submit"), stockGit, 4),
		versus("Sync with nothing new, "+size, timesOf(agents, "sync"), stockGit, 6),
		versus("Cold checkout, "+size, timesOf(agents, "checkout"), stockGit, checkoutTarget),
	)
}

func (c *comparison) agedCheckout() {
	aged := c.agents(c.sides, "aged", 1000)
	for _, a := range aged {
		a.addCommits(1000)
	}
	young := c.agents(c.sides[:1], "young", 1000)
	takeTurns(slices.Concat(young, aged), 4, func(a *agent) {
		a.edit()
		syscall.Sync()
		a.record("checkout", a.coldCheckout())
	})
	after := versus("Cold checkout after 1,000 commits", timesOf(aged, "checkout"), stockGit, 0)
	before := timesOf(young, "checkout")[0]
	// Two identical checkouts differ by up to a tenth, so that much is allowed.
	after.target = fmt.Sprintf("as before them (%s ms)", round(before.value))
	after.met = after.figures[0].value <= 1.1*before.value
	c.rows = append(c.rows, after)
}

// addCommits adds commits that change files other than the agent's own. With Git it pushes twenty at a time, which
// leaves the server with the same loose objects as twenty separate pushes.
func (a *agent) addCommits(commits int) {
	const perPush = 20
	var authors []*author
	for range perPush {
		authors = append(authors, a.newAuthor())
	}
	for range commits / perPush {
		var stream strings.Builder
		for i, writer := range authors {
			if !a.usesGit {
				a.putByREST(writer, time.Now())
				require.Zero(a.b, writer.rejected, a.name)
				continue
			}
			message := writer.next()
			fmt.Fprintf(&stream, "commit refs/heads/aged\ncommitter Mira <mira@example.com> now\ndata %d\n%s\n", len(message), message)
			if i == 0 {
				stream.WriteString("from refs/remotes/origin/main^0\n")
			}
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", writer.path, len(noteText(message)), noteText(message))
			writer.landed(0)
		}
		if a.usesGit {
			command := a.sandbox.Command("git", "fast-import", "--quiet", "--date-format=now")
			command.Stdin = strings.NewReader(stream.String())
			require.NoError(a.b, command.Run())
			a.sandbox.Run("git", "push", "--quiet", "origin", "aged:main")
		}
	}
	a.sync(a.sandbox)
}

func (c *comparison) stockClient() {
	agents := c.agents(slices.Concat([]*side{c.sides[0].throughGit()}, c.sides[1:]), "by-git", 1000)
	takeTurns(agents, 6, func(a *agent) {
		_, pushing := a.edit()
		a.record("push", pushing)
		a.record("clone", a.coldCheckout())
		syscall.Sync()
	})
	c.rows = append(c.rows, versus("Stock git push", timesOf(agents, "push"), stockGit, 1), versus("Stock git clone", timesOf(agents, "clone"), stockGit, 1))
}

func (c *comparison) restSides() []*side {
	return slices.DeleteFunc(slices.Clone(c.sides), func(s *side) bool { return s.put == nil })
}

// withoutStockGit moves Gitea's figure to its column.
func withoutStockGit(figures [3]figure) [3]figure { return [3]figure{figures[0], {}, figures[1]} }

func (c *comparison) oneRESTWriter() {
	agents := c.agents(c.restSides(), "by-rest", 1000)
	dir := c.b.TempDir()
	var syncTimes []time.Duration
	takeTurns(agents, 10, func(a *agent) {
		if a.usesGit {
			a.putByREST(a.author, time.Now())
			return
		}
		for range 20 {
			a.putByREST(a.author, time.Now())
			syncTimes = append(syncTimes, timed(func() { replaceSynced(c.b, dir, "objects"); replaceSynced(c.b, dir, "head") }))
		}
	})
	for _, a := range agents {
		require.Zero(c.b, a.rejected, a.name)
		a.samples["commit"] = a.latencies
	}
	figures := withoutStockGit(timesOf(agents, "commit"))
	least := timeFigure(syncTimes)
	c.rows = append(c.rows, versus("One-file commit by REST", figures, giteaPeer, 100), row{
		work: "The same, against two synced file replacements", figures: [3]figure{figures[0]},
		target: fmt.Sprintf("within 4× of %s ms", round(least.value)), met: figures[0].value <= 4*least.value,
	})
}

// replaceSynced does the least work that makes a file's new content durable.
func replaceSynced(b *testing.B, dir, name string) {
	next := filepath.Join(dir, "next")
	require.NoError(b, os.WriteFile(next, []byte(noteText(name)), 0o600))
	require.NoError(b, fsync.Path(next))
	require.NoError(b, os.Rename(next, filepath.Join(dir, name)))
	require.NoError(b, fsync.Path(dir))
}

// concurrentWriters has 32 authors write to one repository until the time is up.
func (c *comparison) concurrentWriters(s *side, project string, period time.Duration, join func(*repository) func(*author, time.Time)) figure {
	r, _ := s.newSeededRepository(c.b, project, 1000)
	var members []func(*author, time.Time)
	for range writers {
		r.newAuthor()
		members = append(members, join(r))
	}
	syscall.Sync()
	began := time.Now()
	var running sync.WaitGroup
	for i, write := range members {
		running.Go(func() {
			for end := began.Add(period); time.Now().Before(end); {
				write(r.authors[i], end)
			}
		})
	}
	running.Wait()
	took := time.Since(began)
	time.Sleep(s.settle)
	r.verify()
	return rateFigure(r.authors, took)
}

func (c *comparison) cliWriters() {
	var figures [3]figure
	for i, s := range c.sides {
		figures[i] = c.concurrentWriters(s, "cli-crowd", 20*time.Second, func(r *repository) func(*author, time.Time) {
			sandbox, _ := r.checkout()
			return func(writer *author, end time.Time) { r.submit(sandbox, writer, end) }
		})
	}
	result := versus("32 CLI writers on one repository", figures, stockGit, 40)
	result.target = result.target + ", none rejected"
	result.met = result.met && figures[0].rejected == 0
	c.rows = append(c.rows, result)
}

func (c *comparison) restWriters() {
	var figures [3]figure
	for i, s := range c.restSides() {
		figures[i] = c.concurrentWriters(s, "rest-crowd", time.Minute, func(r *repository) func(*author, time.Time) { return r.putByREST })
	}
	result := versus("32 REST writers, for a minute", withoutStockGit(figures), giteaPeer, 0)
	result.target = "2,000/s"
	result.met = figures[0].value >= 2000 && figures[0].rejected == 0
	c.rows = append(c.rows, result)
}

func (c *comparison) idleMemory() {
	var figures [3]figure
	for _, s := range c.sides {
		s.newSeededRepository(c.b, "idle", 1)
	}
	time.Sleep(10 * time.Second)
	for i, s := range c.sides {
		if s.process != nil {
			size := residentMiB(c.b, s.process, "VmRSS")
			figures[i] = figure{value: size, text: fmt.Sprintf("%s MiB, %s without the program", round(size), round(residentMiB(c.b, s.process, "RssAnon")))}
		}
	}
	c.rows = append(c.rows, row{work: "Server memory, idle", figures: figures, target: "under 50 MiB", met: figures[0].value < 50})
}
