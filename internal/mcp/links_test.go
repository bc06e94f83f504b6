package mcp_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/clients/bothy"
)

func testLinks(a agent) {
	t := a.t
	linkIn := func(reply string) string { return regexp.MustCompile(`http\S+`).FindString(reply) }
	// It follows no redirect, as plain curl does not.
	send := func(method, link string, body []byte) (int, []byte) {
		request, err := http.NewRequestWithContext(t.Context(), method, link, bytes.NewReader(body))
		require.NoError(t, err)
		reply, err := http.DefaultTransport.RoundTrip(request)
		require.NoError(t, err)
		defer reply.Body.Close()
		got, err := io.ReadAll(reply.Body)
		require.NoError(t, err)
		return reply.StatusCode, got
	}
	status := func(method, link, body string) int {
		code, _ := send(method, link, []byte(body))
		return code
	}
	content := make([]byte, 9<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	up := linkIn(a.ok("upload", args{"path": "media/é clip.bin", "message": "Add the clip"}))
	assert.Equal(t, 400, status("PUT", up, ""))
	assert.Equal(t, 400, status("POST", up, "x"))
	for range 2 {
		code, reply := send("PUT", up, content)
		require.Equal(t, 200, code, "%s", reply)
		assert.Contains(t, string(reply), `"version":1`)
	}
	assert.Equal(t, 409, status("PUT", up, "other"), "a link writes once")
	assert.Contains(t, a.ok("history", nil), "helper for admin (run r1): Add the clip")

	down := linkIn(a.ok("download", args{"path": "media/é clip.bin"}))
	a.ok("delete", args{"path": "media", "base": 1})
	_, got := send("GET", down, nil)
	assert.True(t, bytes.Equal(content, got))
	assert.Equal(t, 400, status("PUT", down, "x"))

	a.personSubmits(bothy.Put("d/plan.md", []byte("In May.\n\nFor 10.\n")), bothy.Put("d/q3.rtf", []byte(`{\rtf1 Revenue\par}`)))
	assert.Contains(t, a.refused("download", args{"path": "d"}), "not a file")
	assert.Contains(t, a.refused("upload", args{"path": "d/plan.md"}), "exists already")
	up = linkIn(a.ok("upload", args{"path": "d/plan.md", "base": 3}))
	a.personSubmits(bothy.Put("d/plan.md", []byte("In June.\n\nFor 10.\n")))
	code, reply := send("PUT", up, []byte("In July.\n\nFor 10.\n"))
	assert.Equal(t, 409, code)
	assert.NotContains(t, string(reply), "June", "an upload link reads nothing")
	assert.Equal(t, 200, status("PUT", up, "In May.\n\nFor 20.\n"))
	assert.Contains(t, a.ok("read", args{"path": "d/plan.md"}), "In June.\n\nFor 20.")

	a.ok("read", args{"path": "d/q3.rtf", "parsed": true})
	assert.Regexp(t, `plan.md  \d+ B\nd/q3.rtf  \d+ B  ready\n`, a.ok("list", args{"path": "d"}))

	a.door.Admin().Do("DELETE", "/projects/"+a.person.Project()+"/tokens/"+a.token.ID, nil).Want(204)
	assert.Equal(t, 403, status("GET", down, ""))
	assert.NotContains(t, a.door.Log(), down[len(down)-20:])
}
