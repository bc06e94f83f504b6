package s3store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/testenv/services"
)

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
}

// inMemory answers the SDK's requests with no network, so that a test can use a fake clock.
type inMemory func(http.ResponseWriter, *http.Request) error

func (answer inMemory) Do(r *http.Request) (*http.Response, error) {
	reply := httptest.NewRecorder()
	if err := answer(reply, r); err != nil {
		return nil, err
	}
	return reply.Result(), nil
}

func offline(t *testing.T, source aws.CredentialsProvider, answer inMemory) *Store {
	store, err := New(aws.Config{Credentials: source}, Options{Bucket: "bothy", Endpoint: "http://127.0.0.1:1"})
	require.NoError(t, err)
	store.client = s3.New(store.client.Options(), func(options *s3.Options) { options.HTTPClient = answer })
	return store
}

func TestABusyStoreIsWaitedForAndADeadOneIsNot(t *testing.T) {
	for _, status := range []int{http.StatusServiceUnavailable, http.StatusTooManyRequests} {
		synctest.Test(t, func(t *testing.T) {
			var busyUntil time.Time
			var down error
			var requests int
			store := offline(t, credentials.NewStaticCredentialsProvider("a", "b", ""), func(w http.ResponseWriter, _ *http.Request) error {
				requests++
				if time.Now().Before(busyUntil) {
					w.WriteHeader(status)
				}
				return down
			})
			head := func() (time.Duration, error) {
				began := time.Now()
				requests = 0
				_, err := store.head(t.Context(), "lfs/object")
				return time.Since(began), err
			}
			for range 3 {
				busyUntil = time.Now().Add(4 * time.Second)
				_, err := head()
				require.NoError(t, err)
				require.LessOrEqual(t, requests, busyAttempts)

				busyUntil = time.Now().Add(time.Hour)
				took, err := head()
				require.True(t, busy(err), err)
				require.Less(t, took, answerTimeout)
				_, _ = head()
				took, err = head()
				require.True(t, busy(err), err)
				require.Less(t, took, time.Second, "it has refused everything for too long to be only busy")

				busyUntil = time.Time{}
				_, err = head()
				require.NoError(t, err)
			}

			down = syscall.ECONNREFUSED
			took, err := head()
			require.ErrorIs(t, err, down)
			require.Less(t, took, time.Second)
		})
	}
}

func TestALargePutIsSentAgainIfItsContentCanSeek(t *testing.T) {
	t.Parallel()
	server := services.S3(t)
	var refusals, puts atomic.Int64
	store := connect(t, server, Options{Endpoint: front(t, server, func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodPut {
			return false
		}
		puts.Add(1)
		if refusals.Add(-1) < 0 {
			return false
		}
		_, _ = io.Copy(io.Discard, r.Body)
		refuse(w, http.StatusServiceUnavailable, "SlowDown")
		return true
	})})
	large := bytes.Repeat([]byte(content), maxBuffered)
	want := blob.DigestOf(large)
	put := func(key string, content io.Reader, refused int64) error {
		refusals.Store(refused)
		puts.Store(0)
		return store.Put(t.Context(), key, content, want)
	}

	partlyRead := strings.NewReader("skipped" + string(large))
	_, _ = partlyRead.Seek(int64(len("skipped")), io.SeekStart)
	require.NoError(t, put("lfs/first", partlyRead, 2))
	stored, _, err := store.Open(t.Context(), "lfs/first", 0)
	require.NoError(t, err)
	require.NoError(t, errors.Join(put("lfs/copy", stored, 1), stored.Close()))
	copied, _, err := store.Open(t.Context(), "lfs/copy", 0)
	require.NoError(t, err)
	_, err = io.Copy(io.Discard, blob.Checked(copied, want))
	require.NoError(t, errors.Join(err, copied.Close()))

	require.True(t, busy(put("lfs/stream", io.MultiReader(bytes.NewReader(large)), 1)))
	require.ErrorIs(t, put("lfs/wrong", bytes.NewReader(bytes.ToUpper(large)), 0), blob.ErrMismatch)
	require.LessOrEqual(t, puts.Load(), int64(1), "wrong bytes were sent again")
	require.ElementsMatch(t, []string{"lfs/first", "lfs/copy"}, keys(t, store, ""))
}
