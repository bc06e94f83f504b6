package cell_test

import (
	"crypto/rand"
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/tests/harness"
)

var kubernetes = flag.Bool("kubernetes", false, "apply the manifests to a real API server") //nolint:gochecknoglobals // A test flag must be a global.

const howToGetKubernetes = "install conda-forge's kubernetes-server, kubernetes-client and etcd, and put them on the PATH"

// cluster is a Kubernetes control plane on loopback. It has no node, so pods are created but never run.
type cluster struct {
	t           *testing.T
	dir, config string
}

func startCluster(t *testing.T) cluster {
	c := cluster{t: t, dir: t.TempDir()}
	token, etcd, peers, address := rand.Text(), "http://"+testenv.FreeAddress(t), "http://"+testenv.FreeAddress(t), testenv.FreeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	cert, key := testenv.SelfSigned(t, host)
	c.config = c.write("kubeconfig", `{"apiVersion": "v1", "kind": "Config", "current-context": "test",
		"clusters": [{"name": "test", "cluster": {"server": "https://`+address+`", "certificate-authority": "`+cert+`"}}],
		"users": [{"name": "test", "user": {"token": "`+token+`"}}],
		"contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", "namespace": "bothy"}}]}`)

	c.start("etcd", "--data-dir", filepath.Join(c.dir, "etcd"), "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peers, "--initial-advertise-peer-urls", peers, "--initial-cluster", "default="+peers)
	c.start("kube-apiserver", "--etcd-servers", etcd, "--bind-address", host, "--advertise-address", host, "--secure-port", port,
		"--endpoint-reconciler-type", "none", "--service-cluster-ip-range", "10.0.0.0/24", "--tls-cert-file", cert, "--tls-private-key-file", key,
		"--token-auth-file", c.write("tokens.csv", token+",test,test,system:masters\n"),
		"--service-account-issuer", "https://"+address, "--service-account-key-file", cert, "--service-account-signing-key-file", key)
	c.await("ok", "get", "--raw", "/readyz")
	c.start("kube-controller-manager", "--kubeconfig", c.config, "--secure-port", "0", "--leader-elect=false", "--controllers",
		"deployment-controller,replicaset-controller,statefulset-controller,persistentvolume-binder-controller,serviceaccount-controller,garbage-collector-controller")
	return c
}

func (c cluster) write(name, content string) string {
	path := filepath.Join(c.dir, name)
	require.NoError(c.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (c cluster) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(testenv.Program(c.t, program, howToGetKubernetes), args...)
	command.Env = []string{"HOME=" + c.dir, "KUBECONFIG=" + c.config}
	return command
}

func (c cluster) start(program string, args ...string) {
	var log strings.Builder
	command := c.command(program, args...)
	command.Stdout, command.Stderr = &log, &log
	testenv.EndWithTests(command)
	require.NoError(c.t, command.Start())
	c.t.Cleanup(func() {
		_ = command.Process.Kill() // It may have ended already, and its log then says why.
		_ = command.Wait()
		if c.t.Failed() {
			c.t.Logf("the end of the log of %s:\n%s", program, log.String()[max(0, log.Len()-2000):])
		}
	})
}

func (c cluster) kubectl(args ...string) string {
	c.t.Helper()
	output, err := c.command("kubectl", args...).CombinedOutput()
	require.NoError(c.t, err, "%s", output)
	return string(output)
}

// await repeats a command until all that it prints matches a pattern.
func (c cluster) await(pattern string, args ...string) {
	c.t.Helper()
	require.EventuallyWithT(c.t, func(t *assert.CollectT) {
		output, _ := c.command("kubectl", args...).CombinedOutput()
		assert.Regexp(t, "^"+pattern+"$", string(output))
	}, harness.Patience, 10*harness.Tick)
}

func TestKubernetesTakesTheManifests(t *testing.T) {
	if !*kubernetes {
		t.Skip("add -kubernetes, and " + howToGetKubernetes)
	}
	testenv.Program(t, "kubectl", howToGetKubernetes)
	c := startCluster(t)
	c.kubectl("create", "namespace", "bothy")
	c.kubectl("label", "namespace", "bothy", "pod-security.kubernetes.io/enforce=restricted")
	for range 2 {
		c.kubectl("apply", "--validate=strict", "--warnings-as-errors", "-k", filepath.Join(testenv.ModuleRoot(t), "deployments", "kubernetes"))
	}

	c.await("bothyd bothyd redis", "get", "pods", "-o", "jsonpath={.items[*].metadata.labels.app}")
	c.await("Bound", "get", "pvc", "bothy-data", "-o", "jsonpath={.status.phase}")
	// Like a new one on EKS, this cluster has no default storage class. A claim that names none gets FailedBinding.
	c.await("WaitFor(FirstConsumer|PodScheduled)", "get", "events", "--field-selector", "involvedObject.name=data-redis-0", "-o", "jsonpath={.items[-1].reason}")
}
