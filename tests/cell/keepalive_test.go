package cell_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// idleTimeout is shorter than the time between an event stream's comment lines.
const idleTimeout = 12 * time.Second

// slowGit is the server's git. At the step that the file "slow" names, it waits until the balancer has passed on
// two more pieces of a reply. So a request ends only if its keepalives get through, however slow the machine is.
const slowGit = `#!/bin/sh
here=$(dirname "$0") step=$1
[ "$1" = git ] && shift && step=$1
if [ "$step" = "$(cat "$here/slow")" ]; then
	enough=$(($(wc -c < "$here/heard") + 2))
	while [ -e "$here/heard" ] && [ "$(wc -c < "$here/heard")" -lt $enough ]; do sleep 0.02; done
	[ -e "$here/broken" ] && exit 1
fi
exec %q -c uploadpack.keepAlive=1 -c uploadpack.packObjectsHook="$0" "$@"
`

// startBalancer relays connections to a server, and drops one on which the server is silent for idleTimeout.
// It writes a byte to heard for each piece that it passes to a client.
func startBalancer(t *testing.T, serverURL string, heard io.Writer) (url string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	relay := func(client net.Conn) {
		defer client.Close()
		server, err := net.Dial("tcp", strings.TrimPrefix(serverURL, "http://"))
		if err != nil {
			return
		}
		go func() {
			defer server.Close()
			_, _ = io.Copy(server, client)
		}()
		for piece := make([]byte, 64<<10); server.SetReadDeadline(time.Now().Add(idleTimeout)) == nil; {
			n, err := server.Read(piece)
			if err != nil {
				return
			}
			_, _ = heard.Write([]byte{0})
			_, _ = client.Write(piece[:n])
		}
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(client)
		}
	}()
	return "http://" + listener.Addr().String()
}

