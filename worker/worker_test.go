package worker

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/worker/internal/fixture"
)

func TestDocumentsBecomeText(t *testing.T) {
	c := newCell(t, "child").start()
	long, short := c.add(fixture.TextPDF("A first page", "A second")), c.add([]byte("<p>Short"))
	c.announce("acme", long, short)
	c.drain()

	for document, want := range map[ledger.Document]string{
		long: "--- page 1 ---\nA first page\n--- page 2 ---\nA second\n", short: "Short\n",
	} {
		assert.Equal(t, want, c.text(document))
	}
	assert.Equal(t, artifact.Metadata{Format: "pdf", Pages: 2}, c.get(long).Metadata)
	assert.EqualValues(t, 2, c.metric("bothy_parse_results_total"))
	assert.EqualValues(t, 1, c.metric("bothy_parser_processes"), "one child serves both")
	litter, err := os.ReadDir(c.config.TempDir)
	require.NoError(t, err)
	assert.Empty(t, litter)
}

func TestIdenticalBytesAreParsedOnce(t *testing.T) {
	c := newCell(t, "child")
	c.config.Size = 4
	for _, project := range []string{"a", "a", "b", "c"} {
		c.submit(project, "<p>Same")
	}
	c.start().drain()
	moved := c.add([]byte("<p>Same"))
	moved.Path = "elsewhere"
	c.announce("a", moved)
	c.drain()
	assert.EqualValues(t, 1, c.opened.Load())
}

func TestWhatIsNotParsedIsNotFetched(t *testing.T) {
	c := newCell(t, "child")
	c.config.Limits.InputBytes = 1 << 20
	text, huge := c.submit("a", strings.Repeat("a,b\n", 1<<20)), c.submit("a", "%PDF-1.7"+strings.Repeat(" ", 2<<20))
	c.start()
	assert.Equal(t, artifact.Unsupported, c.outcome(text).Status)
	assert.Empty(t, c.get(text).Metadata.Format, "plain text of any size is searched")
	assert.Equal(t, artifact.Artifact{
		Status: artifact.Unsupported, Reason: "files over 1.0 MiB are not parsed: split it",
		Metadata: artifact.Metadata{Format: "pdf"},
	}, c.outcome(huge))
	assert.Less(t, c.bytesRead.Load(), int64(64<<10))
	assert.Zero(t, c.metric("bothy_parser_processes"))
}

func TestACrashIsRetriedThenFailsAlone(t *testing.T) {
	c := newCell(t, "faulty-child").start()
	bad, good := c.submit("a", "<p>crash"), c.submit("a", "<p>fine")
	assert.Equal(t, artifact.Failed, c.outcome(bad).Status)
	assert.Contains(t, c.get(bad).Reason, "crashed (exit status 2)")
	assert.Equal(t, artifact.NoText, c.outcome(good).Status)
	assert.EqualValues(t, maxAttempts+1, c.opened.Load())
}

func TestATimeOutFails(t *testing.T) {
	c := newCell(t, "faulty-child")
	c.config.Limits.Time = 50 * time.Millisecond
	assert.Equal(t, artifact.Artifact{Status: artifact.Failed, Reason: "parsing took longer than 50ms", Metadata: artifact.Metadata{Format: "html"}}, c.start().outcome(c.submit("a", "<p>hang")))
}

func TestTooMuchMemoryFails(t *testing.T) {
	c := newCell(t, "child")
	c.config.Limits.MemoryBytes = 16 << 20
	result := c.start().outcome(c.submit("a", strings.Repeat("<br>", 6<<20)))
	assert.Equal(t, artifact.Artifact{Status: artifact.Failed, Reason: "parsing needed more than 16 MiB of memory", Metadata: artifact.Metadata{Format: "html"}}, result)
}

func TestAStuckProjectHoldsUpNoOther(t *testing.T) {
	c := newCell(t, "faulty-child").start()
	stuck := c.submit("big", "<p>hang")
	for i := range 300 {
		c.submit("big", fmt.Sprint("<p>hang ", i))
	}
	assert.Equal(t, artifact.NoText, c.outcome(c.submit("small", "<p>fine")).Status)
	assert.Positive(t, c.metric("bothy_outbox_lag_seconds"))

	c.stop()
	assert.Equal(t, artifact.Pending, c.get(stuck).Status, "stopping is not the document's failure")
	assert.EqualValues(t, 301, c.backlog(), "unfinished events wait for the next pool")
	assert.Zero(t, c.metric("bothy_parser_processes"))
}

