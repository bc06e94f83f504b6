package oauth

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// No test here opens a connection to an address that it resolves: the dialer is the test's own.
const public = "93.184.215.14"

func resolvingTo(addresses string) resolver {
	return func(context.Context, string, string) (found []netip.Addr, _ error) {
		for address := range strings.FieldsSeq(addresses) {
			found = append(found, netip.MustParseAddr(address))
		}
		return found, nil
	}
}

func TestOnlyPublicAddressesAreDialled(t *testing.T) {
	dialled := func(id, addresses string) (all []string) {
		s := &Server{documents: publicClient(resolvingTo(addresses), func(_ context.Context, _, address string) (net.Conn, error) {
			all = append(all, address)
			return nil, errors.New("no network")
		})}
		_, err := s.fetchClient(t.Context(), id)
		require.Error(t, err)
		return all
	}
	for _, private := range []string{
		"", "127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1", "255.255.255.255",
		"::1", "::", "fe80::1%eth0", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", public + " 10.0.0.1",
	} {
		assert.Empty(t, dialled("https://example.com/client.json", private), private)
	}
	for _, id := range []string{"https://example.com:8443/client.json", "https://example.com", "https://a@example.com/c", "https://example.com/a/../c"} {
		assert.Empty(t, dialled(id, public), id)
	}
	assert.Equal(t, []string{public + ":443"}, dialled("https://example.com/client.json", "::ffff:"+public))
}

func TestAMetadataDocument(t *testing.T) {
	host := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, more := "https://example.com"+r.URL.Path, ""
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/good", http.StatusFound)
		case "/impostor":
			id = "https://chat.example/good"
		case "/huge":
			more = `"logo": "` + strings.Repeat("x", maxBody) + `",`
		case "/confidential":
			more = `"token_endpoint_auth_method": "private_key_jwt",`
		}
		fmt.Fprintf(w, `{%s "client_id": %q, "client_name": "Chat", "redirect_uris": ["https://example.com/back"]}`, more, id)
	}))
	defer host.Close()
	s := &Server{documents: publicClient(resolvingTo(public), func(ctx context.Context, network, _ string) (net.Conn, error) {
		return (&net.Dialer{}).DialContext(ctx, network, host.Listener.Addr().String())
	})}
	s.documents.Transport.(*http.Transport).TLSClientConfig = host.Client().Transport.(*http.Transport).TLSClientConfig

	found, err := s.fetchClient(t.Context(), "https://example.com/good")
	require.NoError(t, err)
	assert.Equal(t, client{"Chat", []string{"https://example.com/back"}}, found)
	for path, cause := range map[string]string{"moved": "answered 302", "impostor": "its own address", "huge": "32 KiB", "confidential": `"none"`} {
		_, err := s.fetchClient(t.Context(), "https://example.com/"+path)
		assert.ErrorContains(t, err, cause)
	}
}
