package keepalive_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/httpx/keepalive"
)

func TestPaddingDecodesToNothing(t *testing.T) {
	var want, sent bytes.Buffer
	body, noise := keepalive.NewGzip(&sent), rand.NewChaCha8([32]byte{})
	for _, size := range []int{0, 1, 65535, 65536, 200_000} {
		part := make([]byte, size)
		_, _ = noise.Read(part)
		before := sent.Len()
		require.NoError(t, body.Pad())
		require.Greater(t, sent.Len(), before)
		_, err := io.MultiWriter(&want, body).Write(part)
		require.NoError(t, err)
	}
	require.NoError(t, body.Close())
	decoder, err := gzip.NewReader(&sent)
	require.NoError(t, err)
	got, err := io.ReadAll(decoder)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(want.Bytes(), got))
}

func TestAcceptsGzip(t *testing.T) {
	for offer, want := range map[string]bool{
		"deflate, gzip, br": true, "GZIP": true, "br;q=1, gzip ; q=0.5": true, "": false, "identity": false, "gzip;q=0": false, "gzip;q=0.000, br": false,
	} {
		assert.Equal(t, want, keepalive.AcceptsGzip(&http.Request{Header: http.Header{"Accept-Encoding": {offer}}}), offer)
	}
}

func TestJSON(t *testing.T) {
	answerAfter := func(work time.Duration, status int) *httptest.ResponseRecorder {
		sent := httptest.NewRecorder()
		reply := keepalive.NewJSON(sent)
		defer reply.Close()
		reply.Start(0)
		reply.Header().Set("Content-Type", "application/json; charset=utf-8")
		time.Sleep(work)
		reply.WriteHeader(status)
		_, _ = io.WriteString(reply, "{")
		time.Sleep(time.Minute)
		_, _ = io.WriteString(reply, "}")
		return sent
	}
	synctest.Test(t, func(t *testing.T) {
		quick := answerAfter(4*time.Second, http.StatusBadRequest)
		assert.Equal(t, []any{400, "application/json; charset=utf-8", "{}"}, []any{quick.Code, quick.Header().Get("Content-Type"), quick.Body.String()})
		slow := answerAfter(16*time.Second, http.StatusOK)
		assert.Equal(t, []any{200, "application/json", "   {}"}, []any{slow.Code, slow.Header().Get("Content-Type"), slow.Body.String()})
		assert.PanicsWithValue(t, http.ErrAbortHandler, func() { answerAfter(6*time.Second, http.StatusBadRequest) }, "a failure must not pass for a success")
	})
}
