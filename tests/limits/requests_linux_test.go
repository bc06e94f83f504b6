package limits_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

// paddedSubmit returns a submit of about this size. The server reads all of it, and then refuses it because its
// base does not exist.
func paddedSubmit(size int) []byte {
	return fmt.Appendf(nil, `{"base": 999999, "changes": [{"op": "append", "path": "a.md", "text": "%s"}]}`, strings.Repeat("x", size))
}

// denseSubmit returns JSON that takes about forty times its own size in memory once it is decoded.
func denseSubmit(objects int) []byte {
	return fmt.Appendf(nil, `{"changes": [%s{}]}`, strings.Repeat(`{"a":0},`, objects))
}

// repeatedChanges returns a submit of count changes, each made by formatting its index with format.
func repeatedChanges(count int, format string) []byte {
	body := []byte(`{"changes": [`)
	for i := range count {
		body = append(fmt.Appendf(body, format, i), ',')
	}
	return append(body[:len(body)-1], "]}"...)
}

func gzipped(text string) []byte {
	var compressed bytes.Buffer
	zipper := gzip.NewWriter(&compressed)
	_, _ = io.WriteString(zipper, text) // Writing to a buffer cannot fail.
	_ = zipper.Close()
	return compressed.Bytes()
}

// gzipBomb returns a gzip stream that inflates to this many MiB, about a thousand times its own size.
func gzipBomb(mebibytes int) []byte {
	return bytes.Repeat(gzipped(strings.Repeat("0", mib)), mebibytes)
}

// stream sends a body in chunks, without a Content-Length.
func (c cappedServer) stream(method, path string, body io.Reader) (harness.Reply, error) {
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, io.NopCloser(body))
	if err != nil {
		return harness.Reply{}, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return harness.Reply{}, err
	}
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	return harness.Reply{Status: reply.StatusCode, Header: reply.Header, Body: content}, err
}

func TestRequests(t *testing.T) {
	const submit, lfsBatch = routes + "/submit", gitRoutes + "/info/lfs/objects/batch"
	server := newCapped(t)
	put := func(path string) []byte { return repeatedChanges(1, `{"op": "put", "path": "`+path+`", "text": "%d"}`) }
	batch := func(objects int) []byte {
		return fmt.Appendf(nil, `{"operation": "upload", "objects": [%s{}]}`, strings.Repeat(`{"oid": "", "size": 1},`, objects-1))
	}
	for _, test := range []struct {
		name, path, header string
		body               func() []byte
		status             int
		wantText           string
	}{
		{"large headers", submit, "X-Filler: " + strings.Repeat("x", 80<<10), func() []byte { return nil }, 431, "Too Large"},
		{"a large body for the control plane", "/api/v1/projects", "", func() []byte { return paddedSubmit(65 << 10) }, 413, "larger than 64 KiB"},
		{"too many values", submit, "", func() []byte { return denseSubmit(1_000_001) }, 413, "2,000,000 JSON values"},
		{"deep JSON", submit, "", func() []byte { return bytes.Repeat([]byte("["), mib) }, 400, "depth"},
		{"compressed JSON", submit, "Content-Encoding: gzip", func() []byte { return gzipBomb(1024) }, 400, "UTF-8"},
		{"too many changes", submit, "", func() []byte { return repeatedChanges(200_001, `{"op":"delete","path":"%d"}`) }, 400, "200000"},
		{"a long message", submit, "", func() []byte {
			return fmt.Appendf(nil, `{"message": "%s", %s`, strings.Repeat("x", 65537), put("a.md")[1:])
		}, 400, "65536"},
		{"a long name", submit, "", func() []byte { return put(strings.Repeat("x", 256)) }, 422, "255 bytes"},
		{"a long path", submit, "", func() []byte { return put(strings.Repeat(strings.Repeat("x", 204)+"/", 5) + "x") }, 422, "1024 bytes"},
		{"a deep path", submit, "", func() []byte { return put(strings.Repeat("x/", 64) + "x") }, 422, "64 levels"},
		{"paths that stand for too many folders", submit, "", func() []byte {
			return repeatedChanges(4000, `{"op":"put","path":"%[1]d`+strings.Repeat("/x", 63)+`","text":"%[1]d"}`)
		}, 413, "folders"},
		{"too many LFS objects", lfsBatch, "", func() []byte { return batch(1001) }, 413, "1000 objects"},
		{"a large LFS batch", lfsBatch, "", func() []byte { return batch(50_000) }, 400, "1 MiB"},
		{"a fetch that inflates to 1 GiB", gitRoutes + "/git-upload-pack", "Content-Encoding: gzip", func() []byte { return gzipBomb(1024) }, 413, "16 MiB"},
		{"push commands without end", gitRoutes + "/git-receive-pack", "", func() []byte { return bytes.Repeat([]byte("000dshallow x"), 90_000) }, 400, "do not end"},
	} {
		t.Run(test.name, func(t *testing.T) {
			c, sender := server.forSubtest(t), server.forSubtest(t)
			if name, value, ok := strings.Cut(test.header, ": "); ok {
				sender.Header.Set(name, value)
			}
			c.requireRefusal(test.wantText, func() harness.Reply { return sender.call(http.MethodPost, test.path, test.body()).Want(test.status) })
		})
	}
}

func TestABodyOfUnstatedLength(t *testing.T) {
	c := newCapped(t)
	send := func(method, path string, body []byte) func() harness.Reply {
		return func() harness.Reply {
			reply, err := c.stream(method, routes+path, bytes.NewReader(body))
			require.NoError(t, err)
			return reply
		}
	}
	c.requireRefusal("larger than 64 MiB", send(http.MethodPost, "/submit", paddedSubmit(64*mib)))
	c.call(http.MethodPatch, routes+"/contract", `{"max_file_bytes": 5000000}`).Want(http.StatusOK)
	c.requireRefusal("5,000,000 bytes for one file", send(http.MethodPut, "/file?path=big.bin", make([]byte, 5_000_001)))
}

func TestASmallSubmitThatEditsTooMuch(t *testing.T) {
	c := newCapped(t)
	p := c.newPack()
	p.commit(p.nestedTrees(strings.Repeat("x", 4_000_000), 1, 500, 3), "One text under many names")
	require.Contains(t, string(c.push(p).Body), "Landed")
	c.requireRefusal("too_large", func() harness.Reply {
		return c.call(http.MethodPost, routes+"/submit", repeatedChanges(500, `{"op": "append", "path": "%03[1]d", "text": "%[1]d"}`))
	})
}