func TestAFullPoolStillReachesOtherProjects(t *testing.T) {
	c := newCell(t, "faulty-child")
	pool, err := New(c.config)
	require.NoError(t, err)
	pool.queue.capacity = 5
	for i := range 20 {
		c.submit("big", fmt.Sprint("<p>hang ", i))
	}
	small := c.submit("small", "<p>fine")
	c.run(pool)
	assert.Equal(t, artifact.NoText, c.outcome(small).Status)
	assert.LessOrEqual(t, pool.queue.length(), 6)
	c.stop()
	assert.GreaterOrEqual(t, c.backlog(), int64(20), "postponed events are not lost")
}

func TestAnOutageIsNotAFailedDocument(t *testing.T) {
	for name, breakCell := range map[string]func(*cell, bool){
		"source":    func(c *cell, down bool) { c.sourceDown.Store(down) },
		"artifacts": func(c *cell, down bool) { c.storeDown.Store(down) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCell(t, "child")
			breakCell(c, true)
			document := c.start().submit("a", "<p>Sound")
			c.until("it has been tried more often than a crash would be", func() bool { return c.metric("bothy_parse_retries_total") > maxAttempts })
			assert.Equal(t, artifact.Pending, c.get(document).Status)
			assert.EqualValues(t, 1, c.backlog())
			breakCell(c, false)
			assert.Equal(t, artifact.Ready, c.outcome(document).Status)
		})
	}
}

func TestAChildThatCannotStartIsAnOutage(t *testing.T) {
	c := newCell(t, "")
	c.config.Command = []string{"false"}
	document := c.start().submit("a", "<p>Sound")
	c.until("it has been tried again and again", func() bool { return c.metric("bothy_parse_retries_total") > maxAttempts })
	assert.Equal(t, artifact.Pending, c.get(document).Status)
}

func TestCollectedOrDamagedBytesLeaveNoArtifact(t *testing.T) {
	c := newCell(t, "child")
	collected, damaged := c.submit("a", "<p>Collected"), c.submit("a", "<p>Damaged")
	c.documents.Delete(collected.SHA256)
	c.documents.Store(damaged.SHA256, []byte("<p>Dam4ged"))
	disguised := c.submit("a", "<p>No page now")
	c.documents.Store(disguised.SHA256, []byte("?p>No page now"))
	c.start().drain()
	assert.Equal(t, artifact.Pending, c.get(collected).Status)
	assert.Equal(t, artifact.Pending, c.get(damaged).Status)
	assert.Equal(t, artifact.Pending, c.get(disguised).Status)
}

func TestChildrenGetNoSecretsAndExitWhenIdle(t *testing.T) {
	t.Setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
	c := newCell(t, "faulty-child")
	c.config.IdleTime = time.Millisecond
	environment := c.start().outcome(c.submit("a", "<p>fine")).Reason
	assert.Contains(t, environment, "GOMAXPROCS")
	assert.NotContains(t, environment, "hunter2")
	c.until("the child has exited", func() bool { return c.metric("bothy_parser_processes") == 0 })
	assert.Equal(t, artifact.NoText, c.outcome(c.submit("a", "<p>later")).Status)
}

func TestEventsAreClaimedAndAcknowledgedInBatches(t *testing.T) {
	c := newCell(t, "child")
	started := time.Now()
	c.start()
	const events = 300
	for range events {
		c.announce("a")
	}
	c.drain()
	// A loaded machine only makes the run longer, which raises the allowed count too, so this
	// cannot fail by chance.
	assert.LessOrEqual(t, c.claims.Load(), int64(time.Since(started)/claimInterval)+events/claimLimit+2)
	assert.LessOrEqual(t, c.acknowledgements.Load(), int64(time.Since(started)/housekeepingInterval)+1)
}
