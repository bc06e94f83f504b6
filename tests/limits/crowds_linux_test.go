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

// crowd sends many requests at once. Each gets the verdict that it would get alone, or is told to come back.
func (c capped) crowd(size int, words string, send func(i int) (harness.Reply, error)) {
	require.NotEmpty(c.t, words, "every reply contains the empty string")
	var senders sync.WaitGroup
	served := make(chan int, size)
	for i := range size {
		senders.Go(func() {
			switch reply, err := send(i); {
			case !assert.NoError(c.t, err):
			case reply.Status == http.StatusTooManyRequests:
				assert.NotEmpty(c.t, reply.Header.Get("Retry-After"))
			default:
				assert.Contains(c.t, string(reply.Body), words)
				served <- i
			}
		})
	}
	senders.Wait()
	require.NotEmpty(c.t, served)
	c.stillServes()
}

func TestManyRequestsJustWithinTheLimits(t *testing.T) {
	for _, test := range []struct {
		name, path string
		size       int
		body       func() []byte
		words      string
	}{
		{"large submits", routes + "/submit", 12, func() []byte { return padded(63 * mib) }, "999999"},
		{"dense submits", routes + "/submit", 6, func() []byte { return dense(990_000) }, "invalid_request"},
		{"middling submits", routes + "/submit", 200, func() []byte { return dense(60_000) }, "invalid_request"},
	} {
		t.Run(test.name, func(t *testing.T) {
			onlyLong(t)
			c, body := newCapped(t), test.body()
			c.crowd(test.size, test.words, func(int) (harness.Reply, error) { return c.Try(http.MethodPost, test.path, body) })
		})
	}
	t.Run("files", func(t *testing.T) {
		onlyLong(t)
		c, body := newCapped(t), []byte(strings.Repeat("x", 4*mib))
		c.crowd(300, `"version"`, func(i int) (harness.Reply, error) {
			return c.Try(http.MethodPut, fmt.Sprintf("%s/file?path=%d.md", routes, i), body)
		})
	})
	t.Run("compressed fetches", func(t *testing.T) {
		c := newCapped(t)
		// Git reads no further than the request, which is padded to exactly the limit of 16 MiB.
		request := fetchRequest(c.head().Commit)
		body := gzipped(request + strings.Repeat("0", 16*mib-len(request)))
		fetcher := c.in(t)
		fetcher.Header.Set("Content-Encoding", "gzip")
		c.crowd(100, "NAK\nPACK", func(int) (harness.Reply, error) {
			return fetcher.Try(http.MethodPost, gitDoor+"/git-upload-pack", body)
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
			p.commit(p.nest("text", 9, 10, 1), "m")
			pushes = append(pushes, p.request())
		}
		c.crowd(len(pushes), "far more paths", func(i int) (harness.Reply, error) {
			return c.Try(http.MethodPost, fmt.Sprintf("/git/p%d/files.git/git-receive-pack", i), pushes[i])
		})
	})
}

// The kernel caps each process apart, so the test adds up Git's.
func TestManyPushesOfLargeDeltas(t *testing.T) {
	onlyLong(t)
	c := newCapped(t)
	p := c.newPack()
	p.swollenBlobs(1, 63*mib)
	body, done := p.request(), make(chan struct{})
	go func() {
		defer close(done)
		c.crowd(48, "ok refs/heads/main", func(int) (harness.Reply, error) { return c.Try(http.MethodPost, gitDoor+"/git-receive-pack", body) })
	}()
	peak, inherited := 0, false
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
