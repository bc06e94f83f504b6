package blobtest

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/blob"
)

type linkFixture struct {
	fixture
	linker blob.Linker
	origin string
}

// RunLinker tests the links to a store. Links that are only a path are requested from origin.
func RunLinker(t *testing.T, store blob.Store, linker blob.Linker, origin string) {
	for name, test := range map[string]func(linkFixture){
		"links move an object":             linksMoveAnObject,
		"downloads are inert attachments":  downloadsAreInertAttachments,
		"wrong bytes are never served":     wrongBytesAreNeverServed,
		"a link is for one method and key": linkIsForOneMethodAndKey,
	} {
		t.Run(name, func(t *testing.T) { test(linkFixture{newFixture(t, store), linker, origin}) })
	}
}

// Reply is what came back from a link. Its status is 0 if the server hung up.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Follow uses a link as a client would. Headers are pairs of name and value.
func Follow(t testing.TB, method string, link blob.Link, body []byte, headers ...string) Reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, link.URL, bytes.NewReader(body))
	require.NoError(t, err)
	request.Close = true
	for name, value := range link.Header {
		request.Header.Set(name, value)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Reply{Body: []byte(err.Error())}
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return Reply{Status: response.StatusCode, Header: response.Header, Body: content}
}

func (f linkFixture) absolute(link blob.Link, err error) blob.Link {
	f.Helper()
	require.NoError(f, err)
	require.Positive(f, time.Until(link.ExpiresAt))
	require.NotContains(f, link.Header, "Authorization")
	if strings.HasPrefix(link.URL, "/") {
		link.URL = f.origin + link.URL
	}
	return link
}

func (f linkFixture) uploadLink(name string, content []byte) blob.Link {
	return f.absolute(f.linker.UploadLink(f.Context(), f.prefix+name, blob.DigestOf(content)))
}

func (f linkFixture) downloadLink(name, filename string) blob.Link {
	return f.absolute(f.linker.DownloadLink(f.Context(), f.prefix+name, filename))
}

func linksMoveAnObject(f linkFixture) {
	download := f.downloadLink("object", "")
	require.Empty(f, download.Header, "a redirect carries no headers")
	require.Equal(f, http.StatusNotFound, Follow(f, http.MethodGet, download, nil).Status)

	content := random(large)
	upload := f.uploadLink("object", content)
	for range 2 { // The first reply may have been lost.
		require.Equal(f, http.StatusOK, Follow(f, http.MethodPut, upload, content, "Content-Type", "application/pdf").Status)
	}
	f.requireContent("object", content)
	require.True(f, bytes.Equal(content, Follow(f, http.MethodGet, download, nil).Body))

	for span, want := range map[string][]byte{"10-19": content[10:20], "1048570-": content[1048570:], "-3": content[large-3:]} {
		reply := Follow(f, http.MethodGet, download, nil, "Range", "bytes="+span)
		require.Equal(f, http.StatusPartialContent, reply.Status)
		require.Equal(f, want, reply.Body)
	}
}

func downloadsAreInertAttachments(f linkFixture) {
	page := []byte("<!doctype html><script>alert(1)</script>")
	require.Equal(f, http.StatusOK, Follow(f, http.MethodPut, f.uploadLink("page", page), page, "Content-Type", "text/html").Status)
	f.requireContent("page", page)
	for _, filename := range []string{"", "page.html", `3분기 "final" & 100%+.html`, "a\r\nSet-Cookie: b"} {
		reply := Follow(f, http.MethodGet, f.downloadLink("page", filename), nil)
		require.Equal(f, page, reply.Body)
		require.Equal(f, blob.ContentType, reply.Header.Get("Content-Type"))
		disposition, parameters, err := mime.ParseMediaType(reply.Header.Get("Content-Disposition"))
		require.NoError(f, err)
		require.Equal(f, "attachment", disposition)
		require.Equal(f, filename, parameters["filename"])
	}
}

// wrongBytesAreNeverServed does not check the upload's status, since a store may accept wrong bytes
// and refuse them only in Verify.
func wrongBytesAreNeverServed(f linkFixture) {
	content := random(5000)
	upload := f.uploadLink("object", content)
	download := f.downloadLink("object", "")
	sendWrongBytes := func(then func()) {
		for _, wrong := range wrongVersions(content) {
			Follow(f, http.MethodPut, upload, wrong)
			then()
			Follow(f, http.MethodPut, blob.Link{URL: upload.URL}, wrong)
			then()
		}
	}
	sendWrongBytes(func() {
		require.Error(f, f.store.Verify(f.Context(), f.prefix+"object", blob.DigestOf(content)))
		require.Equal(f, http.StatusNotFound, Follow(f, http.MethodGet, download, nil).Status)
	})

	require.Equal(f, http.StatusOK, Follow(f, http.MethodPut, upload, content).Status)
	f.requireContent("object", content)
	sendWrongBytes(func() {
		require.Equal(f, content, Follow(f, http.MethodGet, download, nil).Body, "the link was used again after acceptance")
		f.requireContent("object", content)
	})
}

func linkIsForOneMethodAndKey(f linkFixture) {
	content := []byte("content")
	f.put("mine", content)
	f.put("theirs", content)
	upload := f.uploadLink("mine", content)
	download := f.downloadLink("mine", "name.txt")
	edited := func(link blob.Link, from, to string) blob.Link {
		link.URL = strings.Replace(link.URL, from, to, 1)
		return link
	}
	for name, reply := range map[string]Reply{
		"read by an upload link":    Follow(f, http.MethodGet, upload, nil),
		"write by a download link":  Follow(f, http.MethodPut, download, content),
		"delete by a download link": Follow(f, http.MethodDelete, download, nil),
		"read another key":          Follow(f, http.MethodGet, edited(download, "/mine", "/theirs"), nil),
		"write another key":         Follow(f, http.MethodPut, edited(upload, "/mine", "/new"), content),
		"rename the download":       Follow(f, http.MethodGet, edited(download, "name.txt", "name.html"), nil),
	} {
		require.Contains(f, []int{http.StatusBadRequest, http.StatusForbidden}, reply.Status, name)
	}
	f.requireContent("mine", content)
	f.requireMissing("new")
}
