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

var onlyParts = flag.String("parts", "", "a pattern for the parts of BenchmarkSideBySide to run") //nolint:gochecknoglobals // A flag is one.

// passes is how often the sides take turns, so that the machine's drift reaches all alike.
const passes = 5

// contest has the sides in the order of the table's columns.
type contest struct {
	b     *testing.B
	sides []*side
	rows  []row
}

// BenchmarkSideBySide does an agent's work on Bothy, stock Git and Gitea, and prints a table.
// It deletes nothing until it ends, since some filesystems then create files slowly for a while.
func BenchmarkSideBySide(b *testing.B) {
	for b.Loop() {
		c := &contest{b: b, sides: []*side{newBothy(b), newStockGit(b)}}
		if peer := newGitea(b); peer != nil {
			c.sides = append(c.sides, peer)
		}
		for _, part := range []struct {
			name string
			run  func()
		}{
			{"memory", c.idleMemory},
			{"small", func() { c.oneAgent(1000, 10, 4) }},
			{"large", func() { c.oneAgent(10_000, 4, 5) }},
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

func (c *contest) agents(sides []*side, project string, files int) (agents []*agent) {
	for _, s := range sides {
		r, sandbox := s.seeded(c.b, project, files)
		agents = append(agents, &agent{r, r.newAuthor(), sandbox, map[string][]time.Duration{}})
	}
	return agents
}

func (a *agent) note(what string, took time.Duration) {
	a.samples[what] = append(a.samples[what], took)
}

// edit returns how long all of it took, and the sending alone.
func (a *agent) edit() (whole, sending time.Duration) {
	sending = a.submit(a.sandbox, a.author, time.Now())
	require.Zero(a.b, a.rejected, a.name)
	return a.latencies[len(a.latencies)-1], sending
}

// coldCheckout follows a write, so that no server has the version ready.
func (a *agent) coldCheckout() time.Duration {
	sandbox, took := a.checkout()
	require.Equal(a.b, a.text, sandbox.Read(a.path), a.name)
	return took
}

// inTurn gives each agent so many rounds at a time, on a disk with nothing left to write.
func inTurn(agents []*agent, rounds int, round func(*agent)) {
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

func (c *contest) oneAgent(files, rounds int, submitTarget float64) {
	agents := c.agents(c.sides, fmt.Sprint("files-", files), files)
	inTurn(agents, rounds, func(a *agent) {
		whole, _ := a.edit()
		a.note("submit", whole)
		a.note("sync", timed(func() { a.sync(a.sandbox) }))
		if len(a.samples["submit"])%rounds >= rounds/2 {
			a.note("checkout", a.coldCheckout())
			syscall.Sync()
		}
	})
	size := humanize.Comma(int64(files)) + " files"
	c.rows = append(c.rows,
		versus("Edit and submit, "+size, timesOf(agents, "submit"), stockGit, submitTarget),
		versus("Sync with nothing new, "+size, timesOf(agents, "sync"), stockGit, map[int]float64{1000: 5}[files]),
		versus("Cold checkout, "+size, timesOf(agents, "checkout"), stockGit, 1.5),
	)
}

func (c *contest) agedCheckout() {
	aged := c.agents(c.sides, "aged", 1000)
	for _, a := range aged {
		a.age(1000)
	}
	young := c.agents(c.sides[:1], "young", 1000)
	inTurn(slices.Concat(young, aged), 4, func(a *agent) {
		a.edit()
		syscall.Sync()
		a.note("checkout", a.coldCheckout())
	})
	after := versus("Cold checkout after 1,000 commits", timesOf(aged, "checkout"), stockGit, 0)
	before := timesOf(young, "checkout")[0]
	// A tenth is what two equal checkouts differ by.
	after.target, after.met = fmt.Sprintf("as before them (%s ms)", round(before.value)), after.figures[0].value <= 1.1*before.value
	c.rows = append(c.rows, after)
}

// age adds commits to files of their own. Git's go twenty to a push, which a server
// unpacks just as it would each alone.
func (a *agent) age(commits int) {
	const perPush = 20
	var authors []*author
	for range perPush {
		authors = append(authors, a.newAuthor())
	}
	for range commits / perPush {
		var stream strings.Builder
		for i, as := range authors {
			if !a.usesGit {
				a.putByREST(as, time.Now())
				require.Zero(a.b, as.rejected, a.name)
				continue
			}
			mark := as.next()
			fmt.Fprintf(&stream, "commit refs/heads/aged\ncommitter Mira <mira@example.com> now\ndata %d\n%s\n", len(mark), mark)
			if i == 0 {
				stream.WriteString("from refs/remotes/origin/main^0\n")
			}
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", as.path, len(noteText(mark)), noteText(mark))
			as.landed(0)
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

func (c *contest) stockClient() {
	agents := c.agents(slices.Concat([]*side{c.sides[0].throughGit()}, c.sides[1:]), "by-git", 1000)
	inTurn(agents, 6, func(a *agent) {
		_, pushing := a.edit()
		a.note("push", pushing)
		a.note("clone", a.coldCheckout())
		syscall.Sync()
	})
	c.rows = append(c.rows, versus("Stock git push", timesOf(agents, "push"), stockGit, 1), versus("Stock git clone", timesOf(agents, "clone"), stockGit, 1))
}

func (c *contest) restSides() []*side {
	return slices.DeleteFunc(slices.Clone(c.sides), func(s *side) bool { return s.put == nil })
}

// withoutStockGit moves Gitea's figure to its column.
func withoutStockGit(figures [3]figure) [3]figure { return [3]figure{figures[0], {}, figures[1]} }

func (c *contest) oneRESTWriter() {
	agents, dir := c.agents(c.restSides(), "by-rest", 1000), c.b.TempDir()
	var floor []time.Duration
	inTurn(agents, 10, func(a *agent) {
		if a.usesGit {
			a.putByREST(a.author, time.Now())
			return
		}
		for range 20 {
			a.putByREST(a.author, time.Now())
			floor = append(floor, timed(func() { replaceSynced(c.b, dir, "objects"); replaceSynced(c.b, dir, "head") }))
		}
	})
	for _, a := range agents {
		require.Zero(c.b, a.rejected, a.name)
		a.samples["commit"] = a.latencies
	}
	figures, least := withoutStockGit(timesOf(agents, "commit")), timeFigure(floor)
	c.rows = append(c.rows, versus("One-file commit by REST", figures, giteaPeer, 100), row{
		work: "The same, against two synced file replacements", figures: [3]figure{figures[0]},
		target: fmt.Sprintf("within 4× of %s ms", round(least.value)), met: figures[0].value <= 4*least.value,
	})
}

// replaceSynced is the least that makes a file's new content durable.
func replaceSynced(b *testing.B, dir, name string) {
	next := filepath.Join(dir, "next")
	require.NoError(b, os.WriteFile(next, []byte(noteText(name)), 0o600))
	require.NoError(b, fsync.Path(next))
	require.NoError(b, os.Rename(next, filepath.Join(dir, name)))
	require.NoError(b, fsync.Path(dir))
}

// crowd has 32 authors write to one repository until the time is up.
func (c *contest) crowd(s *side, project string, period time.Duration, join func(*repository) func(*author, time.Time)) figure {
	r, _ := s.seeded(c.b, project, 1000)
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

func (c *contest) cliWriters() {
	var figures [3]figure
	for i, s := range c.sides {
		figures[i] = c.crowd(s, "cli-crowd", 20*time.Second, func(r *repository) func(*author, time.Time) {
			sandbox, _ := r.checkout()
			return func(as *author, end time.Time) { r.submit(sandbox, as, end) }
		})
	}
	result := versus("32 CLI writers on one repository", figures, stockGit, 40)
	result.target, result.met = result.target+", none rejected", result.met && figures[0].rejected == 0
	c.rows = append(c.rows, result)
}

func (c *contest) restWriters() {
	var figures [3]figure
	for i, s := range c.restSides() {
		figures[i] = c.crowd(s, "rest-crowd", time.Minute, func(r *repository) func(*author, time.Time) { return r.putByREST })
	}
	result := versus("32 REST writers, for a minute", withoutStockGit(figures), giteaPeer, 0)
	result.target, result.met = "2,000/s", figures[0].value >= 2000 && figures[0].rejected == 0
	c.rows = append(c.rows, result)
}

func (c *contest) idleMemory() {
	var figures [3]figure
	for _, s := range c.sides {
		s.seeded(c.b, "idle", 1)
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
