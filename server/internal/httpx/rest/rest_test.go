package rest_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/server/internal/httpx/rest"
	"bothy.example/bothy/server/internal/problem"
)

func newEcho(t testing.TB) *gin.Engine {
	spec, err := rest.LoadSpec()
	require.NoError(t, err)
	engine := rest.NewEngine()
	repo := engine.Group("/api/v1/repos/:project/:repo", spec.Validate(4096))
	echo := func(c *gin.Context) { _, _ = io.Copy(c.Writer, c.Request.Body) }
	repo.POST("/submit", echo)
	repo.PUT("/file", echo)
	repo.GET("/tree", echo)
	repo.GET("/head", func(*gin.Context) { panic("a secret") })
	repo.GET("/snapshot", func(c *gin.Context) {
		c.String(http.StatusOK, "half")
		rest.Fail(c, errors.New("the disk failed"))
	})
	return engine
}

func TestValidate(t *testing.T) {
	engine := newEcho(t)
	put := func(text string) string {
		return `{"message":"m","changes":[{"op":"put","path":"a","text":"` + text + `"}]}`
	}
	for name, c := range map[string]struct {
		method, target, body string
		status               int
		want                 string
	}{
		"valid":           {"POST", "/submit", put(`\ud83d\ude00 \\ud800 \u00e9`), 200, `"changes"`},
		"byte order mark": {"POST", "/submit", "\ufeff" + put("x"), 200, `"changes"`},
		"raw bytes":       {"PUT", "/file?path=a&message=m", strings.Repeat("\xff", 5000), 200, strings.Repeat("\xff", 5000)},
		"too large":       {"POST", "/submit", put(strings.Repeat("x", 5000)), 413, "4.0 KiB"},
		"not UTF-8":       {"POST", "/submit", put("caf\xe9"), 400, "not valid UTF-8"},
		"lone surrogate":  {"POST", "/submit", put(`\udce9`), 400, "surrogate"},
		"empty":           {"POST", "/submit", "", 400, "is empty"},
		"not JSON":        {"POST", "/submit", "{'a':1}", 400, "not JSON"},
		"two values":      {"POST", "/submit", put("x") + "{}", 400, "goes on"},
		"wrong field":     {"POST", "/submit", `{"message":"m","changes":[{"path":"a","op":"` + strings.Repeat("x", 3000) + `"}]}`, 400, "changes[0].op: "},
		"missing query":   {"PUT", "/file", "", 400, `\"path\": it is missing`},
		"wrong type":      {"GET", "/tree?limit=ten", "", 400, "type integer"},
		"out of range":    {"GET", "/tree?limit=1001", "", 400, "at most 1000"},
		"malformed query": {"GET", "/tree?path=100%", "", 400, "Percent-encode"},
		"misspelt query":  {"GET", "/tree?versiom=3", "", 400, `Did you mean \"version\"? This route takes: path, version,`},
		"other case":      {"PUT", "/file?path=a&onStale=replay", "", 400, `Did you mean \"on_stale\"?`},
		"list syntax":     {"GET", "/tree?path[]=a", "", 400, `Did you mean \"path\"?`},
		"longer name":     {"PUT", "/file?path=a&base_version=3", "", 400, `Did you mean \"base\"?`},
		"typo hides path": {"PUT", "/file?pth=a", "", 400, `Did you mean \"path\"?`},
		"unlike any":      {"GET", "/tree?token=secret", "", 400, `"hint":"This route takes: path,`},
		"long name":       {"GET", "/tree?" + strings.Repeat("x", 3000), "", 400, "is unsupported"},
		"takes no query":  {"GET", "/head?version=3", "", 400, "takes no query parameters"},
		"field in query":  {"POST", "/submit?dry_run=true", put("x"), 400, `Send \"dry_run\" in the JSON body`},
		"misspelt field":  {"POST", "/submit", `{"mesage":"m","changes":[]}`, 400, `Did you mean \"message\"?`},
		"wrong method":    {"GET", "/submit", "", 405, "Use POST."},
		"no route":        {"GET", "/nothing", "", 404, "not_found"},
		"panic":           {"GET", "/head", "", 500, "the server failed"},
	} {
		t.Run(name, func(t *testing.T) {
			request := httptest.NewRequest(c.method, "/api/v1/repos/acme/files"+c.target, strings.NewReader(c.body))
			request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			reply := httptest.NewRecorder()
			engine.ServeHTTP(reply, request)
			assert.Equal(t, c.status, reply.Code)
			assert.Contains(t, reply.Body.String(), c.want)
			if c.status != http.StatusOK {
				assert.Less(t, reply.Body.Len(), 500)
				assert.NotContains(t, reply.Body.String(), "secret")
			}
		})
	}
}

