package credential_test

import (
	"context"
	"crypto/ed25519"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/credential"
	"bothy.example/bothy/server/internal/problem"
)

type fixture struct {
	*credential.Verifier
	keyring   *credential.Keyring
	now       time.Time
	published models.KeySet
	outage    error
	grant     access.Grant
}

func newFixture() *fixture {
	f := &fixture{now: time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC), grant: access.Grant{
		Repo: access.Repo{ID: "r1", Project: "acme", Name: "files"}, Actor: access.Actor{User: "mira"}, Write: true, WritePaths: []string{"notes"},
	}}
	f.keyring = credential.NewKeyring(func(context.Context) (models.KeySet, error) { return f.published, f.outage })
	now := func() time.Time { return f.now }
	f.Verifier = credential.NewVerifier("east", f.keyring, credential.NewRevocations(nil, now), now)
	return f
}

func newKey(t testing.TB, id string) credential.Key {
	_, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	return credential.Key{ID: id, Private: private}
}

func (f *fixture) publish(key credential.Key) credential.Key {
	f.published.Keys = append(f.published.Keys, key.Public())
	return key
}

func (f *fixture) sign(t testing.TB, key credential.Key, cell string) string {
	signed, err := key.Sign(f.grant, cell, f.now, f.now.Add(5*time.Minute))
	require.NoError(t, err)
	return signed
}

func TestACredentialCarriesItsGrantUntilItExpires(t *testing.T) {
	f := newFixture()
	signed := f.sign(t, f.publish(newKey(t, "k1")), "east")
	assert.True(t, credential.Resembles(signed))
	for range 2 {
		grant, err := f.Verify(t.Context(), signed)
		require.NoError(t, err)
		assert.Equal(t, f.grant, grant)
	}
	f.now = f.now.Add(5 * time.Minute)
	_, err := f.Verify(t.Context(), signed)
	assert.EqualError(t, err, "the credential has expired")
}

func TestRefusals(t *testing.T) {
	f := newFixture()
	key := f.publish(newKey(t, "k1"))
	good := strings.Split(f.sign(t, key, "east"), ".")
	signWith := func(method jwt.SigningMethod, secret any, expires bool) string {
		claims := jwt.MapClaims{"iss": "bothy", "aud": "east", "grant": f.grant}
		if expires {
			claims["exp"] = f.now.Add(time.Minute).Unix()
		}
		token := jwt.NewWithClaims(method, claims)
		token.Header["kid"] = key.ID
		signed, err := token.SignedString(secret)
		require.NoError(t, err)
		return signed
	}
	_, err := f.Verify(t.Context(), signWith(jwt.SigningMethodEdDSA, key.Private, true))
	require.NoError(t, err, "the cases below differ from this one in one way each")

	f.grant.Own = true
	for name, signed := range map[string]string{
		"another cell":    f.sign(t, key, "west"),
		"another key":     f.sign(t, newKey(t, "k1"), "east"),
		"an unknown key":  f.sign(t, newKey(t, "k2"), "east"),
		"a changed grant": good[0] + "." + strings.Split(f.sign(t, key, "east"), ".")[1] + "." + good[2],
		"no algorithm":    signWith(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, true),
		"HMAC":            signWith(jwt.SigningMethodHS256, []byte(key.Private.Public().(ed25519.PublicKey)), true),
		"no expiry":       signWith(jwt.SigningMethodEdDSA, key.Private, false),
		"nonsense":        "a.b.c",
	} {
		_, err := f.Verify(t.Context(), signed)
		assert.True(t, problem.Is(err, problem.Unauthorized), "%s: %v", name, err)
	}
}

func TestKeysRotateAndOutliveAnOutage(t *testing.T) {
	f := newFixture()
	old := f.sign(t, f.publish(newKey(t, "k1")), "east")
	_, err := f.Verify(t.Context(), old)
	require.NoError(t, err)

	next := f.publish(newKey(t, "k2"))
	_, err = f.Verify(t.Context(), f.sign(t, next, "east"))
	require.NoError(t, err, "a new key is fetched when it is first met")

	f.keyring.Replace(models.KeySet{Keys: []models.Key{next.Public()}})
	f.published.Keys = f.published.Keys[1:]
	_, err = f.Verify(t.Context(), old)
	assert.True(t, problem.Is(err, problem.Unauthorized), "a withdrawn key ends even a cached credential")

	f.outage = errors.New("the control plane is down")
	f.now = f.now.Add(time.Second)
	_, err = f.Verify(t.Context(), f.sign(t, next, "east"))
	assert.NoError(t, err)
	_, err = f.Verify(t.Context(), f.sign(t, newKey(t, "k3"), "east"))
	assert.ErrorIs(t, err, f.outage)
}

func BenchmarkVerify(b *testing.B) {
	f := newFixture()
	signed := f.sign(b, f.publish(newKey(b, "k1")), "east")
	f.keyring.Replace(f.published)
	for b.Loop() {
		if _, err := f.Verify(b.Context(), signed); err != nil {
			b.Fatal(err)
		}
	}
}

func TestTheFirstReleaseRefusesACredentialWithReadPaths(t *testing.T) {
	f := newFixture()
	key := f.publish(newKey(t, "k1"))
	// That release knows no read paths, and checks the issuer like this.
	released := func() error {
		_, err := jwt.Parse(f.sign(t, key, "east"), func(*jwt.Token) (any, error) { return key.Private.Public(), nil },
			jwt.WithIssuer("bothy"), jwt.WithTimeFunc(func() time.Time { return f.now }))
		return err
	}
	require.NoError(t, released())
	f.grant.ReadPaths = []string{"notes"}
	require.ErrorIs(t, released(), jwt.ErrTokenInvalidIssuer)
	grant, err := f.Verify(t.Context(), f.sign(t, key, "east"))
	require.NoError(t, err)
	assert.Equal(t, f.grant, grant)
}
