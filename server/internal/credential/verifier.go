package credential

import (
	"context"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"bothy.example/bothy/internal/sizedcache"
	"bothy.example/bothy/server/internal/access"
	"bothy.example/bothy/server/internal/problem"
)

const cacheBytes = 8 << 20

// Verifier checks the credentials of one cell. It caches the results, so that each signature is
// checked only once.
type Verifier struct {
	keys        *Keyring
	revocations *Revocations
	parser      *jwt.Parser
	now         func() time.Time
	seen        *sizedcache.Cache[string, verified]
}

type verified struct {
	grant   access.Grant
	keyID   string
	expires time.Time
}

// NewVerifier returns a verifier that accepts credentials for the cell signed by one of the keys,
// unless they have been revoked.
func NewVerifier(cell string, keys *Keyring, revocations *Revocations, now func() time.Time) *Verifier {
	seen := sizedcache.New[string, verified](cacheBytes)
	return &Verifier{keys: keys, revocations: revocations, now: now, seen: seen, parser: jwt.NewParser(
		jwt.WithValidMethods([]string{jwt.SigningMethodEdDSA.Alg()}), jwt.WithStrictDecoding(),
		jwt.WithAudience(cell), jwt.WithExpirationRequired(), jwt.WithTimeFunc(now),
	)}
}

// Verify returns what a credential allows. The caller must not change the grant's slices.
func (v *Verifier) Verify(ctx context.Context, credential string) (access.Grant, error) {
	grant, err := v.read(ctx, credential)
	if err == nil {
		err = v.revocations.Check(grant.Basis)
	}
	if err != nil {
		return access.Grant{}, err
	}
	return grant, nil
}

func (v *Verifier) read(ctx context.Context, credential string) (access.Grant, error) {
	if known, ok := v.seen.Get(credential); ok && v.now().Before(known.expires) && v.keys.known(known.keyID) != nil {
		return known.grant, nil
	}
	var (
		content claims
		keyID   string
		outage  error
	)
	_, err := v.parser.ParseWithClaims(credential, &content, func(token *jwt.Token) (key any, err error) {
		keyID, _ = token.Header["kid"].(string)
		key, outage = v.keys.find(ctx, keyID)
		return key, outage
	})
	switch {
	case outage != nil:
		return access.Grant{}, outage
	case errors.Is(err, jwt.ErrTokenInvalidAudience):
		return access.Grant{}, refuse("is for another cell")
	case errors.Is(err, jwt.ErrTokenExpired):
		return access.Grant{}, refuse("has expired")
	case err != nil, content.Issuer != issuerOf(content.Grant):
		return access.Grant{}, refuse("is not valid")
	}
	// The grant is about as large as the credential that it came from.
	v.seen.Add(credential, verified{content.Grant, keyID, content.ExpiresAt.Time}, 2*len(credential))
	return content.Grant, nil
}

func refuse(why string) error {
	return problem.New(problem.Unauthorized, "the credential %s", why).WithHint("Call locate again, and use the url and credential that it gives.")
}
