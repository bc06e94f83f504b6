package s3store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/blob/blobtest"
	"bothy.example/bothy/internal/blob/signed"
	"bothy.example/bothy/internal/testenv/services"
)

const content = "the content"

func connect(t testing.TB, server *services.S3Server, options Options) *Store {
	options.Bucket = server.Bucket
	if options.Endpoint == "" {
		options.Endpoint = server.Endpoint
	}
	store, err := New(server.Config(), options)
	require.NoError(t, err)
	return store
}

// front starts a proxy to the server and returns its URL. It passes the Host header on unchanged,
// since that header is signed.
func front(t *testing.T, server *services.S3Server, intercept func(http.ResponseWriter, *http.Request) bool) string {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: server.Address})
	proxy.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !intercept(w, r) {
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(listener.Close)
	return listener.URL
}

// careless starts a proxy that stores any bytes sent to an upload link without checking their
// checksum, as SeaweedFS does. The real server still checks the signature.
func careless(t *testing.T, server *services.S3Server) string {
	return front(t, server, func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodPut || !r.URL.Query().Has("X-Amz-Signature") {
			return false
		}
		body, _ := io.ReadAll(r.Body)
		request, _ := http.NewRequestWithContext(r.Context(), r.Method, server.Endpoint+r.RequestURI, bytes.NewReader(body))
		request.Host = r.Host
		request.Header = r.Header
		reply, err := http.DefaultClient.Do(request)
		if !assert.NoError(t, err) {
			return true
		}
		defer reply.Body.Close()
		if verdict, _ := io.ReadAll(reply.Body); !bytes.Contains(verdict, []byte("BadDigest")) {
			w.WriteHeader(reply.StatusCode)
			return true
		}
		putBehindOurBack(t, server, strings.TrimPrefix(r.URL.Path, "/"+server.Bucket+"/"), string(body))
		return true
	})
}

func putBehindOurBack(t *testing.T, server *services.S3Server, key, content string) {
	_, err := server.Client().PutObject(t.Context(), &s3.PutObjectInput{Bucket: &server.Bucket, Key: &key, Body: strings.NewReader(content)})
	assert.NoError(t, err)
}

func keys(t *testing.T, store *Store, prefix string) (keys []string) {
	for info, err := range store.List(t.Context(), prefix) {
		require.NoError(t, err)
		keys = append(keys, info.Key)
	}
	return keys
}

func TestConformance(t *testing.T) {
	server := services.S3(t)
	store := connect(t, server, Options{})
	t.Run("store", func(t *testing.T) { blobtest.RunStore(t, store) })
	t.Run("links", func(t *testing.T) { blobtest.RunLinker(t, store, store, "") })
	require.Equal(t, []string{string(enforced)}, keys(t, store, "checksums/"))

	t.Run("a store that rewrites Accept-Encoding", func(t *testing.T) {
		store := connect(t, server, Options{Endpoint: front(t, server, func(_ http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("Authorization") != "" {
				assert.Equal(t, "identity", r.Header.Get("Accept-Encoding"))
			}
			r.Header.Set("Accept-Encoding", r.Header.Get("Accept-Encoding")+",gzip(gfe)")
			return false
		})})
		blobtest.RunLinker(t, store, store, "")
		require.NoError(t, store.Put(t.Context(), "rewritten/object", strings.NewReader(content), blob.DigestOf([]byte(content))))
		require.Len(t, keys(t, store, "rewritten/"), 1)
	})
	t.Run("relayed links", func(t *testing.T) {
		links := signed.New(store, []byte("secret"), time.Hour, slog.New(slog.DiscardHandler))
		relay := httptest.NewServer(links)
		t.Cleanup(relay.Close)
		blobtest.RunLinker(t, store, links, relay.URL)
	})
	t.Run("links to a store that checks nothing", func(t *testing.T) {
		store := connect(t, server, Options{Endpoint: careless(t, server)})
		blobtest.RunLinker(t, store, store, "")
	})
}

func TestStagedUploadsArePromotedOrSwept(t *testing.T) {
	server := services.S3(t)
	store := connect(t, server, Options{Endpoint: careless(t, server)})
	want := blob.DigestOf([]byte(content))
	for key, sent := range map[string]string{"lfs/right": content, "lfs/wrong": "THE CONTENT"} {
		link, err := store.UploadLink(t.Context(), key, want)
		require.NoError(t, err)
		require.Equal(t, http.StatusOK, blobtest.Follow(t, http.MethodPut, link, []byte(sent)).Status)
	}
	require.ErrorIs(t, store.Verify(t.Context(), "lfs/wrong", want), blob.ErrMismatch)
	var replicas sync.WaitGroup
	for range 8 {
		replicas.Go(func() { assert.NoError(t, store.Verify(t.Context(), "lfs/right", want)) })
	}
	replicas.Wait()

	require.NoError(t, store.SweepUploads(t.Context(), time.Now().Add(-time.Hour)))
	require.Equal(t, []string{string(ignored), "lfs/right", "uploads/lfs/wrong"}, keys(t, store, ""))
	require.NoError(t, store.SweepUploads(t.Context(), time.Now().Add(time.Hour)))
	require.Equal(t, []string{string(ignored), "lfs/right"}, keys(t, store, ""))
}

