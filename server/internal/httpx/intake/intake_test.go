package intake

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func post(gate *Gate, path string, body io.Reader) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	gate.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, path, body))
	return reply
}

func TestABodyArrivesUnchangedAndLeavesNoFile(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	gate := New(1, time.Minute, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }))
	for _, size := range []int{0, freeBytes, memoryBytes, memoryBytes + 1, 3 << 20} {
		body := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(body)
		assert.True(t, bytes.Equal(body, post(gate, "/", iotest.HalfReader(bytes.NewReader(body))).Body.Bytes()), size)
	}
	left, err := os.ReadDir(temporary)
	require.NoError(t, err)
	assert.Empty(t, left)

	assert.Equal(t, http.StatusBadRequest, post(gate, "/", iotest.ErrReader(io.ErrUnexpectedEOF)).Code)
	t.Setenv("TMPDIR", temporary+"/missing")
	assert.Equal(t, http.StatusServiceUnavailable, post(gate, "/", bytes.NewReader(make([]byte, 1<<20))).Code)
}

func TestOnlyWorkHoldsAShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const timeout = time.Second
		gate := New(1, timeout, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/reply" {
				_, _ = w.Write(nil)
			}
			if r.URL.Path != "/" {
				time.Sleep(2 * timeout)
			}
		}))
		large := func() io.Reader { return bytes.NewReader(make([]byte, freeBytes+1)) }
		beside := func(path string, body, other io.Reader) int {
			defer time.Sleep(3 * timeout)
			go post(gate, path, body)
			synctest.Wait()
			return post(gate, "/", other).Code
		}
		assert.Equal(t, http.StatusTooManyRequests, beside("/work", large(), large()))
		assert.Equal(t, http.StatusOK, beside("/work", large(), bytes.NewReader(make([]byte, freeBytes))))
		assert.Equal(t, http.StatusOK, beside("/reply", large(), large()))
		unfinished, sender := io.Pipe()
		defer sender.Close()
		assert.Equal(t, http.StatusOK, beside("/", io.MultiReader(large(), unfinished), large()))
	})
}
