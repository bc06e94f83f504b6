package inprocess_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/httpx/inprocess"
)

func post(t *testing.T, handler http.Handler) (string, error) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://bothy.example/a?b=c", strings.NewReader("sent"))
	require.NoError(t, err)
	reply, err := inprocess.Transport{Handler: handler}.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	return string(body), err
}

func TestAHandlerSeesTheRequest(t *testing.T) {
	body, err := post(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(w, io.MultiReader(strings.NewReader(r.Host+" "+r.RequestURI+" "), r.Body))
	}))
	require.NoError(t, err)
	assert.Equal(t, "bothy.example /a?b=c sent", body)
}

func TestABrokenReplyIsAnError(t *testing.T) {
	halfway := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "half")
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	})
	replica := httptest.NewServer(halfway)
	defer replica.Close()
	address, err := url.Parse(replica.URL)
	require.NoError(t, err)
	for name, handler := range map[string]http.Handler{
		"at once":         http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
		"halfway":         halfway,
		"behind a proxy":  httputil.NewSingleHostReverseProxy(address),
		"short of length": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") }),
	} {
		_, err := post(t, handler)
		assert.Error(t, err, name)
	}
}
