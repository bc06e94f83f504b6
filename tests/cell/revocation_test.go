package cell_test

import (
	"bufio"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// transfer is a request whose client has gone silent halfway.
type transfer struct {
	t       *testing.T
	replies *bufio.Reader
}

// begin sends a request's head and waits for the first reply, which for an upload says to go on.
func begin(t *testing.T, method, address, secret string, size int) (transfer, *http.Response) {
	target, err := url.Parse(address)
	require.NoError(t, err)
	conn, err := net.Dial("tcp", target.Host)
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(harness.Patience)))
	fmt.Fprintf(conn, "%s %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n", method, target.RequestURI(), target.Host, secret)
	if size > 0 {
		fmt.Fprintf(conn, "Content-Length: %d\r\nExpect: 100-continue\r\n", size)
	}
	fmt.Fprint(conn, "\r\n")
	begun := transfer{t, bufio.NewReader(conn)}
	first := begun.next()
	require.Less(t, first.StatusCode, http.StatusMultipleChoices)
	if size > 0 {
		fmt.Fprint(conn, "00ff") // In a push, this starts a line of 255 bytes.
	}
	return begun, first
}

func (x transfer) next() *http.Response {
	reply, err := http.ReadResponse(x.replies, nil)
	require.NoError(x.t, err)
	return reply
}

func TestARevokedRunLosesAllThatItHolds(t *testing.T) {
	t.Parallel()
	t.Run("on one machine", func(t *testing.T) {
		t.Parallel()
		server := harness.Start(t, harness.Options{})
		server.Admin().CreateProject("acme")
		revokeARun(t, server.Admin(), server)
	})
	t.Run("on a cell apart from its control plane", func(t *testing.T) {
		t.Parallel()
		f := newFleet(t)
		c := newCell(t, "--cell", "east", "--roles", "proxy,git", "--relay-lfs", "--control-url", f.control.URL)
		c.options.Env = append(c.options.Env, "BOTHYD_CELL_TOKEN="+f.admin.CreateCellToken("east"))
		c.start(2)
		f.admin.CreateProject("acme")
		holder := revokeARun(t, f.admin, c.replicas...)

		f.control.Kill()
		submit(holder, "acme", appendLine("a.md", "late")).Want(http.StatusUnauthorized)
		for _, replica := range c.replicas {
			replica.Restart()
		}
		submit(holder, "acme", appendLine("a.md", "late")).Want(http.StatusUnauthorized)
	})
}

//nolint:bodyclose // The connections are closed when the test ends.
func revokeARun(t *testing.T, admin *harness.Client, replicas ...*harness.Server) (holder *harness.Client) {
	const size = 32 << 20 // This is more than the sockets can buffer.
	admin.Do(http.MethodPut, route("acme", "file?path=big.bin"), "\x00"+strings.Repeat(rand.Text(), size/26)).Want(http.StatusOK)
	token := admin.CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "bot"})
	credential := replicas[0].As(token.Token).Locate("acme/files").Credential
	holder = replicas[0].As(credential)
	bystander := replicas[0].As(admin.Locate("acme/files").Credential)

	// Each replica is tried, so that some requests are relayed and some are not.
	var uploads []transfer
	var streams []*http.Response
	for _, replica := range replicas {
		api := replica.Direct() + "/api/v1"
		for _, secret := range []string{credential, token.Token} {
			for _, size := range []int{100, size} {
				upload, _ := begin(t, http.MethodPut, api+route("acme", "file?path=late.bin"), secret, size)
				uploads = append(uploads, upload)
			}
			push, _ := begin(t, http.MethodPost, replica.Direct()+"/git/acme/files.git/git-receive-pack", secret, 100)
			_, events := begin(t, http.MethodGet, api+route("acme", "events"), secret, 0)
			uploads, streams = append(uploads, push), append(streams, events)
		}
	}
	direct := func(link string) string { return replicas[0].Direct() + link[strings.Index(link, "/blobs/"):] }
	downloadLink := direct(holder.Do(http.MethodGet, route("acme", "file?path=big.bin"), nil).Header.Get("Location"))
	_, download := begin(t, http.MethodGet, downloadLink, "", 0)
	batch := fmt.Sprintf(`{"operation": "upload", "objects": [{"oid": "%x", "size": 100}]}`, sha256.Sum256(nil))
	links := harness.Decode[models.LFSBatchReply](holder.Do(http.MethodPost, route("acme", "lfs/batch"), batch).Want(http.StatusOK))
	byLink, _ := begin(t, http.MethodPut, direct(links.Objects[0].Actions["upload"].Href), "", 100)

	admin.Do(http.MethodDelete, "/projects/acme/tokens/"+token.ID, nil).Want(http.StatusNoContent)
	revoked := time.Now()

	for i, upload := range uploads {
		assert.Equal(t, http.StatusUnauthorized, upload.next().StatusCode, "upload %d", i)
	}
	assert.Equal(t, http.StatusForbidden, byLink.next().StatusCode)
	for _, events := range streams {
		_, err := io.ReadAll(events.Body)
		assert.NoError(t, err)
	}
	t.Logf("uploads and streams ended after %v", time.Since(revoked))
	eventually(t, "the download is cut off", func() bool { return strings.Contains(replicas[0].Log(), `"aborted":true`) })
	_, err := io.Copy(io.Discard, download.Body)
	assert.Error(t, err)

	submit(holder, "acme", appendLine("a.md", "late")).Want(http.StatusUnauthorized)
	for _, link := range []string{downloadLink, strings.Replace(downloadLink, "holder=", "x=", 1)} {
		reply, err := harness.NewClient(t, link, "").Try(http.MethodGet, "", nil)
		require.NoError(t, err)
		reply.Want(http.StatusForbidden)
	}
	require.EqualValues(t, 2, harness.Decode[models.WriteResult](submit(bystander, "acme", appendLine("a.md", "mine")).Want(http.StatusOK)).Version)
	return holder
}

func TestAnUploadEndsWhenItsTokenExpires(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	server.Admin().CreateProject("acme")
	token := server.Admin().CreateAgentToken("acme", models.CreateAgentTokenRequest{Agent: "bot", TTLSeconds: 5})
	credential := server.As(token.Token).Locate("acme/files").Credential
	upload, _ := begin(t, http.MethodPut, server.Direct()+"/api/v1"+route("acme", "file?path=late.md"), credential, 100) //nolint:bodyclose // It has no body.
	assert.Equal(t, http.StatusUnauthorized, upload.next().StatusCode)                                                   //nolint:bodyclose // The connection is closed when the test ends.
}
