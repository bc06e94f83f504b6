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

	"bothy.example/bothy/server/internal/budget"
)

func post(next http.Handler, path string, body io.Reader) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	next.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, path, body))
	return reply
}

// within serves all requests as those of one token.
func within(shared *budget.Budget, next http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { Serve(shared, nil, "project", "token", next, w, r) })
}

func TestABodyArrivesUnchangedAndLeavesNoFile(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	gate := within(budget.New(budget.Config{}), func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	for _, size := range []int{0, 1, memoryBytes, memoryBytes + 1, 3 << 20} {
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
		gate := within(budget.New(budget.Config{Patience: timeout}), func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/reply" {
				_, _ = w.Write(nil)
			}
			if r.URL.Path != "/" {
				time.Sleep(2 * timeout)
			}
		})
		large := func() io.Reader { return bytes.NewReader(make([]byte, 9<<20)) }
		beside := func(path string, body, other io.Reader) int {
			defer time.Sleep(3 * timeout)
			go post(gate, path, body)
			synctest.Wait()
			return post(gate, "/", other).Code
		}
		assert.Equal(t, http.StatusTooManyRequests, beside("/work", large(), large()))
		assert.Equal(t, http.StatusOK, beside("/work", large(), bytes.NewReader(make([]byte, 16<<10))))
		assert.Equal(t, http.StatusOK, beside("/reply", large(), large()))
		unfinished, sender := io.Pipe()
		defer sender.Close()
		assert.Equal(t, http.StatusOK, beside("/", io.MultiReader(large(), unfinished), large()))
	})
}

func TestAReplyThatDoesNotFitIsRefusedUnlessAWriteLanded(t *testing.T) {
	shared := budget.New(budget.Config{})
	ctx, other, err := shared.Open(t.Context(), "project", "token", 0, nil)
	require.NoError(t, err)
	require.NoError(t, budget.Hold(ctx, 96<<20))
	gate := within(shared, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusOK)
		_, _ = w.Write(make([]byte, 1<<20))
	})
	get := func() *httptest.ResponseRecorder {
		reply := httptest.NewRecorder()
		gate.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/", nil))
		return reply
	}
	assert.Equal(t, http.StatusTooManyRequests, get().Code)
	assert.Contains(t, get().Body.String(), "this token is using its whole share")
	assert.Equal(t, 1<<20, post(gate, "/", nil).Body.Len())
	other.Close()
	assert.Equal(t, 1<<20, get().Body.Len())
}
