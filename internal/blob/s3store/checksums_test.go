package s3store

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/blob/blobtest"
	"bothy.example/bothy/internal/testenv/services"
)

// upload sends the content through a new link, and reports whether that link led to the staging area.
func upload(t *testing.T, store *Store, key string) (staged bool) {
	link, err := store.UploadLink(t.Context(), key, blob.DigestOf([]byte(content)))
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, blobtest.Follow(t, http.MethodPut, link, []byte(content)).Status)
	return strings.Contains(link.URL, stagingPrefix)
}

// forget does what the passing of time does.
func forget(store *Store) { store.checksums.until = time.Time{} }

func TestAStrayRefusalDecidesNothing(t *testing.T) {
	t.Parallel()
	server := services.S3(t)
	want := blob.DigestOf([]byte(content))
	for code, status := range map[string]int{"RequestTimeout": 400, "ExpiredToken": 400, "": 400, "AccessDenied": 403, "OperationAborted": 409, "SlowDown": 503} {
		var strayed atomic.Bool
		store := connect(t, server, Options{Endpoint: front(t, server, func(w http.ResponseWriter, r *http.Request) bool {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			if string(body) != "wrong" || strayed.Swap(true) {
				return false
			}
			refuse(w, status, code)
			return true
		})})
		require.True(t, upload(t, store, "lfs/staged"+code), code)
		require.Empty(t, keys(t, store, "checksums/"), code)
		require.LessOrEqual(t, time.Until(store.checksums.until), undecidedLifetime)

		forget(store)
		require.False(t, upload(t, store, "lfs/direct"), code)
		require.NoError(t, store.Verify(t.Context(), "lfs/staged"+code, want), "the upload was stranded")
		require.NoError(t, store.Delete(t.Context(), string(enforced)))
	}
}

func TestReplicasFollowTheRecordedVerdict(t *testing.T) {
	t.Parallel()
	server := services.S3(t)
	require.False(t, upload(t, connect(t, server, Options{}), "lfs/object"))

	reader := connect(t, server, Options{Endpoint: front(t, server, func(_ http.ResponseWriter, r *http.Request) bool {
		assert.Equal(t, http.MethodHead, r.Method, "the replica probed the store or hashed the object")
		return false
	})})
	require.NoError(t, reader.Verify(t.Context(), "lfs/object", blob.DigestOf([]byte(content))))
}

func TestOneAcceptedWrongUploadDecidesForTheCell(t *testing.T) {
	t.Parallel()
	server := services.S3(t)
	want := blob.DigestOf([]byte(content))
	// These replicas reach nodes of one store that behave differently, and race to record what they see.
	replicas := []*Store{connect(t, server, Options{}), connect(t, server, Options{Endpoint: careless(t, server)}), connect(t, server, Options{})}
	var racing sync.WaitGroup
	for _, replica := range replicas {
		racing.Go(func() {
			_, err := replica.UploadLink(t.Context(), "lfs/object", want)
			assert.NoError(t, err)
		})
	}
	racing.Wait()
	require.True(t, upload(t, replicas[1], "lfs/object"))
	require.NoError(t, replicas[0].Verify(t.Context(), "lfs/object", want))
	for _, replica := range append(replicas, connect(t, server, Options{})) {
		forget(replica)
		require.True(t, upload(t, replica, "lfs/object"))
	}
}

func TestACopiedVerdictLetsNoWrongBytesIn(t *testing.T) {
	t.Parallel()
	server := services.S3(t)
	want := blob.DigestOf([]byte(content))
	putBehindOurBack(t, server, string(enforced), "")
	require.True(t, upload(t, connect(t, server, Options{Endpoint: careless(t, server)}), "lfs/object"))

	// This store reports the checksum that an upload claimed.
	putBehindOurBack(t, server, "lfs/wrong", "THE CONTENT")
	other := connect(t, server, Options{Endpoint: front(t, server, func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("X-Amz-Checksum-Sha256", checksum(want))
		return false
	})})
	require.ErrorIs(t, other.Verify(t.Context(), "lfs/wrong", want), blob.ErrMismatch)
}
