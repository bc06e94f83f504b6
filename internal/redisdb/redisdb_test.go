package redisdb_test

import (
	"bytes"
	"crypto/tls"
	"io"
	"log/slog"
	"net"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/redisdb"
	"bothy.example/bothy/internal/testenv"
	"bothy.example/bothy/internal/testenv/services"
)

func open(t *testing.T, url string) (warnings string, err error) {
	var logged bytes.Buffer
	client, err := redisdb.Open(t.Context(), url, slog.New(slog.NewTextHandler(&logged, nil)))
	if err == nil {
		require.NoError(t, client.Close())
	}
	return logged.String(), err
}

func TestOpenJudgesTheServer(t *testing.T) {
	for name, test := range map[string]struct {
		options          []string
		warning, refusal string
	}{
		"durable":                  {},
		"no append-only file":      {options: []string{"--appendonly", "no"}, warning: "appendonly=no"},
		"synced once a second":     {options: []string{"--appendfsync", "everysec"}, warning: "appendfsync=everysec"},
		"evicting":                 {options: []string{"--maxmemory-policy", "volatile-lru"}, refusal: "set it to noeviction"},
		"without CONFIG":           {options: []string{"--rename-command", "CONFIG", ""}, warning: "whether it is durable"},
		"without INFO":             {options: []string{"--rename-command", "INFO", ""}, warning: "make sure that it is noeviction"},
		"evicting, without CONFIG": {options: []string{"--maxmemory-policy", "allkeys-lru", "--rename-command", "CONFIG", ""}, refusal: "allkeys-lru"},
		"a Cluster node":           {options: []string{"--cluster-enabled", "yes", "--cluster-port", port(t)}, refusal: "redis+cluster://"},
		"a replica":                {options: []string{"--replicaof", "127.0.0.1", port(t)}, refusal: "primary"},
	} {
		t.Run(name, func(t *testing.T) {
			warnings, err := open(t, services.Redis(t, test.options...).URL)
			if test.refusal != "" {
				require.ErrorContains(t, err, test.refusal)
				return
			}
			require.NoError(t, err)
			require.Contains(t, warnings, test.warning)
			require.Equal(t, test.warning == "", warnings == "")
		})
	}
}

func port(t *testing.T) string {
	_, port, _ := net.SplitHostPort(testenv.FreeAddress(t))
	return port
}

func TestNoErrorQuotesAPassword(t *testing.T) {
	const password = "hunter2/?#@% "
	server := services.Redis(t, "--requirepass", password)
	_, err := open(t, " redis://"+url.UserPassword("", password).String()+"@"+server.Address+"/2\n")
	require.NoError(t, err)

	away := testenv.FreeAddress(t)
	for address, cause := range map[string]string{
		"redis://:hunter2@" + server.Address:                   "WRONGPASS",
		"redis://:hunter2@" + away:                             away,
		"redis://:hunter2%@" + away:                            "percent-encode",
		"redis://:12/hunter2@" + away:                          "percent-encode",
		"redis://:12?hunter2@" + away:                          "percent-encode",
		"redis://:12#hunter2@" + away:                          "percent-encode",
		"redis:hunter2@" + away:                                "malformed",
		"redis://":                                             "malformed",
		away:                                                   "redis://",
		"https://:hunter2@" + away:                             "no known scheme",
		"redis+ring://:hunter2@" + away:                        "unknown mode",
		"redis://:hunter2@" + away + "?colour=red":             "colour",
		"redis+sentinel://:hunter2@" + away:                    "master_name is missing",
		"redis+cluster://:hunter2@" + away + "?read_only=true": "replicas lag",
		"redis+sentinel://" + away + "?master_name=m&replica_only=true":         "replicas lag",
		"redis+sentinel://:hunter2@" + away + "?master_name=m&password=hunter2": "sentinels",
	} {
		_, err := open(t, address)
		require.ErrorContains(t, err, cause, address)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestTLSChecksTheCertificate(t *testing.T) {
	server := services.Redis(t)
	certified := httptest.NewTLSServer(nil)
	certified.Close()
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: certified.TLS.Certificates})
	require.NoError(t, err)
	var group sync.WaitGroup
	defer group.Wait()
	defer listener.Close()
	group.Go(func() {
		for outer, err := listener.Accept(); err == nil; outer, err = listener.Accept() {
			if inner, err := net.Dial("tcp", server.Address); err == nil {
				group.Go(func() { _, _ = io.Copy(inner, outer); _ = inner.Close() })
				group.Go(func() { _, _ = io.Copy(outer, inner); _ = outer.Close() })
			}
		}
	})

	_, err = open(t, "rediss://"+listener.Addr().String())
	require.ErrorContains(t, err, "certificate")
	_, err = open(t, "rediss://"+listener.Addr().String()+"?skip_verify=true")
	require.NoError(t, err)
}

func TestCheckFormat(t *testing.T) {
	client, err := redisdb.Open(t.Context(), services.Redis(t).URL, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	defer client.Close()
	for range 2 {
		require.NoError(t, redisdb.CheckFormat(t.Context(), client, "format", 2))
	}
	require.ErrorContains(t, redisdb.CheckFormat(t.Context(), client, "format", 1), "run a newer bothyd")
}
