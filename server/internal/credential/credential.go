// Package credential signs and verifies the short-lived Ed25519 JWTs that let a
// cell serve a caller without asking the control plane.
package credential

import (
	"crypto/ed25519"
	"encoding/base64"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/access"
)

// issuerOf gives a credential with read paths an issuer of its own. A cell of the first release
// would overlook the paths, but it refuses every other issuer.
func issuerOf(grant access.Grant) string {
	if len(grant.ReadPaths) > 0 {
		return "bothy-scoped"
	}
	return "bothy"
}

// claims is the payload of a credential. Its audience is the cell.
type claims struct {
	jwt.RegisteredClaims
	Grant access.Grant `json:"grant"`
}

// Key signs credentials.
type Key struct {
	ID      string
	Private ed25519.PrivateKey
}

// Sign returns a credential for one repository in one cell.
func (k Key) Sign(grant access.Grant, cell string, issued, expires time.Time) (string, error) {
	token := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims{jwt.RegisteredClaims{
		Issuer:    issuerOf(grant),
		Subject:   grant.UserID,
		Audience:  jwt.ClaimStrings{cell},
		IssuedAt:  jwt.NewNumericDate(issued),
		ExpiresAt: jwt.NewNumericDate(expires),
	}, grant})
	token.Header["kid"] = k.ID
	return token.SignedString(k.Private)
}

// Public returns the JSON Web Key that verifies what k signs.
func (k Key) Public() models.Key {
	return models.Key{
		Kty: "OKP", Crv: "Ed25519", Alg: jwt.SigningMethodEdDSA.Alg(), Use: "sig", Kid: k.ID,
		X: base64.RawURLEncoding.EncodeToString(k.Private.Public().(ed25519.PublicKey)),
	}
}

// Resembles reports whether a secret has the shape of a credential. A token has no dots.
func Resembles(secret string) bool { return strings.Count(secret, ".") == 2 }
