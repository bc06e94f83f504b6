//go:build linux

package bench_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const (
	longLogPath  = "run.log"
	longLogLines = 32_000
)

// logEntry returns a line of 95 bytes.
func logEntry(n int) string {
	return fmt.Sprintf("%08d %.85s\n", n, strings.ReplaceAll(noteText(fmt.Sprint(n))[10:], "\n", " "))
}

// appendedLog is a log of 3 MB, to which the runs "even" and "odd" append in turn.
type appendedLog struct {
	*workspace
	runs  [2]*workspace
	lines []string
}

func newAppendedLog(b *testing.B, appends int) *appendedLog {
	l := &appendedLog{workspace: newServer(b)}
	l.admin.CreateProject("acme")
	for i, run := range []string{"even", "odd"} {
		agent := *l.workspace
		agent.admin = harness.NewClient(b, l.server.Direct(), l.admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "writer", Run: run}).Token)
		l.runs[i] = &agent
	}
	for n := range longLogLines {
		l.lines = append(l.lines, logEntry(n))
	}
	// A new file of that size would go to LFS.
	require.NoError(b, l.append(longLogPath, l.lines[0]))
	require.NoError(b, l.append(longLogPath, strings.Join(l.lines[1:], "")))
	l.grow(appends)
	return l
}

func (w *workspace) append(path, text string) error {
	return w.call(http.MethodPost, "/submit", models.Submission{Changes: []models.Change{{Op: models.ChangeOpAppend, Path: path, Text: &text}}}, nil)
}

func (l *appendedLog) grow(appends int) {
	for range appends {
		n := len(l.lines)
		l.lines = append(l.lines, logEntry(n))
		require.NoError(l.b, l.runs[n%2].append(longLogPath, l.lines[n]))
	}
}

// blame restarts the server first, so that it has nothing cached.
func (l *appendedLog) blame() time.Duration {
	l.server.Restart()
	l.admin.URL = l.server.Direct()
	l.version()
	sandbox := harness.NewSandbox(l.b, l.admin)
	var output string
	took := timed(func() { output = sandbox.Run("bothy", "blame", "--all", "--repo", "acme", longLogPath) })
	require.True(l.b, strings.HasSuffix(output, l.lines[len(l.lines)-1]), "the blame is whole")
	require.Equal(l.b, (len(l.lines)-longLogLines)/2, strings.Count(output, "(run odd)"))
	return took
}

// gitBlame runs in a clone that Git has repacked.
func (l *appendedLog) gitBlame() time.Duration {
	clone := harness.NewSandbox(l.b, l.admin)
	clone.Run("git", "clone", "--quiet", l.admin.GitURL("acme"), ".")
	clone.Run("git", "gc", "--quiet")
	return timed(func() { clone.Run("git", "blame", longLogPath) })
}

// undo takes back the run "odd" while someone else appends to the same log. It also returns that writer's longest wait.
func (l *appendedLog) undo() (took, longestWait time.Duration) {
	var want []string
	for n, line := range l.lines {
		if n < longLogLines || n%2 == 0 {
			want = append(want, line)
		}
	}
	done := make(chan error)
	go func() {
		var err error
		took = timed(func() { err = l.call(http.MethodPost, "/undo", models.UndoRequest{Run: "odd"}, nil) })
		done <- err
	}()
	for n := len(l.lines); ; n++ {
		select {
		case err := <-done:
			require.NoError(l.b, err)
			head := string(l.admin.Do(http.MethodGet, "/repos/acme/files/file?path="+longLogPath, nil).Body)
			require.True(l.b, head == strings.Join(want, ""), "the log has other lines")
			return took, longestWait
		case <-time.After(5 * time.Millisecond):
			want = append(want, logEntry(n))
			longestWait = max(longestWait, timed(func() { require.NoError(l.b, l.append(longLogPath, logEntry(n))) }))
		}
	}
}

// BenchmarkLongLogHistory blames a log of 3 MB after each number of appends, and then undoes every other append.
func BenchmarkLongLogHistory(b *testing.B) {
	for _, appends := range []int{600, 20_000} {
		b.Run(fmt.Sprint("appends=", appends), func(b *testing.B) {
			for b.Loop() {
				l := newAppendedLog(b, appends/2)
				b.ReportMetric(l.blame().Seconds()*1000, "blame-halfway-ms")
				l.grow(appends / 2)
				b.ReportMetric(l.blame().Seconds()*1000, "blame-ms")
				if appends <= 1000 {
					b.ReportMetric(l.gitBlame().Seconds()*1000, "git-blame-ms")
				}
				took, longestWait := l.undo()
				b.ReportMetric(took.Seconds()*1000, "undo-ms")
				b.ReportMetric(longestWait.Seconds()*1000, "longest-wait-ms")
			}
		})
	}
}

// longLog has one agent append to a log of 3 MB, and another receive each line.
func (c *comparison) longLog() {
	agents, readers := c.agents(c.sides, "long-log", 1000), map[*agent]*harness.Sandbox{}
	var text strings.Builder
	for n := range longLogLines {
		text.WriteString(logEntry(n))
	}
	for _, a := range agents {
		// A new file of that size would go to LFS.
		for _, content := range []string{logEntry(0), text.String()} {
			a.sandbox.Write(longLogPath, content)
			a.commit(a.sandbox, "Log")
			require.NoError(c.b, a.send(a.sandbox, "Log"))
		}
		readers[a], _ = a.checkout()
	}
	takeTurns(agents, 4, func(a *agent) {
		want := a.sandbox.Read(longLogPath) + logEntry(len(a.samples["submit"]))
		a.sandbox.Write(longLogPath, want)
		a.record("submit", timed(func() {
			a.commit(a.sandbox, "Log")
			require.NoError(c.b, a.send(a.sandbox, "Log"))
		}))
		a.record("sync", timed(func() { a.sync(readers[a]) }))
		require.True(c.b, want == readers[a].Read(longLogPath), a.name)
	})
	c.rows = append(c.rows,
		versus("Append to a 3 MB log and submit", timesOf(agents, "submit"), stockGit, 0),
		versus("Sync that append", timesOf(agents, "sync"), stockGit, 0),
	)
}

// BenchmarkLongLogTraffic counts the bytes of the bodies that carry a line of a 3 MB log.
func BenchmarkLongLogTraffic(b *testing.B) {
	for b.Loop() {
		l := newAppendedLog(b, 0)
		proxy := newCountingProxy(b, l.server.Direct(), 0)
		sandbox := harness.NewSandbox(b, harness.NewClient(b, proxy.url, l.admin.Token))
		sandbox.Run("bothy", "checkout", "acme", ".")
		l.grow(1)
		proxy.received.Store(0)
		sandbox.Run("bothy", "sync")
		b.ReportMetric(float64(proxy.received.Load()), "sync-bytes")
		sandbox.Write(longLogPath, sandbox.Read(longLogPath)+logEntry(0))
		sandbox.Run("bothy", "submit", "-m", "Log")
		b.ReportMetric(float64(proxy.sent.Load()), "submit-bytes")
	}
}
