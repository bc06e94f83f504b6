// Package lfs reads and writes Git LFS pointers.
package lfs

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

const (
	// MaxPointerSize is above the size of every canonical pointer.
	MaxPointerSize = 160
	// SniffSize is how much of a file IsBinary and Resembles look at.
	SniffSize = 8000

	versionLine = "version https://git-lfs.github.com/spec/v1\n"
)

// Pointer is what a Git tree holds in place of content that is stored in the blob store.
type Pointer struct {
	// OID is the content's SHA-256 in lower-case hex.
	OID  string
	Size int64
}

// PointerTo returns the pointer for content.
func PointerTo(content []byte) Pointer {
	sum := sha256.Sum256(content)
	return Pointer{OID: hex.EncodeToString(sum[:]), Size: int64(len(content))}
}

// Bytes returns the canonical form.
func (p Pointer) Bytes() []byte {
	return fmt.Appendf(nil, "%soid sha256:%s\nsize %d\n", versionLine, p.OID, p.Size)
}

// Key returns the blob store key of a repository's copy of an object.
func Key(repo, oid string) string { return KeyPrefix(repo) + oid }

// KeyPrefix is the folder of a repository's objects in the blob store.
func KeyPrefix(repo string) string { return "lfs/" + repo + "/" }

// Parse accepts only the canonical form, so that equal content has equal pointers.
func Parse(content []byte) (Pointer, bool) {
	rest, ok := bytes.CutPrefix(content, []byte(versionLine+"oid sha256:"))
	if !ok || len(content) > MaxPointerSize {
		return Pointer{}, false
	}
	oid, digits, _ := strings.Cut(string(rest), "\nsize ")
	size, err := strconv.ParseInt(strings.TrimSuffix(digits, "\n"), 10, 64)
	pointer := Pointer{OID: oid, Size: size}
	if err != nil || size <= 0 || !ValidOID(oid) || !bytes.Equal(pointer.Bytes(), content) {
		return Pointer{}, false
	}
	return pointer, true
}

// ValidOID reports whether oid is a SHA-256 in lower-case hex.
func ValidOID(oid string) bool {
	return len(oid) == sha256.Size*2 && strings.Trim(oid, "0123456789abcdef") == ""
}

// Resembles reports whether content is a pointer or a damaged one, with changed line endings,
// appended text or conflict markers. It returns false for prose that only quotes a pointer.
func Resembles(content []byte) bool {
	start := bytes.TrimLeft(content[:min(len(content), SniffSize)], " \t\r\n\ufeff")
	if bytes.HasPrefix(start, []byte("<<<<<<<")) {
		_, start, _ = bytes.Cut(start, []byte("\n"))
	}
	for _, version := range []string{"https://git-lfs.github.com/spec/", "https://hawser.github.com/spec/", "http://git-media.io/v/"} {
		if bytes.HasPrefix(start, []byte("version "+version)) {
			return bytes.Contains(start, []byte("oid sha256:"))
		}
	}
	return false
}

// IsBinary applies Git's rule: a NUL near the start.
func IsBinary(content []byte) bool {
	return bytes.IndexByte(content[:min(len(content), SniffSize)], 0) >= 0
}
