// Package blob stores LFS objects and parsed text by key.
package blob

import (
	"context"
	"errors"
	"io"
	"iter"
	"time"
)

var (
	// ErrNotFound means that nothing is stored under the key.
	ErrNotFound = errors.New("no such object")
	// ErrMismatch means that bytes did not have their promised size and SHA-256.
	ErrMismatch = errors.New("the bytes do not match their size and SHA-256")
)

// Digest identifies content.
type Digest struct {
	// SHA256 is in lower-case hex.
	SHA256 string
	Size   int64
}

// Info describes a stored object.
type Info struct {
	Key      string
	Size     int64
	Modified time.Time
}

// Store is safe for concurrent use, by several processes too. Keys are
// slash-separated and made by the service, never by a user.
type Store interface {
	// Put streams content to the key durably, replacing any earlier object. Readers see either all
	// of it or none. If the bytes do not match want, Put returns ErrMismatch and changes nothing.
	// A store may try again if content can seek. Otherwise that is left to the caller.
	Put(ctx context.Context, key string, content io.Reader, want Digest) error
	// Open streams an object starting at offset, or returns ErrNotFound.
	Open(ctx context.Context, key string, offset int64) (io.ReadSeekCloser, Info, error)
	// Verify returns nil if the key holds exactly the wanted content, and otherwise ErrNotFound or
	// ErrMismatch. The key must only ever be used for content with that SHA-256. Verify can then
	// skip hashing if the store checked the bytes when they were uploaded.
	Verify(ctx context.Context, key string, want Digest) error
	// Delete removes an object. It is not an error if the object is missing.
	Delete(ctx context.Context, key string) error
	// List yields the objects below a prefix that ends in a slash, in no promised order.
	List(ctx context.Context, prefix string) iter.Seq2[Info, error]
	// SweepUploads removes the leftovers of uploads that were abandoned before the given time.
	SweepUploads(ctx context.Context, before time.Time) error
}

// Link lets whoever has it upload or download one object, with no other credential.
type Link struct {
	// URL is absolute, or a path on the server that issued it.
	URL string
	// Header must be sent with the request.
	Header    map[string]string
	ExpiresAt time.Time
}

// Linker issues short-lived links.
type Linker interface {
	// UploadLink returns a link that accepts a PUT of exactly the wanted content.
	UploadLink(ctx context.Context, key string, want Digest) (Link, error)
	// DownloadLink returns a link that serves the object as an attachment called filename, which
	// may be empty. The link supports ranges, and a browser never runs its content as script.
	DownloadLink(ctx context.Context, key, filename string) (Link, error)
}

// Relay issues links that this server answers itself, whichever store has the object.
type Relay interface {
	// VersionLink is like DownloadLink, but the link's reply also has version in its Bothy-Version header.
	VersionLink(ctx context.Context, key, filename string, version int64) (Link, error)
}
