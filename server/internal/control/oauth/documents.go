package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"code.dny.dev/ssrf"
)

const fetchTimeout = 5 * time.Second

var errNotPublic = errors.New("its host has no public address on port 443")

type (
	resolver func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dialer   func(ctx context.Context, network, address string) (net.Conn, error)
)

// publicClient reaches only public addresses, since a stranger chooses the URL. It dials the very addresses that it has
// checked, follows no redirect, and uses no proxy, which would resolve the name again.
func publicClient(resolve resolver, dial dialer) *http.Client {
	guard := ssrf.New()
	connect := func(ctx context.Context, network, address string) (net.Conn, error) {
		host, port, _ := net.SplitHostPort(address)
		if port != "443" {
			return nil, errNotPublic
		}
		found, err := resolve(ctx, "ip", host)
		if err != nil || len(found) == 0 || slices.ContainsFunc(found, func(ip netip.Addr) bool { return guard.SafeAddr(ip.Unmap()) != nil }) {
			return nil, errNotPublic
		}
		for _, ip := range found {
			var connection net.Conn
			if connection, err = dial(ctx, network, net.JoinHostPort(ip.Unmap().String(), port)); err == nil {
				return connection, nil
			}
		}
		return nil, err
	}
	return &http.Client{
		Timeout:       fetchTimeout,
		Transport:     &http.Transport{DialContext: connect, DisableKeepAlives: true, MaxResponseHeaderBytes: maxBody},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func isDocument(clientID string) bool { return strings.HasPrefix(clientID, "https://") }

// fetchClient reads the Client ID Metadata Document that a client's id names.
func (s *Server) fetchClient(ctx context.Context, id string) (client, error) {
	address, err := url.Parse(id)
	if err != nil || len(address.Path) < 2 || address.User != nil || strings.Contains(id, "#") || strings.Contains(address.Path+"/", "/../") {
		return client{}, errors.New("its client_id must be an https address with a path, and no user name or fragment")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, id, nil)
	if err != nil {
		return client{}, err
	}
	request.Header.Set("Accept", "application/json")
	answer, err := s.documents.Do(request)
	if errors.Is(err, errNotPublic) {
		return client{}, fmt.Errorf("its metadata document was not fetched, because %w", errNotPublic)
	} else if err != nil {
		return client{}, errors.New("its metadata document could not be fetched")
	}
	defer answer.Body.Close()
	var document struct {
		client
		ID      string   `json:"client_id"`
		Method  string   `json:"token_endpoint_auth_method"`
		Methods []string `json:"token_endpoint_auth_methods_supported"`
	}
	switch {
	case answer.StatusCode != http.StatusOK:
		return client{}, fmt.Errorf("the address of its metadata document answered %d", answer.StatusCode)
	case json.NewDecoder(io.LimitReader(answer.Body, maxBody)).Decode(&document) != nil || document.ID != id:
		return client{}, errors.New("its metadata document is not JSON of up to 32 KiB that has its own address as client_id")
	case document.Method != "" && document.Method != "none" && !slices.Contains(document.Methods, "none"):
		return client{}, errors.New(`its metadata document does not allow the token_endpoint_auth_method "none"`)
	}
	return document.client, nil
}
