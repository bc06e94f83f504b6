package limits_test

import (
	"encoding/hex"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// beginRequest sends the start of a request, and then neither sends nor reads.
func (c cappedServer) beginRequest(method, path, rest string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(c.URL, "http://"))
	require.NoError(c.t, err)
	c.t.Cleanup(func() { conn.Close() })
	require.NoError(c.t, conn.SetDeadline(time.Now().Add(harness.Patience)))
	_, err = fmt.Fprintf(conn, "%s %s HTTP/1.1\r\nHost: bothy\r\nAuthorization: Bearer %s\r\n%s", method, path, c.Token, rest)
	require.NoError(c.t, err)
	return conn
}

func TestClientsThatStopSending(t *testing.T) {
	c := newCapped(t, "--stall-timeout=1s")
	var stalled []net.Conn
	for range 50 {
		stalled = append(stalled,
			c.beginRequest(http.MethodPost, routes+"/submit", "X-Unfinished"),
			c.beginRequest(http.MethodPost, routes+"/submit", "Content-Length: 60000000\r\n\r\n{"),
			c.beginRequest(http.MethodPost, gitRoutes+"/git-receive-pack", "Content-Length: 60000000\r\n\r\n00"))
	}
	c.requireRefusal("999999", func() harness.Reply {
		for _, conn := range stalled {
			_, err := io.ReadAll(conn)
			require.NoError(t, err, "the server hangs up")
		}
		return c.call(http.MethodPost, routes+"/submit", paddedSubmit(mib))
	})
}

// fetchRequest is the body with which Git asks for a commit and all its history.
func fetchRequest(commit string) string { return fmt.Sprintf("0032want %s\n00000009done\n", commit) }

// beginClones stores more data than a connection can buffer, and then starts clones whose replies nobody reads.
func (c cappedServer) beginClones(count int) (clones []net.Conn) {
	noise := make([]byte, 2*mib)
	source := rand.NewChaCha8([32]byte{})
	for i := range 5 {
		_, _ = source.Read(noise)
		c.call(http.MethodPut, fmt.Sprintf("%s/file?path=%d.md", routes, i), hex.EncodeToString(noise)).Want(http.StatusOK)
	}
	want := fetchRequest(c.head().Commit)
	for range count {
		clones = append(clones, c.beginRequest(http.MethodPost, gitRoutes+"/git-upload-pack", fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(want), want)))
	}
	require.Eventually(c.t, func() bool { return len(c.children()) == count }, harness.Patience, harness.Tick)
	return clones
}

func TestAClientThatStopsReading(t *testing.T) {
	onlyLong(t)
	c := newCapped(t, "--stall-timeout=2s")
	c.beginClones(1)
	require.Eventually(t, func() bool { return len(c.children()) == 0 }, harness.Patience, harness.Tick)
	c.requireStillServing()
}

func TestTooManyGitTransfers(t *testing.T) {
	onlyLong(t)
	c := newCapped(t, "--budget-patience=900ms")
	other := c.asAgent(models.CreateAgentTokenRequest{Agent: "other"})
	clones := c.beginClones(32)
	discover := gitRoutes + "/info/refs?service=git-upload-pack"
	other.call(http.MethodGet, discover, nil).Want(http.StatusOK)
	c.requireRefusal("share of the server's Git transfers", func() harness.Reply {
		return c.call(http.MethodGet, discover, nil).Want(http.StatusTooManyRequests)
	})
	clones[0].Close()
	c.call(http.MethodGet, discover, nil).Want(http.StatusOK)
}

func TestLargeHeadersCannotFillTheMemory(t *testing.T) {
	c := newCapped(t)
	var tiny strings.Builder
	for i := range 8000 {
		fmt.Fprintf(&tiny, "%x:\r\n", i)
	}
	statusOf := func(conn net.Conn) (status int) {
		_, _ = fmt.Fscanf(conn, "HTTP/1.1 %d", &status)
		return status
	}
	require.Equal(t, http.StatusRequestHeaderFieldsTooLarge, statusOf(c.beginRequest(http.MethodGet, routes+"/events", tiny.String()+"\r\n")))

	const clients = 300
	reader, statuses := c.asAgent(models.CreateAgentTokenRequest{Agent: "reader", ReadOnly: true}), map[int]int{}
	large := "X-Filler: " + strings.Repeat("x", 60_000) + "\r\n"
	for range clients {
		statuses[statusOf(reader.beginRequest(http.MethodGet, routes+"/events", large+"\r\n"))]++
	}
	require.Equal(t, map[int]int{http.StatusOK: 256, http.StatusTooManyRequests: clients - 256}, statuses)

	var unfinished []net.Conn
	for range clients {
		unfinished = append(unfinished, c.beginRequest(http.MethodGet, routes+"/head", large[:10_000]))
	}
	c.requireStillServing()
	clear(statuses)
	for _, conn := range unfinished {
		_, _ = io.WriteString(conn, "\r\n\r\n")
		statuses[statusOf(conn)]++
	}
	require.Positive(t, statuses[http.StatusOK])
	require.Positive(t, statuses[0], "the server has closed the oldest")
}
