package harness

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

// Nginx runs the configuration in deployments/nginx at an address, with a certificate of its own making.
func Nginx(t testing.TB, address, backendURL string) {
	t.Helper()
	program, dir := testenv.Program(t, "nginx", "install the package nginx"), t.TempDir()
	site, err := os.ReadFile(filepath.Join(testenv.ModuleRoot(t), "deployments/nginx/bothy.conf"))
	require.NoError(t, err)
	cert, key := testenv.SelfSigned(t, "bothy.test")
	configuration := "daemon off; master_process off; pid nginx.pid; events {} http {\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		configuration += fmt.Sprintf("%s_temp_path %s;\n", kind, filepath.Join(dir, kind))
	}
	configuration += "access_log off;\n" + strings.NewReplacer(
		"listen 443", "listen "+address, "/etc/ssl/bothy/cert.pem", cert, "/etc/ssl/bothy/key.pem", key, "http://127.0.0.1:7420", backendURL,
	).Replace(string(site)) + "}"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(configuration), 0o600))
	command := exec.Command(program, "-p", dir, "-c", "nginx.conf", "-e", "error.log")
	command.Stderr = t.Output()
	testenv.EndWithTests(command)
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM)
		_ = command.Wait()
	})
	require.Eventually(t, func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	}, Patience, Tick)
}
