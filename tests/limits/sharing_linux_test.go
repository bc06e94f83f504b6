package limits_test

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

// noise returns lines of text that compress to no less than half their size.
func noise(seed, size int) string {
	random := make([]byte, size/2)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(random)
	text := []byte(hex.EncodeToString(random))
	for i := 99; i < len(text); i += 100 {
		text[i] = '\n'
	}
	return string(text)
}

// beginReads sends requests whose replies nobody reads past the status, and counts those statuses.
func (c cappedServer) beginReads(count int, route func(i int) string) (statuses map[int]int) {
	var conns []net.Conn
	for i := range count {
		conns = append(conns, c.beginRequest(http.MethodGet, routes+route(i), "\r\n"))
	}
	statuses = map[int]int{}
	for _, conn := range conns {
		var status int
		_, err := fmt.Fscanf(bufio.NewReaderSize(conn, 16), "HTTP/1.1 %d", &status)
		require.NoError(c.t, err)
		statuses[status]++
	}
	return statuses
}

func TestReadersThatStallCannotFillTheMemory(t *testing.T) {
	const files, size = 8, 8 * mib
	onBothBackends(t, func(t *testing.T, c cappedServer) {
		c.call(http.MethodPatch, routes+"/contract", fmt.Sprintf(`{"max_inline_bytes": %d}`, size)).Want(http.StatusOK)
		for i := range files {
			c.call(http.MethodPut, fmt.Sprintf("%s/file?path=%d.md", routes, i), noise(i, size)).Want(http.StatusOK)
		}
		c.CreateProject("other")
		c.Do(http.MethodPut, "/repos/other/files/file?path=a.md", noise(0, 4*mib)).Want(http.StatusOK)

		for name, route := range map[string]func(int) string{
			"files":     func(i int) string { return fmt.Sprintf("/file?path=%d.md", i%files) },
			"snapshots": func(i int) string { return fmt.Sprint("/snapshot?from=", i%2) },
			"diffs":     func(int) string { return "/diff?from=0" },
			"blames":    func(i int) string { return fmt.Sprintf("/blame?path=%d.md", i%files) },
			"searches":  func(int) string { return "/search?q=zz" },
		} {
			t.Run(name, func(t *testing.T) {
				if name != "files" {
					onlyLong(t)
				}
				c := c.forSubtest(t)
				statuses := c.asAgent(models.CreateAgentTokenRequest{Agent: "reader", ReadOnly: true}).beginReads(400, route)
				assert.Positive(t, statuses[http.StatusOK])
				assert.Equal(t, 400, statuses[http.StatusOK]+statuses[http.StatusTooManyRequests], statuses)

				assert.Len(t, c.call(http.MethodGet, routes+"/file?path=0.md", nil).Want(http.StatusOK).Body, size)
				assert.Len(t, c.Do(http.MethodGet, "/repos/other/files/file?path=a.md", nil).Want(http.StatusOK).Body, 4*mib)
				c.requireStillServing()
			})
		}
	}, "--budget-patience=2s")
}

func TestAStalledReaderIsCutOffWhenItsMemoryIsNeeded(t *testing.T) {
	onlyLong(t)
	const size = 32 * mib
	c := newCapped(t)
	c.call(http.MethodPatch, routes+"/contract", fmt.Sprintf(`{"max_inline_bytes": %d}`, size)).Want(http.StatusOK)
	c.call(http.MethodPut, routes+"/file?path=a.md", strings.Repeat("x", size)).Want(http.StatusOK)
	var stalled []io.Reader
	for range 3 {
		reply, err := http.ReadResponse(bufio.NewReader(c.beginRequest(http.MethodGet, routes+"/file?path=a.md", "\r\n")), nil)
		require.NoError(t, err)
		defer reply.Body.Close()
		stalled = append(stalled, reply.Body)
	}
	assert.Len(t, c.call(http.MethodGet, routes+"/file?path=a.md", nil).Want(http.StatusOK).Body, size)
	_, err := io.Copy(io.Discard, stalled[0])
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
}

// growLogs makes the large files 0.log, 1.log and so on, and appends to all of them in each version.
func (c cappedServer) growLogs(repo string, logs, versions int) {
	for i := range logs {
		c.Do(http.MethodPut, fmt.Sprintf("%s/file?path=%d.log", repo, i), noise(i, mib+1000)).Want(http.StatusOK)
	}
	for range versions {
		c.Do(http.MethodPost, repo+"/submit", repeatedChanges(logs, `{"op": "append", "path": "%d.log", "text": "more\n"}`)).Want(http.StatusOK)
	}
}

func TestOneProjectsBlamesDoNotHoldUpAnothersDiff(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c cappedServer) {
		const blames = 16
		c.growLogs("/repos/acme/files", blames, 16)
		c.CreateProject("other")
		c.growLogs("/repos/other/files", 1, 1)
		agent := c.asAgent(models.CreateAgentTokenRequest{Agent: "bot"})
		answered := make(chan error, blames)
		for i := range blames {
			conn := agent.beginRequest(http.MethodGet, fmt.Sprintf("%s/blame?path=%d.log", routes, i), "\r\n")
			go func() { _, err := conn.Read(make([]byte, 1)); answered <- err }()
		}
		require.NoError(t, <-answered)
		c.Do(http.MethodGet, "/repos/other/files/diff", nil).Want(http.StatusOK)
		assert.Less(t, len(answered), blames/2, "the diff waited in line behind the blames")
	})
}

func TestWorkStopsAtItsTimeLimit(t *testing.T) {
	c := newCapped(t, "--work-limit=1ns")
	c.growLogs("/repos/acme/files", 1, 2)
	for _, request := range [][3]string{
		{http.MethodGet, "/blame?path=0.log"}, {http.MethodGet, "/diff"}, {http.MethodGet, "/search?q=zz"}, {http.MethodGet, "/explore?q=zz"},
		{http.MethodPost, "/revert", `{"version": 2}`},
	} {
		c.requireRefusal("stopped at the limit of 1ns of work", func() harness.Reply {
			return c.call(request[0], routes+request[1], request[2]).Want(http.StatusRequestEntityTooLarge)
		})
	}
}

func TestSmallWritesToLargeFilesInManyRepositories(t *testing.T) {
	onlyLong(t)
	const repos, files = 12, 50
	c := newCapped(t)
	for i := range repos {
		c.Do(http.MethodPost, "/projects/acme/repos", fmt.Sprintf(`{"name": "r%d"}`, i)).Want(http.StatusCreated)
		p := c.newPack()
		p.old = harness.Decode[models.Head](c.Do(http.MethodGet, fmt.Sprintf("/repos/acme/r%d/head", i), nil)).Commit
		p.tip = p.old
		p.commit(p.nestedTrees(strings.Repeat("x", 4_000_000), 1, files, 3), "One text under many names")
		require.Contains(t, string(c.call(http.MethodPost, fmt.Sprintf("/git/acme/r%d.git/git-receive-pack", i), p.request()).Body), "Landed")
	}
	body := repeatedChanges(files, `{"op": "append", "path": "%03[1]d", "text": "%[1]d"}`)
	c.sendAtOnce(repos, `"version"`, func(i int) (harness.Reply, error) {
		return c.Try(http.MethodPost, fmt.Sprintf("/api/v1/repos/acme/r%d/submit", i), body)
	})
}
