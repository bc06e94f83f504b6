package artifact

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"bothy.example/bothy/internal/lfs"
)

const (
	keyPrefix         = "artifacts/"
	descriptionSuffix = ".json"
	textSuffix        = ".txt"
)

func checkHash(hash string) error {
	if !lfs.ValidOID(hash) {
		return fmt.Errorf("%q is not a SHA-256 in lower-case hex", hash)
	}
	return nil
}

func key(hash, suffix string) string { return versionedKey(ExtractorVersion, hash, suffix) }

func versionedKey(version int, hash, suffix string) string {
	return fmt.Sprintf("%sv%d/%s/%s%s", keyPrefix, version, hash[:2], hash, suffix)
}

// parseKey is the inverse of versionedKey.
func parseKey(key string) (version int, hash, suffix string, ok bool) {
	digits, _, _ := strings.Cut(strings.TrimPrefix(key, keyPrefix+"v"), "/")
	version, _ = strconv.Atoi(digits)
	suffix = path.Ext(key)
	hash = strings.TrimSuffix(path.Base(key), suffix)
	ok = lfs.ValidOID(hash) && (suffix == descriptionSuffix || suffix == textSuffix) && key == versionedKey(version, hash, suffix)
	return version, hash, suffix, ok
}
