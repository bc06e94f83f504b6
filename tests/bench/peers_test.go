//go:build linux

package bench_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// newStockGit runs git http-backend behind a minimal CGI server. It has no authentication, which saves Git a round
// trip, and it is configured to fsync what it commits.
func newStockGit(b *testing.B) *side {
	caller := harness.NewClient(b, "", "")
	root := harness.NewSandbox(b, caller)
	server := httptest.NewServer(&cgi.Handler{
		Path: testenv.Program(b, "git", "install Git"), Args: []string{"http-backend"},
		Env: append([]string{"GIT_PROJECT_ROOT=" + root.Dir, "GIT_HTTP_EXPORT_ALL=1"}, root.Env...),
	})
	b.Cleanup(server.Close)
	root.Run("git", "config", "--global", "core.fsync", "committed")
	root.Run("git", "config", "--global", "http.receivepack", "true")
	root.Run("git", "config", "--global", "uploadpack.allowFilter", "true")
	return &side{name: "Stock Git", usesGit: true, caller: caller, create: func(project string) string {
		root.Run("git", "init", "--quiet", "--bare", "--initial-branch=main", project+".git")
		return server.URL + "/" + project + ".git"
	}}
}

// giteaConfig keeps Gitea's defaults, except that it uses SQLite and turns off everything that would reach beyond
// loopback.
const giteaConfig = `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
DOMAIN = 127.0.0.1
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Fatal
`

type gitea struct {
	url, token string
	client     *http.Client
}

// newGitea returns nil if Gitea is not installed.
func newGitea(b *testing.B) *side {
	program, err := exec.LookPath("gitea")
	if err != nil {
		b.Log("Gitea is left out. To include it, put it on the PATH: conda-forge has it.")
		return nil
	}
	address := testenv.FreeAddress(b)
	command := giteaCommands(b, program, fmt.Sprintf(giteaConfig, strings.TrimPrefix(address, "127.0.0.1:")))
	run := func(args ...string) string {
		output, err := command(args...).CombinedOutput()
		require.NoError(b, err, "%s", output)
		return string(output)
	}
	run("migrate")
	run("admin", "user", "create", "--username", "mira", "--email", "mira@example.com", "--random-password", "--must-change-password=false")
	token := strings.TrimSpace(run("admin", "user", "generate-access-token", "--username", "mira", "--scopes", "all", "--raw"))
	server := command("web")
	require.NoError(b, server.Start())
	b.Cleanup(func() { _, _ = server.Process.Signal(syscall.SIGTERM), server.Wait() })

	g := gitea{"http://" + address, token, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: writers}}}
	require.Eventually(b, func() bool { return g.call(http.MethodGet, "/version", nil) == nil }, harness.Patience, harness.Tick)
	return &side{
		name: "Gitea", usesGit: true, caller: harness.NewClient(b, "", ""), put: g.put, process: server.Process, settle: 3 * time.Second,
		create: func(project string) string {
			require.NoError(b, g.call(http.MethodPost, "/user/repos", map[string]any{"name": project, "private": true, "default_branch": "main"}))
			return "http://mira:" + token + "@" + address + "/mira/" + project + ".git"
		},
	}
}

// giteaCommands returns a function that prepares Gitea's commands in a folder of their own. Under root they run as
// the user nobody, because Gitea refuses to run as root.
func giteaCommands(b *testing.B, program, config string) func(args ...string) *exec.Cmd {
	const nobody = 65534
	dir, err := os.MkdirTemp("", "gitea")
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, os.RemoveAll(dir)) })
	settings := filepath.Join(dir, "app.ini")
	require.NoError(b, os.WriteFile(settings, []byte(config), 0o600))
	var user *syscall.Credential
	if os.Geteuid() == 0 {
		user = &syscall.Credential{Uid: nobody, Gid: nobody}
		require.NoError(b, os.Chown(dir, nobody, nobody))
		require.NoError(b, os.Chown(settings, nobody, nobody))
	}
	return func(args ...string) *exec.Cmd {
		command := exec.Command(program, append([]string{"--work-path", dir, "--config", settings}, args...)...)
		command.Dir = dir
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
		command.SysProcAttr = &syscall.SysProcAttr{Credential: user, Pdeathsig: syscall.SIGKILL}
		return command
	}
}

func (g gitea) put(project string, writer *author, message string) error {
	return g.call(http.MethodPut, "/repos/mira/"+project+"/contents/"+writer.path, map[string]string{
		"message": message, "content": base64.StdEncoding.EncodeToString([]byte(noteText(message))),
		"sha": plumbing.ComputeHash(plumbing.BlobObject, []byte(writer.text)).String(),
	})
}

func (g gitea) call(method, route string, body any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(method, g.url+"/api/v1"+route, bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"token " + g.token}, "Content-Type": {"application/json"}}
	reply, err := g.client.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	if reply.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s", method, route, content)
	}
	return err
}
