//go:build linux

package bench_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	mathrand "math/rand/v2"
	"net/http"
	"slices"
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

// workspace is a server that is called directly, because the harness's load balancer would otherwise be timed too.
type workspace struct {
	b      *testing.B
	server *harness.Server
	admin  *harness.Client
	client *http.Client
}

// newServer starts the release build, unless it is given flags for tests, which that build lacks.
func newServer(b *testing.B, testFlags ...string) *workspace {
	options := harness.Options{Flags: testFlags}
	if len(testFlags) > 0 {
		options.Build = harness.TestHooks
	}
	return serverWith(b, options)
}

func serverWith(b *testing.B, options harness.Options) *workspace {
	server := harness.Start(b, options)
	w := &workspace{b, server, harness.NewClient(b, server.Direct(), server.AdminToken()), &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: writers}}}
	b.Cleanup(w.client.CloseIdleConnections)
	return w
}

// newWorkspace starts a server with the project acme, which holds 1,000 small files.
func newWorkspace(b *testing.B, testFlags ...string) *workspace {
	w := newServer(b, testFlags...)
	w.seed("acme", workspaceFiles)
	return w
}

// seed creates a project whose version 1 holds so many notes.
func (w *workspace) seed(project string, notes int) {
	w.admin.CreateProject(project)
	var seed models.Submission
	for n := range notes {
		seed.Changes = append(seed.Changes, models.Change{Op: models.ChangeOpPut, Path: note(n), Text: new(noteText(note(n)))})
	}
	require.NoError(w.b, w.callOn(project, http.MethodPost, "/submit", seed, nil))
}

func note(n int) string { return fmt.Sprintf("folder-%d/note-%d.md", n%20, n) }

// noteText returns about a kilobyte of made-up words that depend only on the message, and that compress as prose
// does.
func noteText(message string) string {
	const syllables = "thanerinesontiteenorattoisaritalstntngseasouleveof"
	random := mathrand.New(mathrand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(message))), 0))
	text := append(make([]byte, 0, 1100), "# "+message+"\n"...)
	for words := 1; len(text) < 1000; words++ {
		// Small numbers come often, as common words do.
		for word := 1 + random.IntN(1+random.IntN(1+random.IntN(4000))); word > 0; word /= 25 {
			text = append(text, syllables[word%25*2:][:2]...)
		}
		text = append(text, ' ')
		if words%12 == 0 {
			text[len(text)-1] = '\n'
		}
	}
	return string(append(text, '\n'))
}

func (w *workspace) call(method, route string, body, into any) error {
	return w.callOn("acme", method, route, body, into)
}

func (w *workspace) callOn(project, method, route string, body, into any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(method, w.server.Direct()+"/api/v1/repos/"+project+"/files"+route, bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + w.admin.Token}, "Idempotency-Key": {rand.Text()}}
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

// put rewrites the author's file on the version that it last wrote.
func (w *workspace) put(project string, writer *author, message string) error {
	var result struct{ Version int64 }
	err := w.callOn(project, http.MethodPost, "/submit", models.Submission{
		Base: &writer.base, OnStale: models.OnStaleReplay, Message: message, Changes: []models.Change{{Op: models.ChangeOpPut, Path: writer.path, Text: new(noteText(message))}},
	}, &result)
	writer.base = max(writer.base, result.Version)
	return err
}

func (w *workspace) write(writer *author) error {
	began := time.Now()
	err := w.put("acme", writer, writer.next())
	writer.landed(time.Since(began))
	return err
}

// writeWhile runs count writers for as long as more returns true, and then checks that every acknowledged write is
// in the repository.
func (w *workspace) writeWhile(count int, more func(*author) bool) []*author {
	start := w.version()
	all := make([]*author, count)
	var group errgroup.Group
	for n := range all {
		all[n] = &author{path: note(n), base: start}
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
	w.writeWhile(writers, func(writer *author) bool { return len(writer.latencies) == 0 || writer.base < version })
}

func latenciesOf(all []*author) (latencies []time.Duration) {
	for _, one := range all {
		latencies = append(latencies, one.latencies...)
	}
	return latencies
}

// milliseconds returns a percentile of the latencies, in milliseconds.
func milliseconds(latencies []time.Duration, percent int) float64 {
	return slices.Sorted(slices.Values(latencies))[(len(latencies)-1)*percent/100].Seconds() * 1000
}
