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

func descriptionKey(hash string) string { return stem(formatVersion, hash) + descriptionSuffix }

// textKey includes the text's own hash. OCR or a new extractor can then replace a document's text, while
// whoever holds the older description still reads the text that it describes.
func textKey(hash, textHash string) string {
	return stem(formatVersion, hash) + "." + textHash + textSuffix
}

// stem is how every key of one document begins.
func stem(version int, hash string) string {
	return fmt.Sprintf("%sv%d/%s/%s", keyPrefix, version, hash[:2], hash)
}

// parseKey reads a key of any format version.
func parseKey(key string) (version int, hash string, isText, ok bool) {
	digits, _, _ := strings.Cut(strings.TrimPrefix(key, keyPrefix+"v"), "/")
	version, _ = strconv.Atoi(digits)
	hash, _, _ = strings.Cut(path.Base(key), ".")
	isText = path.Ext(key) == textSuffix
	ok = lfs.ValidOID(hash) && strings.HasPrefix(key, stem(version, hash)) && (isText || path.Ext(key) == descriptionSuffix)
	return version, hash, isText, ok
}
