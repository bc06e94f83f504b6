package harness

import (
	"testing"

	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/require"
)

// OIDCProvider starts a provider that signs in whoever was queued, and returns the options of a server that uses it.
func OIDCProvider(t testing.TB) (*mockoidc.MockOIDC, Options) {
	provider, err := mockoidc.Run()
	require.NoError(t, err)
	t.Cleanup(func() { _ = provider.Server.Close() })
	return provider, Options{
		Flags: []string{"--oidc-issuer", provider.Issuer(), "--oidc-client-id", provider.ClientID},
		Env:   []string{"BOTHYD_OIDC_CLIENT_SECRET=" + provider.ClientSecret},
	}
}
