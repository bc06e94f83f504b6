package journal

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
)

// ResendKey is the stored form of a user's Idempotency-Key.
func ResendKey(userID, key string) string {
	sum := sha256.Sum256([]byte(userID + "\x00" + key))
	return ShortHash(sum[:])
}

// ShortHash is the stored form of a Resend's hashes. It keeps a day's receipts small.
func ShortHash(sum []byte) string { return base64.RawURLEncoding.EncodeToString(sum[:18]) }

// keyHash is zero only for a version without a key.
func keyHash(resendKey string) uint32 {
	if resendKey == "" {
		return 0
	}
	return uint32(hashOf(resendKey)) | 1
}

// UserIDs returns the ids of the repository's authors, by name. Format 1 recorded none.
func (j *Journal) UserIDs() map[string]string {
	j.index.mu.RLock()
	defer j.index.mu.RUnlock()
	return maps.Clone(j.index.userIDs)
}

// FindKey returns the newest stored version after another that one of some users made with an Idempotency-Key, or nil.
// userIDs holds them by name. passedOthers says that a version with a key was not compared, because its author is none of them.
func (t *Timeline) FindKey(key string, userIDs map[string]string, after int64) (found *Entry, passedOthers bool, err error) {
	keys, hashes := map[string]bool{}, map[uint32]bool{}
	for _, id := range userIDs {
		stored := ResendKey(id, key)
		keys[stored], hashes[keyHash(stored)] = true, true
	}
	for version := int64(len(t.versions)) - 1; version > after; version-- {
		hash := t.versions[version].key
		if !hashes[hash] {
			passedOthers = passedOthers || hash != 0 && userIDs[t.Actor(version).User] == ""
			continue
		}
		if entry, err := t.Entry(version); err != nil || keys[entry.Resend.Key] {
			return &entry, passedOthers, err
		}
	}
	return nil, passedOthers, nil
}
