package state

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"
)

// Vacated lists the paths whose files were removed shortly before a purge, or by it. A program may still have such a file open.
// The names may be purged too, so only short hashes are kept, and only until Expires, in Unix seconds.
type Vacated struct {
	Hashes  []uint32 `json:"hashes,omitempty"`
	Expires int64    `json:"expires,omitempty"`
}

func hashOfPath(path string) uint32 {
	sum := sha256.Sum256([]byte(path))
	return binary.BigEndian.Uint32(sum[:])
}

// Add lists more paths, and starts the list's lifetime again.
func (v *Vacated) Add(paths []string) {
	if len(paths) == 0 {
		return
	}
	for _, path := range paths {
		v.Hashes = append(v.Hashes, hashOfPath(path))
	}
	slices.Sort(v.Hashes)
	v.Hashes, v.Expires = slices.Compact(v.Hashes), time.Now().Add(refreshLifetime).Unix()
}

// Has reports whether a path is listed.
func (v *Vacated) Has(path string) bool {
	if len(v.Hashes) == 0 {
		return false
	}
	_, found := slices.BinarySearch(v.Hashes, hashOfPath(path))
	return found
}

// Remove takes a path off the list.
func (v *Vacated) Remove(path string) {
	if i, found := slices.BinarySearch(v.Hashes, hashOfPath(path)); found {
		v.Hashes = slices.Delete(v.Hashes, i, i+1)
	}
}

// Expire empties a list whose lifetime is over.
func (v *Vacated) Expire(now time.Time) {
	if now.Unix() > v.Expires {
		*v = Vacated{}
	}
}