func TestSlowRequestsOutlastAnIdleTimeout(t *testing.T) {
	t.Parallel()
	dir, model := t.TempDir(), harness.NewModel(t)
	put := func(name, content string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700))
	}
	put("git", fmt.Sprintf(slowGit, testenv.Program(t, "git", "install Git")))
	put("slow", "")
	heard, err := os.Create(filepath.Join(dir, "heard"))
	require.NoError(t, err)
	defer heard.Close()

	// The proxy forwards every request to the one replica. No worker runs, so documents stay pending.
	c := newCell(t, append(model.Flags, "--keepalive-interval=30ms")...)
	c.options.Env = append(c.options.Env, "PATH="+dir+":"+os.Getenv("PATH"))
	control := c.process(nil, "--roles", "control")
	c.process(nil, "--roles", "git", "--control-url", control.URL, "--public-url", c.front.URL)
	proxy := c.process(c.front, "--roles", "proxy", "--control-url", control.URL)
	eventually(t, "the cell registers", func() bool {
		return proxy.Admin().Do(http.MethodPost, "/projects", map[string]string{"name": "acme"}).Status == http.StatusCreated
	})
	submit(proxy.Admin(), "acme", appendLine("a.md", "one")).Want(http.StatusOK)
	admin := harness.NewClient(t, startBalancer(t, proxy.Direct(), heard), proxy.AdminToken())
	open := func(t *testing.T, method, path, body string) *bufio.Reader {
		request, err := http.NewRequestWithContext(t.Context(), method, admin.URL+path, strings.NewReader(body))
		require.NoError(t, err)
		request.Header = http.Header{"Authorization": {"Bearer " + admin.Token}, "Content-Type": {"application/json"}, "Accept": {"text/event-stream"}}
		reply, err := http.DefaultTransport.RoundTrip(request)
		require.NoError(t, err)
		t.Cleanup(func() { reply.Body.Close() })
		require.Equal(t, http.StatusOK, reply.StatusCode)
		return bufio.NewReader(reply.Body)
	}
	requireStart := func(t *testing.T, want string, body *bufio.Reader) {
		got, err := body.Peek(len(want))
		require.NoError(t, err)
		require.Equal(t, want, string(got))
	}

	for _, clone := range []struct{ slow, protocol, progress string }{
		{"upload-pack", "0", "--progress"}, {"upload-pack", "2", "--quiet"}, {"pack-objects", "0", "--quiet"}, {"pack-objects", "2", "--progress"},
	} {
		t.Run(fmt.Sprint("clone ", clone), func(t *testing.T) {
			put("slow", clone.slow)
			sandbox := harness.NewSandbox(t, admin)
			sandbox.Run("git", "-c", "protocol.version="+clone.protocol, "clone", clone.progress, admin.GitURL("acme"), ".")
			assert.Equal(t, "one\n", sandbox.Read("a.md"))
		})
	}

	t.Run("push", func(t *testing.T) {
		put("slow", "index-pack")
		sandbox := harness.NewSandbox(t, admin)
		commit := func(path, content string) {
			sandbox.Write(path, content)
			sandbox.Run("git", "add", "--force", ".")
			sandbox.Run("git", "commit", "-m", "Add "+path)
		}
		sandbox.Run("git", "clone", admin.GitURL("acme"), ".")
		noise := make([]byte, 200_000)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
		commit("large.md", fmt.Sprintf("%x\n", noise))
		assert.Contains(t, sandbox.Run("git", "-c", "http.postBuffer=65536", "push"), "Landed as version 2")

		commit("plain.md", "without side-band\n")
		ids := strings.Fields(sandbox.Run("git", "rev-parse", "HEAD~", "HEAD"))
		command := ids[0] + " " + ids[1] + " refs/heads/main\x00report-status"
		pack := sandbox.Run("sh", "-c", `printf 'HEAD\n^HEAD~\n' | git pack-objects -q --revs --stdout`)
		status, err := io.ReadAll(open(t, http.MethodPost, "/git/acme/files.git/git-receive-pack", fmt.Sprintf("%04x%s0000%s", 4+len(command), command, pack)))
		require.NoError(t, err)
		assert.Equal(t, "000eunpack ok\n0017ok refs/heads/main\n0000", string(status))

		commit("_parsed/x.txt", "reserved\n")
		_, err = sandbox.Try("git", "push", "--quiet")
		assert.ErrorContains(t, err, "reserved name")
	})

	t.Run("a late failure reaches Git's user", func(t *testing.T) {
		put("slow", "upload-pack")
		put("broken", "")
		for _, protocol := range []string{"0", "2"} {
			_, err := harness.NewSandbox(t, admin).Try("git", "-c", "protocol.version="+protocol, "ls-remote", admin.GitURL("acme"))
			assert.ErrorContains(t, err, "remote error: ")
		}
	})

	t.Run("events", func(t *testing.T) {
		requireStart(t, "id: 3\n\n:\n\n\n", open(t, http.MethodGet, "/api/v1"+route("acme", "events"), ""))
	})

	t.Run("ask", func(t *testing.T) {
		model.Will(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		body := open(t, http.MethodPost, "/api/v1"+route("acme", "ask"), `{"question": "What is one?"}`)
		for comments := 0; comments < 3; {
			line, err := body.ReadString('\n')
			require.NoError(t, err)
			comments += strings.Count("\n"+line, "\n:\n")
		}
	})

	t.Run("MCP", func(t *testing.T) {
		admin.Do(http.MethodPut, route("acme", "file?path=letter.rtf"), `{\rtf1 Dear Mira}`).Want(http.StatusOK)
		body := open(t, http.MethodPost, "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read","arguments":{"path":"letter.rtf","parsed":true}}}`)
		requireStart(t, "   ", body)
		c.process(nil, "--roles", "worker")
		var answer struct {
			Result struct{ Content []struct{ Text string } }
		}
		require.NoError(t, json.NewDecoder(body).Decode(&answer))
		assert.NotEmpty(t, answer.Result.Content)
	})
}
