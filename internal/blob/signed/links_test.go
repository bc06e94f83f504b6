package signed_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/blob/blobtest"
	"bothy.example/bothy/internal/blob/folder"
	"bothy.example/bothy/internal/blob/signed"
)

const content = "the content"

func newLinks(store blob.Store, secret string, lifetime time.Duration) *signed.Links {
	return signed.New(store, []byte(secret), lifetime, slog.New(slog.DiscardHandler))
}

func newStore(t *testing.T, dir string) blob.Store {
	store, err := folder.Open(dir)
	require.NoError(t, err)
	require.NoError(t, store.Put(t.Context(), "stored", strings.NewReader(content), blob.DigestOf([]byte(content))))
	return store
}

func issue(t *testing.T, links *signed.Links) (upload, download string) {
	up, err := links.UploadLink(t.Context(), "new", blob.DigestOf([]byte(content)))
	require.NoError(t, err)
	down, err := links.DownloadLink(t.Context(), "stored", "")
	require.NoError(t, err)
	return up.URL, down.URL
}

func serve(links *signed.Links, method, url string, body io.Reader) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	links.ServeHTTP(reply, httptest.NewRequestWithContext(context.Background(), method, url, body))
	return reply
}

func TestConformance(t *testing.T) {
	store := newStore(t, t.TempDir())
	links := newLinks(store, "secret", time.Hour)
	server := httptest.NewServer(links)
	t.Cleanup(server.Close)
	blobtest.RunLinker(t, store, links, server.URL)
}

func TestOnlyLiveLinksWithOurSecretWork(t *testing.T) {
	store := newStore(t, t.TempDir())
	replica := newLinks(store, "secret", time.Hour)
	_, live := issue(t, newLinks(store, "secret", time.Hour))
	_, foreign := issue(t, newLinks(store, "another secret", time.Hour))
	_, expired := issue(t, newLinks(store, "secret", -time.Second))

	reply := serve(replica, http.MethodHead, live, nil)
	require.Equal(t, http.StatusOK, reply.Code)
	require.Equal(t, "nosniff", reply.Header().Get("X-Content-Type-Options"))
	require.Contains(t, reply.Header().Get("Content-Security-Policy"), "sandbox")

	extended := regexp.MustCompile(`expires=\d`).ReplaceAllString(expired, "expires=9")
	for url, cause := range map[string]string{foreign: "not issued", expired: "expired", extended: "not issued", "/blobs/stored": "not issued"} {
		reply := serve(replica, http.MethodGet, url, nil)
		require.Equal(t, http.StatusForbidden, reply.Code)
		require.Contains(t, reply.Body.String(), cause)
	}
}

func TestUploadsSayWhoseFaultAFailureIs(t *testing.T) {
	dir := t.TempDir()
	links := newLinks(newStore(t, dir), "secret", time.Hour)
	upload, _ := issue(t, links)
	endless := iotest.OneByteReader(bytes.NewReader(make([]byte, 1<<20)))
	for _, body := range []io.Reader{strings.NewReader("THE CONTENT"), endless, iotest.ErrReader(io.ErrUnexpectedEOF)} {
		require.Equal(t, http.StatusBadRequest, serve(links, http.MethodPut, upload, body).Code)
	}
	require.Equal(t, http.StatusOK, serve(links, http.MethodPut, upload, io.MultiReader(strings.NewReader(content))).Code, "chunked")

	require.NoError(t, os.RemoveAll(dir))
	reply := serve(links, http.MethodPut, upload, strings.NewReader(content))
	require.Equal(t, http.StatusServiceUnavailable, reply.Code)
	require.NotEmpty(t, reply.Header().Get("Retry-After"))
	require.NotContains(t, reply.Body.String(), dir)
}
