package credential

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"bothy.example/bothy/gen/models"
)

const (
	// refreshPause limits how often credentials with made-up key ids can make a cell call the
	// control plane.
	refreshPause   = 100 * time.Millisecond
	refreshTimeout = 5 * time.Second
)

// Keyring is a cell's copy of the public keys. It keeps working while the control plane is down.
type Keyring struct {
	fetch      func(context.Context) (models.KeySet, error)
	refreshing singleflight.Group

	mu   sync.RWMutex
	keys map[string]ed25519.PublicKey
}

// NewKeyring returns an empty keyring that fills itself from fetch.
func NewKeyring(fetch func(context.Context) (models.KeySet, error)) *Keyring {
	return &Keyring{fetch: fetch}
}

// Replace makes set the only keys that are trusted.
func (k *Keyring) Replace(set models.KeySet) {
	keys := map[string]ed25519.PublicKey{}
	for _, key := range set.Keys {
		if public, err := base64.RawURLEncoding.DecodeString(key.X); err == nil && key.Crv == "Ed25519" {
			keys[key.Kid] = public
		}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.keys = keys
}

func (k *Keyring) known(id string) ed25519.PublicKey {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.keys[id]
}

// find returns a key, and refreshes the keyring if the key is unknown. It returns nil if the
// control plane does not have the key either.
func (k *Keyring) find(ctx context.Context, id string) (ed25519.PublicKey, error) {
	// Try twice, since the first refresh may join one that began before the key was created.
	for range 2 {
		if key := k.known(id); key != nil {
			return key, nil
		}
		_, err, _ := k.refreshing.Do("", func() (any, error) {
			time.Sleep(refreshPause)
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), refreshTimeout)
			defer cancel()
			set, err := k.fetch(ctx)
			if err == nil {
				k.Replace(set)
			}
			return nil, err
		})
		if err != nil {
			return nil, err
		}
	}
	return k.known(id), nil
}
