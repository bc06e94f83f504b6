package server_test

import (
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/internal/testenv/services"
	"bothy.example/bothy/tests/harness"
)

func TestACellJoinsWithItsTokenAndOutlivesTheControlPlane(t *testing.T) {
	t.Parallel()
	control := harness.Start(t, harness.Options{Flags: []string{"--roles=control"}})
	admin := control.Admin()
	admin.Do("POST", "/projects", `{"name": "acme"}`).Want(503)

	east := harness.Start(t, harness.Options{
		Front: harness.NewFront(t), Unready: true, Flags: []string{"--roles=proxy,git", "--cell=east", "--control-url=" + control.URL},
	})
	assert.Equal(t, "not ready: registration\n", string(get(t, east, "/readyz").Want(503).Body))
	assert.Contains(t, east.Log(), "bothy cell token create east")
	require.NoError(t, os.WriteFile(filepath.Join(east.Data, "cell.token"), []byte(admin.CreateCellToken("east")+"\r\n"), 0o600))
	require.Eventually(t, east.Ready, harness.Patience, harness.Tick)

	// Either address serves both kinds of route.
	east.As(admin.Token).CreateProject("acme")
	assert.Equal(t, "east", admin.Do("PUT", "/repos/acme/files/file?path=a.pdf&message=m", "%PDF").Want(200).Header.Get("Bothy-Forwarded"))
	link, err := url.Parse(admin.Do("GET", "/repos/acme/files/file?path=a.pdf", nil).Header.Get("Location"))
	require.NoError(t, err)
	assert.Equal(t, east.URL, "http://"+link.Host)
	east.As("bothy_unknown").Do("GET", "/repos/acme/files/head", nil).Want(401)

	old := admin.Locate("acme/files")
	assert.Equal(t, east.URL, old.URL)
	admin.Do("POST", "/keys/rotate", nil).Want(204)
	credentials := []string{old.Credential, admin.Locate("acme/files").Credential}
	useAll := func() {
		for _, credential := range credentials {
			east.As(credential).Do("GET", "/repos/acme/files/head", nil).Want(200)
		}
	}
	useAll()
	control.Stop()
	east.Unready = false
	east.Restart()
	useAll()
	assert.Equal(t, "1", east.As(admin.Token).Do("GET", "/repos/acme/files/head", nil).Want(503).Header.Get("Retry-After"))
}

func TestEachRoleInAProcessOfItsOwn(t *testing.T) {
	t.Parallel()
	redis := services.Redis(t)
	control := harness.Start(t, harness.Options{Flags: []string{"--roles=control", "--redis=" + redis.URL}})
	data := t.TempDir()
	start := func(role string, front *harness.Front) *harness.Server {
		return harness.Start(t, harness.Options{Data: data, Front: front, Flags: []string{"--roles=" + role, "--redis=" + redis.URL, "--control-url=" + control.URL}})
	}
	replicas := []*harness.Server{start("git", nil), start("git", nil)}
	status, complaint := failedStart(t, nil, "serve", "--roles=worker", "--redis="+redis.URL)
	assert.Equal(t, 1, status)
	assert.Contains(t, complaint, "has its repositories in another folder")
	proxy := start("proxy", harness.NewFront(t))
	admin := proxy.As(control.AdminToken())
	admin.CreateProject("acme")
	admin.Do("PUT", "/repos/acme/files/file?path=a.pdf&message=m", "%PDF").Want(200)
	link := admin.Do("GET", "/repos/acme/files/file?path=a.pdf", nil).Header.Get("Location")
	assert.Equal(t, "%PDF", string(get(t, proxy, strings.TrimPrefix(link, proxy.URL)).Want(200).Body))

	pending := func() bool {
		return strings.Contains(string(admin.Do("GET", "/repos/acme/files/manifest", nil).Want(200).Body), `"status":"pending"`)
	}
	assert.True(t, pending())
	start("worker", nil)
	require.Eventually(t, func() bool { return !pending() }, harness.Patience, 5*harness.Tick)

	replicas[0].Kill()
	admin.Do("GET", "/repos/acme/files/head", nil).Want(200)
	replicas[1].Stop()
	assert.Equal(t, "unavailable", harness.Decode[models.Problem](admin.Do("GET", "/repos/acme/files/head", nil).Want(503)).Code)
	replicas[0].Start()
	require.Eventually(t, func() bool { return admin.Do("GET", "/repos/acme/files/head", nil).Status == http.StatusOK }, harness.Patience, harness.Tick)

	redis.Stop()
	for _, server := range []*harness.Server{control, proxy, replicas[0]} {
		assert.False(t, server.Ready(), server.Flags[0])
	}
	redis.Start()
	require.Eventually(t, func() bool { return control.Ready() && proxy.Ready() && replicas[0].Ready() }, harness.Patience, harness.Tick)
}

func TestTLSReachesFromClientToReplica(t *testing.T) {
	t.Parallel()
	curl := testenv.Program(t, "curl", "install the package curl")
	cert, key := testenv.SelfSigned(t, "bothy.test")
	options := harness.Options{Data: t.TempDir(), Unready: true, Flags: []string{"--redis=" + services.Redis(t).URL, "--tls-cert=" + cert, "--tls-key=" + key}}
	harness.Start(t, options)
	options.Flags = append(options.Flags, "--roles=control,proxy")
	proxy := harness.Start(t, options)

	_, port, err := net.SplitHostPort(strings.TrimPrefix(proxy.Direct(), "https://"))
	require.NoError(t, err)
	base := "https://bothy.test:" + port
	call := func(path string, args ...string) string {
		command := exec.Command(curl, append(args, "-sSiL", "--noproxy", "*", "--cacert", cert, "--resolve", "bothy.test:"+port+":127.0.0.1",
			"-H", "Authorization: Bearer "+proxy.AdminToken(), base+"/api/v1"+path)...)
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	assert.Contains(t, call("/projects", "-d", `{"name": "acme"}`), "HTTP/1.1 201", "only then can a stalled reader be dropped")
	assert.Contains(t, call("/repos/acme/files/locate", "-X", "POST"), `"url":"`+base+`"`)
	assert.Contains(t, call("/repos/acme/files/file?path=a.pdf&message=m", "-X", "PUT", "-d", "%PDF"), `"version":1`)
	assert.Regexp(t, `(?s)`+base+`/blobs/.*%PDF$`, call("/repos/acme/files/file?path=a.pdf"))
	assert.Contains(t, call("/session", "-d", `{"token": "`+proxy.AdminToken()+`"}`), "; Secure")
}
