package cell_test

import (
	"bytes"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMCPAndItsLinksWorkAtACellsAddress(t *testing.T) {
	f := newFleet(t)
	east := f.addCell("east", 1)
	send := func(method, address, token string, body io.Reader) string {
		request, err := http.NewRequestWithContext(t.Context(), method, address, body)
		require.NoError(t, err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + token}}
		reply, err := http.DefaultTransport.RoundTrip(request)
		require.NoError(t, err)
		defer reply.Body.Close()
		got, err := io.ReadAll(reply.Body)
		require.NoError(t, err)
		require.Equal(t, http.StatusOK, reply.StatusCode, "%.300s", got)
		return string(got)
	}
	link := func(tool string) string {
		call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool + `","arguments":{"path":"a.bin"}}}`
		return regexp.MustCompile(`http[^\\]+`).FindString(send(http.MethodPost, east.front.URL+"/mcp", f.admin.Token, strings.NewReader(call)))
	}
	content := bytes.Repeat([]byte{0, 1, 2}, 1<<20)
	send(http.MethodPut, link("upload"), "", bytes.NewReader(content))
	assert.True(t, string(content) == send(http.MethodGet, link("download"), "", nil), "the download differs")
	assert.Contains(t, send(http.MethodGet, east.front.URL+"/.well-known/oauth-protected-resource/mcp", "", nil), f.control.URL+"/mcp")
}
