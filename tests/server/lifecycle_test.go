package server_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/tests/harness"
)

func get(t *testing.T, server *harness.Server, path string) harness.Reply {
	t.Helper()
	reply, err := server.As("").Try("GET", path, nil)
	require.NoError(t, err)
	return reply
}

// failedStart runs a bothyd that must not start, and returns its exit status and output.
func failedStart(t *testing.T, env []string, args ...string) (int, string) {
	command := harness.Command(t, args...)
	command.Dir = t.TempDir()
	command.Env = append(command.Env, append(env, "BOTHYD_LISTEN=127.0.0.1:0")...)
	var output strings.Builder
	command.Stdout, command.Stderr = &output, &output
	require.NoError(t, command.Start())
	defer time.AfterFunc(harness.Patience, func() { _ = command.Process.Kill() }).Stop()
	require.Error(t, command.Wait())
	return command.ProcessState.ExitCode(), output.String()
}

func TestFirstStart(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{Data: filepath.Join(t.TempDir(), "mira's data")})
	for _, secret := range []string{"admin.token", "catalog.db", "links.key"} {
		info, err := os.Stat(filepath.Join(server.Data, secret))
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), info.Mode().Perm(), secret)
	}
	export := regexp.MustCompile(`export .*`).FindString(server.Greeting())
	exported, err := exec.Command("sh", "-c", export+`; echo "$BOTHY_URL $BOTHY_TOKEN"`).Output()
	require.NoError(t, err)
	assert.Equal(t, server.Direct()+" "+server.AdminToken()+"\n", string(exported))

	get(t, server, "/healthz").Want(200)
	assert.Contains(t, get(t, server, "/").Want(200).Header.Get("Content-Type"), "text/html")
	get(t, server, "/blobs/lfs/x?signature=secret").Want(403)
	assert.Contains(t, string(get(t, server, "/openapi.yaml").Want(200).Body), "operationId: locate")
	id := server.Admin().Do("GET", "/projects/acme", nil).Want(404).Header.Get("X-Request-Id")
	server.Admin().Do("GET", "/nothing", nil).Want(404)
	assert.Contains(t, string(get(t, server, "/metrics").Body), `bothy_http_request_seconds_count{door="control",status="404"}`)

	server.Stop()
	for line := range strings.Lines(server.Log()) {
		assert.True(t, json.Valid([]byte(line)), line)
	}
	assert.Regexp(t, `"request_id":"`+id+`".*"user":"admin".*"code":"not_found".*"status":404`, server.Log())
}

func TestAdminTokenRecoversAccessBesideARunningServer(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	lost := server.AdminToken()
	printed, err := harness.Command(t, "admin-token", "--data", server.Data).Output()
	require.NoError(t, err)
	assert.Equal(t, server.AdminToken()+"\n", string(printed))
	assert.NotEqual(t, lost, server.AdminToken())
	server.Admin().Do("GET", "/users", nil).Want(200)
}

func TestAStartThatCannotWorkSaysWhy(t *testing.T) {
	t.Parallel()
	used := harness.Start(t, harness.Options{})
	folderWith := func(manifest string) string {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "bothy.json"), []byte(manifest), 0o600))
		return dir
	}
	for _, c := range []struct {
		env, args string
		status    int
		want      string
	}{
		{"", "serve --roles git,porxy", 2, `"porxy" is not one of`},
		{"", "serve --roles proxy,git", 2, "need --control-url"},
		{"", "serve --roles control,proxy", 2, "only with --redis"},
		{"", "serve --public-url bothy.example.com", 2, "--public-url: the address is not of the form"},
		{"", "serve --cell East", 2, "not a valid cell name"},
		{"", "serve --tls-cert cert.pem", 2, "go together"},
		{"BOTHYD_RELAY_LFS=perhaps", "serve", 2, "BOTHYD_RELAY_LFS"},
		{"PATH=", "serve", 1, "git"},
		{"", "serve --listen " + strings.TrimPrefix(used.Direct(), "http://"), 1, "address already in use"},
		{"BOTHYD_CELL=west", "serve --data " + used.Data, 1, `is "default", but these flags make it "west"`},
		{"", "serve --data " + folderWith(`{"format": 2}`), 1, "run a newer bothyd"},
		{"", "serve --data " + folderWith(`{"format": 1, "placement": {"catalog": "redis"}}`), 1, "give the same"},
		{"", "serve --data " + folderWith(`{"format": 1, "placement": {"catalog": "sqlite"}}`), 1, "catalog in sqlite is empty"},
		{"", "admin-token", 1, "there is no data folder"},
		{"", "admin-token --data " + t.TempDir(), 1, "no control plane has started"},
	} {
		status, output := failedStart(t, strings.Fields(c.env), strings.Fields(c.args)...)
		assert.Equal(t, c.status, status, c.args)
		assert.Contains(t, output, c.want, c.args)
	}
}

func TestADrainFinishesWritesAndEndsEventStreams(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{})
	server.Admin().CreateProject("acme")
	begin := func(requestLine, headers string) (net.Conn, *bufio.Reader, *http.Response) {
		conn, err := net.Dial("tcp", strings.TrimPrefix(server.Direct(), "http://"))
		require.NoError(t, err)
		t.Cleanup(func() { conn.Close() })
		fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: bothy\r\nAuthorization: Bearer %s\r\n%s\r\n", requestLine, server.AdminToken(), headers)
		replies := bufio.NewReader(conn)
		reply, err := http.ReadResponse(replies, nil)
		require.NoError(t, err)
		return conn, replies, reply
	}
	_, _, events := begin("GET /api/v1/repos/acme/files/events", "")
	defer events.Body.Close()
	upload, replies, proceed := begin("PUT /api/v1/repos/acme/files/file?path=late.md&message=Late", "Content-Length: 4\r\nExpect: 100-continue\r\n")
	defer proceed.Body.Close()
	require.Equal(t, http.StatusContinue, proceed.StatusCode)

	require.NoError(t, server.Process().Signal(syscall.SIGTERM))
	_, err := io.ReadAll(events.Body)
	require.NoError(t, err)
	fmt.Fprint(upload, "late")
	written, err := http.ReadResponse(replies, nil)
	require.NoError(t, err)
	defer written.Body.Close()
	assert.Equal(t, http.StatusOK, written.StatusCode)

	server.Wait()
	server.Start()
	assert.Equal(t, "late", string(server.Admin().Do("GET", "/repos/acme/files/file?path=late.md", nil).Want(200).Body))
}

func TestADeletedProjectLeavesTheDisk(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{Flags: []string{"--undelete-window=1ms", "--maintenance-interval=50ms"}})
	admin := server.Admin()
	folders := map[string]string{}
	for _, project := range []string{"kept", "deleted"} {
		admin.CreateProject(project)
		admin.Do("GET", "/repos/"+project+"/files/head", nil).Want(200)
		id := admin.Locate(project + "/files").RepoID
		require.NoError(t, filepath.WalkDir(server.Data, func(path string, _ os.DirEntry, _ error) error {
			if filepath.Base(path) == id+".git" {
				folders[project] = path
			}
			return nil
		}))
		require.DirExists(t, folders[project])
	}
	admin.Do("DELETE", "/projects/deleted", nil).Want(204)
	require.Eventually(t, func() bool { _, err := os.Stat(folders["deleted"]); return os.IsNotExist(err) }, harness.Patience, harness.Tick)
	assert.DirExists(t, folders["kept"])
}
