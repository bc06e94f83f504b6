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

// clockSlack keeps a retired key for cells whose clocks are behind.
const clockSlack = time.Minute

// Keys returns every key that may have signed a credential which is still good.
func (s *Service) Keys(ctx context.Context) (models.KeySet, error) {
	return view(ctx, s, func(tx *catalog.Tx) (models.KeySet, error) {
		set := models.KeySet{Keys: []models.Key{}}
		for _, key := range tx.SigningKeys().All() {
			if !s.outlived(key) {
				set.Keys = append(set.Keys, credential.Key{ID: key.ID, Private: key.Private}.Public())
			}
		}
		return set, nil
	})
}

// RotateKeys signs with a new key from now on. Cells fetch it when they first meet it.
func (s *Service) RotateKeys(ctx context.Context, c Caller) error {
	if err := c.checkAdmin(); err != nil {
		return err
	}
	return s.config.Catalog.Update(ctx, s.rotate)
}

func (s *Service) rotate(tx *catalog.Tx) error {
	for id, key := range tx.SigningKeys().All() {
		if s.outlived(key) {
			tx.SigningKeys().Delete(id)
		} else if key.RetiredAt.IsZero() {
			key.RetiredAt = s.now()
			tx.SigningKeys().Put(id, key)
		}
	}
	_, private, err := ed25519.GenerateKey(nil)
	key := catalog.SigningKey{ID: newID("k"), Private: private}
	tx.SigningKeys().Put(key.ID, key)
	return err
}

func (s *Service) outlived(key catalog.SigningKey) bool {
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
