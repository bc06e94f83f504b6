package journeys_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

// Go never uses a proxy for a loopback address, so the server gets a name that only the test's proxy can reach.
const proxiedHost = "bothy.invalid"

func TestTheCLIHonoursAProxyAndAPrivateAuthority(t *testing.T) {
	t.Parallel()
	authority, key := testenv.SelfSigned(t, proxiedHost)
	certificate, err := tls.LoadX509KeyPair(authority, key)
	require.NoError(t, err)

	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"user": {"name": "mira"}}`) }))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.StartTLS()
	defer server.Close()
	proxy := httptest.NewServer(tunnelTo(t, server.Listener.Addr().String()))
	defer proxy.Close()

	whoami := func(env ...string) (int, string) {
		command := exec.Command(filepath.Join(harness.Bin(t), "bothy"), "whoami")
		command.Env = append(env, "BOTHY_URL=https://"+proxiedHost, "BOTHY_TOKEN=bothy_token", "HTTPS_PROXY="+proxy.URL)
		output, _ := command.CombinedOutput()
		return command.ProcessState.ExitCode(), string(output)
	}
	status, output := whoami()
	assert.Equal(t, 6, status)
	assert.Regexp(t, `cannot reach bothy.invalid: .*certificate.*\nhint: .*SSL_CERT_FILE`, output)
	status, output = whoami("SSL_CERT_FILE=" + authority)
	assert.Zero(t, status)
	assert.Equal(t, "mira at https://bothy.invalid\n", output)
}

func tunnelTo(t *testing.T, address string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"))
		server, err := net.Dial("tcp", address)
		if !assert.NoError(t, err) {
			return
		}
		client, _, err := http.NewResponseController(w).Hijack()
		if !assert.NoError(t, err) {
			return
		}
		defer client.Close()
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			defer server.Close()
			_, _ = io.Copy(server, client)
		}()
		_, _ = io.Copy(client, server)
	}
}
