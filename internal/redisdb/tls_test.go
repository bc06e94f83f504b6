package redisdb

import (
	"context"
	"crypto/x509"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/internal/testenv/services"
)

const name, ip, stranger = "localhost", "127.0.0.1", "stranger.test"

// certificates are all trusted, so that only their names can be wrong.
type certificates struct {
	cert, key map[string]string
	roots     *x509.CertPool
	rootsFile string
}

func newCertificates(t *testing.T) certificates {
	c := certificates{map[string]string{}, map[string]string{}, x509.NewCertPool(), filepath.Join(t.TempDir(), "roots.pem")}
	var all []byte
	for _, host := range []string{name, ip, stranger} {
		c.cert[host], c.key[host] = testenv.SelfSigned(t, host)
		encoded, err := os.ReadFile(c.cert[host])
		require.NoError(t, err)
		all = append(all, encoded...)
	}
	c.roots.AppendCertsFromPEM(all)
	require.NoError(t, os.WriteFile(c.rootsFile, all, 0o600))
	return c
}

// serving returns a free port, and the options with which Redis shows the host's certificate there.
func (c certificates) serving(t *testing.T, host string) (port string, options []string) {
	_, port, _ = net.SplitHostPort(testenv.FreeAddress(t))
	return port, []string{"--tls-port", port, "--tls-cert-file", c.cert[host], "--tls-key-file", c.key[host], "--tls-ca-cert-file", c.rootsFile, "--tls-auth-clients", "no"}
}

// ping reaches every primary behind the URL.
func (c certificates) ping(t *testing.T, url string) error {
	client, err := newClient(url)
	require.NoError(t, err)
	defer client.Close()
	if nodes, ok := client.(*redis.ClusterClient); ok {
		nodes.Options().TLSConfig.RootCAs = c.roots
		return nodes.ForEachMaster(t.Context(), func(ctx context.Context, node *redis.Client) error { return node.Ping(ctx).Err() })
	}
	client.(*redis.Client).Options().TLSConfig.RootCAs = c.roots
	return client.Ping(t.Context()).Err()
}

func TestEachNodeIsCheckedAgainstItsOwnName(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "redis-server", "install Debian's redis-server or Homebrew's redis")
	c := newCertificates(t)
	var nodeOptions [][]string
	ports := map[string]string{}
	for _, host := range []string{name, ip} {
		port, options := c.serving(t, host)
		ports[host] = port
		nodeOptions = append(nodeOptions, append(options, "--tls-cluster", "yes", "--cluster-announce-hostname", host, "--cluster-preferred-endpoint-type", "hostname"))
	}
	shards := services.RedisClusterOf(t, nodeOptions...)
	nodes := map[string]*redis.Client{name: shards.Nodes[0], ip: shards.Nodes[1]}

	// The URL has the first host. That node tells of the other one, which shows a certificate.
	for _, test := range []struct {
		first, other, shows string
		refused             bool
	}{
		{first: ip, other: name, shows: name},
		{first: name, other: ip, shows: ip},
		{first: name, other: ip, shows: name},
		{first: ip, other: name, shows: ip, refused: true},
		{first: name, other: ip, shows: stranger, refused: true},
	} {
		for host, shown := range map[string]string{test.first: test.first, test.other: test.shows} {
			require.NoError(t, nodes[host].Do(t.Context(), "config", "set", "tls-cert-file", c.cert[shown], "tls-key-file", c.key[shown]).Err())
		}
		primaryPort, options := c.serving(t, test.shows)
		services.Redis(t, options...)
		sentinelPort, options := c.serving(t, test.first)
		primary := &services.RedisServer{Server: &services.Server{Address: net.JoinHostPort(test.other, primaryPort)}}
		services.RedisSentinel(t, primary, append(options, "--tls-replication", "yes")...)

		for _, url := range []string{
			"rediss+cluster://" + test.first + ":" + ports[test.first],
			"rediss+sentinel://" + test.first + ":" + sentinelPort + "?master_name=bothy",
		} {
			if err := c.ping(t, url); test.refused {
				require.ErrorContains(t, err, "x509", "%s: %+v", url, test)
			} else {
				require.NoError(t, err, "%s: %+v", url, test)
			}
		}
	}
}
