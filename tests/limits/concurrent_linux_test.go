package limits_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

// sendAtOnce sends many requests concurrently. Each must get either the reply that it would get alone, which
// contains wantText, or a 429 that says when to retry.
func (c cappedServer) sendAtOnce(size int, wantText string, send func(i int) (harness.Reply, error)) {
	require.NotEmpty(c.t, wantText, "every reply contains the empty string")
	var senders sync.WaitGroup
	served := make(chan int, size)
	for i := range size {
		senders.Go(func() {
			switch reply, err := send(i); {
			case !assert.NoError(c.t, err):
			case reply.Status == http.StatusTooManyRequests:
				assert.NotEmpty(c.t, reply.Header.Get("Retry-After"))
			default:
				assert.Contains(c.t, string(reply.Body), wantText)
				served <- i
			}
		})
	}
	senders.Wait()
	require.NotEmpty(c.t, served)
	c.requireStillServing()
}

func TestManyRequestsJustWithinTheLimits(t *testing.T) {
	for _, test := range []struct {
		name, path string
		size       int
		body       func() []byte
		wantText   string
	}{
		{"large submits", routes + "/submit", 12, func() []byte { return paddedSubmit(63 * mib) }, "999999"},
		{"dense submits", routes + "/submit", 6, func() []byte { return denseSubmit(990_000) }, "invalid_request"},
		{"middling submits", routes + "/submit", 200, func() []byte { return denseSubmit(60_000) }, "invalid_request"},
	} {
		t.Run(test.name, func(t *testing.T) {
			onlyLong(t)
			c := newCapped(t)
			body := test.body()
			c.sendAtOnce(test.size, test.wantText, func(int) (harness.Reply, error) { return c.Try(http.MethodPost, test.path, body) })
		})
	}
	t.Run("files", func(t *testing.T) {
		onlyLong(t)
		c := newCapped(t)
		body := []byte(strings.Repeat("x", 4*mib))
		c.sendAtOnce(300, `"version"`, func(i int) (harness.Reply, error) {
			return c.Try(http.MethodPut, fmt.Sprintf("%s/file?path=%d.md", routes, i), body)
		})
	})
	t.Run("compressed fetches", func(t *testing.T) {
		c := newCapped(t)
		// Git reads no further than the request, which is padded to exactly the limit of 16 MiB.
		request := fetchRequest(c.head().Commit)
		body := gzipped(request + strings.Repeat("0", 16*mib-len(request)))
		fetcher := c.forSubtest(t)
		fetcher.Header.Set("Content-Encoding", "gzip")
		c.sendAtOnce(100, "NAK\nPACK", func(int) (harness.Reply, error) {
			return fetcher.Try(http.MethodPost, gitRoutes+"/git-upload-pack", body)
		})
	})
	t.Run("nested trees in many repositories", func(t *testing.T) {
		onlyLong(t)
		c := newCapped(t)
		var pushes [][]byte
		for i := range 8 {
			c.CreateProject(fmt.Sprint("p", i))
			p := c.newPack()
			p.old = harness.Decode[struct{ Commit string }](c.Do(http.MethodGet, fmt.Sprintf("/repos/p%d/files/head", i), nil)).Commit
			p.tip = p.old
			p.commit(p.nestedTrees("text", 9, 10, 1), "m")
			pushes = append(pushes, p.request())
		}
		c.sendAtOnce(len(pushes), "far more paths", func(i int) (harness.Reply, error) {
			return c.Try(http.MethodPost, fmt.Sprintf("/git/p%d/files.git/git-receive-pack", i), pushes[i])
		})
	})
}

// The kernel caps each process separately, so the test adds up the memory of Git's processes itself.
func TestManyPushesOfLargeDeltas(t *testing.T) {
	onlyLong(t)
	c := newCapped(t)
	p := c.newPack()
	p.addLargeBlobs(1, 63*mib)
	body := p.request()
	done := make(chan struct{})
	go func() {
		defer close(done)
		c.sendAtOnce(48, "ok refs/heads/main", func(int) (harness.Reply, error) { return c.Try(http.MethodPost, gitRoutes+"/git-receive-pack", body) })
	}()
	peak := 0
	inherited := false
	for {
		select {
		case <-done:
			t.Logf("Git's processes peaked at %d MiB in all", peak/mib)
			assert.True(t, inherited, "the cap holds for children")
			assert.Positive(t, peak, "the test saw Git's processes")
			assert.Less(t, peak, memoryCap/2)
			return
		case <-time.After(harness.Tick):
		}
		total := 0
		for _, pid := range c.children() {
			total += statusBytes(pid, "RssAnon")
			limits, _ := os.ReadFile(fmt.Sprintf("/proc/%d/limits", pid)) // It may have ended.
			inherited = inherited || strings.Contains(string(limits), fmt.Sprint(memoryCap))
		}
		peak = max(peak, total)
	}
}
