package gitstore

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"strconv"

	"github.com/go-git/go-git/v5/plumbing"
)

// ID names a Git object. The zero ID names none.
type ID [sha1.Size]byte

// ParseID reads forty hex digits.
func ParseID(text string) (ID, error) {
	var id ID
	err := id.UnmarshalText([]byte(text))
	return id, err
}

// IsZero reports whether the ID names no object.
func (id ID) IsZero() bool { return id == ID{} }

func (id ID) String() string { return hex.EncodeToString(id[:]) }

// MarshalText writes the ID in hex.
func (id ID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

// UnmarshalText reads the ID from hex.
func (id *ID) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(id)) {
		return fmt.Errorf("%.80q is not a Git object id", text)
	}
	_, err := hex.Decode(id[:], text)
	return err
}

// hashObject uses go-git's collision-detecting SHA-1 for blobs, since a user chooses every byte of those. For the
// objects that the service encodes itself, it uses the plain SHA-1, which is far faster.
func hashObject(kind plumbing.ObjectType, data []byte) ID {
	if kind == plumbing.BlobObject {
		return ID(plumbing.ComputeHash(kind, data))
	}
	return hashPlain(kind, data)
}

func hashPlain(kind plumbing.ObjectType, data []byte) ID {
	hash := sha1.New()
	hash.Write([]byte(kind.String() + " " + strconv.Itoa(len(data)) + "\x00"))
	hash.Write(data)
	return ID(hash.Sum(nil))
}

// EmptyBlob is the ID of a file with no content.
func EmptyBlob() ID { return hashPlain(plumbing.BlobObject, nil) }

// BlobID returns the ID that content has as a blob.
func BlobID(content []byte) ID { return hashPlain(plumbing.BlobObject, content) }
