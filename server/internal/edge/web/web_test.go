package web

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

func request(method, target, etag string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, target, nil)
	w := httptest.NewRecorder()
	r.Header.Set("If-None-Match", etag)
	Handler().ServeHTTP(w, r)
	return w
}

func TestFilesCarryTheirTypeAndThePolicy(t *testing.T) {
	for target, kind := range map[string]string{
		"/": "text/html", "/main.js": "text/javascript", "/css/base.css": "text/css", "/openapi.json": "application/json",
	} {
		reply := request(http.MethodGet, target, "")
		assert.Equal(t, http.StatusOK, reply.Code, target)
		assert.Contains(t, reply.Header().Get("Content-Type"), kind)
		assert.Contains(t, reply.Header().Get("Content-Security-Policy"), "script-src 'self';")
		assert.Equal(t, http.StatusNotModified, request(http.MethodGet, target, reply.Header().Get("ETag")).Code)
	}
}

func TestNothingElseIsServed(t *testing.T) {
	for _, target := range []string{"/lib", "/lib/", "/../web.go", "/package.json", "/api/v2/me"} {
		assert.Equal(t, http.StatusNotFound, request(http.MethodGet, target, "").Code, target)
	}
	assert.Equal(t, http.StatusMethodNotAllowed, request(http.MethodPost, "/", "").Code)
}
