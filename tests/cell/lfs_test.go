package cell_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/blob/blobtest"
	"bothy.example/bothy/tests/harness"
)

// frontS3 starts a proxy to the cell's bucket, and returns its URL. It forwards the requests that answer leaves alone.
func frontS3(c *cell, answer func(http.ResponseWriter, *http.Request) bool) string {
	relay := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: c.s3.Address})
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !answer(w, r) {
			relay.ServeHTTP(w, r)
		}
	}))
	c.t.Cleanup(front.Close)
	return front.URL
}

// publicS3 returns the flag that makes clients reach the bucket through a proxy, which passes each request to inspect.
func publicS3(c *cell, inspect func(*http.Request)) (flag string) {
	return "--s3-public-endpoint=" + frontS3(c, func(_ http.ResponseWriter, r *http.Request) bool {
		inspect(r)
		return false
	})
}

// exchangeLargeFiles has a person and an agent each upload one, and download the other's.
func exchangeLargeFiles(t *testing.T, admin *harness.Client) {
	person := clone(t, admin, "acme")
	agent := checkout(t, admin, "acme")
	pushed := randomBinary()
	submitted := randomBinary()
	person.Write("pushed.png", pushed)
	commit(person, "Add a picture")
	person.Run("git", "push")
	agent.Write("submitted.png", submitted)
	agent.Run("bothy", "submit", "-m", "Add another")
	agent.Run("bothy", "get", "pushed.png")
	require.Equal(t, pushed, agent.Read("pushed.png"))

	person.Run("git", "lfs", "install", "--skip-smudge")
	person.Run("git", "pull")
	person.Run("git", "lfs", "pull")
	require.Equal(t, submitted, person.Read("submitted.png"))
}

func TestClientsGoStraightToS3WithNoCredentials(t *testing.T) {
	t.Parallel()
	var uploads, downloads atomic.Int64
	c := newCell(t)
	c.start(2, publicS3(c, func(r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"))
		map[string]*atomic.Int64{http.MethodPut: &uploads, http.MethodGet: &downloads}[r.Method].Add(1)
	}))
	exchangeLargeFiles(t, c.createAcme())
	require.EqualValues(t, 2, uploads.Load())
	require.EqualValues(t, 2, downloads.Load())
}

func TestRelayedClientsNeedOnlyOneHost(t *testing.T) {
	t.Parallel()
	c := newCell(t)
	c.start(2, "--relay-lfs", publicS3(c, func(r *http.Request) { t.Errorf("a client asked S3 to %s", r.Method) }))
	exchangeLargeFiles(t, c.createAcme())
}

func TestLinksThatExpireInAQueueAreReplaced(t *testing.T) {
	t.Parallel()
	// Clients treat a link that has less than five seconds left as expired.
	const lifetime, files = 9 * time.Second, 20
	var stall sync.Once
	var stalled atomic.Bool
	c := newCell(t)
	c.start(1, "--link-lifetime", lifetime.String(), publicS3(c, func(*http.Request) {
		stall.Do(func() { time.Sleep(lifetime + time.Second); stalled.Store(true) })
	}))
	admin := c.createAcme()
	admin.CreateProject("other")
	agent := checkout(t, admin, "acme")
	person := clone(t, admin, "other")
	contents := map[string]string{}
	for n := range files {
		name := fmt.Sprintf("%d.png", n)
		contents[name] = randomBinary()
		agent.Write(name, contents[name])
		person.Write(name, contents[name])
	}
	commit(person, "Add pictures")
	var both sync.WaitGroup
	both.Go(func() { agent.Run("bothy", "submit", "-m", "Add pictures") })
	both.Go(func() { person.Run("git", "push") })
	both.Wait()

	require.True(t, stalled.Load())
	for _, project := range []string{"acme", "other"} {
		reader := clone(t, admin, project)
		for name, content := range contents {
			require.Equal(t, content, reader.Read(name))
		}
	}
}

func TestWrongBytesAreNeverServedUnderAnID(t *testing.T) {
	t.Parallel()
	admin := newCell(t).start(1).createAcme()
	right, wrong := []byte(randomBinary()), []byte(randomBinary())
	object := models.LFSObject{OID: blob.DigestOf(right).SHA256, Size: int64(len(right))}
	batch := func(operation models.LFSBatchRequestOperation) (blob.Link, bool) {
		reply := admin.Do(http.MethodPost, route("acme", "lfs/batch"), models.LFSBatchRequest{Operation: operation, Objects: []models.LFSObject{object}})
		action, given := harness.Decode[models.LFSBatchReply](reply.Want(http.StatusOK)).Objects[0].Actions[string(operation)]
		return blob.Link{URL: action.Href, Header: action.Header}, given
	}
	upload, _ := batch("upload")
	sendWrongBytes := func() {
		for _, content := range [][]byte{wrong, right[:len(right)-1]} {
			require.NotEqual(t, http.StatusOK, blobtest.Follow(t, http.MethodPut, upload, content).Status)
		}
	}
	pointer := models.Submission{Changes: []models.Change{{Op: "put", Path: "picture.png", LFS: &object}}}

	sendWrongBytes()
	require.Contains(t, string(submit(admin, "acme", pointer).Want(http.StatusUnprocessableEntity).Body), "picture.png")
	_, served := batch("download")
	require.False(t, served)

	require.Equal(t, http.StatusOK, blobtest.Follow(t, http.MethodPut, upload, right).Status)
	submit(admin, "acme", pointer).Want(http.StatusOK)
	sendWrongBytes()
	download, _ := batch("download")
	require.Equal(t, right, blobtest.Follow(t, http.MethodGet, download, nil).Body)
}
