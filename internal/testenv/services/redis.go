package services

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bothy.example/bothy/internal/testenv"
)

const howToGetRedis = "install Debian's redis-server or Homebrew's redis"

// RedisServer is an empty Redis that syncs every write.
type RedisServer struct {
	*Server
	// URL is what --redis takes.
	URL string
}

// Redis starts a standalone server. Options such as "--appendfsync", "no" override the defaults.
func Redis(t testing.TB, options ...string) *RedisServer {
	t.Helper()
	server := runRedis(t, func(host, port, dir string) []string {
		return append([]string{
			"--bind", host, "--port", port, "--dir", dir, "--save", "", "--appendonly", "yes", "--appendfsync", "always",
		}, options...)
	})
	return &RedisServer{Server: server, URL: "redis://" + server.Address}
}

// RedisSentinel starts a Sentinel that watches primary. It needs redis-server on the
// PATH, since one container cannot reach another's loopback.
func RedisSentinel(t testing.TB, primary *RedisServer, options ...string) *RedisServer {
	t.Helper()
	testenv.Program(t, "redis-server", howToGetRedis)
	server := runRedis(t, func(host, port, dir string) []string {
		config := filepath.Join(dir, "sentinel.conf")
		require.NoError(t, os.WriteFile(config, fmt.Appendf(nil,
			"sentinel resolve-hostnames yes\nsentinel announce-hostnames yes\nsentinel monitor bothy %s 1\nsentinel down-after-milliseconds bothy 1000\n",
			strings.Replace(primary.Address, ":", " ", 1)), 0o600))
		return append([]string{config, "--sentinel", "--bind", host, "--port", port, "--dir", dir}, options...)
	})
	return &RedisServer{Server: server, URL: "redis+sentinel://" + server.Address + "?master_name=bothy"}
}

func runRedis(t testing.TB, arguments func(host, port, dir string) []string) *Server {
	t.Helper()
	address := testenv.FreeAddress(t)
	return run(t, address, recipe{
		program: "redis-server", howToGet: howToGetRedis, image: "redis:7", arguments: arguments,
		ready: func(context.Context) error { return pingRedis(address) },
	})
}

// pingRedis uses a raw connection, because a go-redis client would log each failure and then back
// off.
func pingRedis(address string) error {
	connection, err := net.DialTimeout("tcp", address, time.Second)
	if err != nil {
		return err
	}
	defer connection.Close()
	_ = connection.SetDeadline(time.Now().Add(5 * time.Second))
	fmt.Fprint(connection, "PING\r\n")
	reply, err := bufio.NewReader(connection).ReadString('\n')
	if strings.HasPrefix(reply, "-LOADING") {
		return fmt.Errorf("not ready: %s", reply)
	}
	return err
}
