package sdks

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/tests/harness"
)

type scenario struct {
	name string
	run  func(*scene)
}

func TestScenarios(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	for sdk, start := range drivers() {
		t.Run(sdk, func(t *testing.T) {
			t.Parallel()
			driver := start(t)
			for i, scenario := range slices.Concat(writeScenarios(), retryScenarios(), listScenarios(), contentScenarios()) {
				t.Run(scenario.name, func(t *testing.T) {
					s := &scene{T: t, driver: driver, admin: server.Admin(), proxy: newProxy(t, server.URL), project: fmt.Sprintf("%s-%d", sdk, i)}
					s.token, s.patienceMS = s.admin.Token, 3*int(harness.Patience.Milliseconds())
					s.admin.CreateProject(s.project)
					scenario.run(s)
				})
			}
		})
	}
}

// scene is one scenario's run with one SDK, in a project of its own.
type scene struct {
	*testing.T
	driver  driver
	proxy   *proxy
	project string
	// admin reaches the server without the SDK and without the proxy.
	admin *harness.Client

	// token and patienceMS are the SDK's settings for the calls that follow.
	token      string
	patienceMS int
}

func (s *scene) call(op string, a args) (result, *failure) {
	s.Helper()
	return s.driver.call(s.T, order{URL: s.proxy.URL, Token: s.token, PatienceMS: s.patienceMS, Project: s.project, Repo: "files", Op: op, Args: a})
}

// must has the SDK do something that succeeds.
func (s *scene) must(op string, a args) result {
	s.Helper()
	result, failed := s.call(op, a)
	require.Nil(s, failed, op)
	return result
}

// fails has the SDK do something that ends in an error of a kind. No error may hold a secret.
func (s *scene) fails(kind, op string, a args) failure {
	s.Helper()
	_, failed := s.call(op, a)
	require.NotNil(s, failed, "%s succeeded", op)
	require.Equal(s, kind, failed.Kind, failed.Message)
	assert.NotEmpty(s, failed.Message)
	assert.NotContains(s, failed.Message, s.token)
	assert.NotRegexp(s, `(?i)signature=\w`, failed.Message)
	return *failed
}

func (s *scene) refused(status int, code, op string, a args) failure {
	s.Helper()
	failed := s.fails("problem", op, a)
	assert.Equal(s, status, failed.Status)
	assert.Equal(s, code, failed.Code)
	return failed
}

func (s *scene) repo() string { return "/repos/" + s.project + "/files" }

func (s *scene) head() int64 {
	s.Helper()
	return harness.Decode[models.Head](s.admin.Do(http.MethodGet, s.repo()+"/head", nil).Want(http.StatusOK)).Version
}

// put writes a file as someone else, and returns the version. The proxy's goroutines may call it.
func (s *scene) put(path, content string) int64 {
	s.Helper()
	query := url.Values{"path": {path}, "base": {fmt.Sprint(s.head())}}
	reply, err := s.admin.Try(http.MethodPut, "/api/v1"+s.repo()+"/file?"+query.Encode(), content)
	assert.NoError(s, err)
	assert.Equal(s, http.StatusOK, reply.Status, "%s", reply.Body)
	return s.head()
}

// stored returns what the server holds at a path.
func (s *scene) stored(path string) string {
	s.Helper()
	reply := s.admin.Do(http.MethodGet, s.repo()+"/file?"+url.Values{"path": {path}}.Encode(), nil)
	if reply.Status == http.StatusTemporaryRedirect {
		var err error
		reply, err = harness.NewClient(s, reply.Header.Get("Location"), "").Try(http.MethodGet, "", nil)
		require.NoError(s, err)
	}
	return string(reply.Want(http.StatusOK).Body)
}

// withSettings adds the files that every repository starts with.
func withSettings(paths ...string) []string {
	return append([]string{".gitattributes", ".gitignore"}, paths...)
}

// paths lists the server's files.
func (s *scene) paths() (paths []string) {
	s.Helper()
	for _, item := range harness.Decode[models.TreePage](s.admin.Do(http.MethodGet, s.repo()+"/tree?recursive=true", nil).Want(http.StatusOK)).Items {
		paths = append(paths, item.Path)
	}
	return paths
}

// each returns one field of every item of a list.
func each[T any](list result, field func(item) T) (values []T) {
	for _, item := range list.Items {
		values = append(values, field(item))
	}
	return values
}

func pathOf(i item) string   { return i.Path }
func versionOf(i item) int64 { return i.Version }
