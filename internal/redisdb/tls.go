package redisdb

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"time"

	"github.com/redis/go-redis/v9"
)

type dialer = func(ctx context.Context, network, address string) (net.Conn, error)

// dialByOwnName checks each node's certificate against the host that the node is reached at, where go-redis
// would use the URL's first host for all. It returns nil, which go-redis takes for its default, without TLS.
//
// Nodes announce bare IP addresses by default, which few certificates list. Such a node has no name of its
// own, so it may also show a certificate for the name in the URL.
func dialByOwnName(config *tls.Config, timeout time.Duration) dialer {
	if config == nil {
		return nil
	}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		dialAs := func(name string) (net.Conn, error) {
			named := config.Clone()
			named.ServerName = name
			return redis.NewDialer(&redis.Options{DialTimeout: timeout, TLSConfig: named})(ctx, network, address)
		}
		host, _, err := net.SplitHostPort(address)
		if err != nil {
			return nil, err
		}
		connection, err := dialAs(host)
		if _, otherName := errors.AsType[x509.HostnameError](err); otherName && isIP(host) && !isIP(config.ServerName) {
			return dialAs(config.ServerName)
		}
		return connection, err
	}
}

func isIP(host string) bool { return net.ParseIP(host) != nil }
