package mcp_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

const (
	initialize = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
	discover   = `{"jsonrpc":"2.0","id":%d,"method":"server/discover","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientInfo":{"name":"test","version":"1"},"io.modelcontextprotocol/clientCapabilities":{}}}}`
)

func toolCall(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

func TestPipedLines(t *testing.T) {
	d := door{Server: harness.Start(t, harness.Options{})}
	d.Admin().CreateProject("piped")
	pipe := func(lines ...string) string {
		command := d.command(t, d.AdminToken())
		command.Stdin = strings.NewReader(strings.Join(lines, "\r\n"))
		output, err := command.Output()
		require.NoError(t, err)
		for line := range strings.Lines(string(output)) {
			require.True(t, json.Valid([]byte(line)), line)
		}
		return string(output)
	}
	var many []string
	for id := range 200 {
		many = append(many, fmt.Sprintf(discover, id))
	}
	assert.Equal(t, 200, strings.Count(pipe(many...), "supportedVersions"))

	output := pipe("\uFEFF"+fmt.Sprintf(initialize, "2025-03-26"), `{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		"not JSON", "", `{"jsonrpc":"2.0","id":1,`, "\xff\x00", "[]", "7", `{"id":2,"method":"ping"}`, `{"jsonrpc":"2.0","id":99,"result":{}}`,
		toolCall(3, "write", `{"path":"huge.md","text":"`+strings.Repeat("x", 17<<20)+`"}`),
		`[{"jsonrpc":"2.0","id":4,"method":"ping"}, {"jsonrpc":"2.0","id":4,"method":"ping"}, 1]`,
		toolCall(5, "list", "{}"), `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":5}}`,
		`{"jsonrpc":"2.0","id":6,"method":"unknown"}`, `{"jsonrpc":"2.0","id":7,"method":"tools/call"}`,
		toolCall(8, "write", `{"path":"a.md","text":"a"}`))
	assert.Equal(t, 3, strings.Count(output, "-32700"))
	assert.Regexp(t, `not a JSON-RPC 2.0 message"},"id":2,`, output)
	assert.Regexp(t, `longer than 16 MiB.*"id":3,`, output)
	assert.Regexp(t, `(?m)^\[.*still under way.*not a JSON-RPC.*"id":4,"result".*\]$`, output)
	assert.Contains(t, output, `"id":6,"error"`)
	assert.Contains(t, output, `"id":7,"error"`)
	assert.Contains(t, output, "Saved as version 1.")
}

// post sends a body to /mcp, with headers given as names and values.
func post(t *testing.T, server *harness.Server, body io.Reader, headers ...string) (int, string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.Direct()+"/mcp", body)
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	reply, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	assert.Empty(t, reply.Header.Get("Mcp-Session-Id"))
	return reply.StatusCode, string(text)
}

func TestHTTP(t *testing.T) {
	server := harness.Start(t, harness.Options{Flags: []string{"--cors-origin", "https://chat.example", "--public-url", "https://bothy.example"}})
	a := door{server, true}.newAgent(t, "acme")
	a.ok("write", args{"path": "plan.md", "text": "The plan\n"})
	send := func(t *testing.T, body string, headers ...string) (int, string) {
		return post(t, server, strings.NewReader(body), append([]string{"Authorization", "Bearer " + a.token.Token}, headers...)...)
	}
	read := toolCall(1, "read", `{"path":"plan.md"}`)

	t.Run("older revisions", func(t *testing.T) {
		for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"} {
			_, reply := send(t, fmt.Sprintf(initialize, revision))
			assert.Contains(t, reply, `"protocolVersion":"`+revision)
			status, _ := send(t, `{"jsonrpc":"2.0","method":"notifications/initialized"}`, "Mcp-Protocol-Version", revision)
			assert.Equal(t, http.StatusAccepted, status)
			_, reply = send(t, read, "Mcp-Protocol-Version", revision)
			assert.Contains(t, reply, "The plan")
		}
		stream, err := server.As(a.token.Token).Try("GET", "/mcp", nil)
		require.NoError(t, err)
		assert.Equal(t, http.StatusMethodNotAllowed, stream.Status)
	})
	t.Run("origins", func(t *testing.T) {
		for _, c := range []struct {
			host, origin string
			want         int
		}{
			{"behind-a-proxy.example", "", 200}, {"", "https://chat.example", 200}, {"", "https://bothy.example", 200}, {"localhost:7420", "http://localhost:7420", 200},
			{"", "https://other.example", 403}, {"", "null", 403}, {"rebound.example", "http://rebound.example", 403}, {"localhost:7420", "http://localhost:3000", 403},
		} {
			status, _ := send(t, read, "Host", c.host, "Origin", c.origin, "X-Forwarded-Proto", "https")
			assert.Equal(t, c.want, status, c)
		}
	})
	t.Run("only a bearer token counts", func(t *testing.T) {
		cookie, _, _ := strings.Cut(server.As("").Do("POST", "/session", models.SignInRequest{Token: server.AdminToken()}).Header.Get("Set-Cookie"), ";")
		require.NotEmpty(t, cookie)
		credential := server.As(a.token.Token).Locate("acme/files").Credential
		for _, headers := range [][]string{{}, {"Cookie", cookie}, {"Authorization", "Bearer nonsense é"}, {"Authorization", "Bearer bothy_x"}, {"Authorization", "Bearer " + credential}} {
			status, _ := post(t, server, strings.NewReader(read), headers...)
			assert.Equal(t, http.StatusUnauthorized, status, headers)
		}
	})
	t.Run("limits", func(t *testing.T) {
		write := func(size int) string {
			return toolCall(1, "write", `{"path":"big.txt","text":"`+strings.Repeat(`A line\n`, size/8)+`"}`)
		}
		status, _ := send(t, write(8<<20))
		assert.Equal(t, http.StatusRequestEntityTooLarge, status)
		status, _ = post(t, server, io.MultiReader(strings.NewReader(write(8<<20))), "Authorization", "Bearer "+a.token.Token)
		assert.Equal(t, http.StatusRequestEntityTooLarge, status, "with no length")
		status, _ = send(t, "["+strings.Repeat(read+",", 16)+read+"]")
		assert.Equal(t, http.StatusRequestEntityTooLarge, status)
		status, _ = send(t, "not JSON")
		assert.Equal(t, http.StatusBadRequest, status)
		_, reply := send(t, write(6<<20))
		assert.Contains(t, reply, "Saved as version 2.")
		assert.Contains(t, a.ok("read", args{"path": "big.txt", "lines": 1}), "A line\n[more", "a file in LFS is read through its link")
	})
	t.Run("tokens share nothing", func(t *testing.T) {
		var all sync.WaitGroup
		for _, project := range []string{"north", "south", "west"} {
			own := door{server, true}.newAgent(t, project)
			all.Go(func() {
				for i := range 10 {
					own.ok("append", args{"path": "log.md", "text": project + "\n"})
					assert.Equal(t, fmt.Sprintf("log.md at version %d\n%s", i+1, strings.Repeat(project+"\n", i+1)), own.ok("read", args{"path": "log.md"}))
				}
				assert.NotContains(t, own.refused("read", args{"repo": "acme/files", "path": "plan.md"}), "The plan")
			})
		}
		all.Wait()
	})
	t.Run("revocation", func(t *testing.T) {
		server.Admin().Do("DELETE", "/projects/acme/tokens/"+a.token.ID, nil).Want(204)
		for _, body := range []string{read, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`} {
			status, _ := send(t, body)
			assert.Equal(t, http.StatusUnauthorized, status)
		}
		assert.NotContains(t, server.Log(), a.token.Token)
	})
}