func TestManyTinyValuesAreRefused(t *testing.T) {
	spec, err := rest.LoadSpec()
	require.NoError(t, err)
	engine := rest.NewEngine()
	engine.POST("/api/v1/projects", spec.Validate(64<<20))
	zeros := strings.Repeat("0,", 2_100_000)
	for body, want := range map[string]int{`{"name": [` + zeros + `0]}`: 413, `{"name": "\"` + zeros + `"}`: 200} {
		reply := httptest.NewRecorder()
		engine.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/api/v1/projects", strings.NewReader(body)))
		assert.Equal(t, want, reply.Code)
	}
}

func TestFailureAfterTheReplyBeganBreaksTheConnection(t *testing.T) {
	assert.PanicsWithValue(t, http.ErrAbortHandler, func() {
		newEcho(t).ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/api/v1/repos/acme/files/snapshot", nil))
	})
}

func TestEachKindOfClientGetsItsOwnErrorFormat(t *testing.T) {
	for path, want := range map[string][2]string{
		"/api/v1/me":                             {"application/problem+json", "Bearer"},
		"/git/a/files.git/info/refs":             {"text/plain", "Basic"},
		"/git/a/files.git/info/lfs/locks/verify": {"application/vnd.git-lfs+json", "Basic"},
	} {
		reply := httptest.NewRecorder()
		rest.WriteProblem(reply, httptest.NewRequest(http.MethodGet, path, nil), problem.New(problem.Unauthorized, "no token"))
		assert.Contains(t, reply.Header().Get("Content-Type"), want[0])
		assert.Contains(t, reply.Header().Get("WWW-Authenticate"), want[1])
		assert.Contains(t, reply.Body.String(), "no token")
	}
}

func TestAnOutageSaysWhenToRetryAndHidesItsCause(t *testing.T) {
	reply := httptest.NewRecorder()
	rest.WriteProblem(reply, httptest.NewRequest(http.MethodGet, "/", nil), problem.Outage("the ledger", errors.New("dial db.internal")))
	assert.Equal(t, http.StatusServiceUnavailable, reply.Code)
	assert.Equal(t, "1", reply.Header().Get("Retry-After"))
	assert.NotContains(t, reply.Body.String(), "db.internal")
}

func TestGitLFSIsToldToWaitInTheOnlyWayThatItHeeds(t *testing.T) {
	const batch = "/git/a/files.git/info/lfs/objects/batch"
	status := func(path string, err error) int {
		reply := httptest.NewRecorder()
		rest.WriteProblem(reply, httptest.NewRequest(http.MethodPost, path, nil), err)
		assert.NotEmpty(t, reply.Header().Get("Retry-After"))
		return reply.Code
	}
	assert.Equal(t, http.StatusTooManyRequests, status(batch, problem.Outage("the ledger", nil)))
	assert.Equal(t, http.StatusServiceUnavailable, status(batch, problem.DiskFull(nil)), "waiting would not help")
	assert.Equal(t, http.StatusServiceUnavailable, status("/api/v1/repos/a/files/lfs/batch", problem.Outage("the ledger", nil)))
}

func BenchmarkValidateSubmit(b *testing.B) {
	engine := newEcho(b)
	body := `{"base":41,"message":"m","on_stale":"replay","changes":[{"op":"put","path":"a.md","text":"` + strings.Repeat("x", 1000) + `"}]}`
	for b.Loop() {
		reply := httptest.NewRecorder()
		engine.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/api/v1/repos/acme/files/submit", strings.NewReader(body)))
		require.Equal(b, http.StatusOK, reply.Code)
	}
}
