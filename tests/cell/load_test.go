package cell_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const (
	loadWriters = 8
	loadFile    = "load.md"
	linePrefix  = "line "
)

// load is a group of writers that append numbered lines to one file. Each writer resends a submit, with the same
// idempotency key, until it is acknowledged.
type load struct {
	t       *testing.T
	client  *harness.Client
	project string
	writers sync.WaitGroup
	stopped atomic.Bool

	mutex    sync.Mutex
	versions map[string]int64
	// failures are the attempts that got no answer, or were told to try again.
	failures []string
}

func startLoad(t *testing.T, client *harness.Client, project string) *load {
	l := &load{t: t, client: client, project: project, versions: map[string]int64{}}
	t.Cleanup(l.stop)
	for writer := range loadWriters {
		l.writers.Go(func() {
			for n := 0; !l.stopped.Load() && l.send(fmt.Sprintf("%s%d.%d", linePrefix, writer, n)); n++ {
				time.Sleep(time.Millisecond)
			}
		})
	}
	l.awaitProgress()
	return l
}

// send reports whether the line was acknowledged.
func (l *load) send(line string) bool {
	client := harness.NewClient(l.t, l.client.URL, l.client.Token)
	client.Header.Set("Idempotency-Key", strings.TrimPrefix(line, linePrefix))
	for deadline := time.Now().Add(harness.Patience); l.t.Context().Err() == nil; time.Sleep(harness.Tick) {
		reply, err := client.Try(http.MethodPost, "/api/v1"+route(l.project, "submit"), appendLine(loadFile, line))
		landed := err == nil && reply.Status == http.StatusOK
		l.mutex.Lock()
		if landed {
			l.versions[line] = harness.Decode[models.WriteResult](reply).Version
		} else {
			l.failures = append(l.failures, fmt.Sprintf("%s: %v %s", line, err, reply.Body))
		}
		l.mutex.Unlock()

		temporary := err != nil || reply.Header.Get("Retry-After") != ""
		if landed || !assert.True(l.t, temporary && time.Now().Before(deadline), "%s: %v %s", line, err, reply.Body) {
			return landed
		}
	}
	return false
}

func (l *load) counts() (acknowledged, failed int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return len(l.versions), len(l.failures)
}

// awaitProgress waits until more submits have been acknowledged than could have been in flight when it was called.
func (l *load) awaitProgress() {
	l.t.Helper()
	before, _ := l.counts()
	eventually(l.t, "the writers make progress", func() bool {
		now, _ := l.counts()
		return now > before+5*loadWriters
	})
}

func (l *load) stop() {
	l.stopped.Store(true)
	l.writers.Wait()
}

// finish expects each line once in the file, and once in history, at the version that its writer was told.
func (l *load) finish() {
	l.t.Helper()
	l.awaitProgress()
	l.stop()
	inOrder := slices.SortedFunc(maps.Keys(l.versions), func(a, b string) int { return int(l.versions[a] - l.versions[b]) })
	require.Equal(l.t, strings.Join(inOrder, "\n")+"\n", read(l.client, l.project, loadFile))

	recorded := map[string]int64{}
	items := history(l.client, l.project)
	for i, item := range items {
		require.EqualValues(l.t, len(items)-1-i, item.Version, "history is one line with no gap")
		if strings.HasPrefix(item.Message, linePrefix) {
			require.Zero(l.t, recorded[item.Message], "%s landed twice", item.Message)
			recorded[item.Message] = item.Version
		}
	}
	require.Equal(l.t, l.versions, recorded)
	l.t.Logf("%d submits were acknowledged, after %d failed attempts", len(l.versions), len(l.failures))
}

func history(client *harness.Client, project string) (items []models.HistoryItem) {
	for query := "history?limit=1000"; ; {
		page := harness.Decode[models.HistoryPage](client.Do(http.MethodGet, route(project, query), nil).Want(http.StatusOK))
		items = append(items, page.Items...)
		if page.Next == "" {
			return items
		}
		query = "history?limit=1000&cursor=" + page.Next
	}
}
