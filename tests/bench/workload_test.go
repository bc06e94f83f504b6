package bench_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const (
	workspaceFiles = 1000
	writers        = 32
)

// workspace is a server with a repository of small files. It is called directly,
// since the harness's front would be timed too.
type workspace struct {
	b      *testing.B
	server *harness.Server
	token  string
	client *http.Client
}

func newWorkspace(b *testing.B, flags ...string) *workspace {
	server := harness.Start(b, harness.Options{Flags: flags})
	server.Admin().CreateProject("acme")
	w := &workspace{b, server, server.AdminToken(), &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: writers}}}
	b.Cleanup(w.client.CloseIdleConnections)
	var seed models.Submission
	for n := range workspaceFiles {
		seed.Changes = append(seed.Changes, models.Change{Op: models.ChangeOpPut, Path: note(n), Text: new(noteText("seed"))})
	}
	w.must(http.MethodPost, "/submit", seed, nil)
	return w
}

func note(n int) string { return fmt.Sprintf("folder-%d/note-%d.md", n%20, n) }

// noteText is about a kilobyte.
func noteText(mark string) string {
	return "# " + mark + "\n" + strings.Repeat("What an agent found, and where it looked.\n", 24)
}

func (w *workspace) call(method, route string, body, into any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(method, w.server.Direct()+"/api/v1/repos/acme/files"+route, bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + w.token}, "Idempotency-Key": {rand.Text()}}
	reply, err := w.client.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	if reply.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s", method, route, content)
	} else if err != nil || into == nil {
		return err
	}
	return json.Unmarshal(content, into)
}

func (w *workspace) must(method, route string, body, into any) {
	require.NoError(w.b, w.call(method, route, body, into))
}

func (w *workspace) version() int64 {
	var head models.Head
	w.must(http.MethodGet, "/head", nil, &head)
	return head.Version
}

// writer rewrites one file, each time on the version that it last wrote.
type writer struct {
	path      string
	base      int64
	text      string
	latencies []time.Duration
}

func (w *workspace) write(as *writer) error {
	as.text = noteText(rand.Text())
	var result models.WriteResult
	began := time.Now()
	err := w.call(http.MethodPost, "/submit", models.Submission{
		Base: &as.base, OnStale: models.OnStaleReplay, Message: "Update the note", Changes: []models.Change{{Op: models.ChangeOpPut, Path: as.path, Text: &as.text}},
	}, &result)
	as.base, as.latencies = result.Version, append(as.latencies, time.Since(began))
	return err
}

// writeWhile runs so many writers, and then checks that all that they were told is so.
func (w *workspace) writeWhile(count int, more func(*writer) bool) []*writer {
	start, all := w.version(), make([]*writer, count)
	var group errgroup.Group
	for n := range all {
		all[n] = &writer{path: note(n), base: start}
		group.Go(func() (err error) {
			for err == nil && more(all[n]) {
				err = w.write(all[n])
			}
			return err
		})
	}
	require.NoError(w.b, group.Wait())
	require.EqualValues(w.b, len(latenciesOf(all)), w.version()-start)
	for _, done := range all {
		require.Equal(w.b, done.text, string(w.server.Admin().Do(http.MethodGet, "/repos/acme/files/file?path="+done.path, nil).Body))
	}
	return all
}

func (w *workspace) growTo(version int64) {
	w.writeWhile(writers, func(as *writer) bool { return len(as.latencies) == 0 || as.base < version })
}

func latenciesOf(all []*writer) (latencies []time.Duration) {
	for _, one := range all {
		latencies = append(latencies, one.latencies...)
	}
	return latencies
}

// milliseconds returns a percentile.
func milliseconds(latencies []time.Duration, percent int) float64 {
	return slices.Sorted(slices.Values(latencies))[(len(latencies)-1)*percent/100].Seconds() * 1000
}