func TestVerifyHashesWhatNobodyChecked(t *testing.T) {
	server := services.S3(t)
	store := connect(t, server, Options{})
	want := blob.DigestOf([]byte(content))
	putBehindOurBack(t, server, "lfs/right", content)
	putBehindOurBack(t, server, "lfs/wrong", "THE CONTENT")
	require.NoError(t, store.Verify(t.Context(), "lfs/right", want))
	require.ErrorIs(t, store.Verify(t.Context(), "lfs/wrong", want), blob.ErrMismatch)
}

func TestLinksAreSignedForThePublicEndpoint(t *testing.T) {
	server := services.S3(t)
	public := front(t, server, func(_ http.ResponseWriter, r *http.Request) bool {
		assert.Empty(t, r.Header.Get("Authorization"), "the service itself used the public endpoint")
		return false
	})
	private := front(t, server, func(_ http.ResponseWriter, r *http.Request) bool {
		assert.False(t, r.Method == http.MethodGet, "Verify read an object that the store had checked")
		return false
	})
	store := connect(t, server, Options{Endpoint: private, PublicEndpoint: public})
	want := blob.DigestOf([]byte(content))

	upload, err := store.UploadLink(t.Context(), "lfs/object", want)
	require.NoError(t, err)
	require.Contains(t, upload.URL, public)
	require.Equal(t, http.StatusOK, blobtest.Follow(t, http.MethodPut, upload, []byte(content)).Status)
	require.NoError(t, store.Verify(t.Context(), "lfs/object", want))
	download, err := store.DownloadLink(t.Context(), "lfs/object", "")
	require.NoError(t, err)
	require.Equal(t, content, string(blobtest.Follow(t, http.MethodGet, download, nil).Body))
}

func TestLinksExpire(t *testing.T) {
	t.Parallel()
	server := services.S3(t)
	link, err := connect(t, server, Options{LinkLifetime: time.Second}).DownloadLink(t.Context(), "lfs/object", "")
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		return blobtest.Follow(t, http.MethodGet, link, nil).Status == http.StatusForbidden
	}, time.Minute, 50*time.Millisecond)
	require.True(t, time.Now().After(link.ExpiresAt))
}

func requireEveryCallFails(t *testing.T, store *Store) {
	want := blob.DigestOf([]byte(content))
	_, _, openErr := store.Open(t.Context(), "lfs/object", 0)
	_, linkErr := store.UploadLink(t.Context(), "lfs/object", want)
	for _, err := range []error{
		openErr, linkErr, store.Put(t.Context(), "lfs/object", strings.NewReader(content), want),
		store.Verify(t.Context(), "lfs/object", want), store.Delete(t.Context(), "lfs/object"), store.SweepUploads(t.Context(), time.Now()),
	} {
		require.Error(t, err)
		require.NotErrorIs(t, err, blob.ErrNotFound)
		require.NotErrorIs(t, err, blob.ErrMismatch)
		require.NotContains(t, err.Error(), "X-Amz-Signature")
	}
}

func TestAnOutageIsAnErrorThatPasses(t *testing.T) {
	t.Parallel()
	server := services.S3(t)
	store := connect(t, server, Options{})
	server.Stop()
	requireEveryCallFails(t, store)

	silent, err := net.Listen("tcp", server.Address)
	require.NoError(t, err)
	store.timeout = 50 * time.Millisecond
	requireEveryCallFails(t, store)
	require.NoError(t, silent.Close())

	server.Start()
	store.timeout = answerTimeout
	require.ErrorIs(t, store.Verify(t.Context(), "lfs/object", blob.DigestOf(nil)), blob.ErrNotFound)
}

func TestOpenRefusesMistakesButNotOutages(t *testing.T) {
	server := services.S3(t)
	for _, setting := range server.Env() {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	var logged bytes.Buffer
	open := func(bucket, endpoint string) error {
		_, err := Open(t.Context(), Options{Bucket: bucket, Endpoint: endpoint}, slog.New(slog.NewTextHandler(&logged, nil)))
		return err
	}
	require.NoError(t, open(server.Bucket, server.Endpoint))
	require.NoError(t, open(server.Bucket, server.Endpoint+"/"))
	require.ErrorContains(t, open("absent", server.Endpoint), "check that it exists")
	require.ErrorContains(t, open("s3://bothy", server.Endpoint), "give its name alone")
	require.ErrorContains(t, open(server.Bucket, server.Address), "not a URL")
	putBehindOurBack(t, server, formatKey, "2\n")
	require.ErrorContains(t, open(server.Bucket, server.Endpoint), "run a newer bothyd")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "mistyped")
	require.ErrorContains(t, open(server.Bucket, server.Endpoint), "SignatureDoesNotMatch")
	require.Empty(t, logged.String())

	server.Stop()
	require.NoError(t, open(server.Bucket, server.Endpoint))
	require.Contains(t, logged.String(), "S3 does not answer")
}

// BenchmarkLargestPut shows in its B/op that memory use does not grow with an object's size.
func BenchmarkLargestPut(b *testing.B) {
	const size = 5_000_000_000
	stream := func() io.Reader { return io.LimitReader(rand.NewChaCha8([32]byte{}), size) }
	hash := sha256.New()
	_, _ = io.Copy(hash, stream())
	store := connect(b, services.S3(b), Options{})
	want := blob.Digest{SHA256: hex.EncodeToString(hash.Sum(nil)), Size: size}
	b.SetBytes(size)
	b.ReportAllocs()
	for b.Loop() {
		require.NoError(b, store.Put(b.Context(), "lfs/largest", stream(), want))
	}
}
