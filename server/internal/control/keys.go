package control

import (
	"context"
	"crypto/ed25519"
	"errors"
	"time"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/server/internal/control/catalog"
	"bothy.example/bothy/server/internal/credential"
)

// clockSlack is how much longer a retired key is kept, for cells whose clocks are behind.
const clockSlack = time.Minute

// Keys returns the public half of every key that may have signed an unexpired credential.
func (s *Service) Keys(ctx context.Context) (models.KeySet, error) {
	return view(ctx, s, func(tx *catalog.Tx) (models.KeySet, error) {
		set := models.KeySet{Keys: []models.Key{}}
		for _, key := range tx.SigningKeys().All() {
			if !s.isObsolete(key) {
				set.Keys = append(set.Keys, credential.Key{ID: key.ID, Private: key.Private}.Public())
			}
		}
		return set, nil
	})
}

// RotateKeys retires the current key and signs with a new one from now on. A cell fetches the new
// key when it first sees a credential signed with it.
func (s *Service) RotateKeys(ctx context.Context, c Caller) error {
	if err := c.checkAdmin(); err != nil {
		return err
	}
	return s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
		s.record(tx, c, serverLog, "key.rotate", "")
		return s.rotate(tx)
	})
}

func (s *Service) rotate(tx *catalog.Tx) error {
	for id, key := range tx.SigningKeys().All() {
		if s.isObsolete(key) {
			tx.SigningKeys().Delete(id)
		} else if key.RetiredAt.IsZero() {
			key.RetiredAt = s.now()
			tx.SigningKeys().Put(id, key)
		}
	}
	key, err := newSigningKey()
	tx.SigningKeys().Put(key.ID, key)
	return err
}

func newSigningKey() (catalog.SigningKey, error) {
	_, private, err := ed25519.GenerateKey(nil)
	return catalog.SigningKey{ID: newID("k"), Private: private}, err
}

// isObsolete reports whether every credential that a retired key signed has expired.
func (s *Service) isObsolete(key catalog.SigningKey) bool {
	return !key.RetiredAt.IsZero() && s.now().Sub(key.RetiredAt) > s.config.CredentialLifetime+clockSlack
}

func signingKey(tx *catalog.Tx) (credential.Key, error) {
	for _, key := range tx.SigningKeys().All() {
		if key.RetiredAt.IsZero() {
			return credential.Key{ID: key.ID, Private: key.Private}, nil
		}
	}
	return credential.Key{}, errors.New("the catalog has no signing key")
}
