package app

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"bothy.example/bothy/server/internal/httpx/stall"
)

const (
	// peerDialTimeout is what a dead host costs each request until its lease lapses.
	peerDialTimeout    = 2 * time.Second
	outsideDialTimeout = 5 * time.Second
	idleConnections    = 256
)

// network is how a process is reached, and how it reaches others.
type network struct {
	listener net.Listener
	// stallTimeout is how long a client may be silent.
	stallTimeout time.Duration
	// tls is nil for plain HTTP.
	tls *tls.Config
	// peers is for the replicas of this cell. outside is for the control plane and other cells.
	peers, outside *http.Transport
}

func listen(config Config) (*network, error) {
	n := &network{stallTimeout: cmp.Or(config.StallTimeout, defaultStallTimeout), peers: newTransport(peerDialTimeout), outside: newTransport(outsideDialTimeout)}
	n.outside.Proxy = http.ProxyFromEnvironment
	if config.TLSCert != "" {
		pair, err := tls.LoadX509KeyPair(config.TLSCert, config.TLSKey)
		if err != nil {
			return nil, fmt.Errorf("cannot load --tls-cert and --tls-key: %w", err)
		}
		n.tls = &tls.Config{Certificates: []tls.Certificate{pair}}
		n.peers.TLSClientConfig = trustSameName(pair.Leaf)
	}
	var err error
	if n.listener, err = net.Listen("tcp", config.Listen); err != nil {
		return nil, fmt.Errorf("%w: give --listen a free HOST:PORT", err)
	}
	return n, nil
}

// newTransport passes bodies on as they are, compressed or not.
func newTransport(dialTimeout time.Duration) *http.Transport {
	return &http.Transport{
		DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext, TLSHandshakeTimeout: 10 * time.Second,
		MaxIdleConnsPerHost: idleConnections, IdleConnTimeout: idleTimeout / 4, DisableCompression: true,
	}
}

// trustSameName expects another replica's certificate to have the same name as this process's
// certificate, since replicas are dialled by addresses that no certificate lists.
func trustSameName(own *x509.Certificate) *tls.Config {
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	roots.AddCert(own)
	config := &tls.Config{RootCAs: roots}
	if len(own.DNSNames) > 0 {
		config.ServerName = strings.Replace(own.DNSNames[0], "*", "replica", 1)
	}
	return config
}

func (n *network) serve(server *http.Server) error {
	listener := stall.Listener(n.stallTimeout, n.listener)
	server.ConnState = stall.ConnState
	// Under HTTP/2, a client that stops reading blocks no write, and so would never be dropped.
	server.Protocols = new(http.Protocols)
	server.Protocols.SetHTTP1(true)
	if n.tls != nil {
		return server.ServeTLS(listener, "", "")
	}
	return server.Serve(listener)
}

func (n *network) close() {
	n.listener.Close()
	n.peers.CloseIdleConnections()
	n.outside.CloseIdleConnections()
}

// localURL reaches this process from its own machine.
func (n *network) localURL() string { return n.url(func() net.IP { return net.IPv4(127, 0, 0, 1) }) }

// reachableURL reaches this process from other machines, if it listens for them.
func (n *network) reachableURL() string { return n.url(machineAddress) }

func (n *network) url(insteadOfAny func() net.IP) string {
	bound := n.listener.Addr().(*net.TCPAddr)
	scheme, ip := "http://", bound.IP
	if n.tls != nil {
		scheme = "https://"
	}
	if ip.IsUnspecified() {
		ip = insteadOfAny()
	}
	return scheme + net.JoinHostPort(ip.String(), strconv.Itoa(bound.Port))
}

func machineAddress() net.IP {
	addresses, _ := net.InterfaceAddrs() // With none, only this machine can reach the process.
	for _, address := range addresses {
		if subnet, ok := address.(*net.IPNet); ok && subnet.IP.IsGlobalUnicast() {
			return subnet.IP
		}
	}
	return net.IPv4(127, 0, 0, 1)
}
