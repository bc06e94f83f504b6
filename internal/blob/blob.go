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
	// Put streams content to the key, durably, replacing what was there. Readers see
	// all of it or none. Bytes that differ from want give ErrMismatch and change nothing.
	Put(ctx context.Context, key string, content io.Reader, want Digest) error
	// Open streams an object from offset on, or gives ErrNotFound.
	Open(ctx context.Context, key string, offset int64) (io.ReadCloser, Info, error)
	// Verify reports whether the key holds exactly the wanted content: nil, ErrNotFound
	// or ErrMismatch. The key is one that only ever names content with that SHA-256, so
	// it is cheap wherever the store is known to have checked the bytes on their way in.
	Verify(ctx context.Context, key string, want Digest) error
	// Delete removes an object. A missing one is no error.
	Delete(ctx context.Context, key string) error
	// List yields the objects below a prefix that ends in a slash, in no promised order.
	List(ctx context.Context, prefix string) iter.Seq2[Info, error]
	// SweepUploads removes what uploads abandoned before the given time left behind.
	SweepUploads(ctx context.Context, before time.Time) error
}

// Link lets its holder move one object with no other credential.
type Link struct {
	// URL is absolute, or a path on the server that issued it.
	URL string
	// Header must be sent with the request.
	Header    map[string]string
	ExpiresAt time.Time
}

// Linker issues short-lived links.
type Linker interface {
	// UploadLink takes one PUT of exactly the wanted content.
	UploadLink(ctx context.Context, key string, want Digest) (Link, error)
	// DownloadLink serves the object, with ranges, as an attachment called filename
	// (which may be empty). What it serves never runs as script.
	DownloadLink(ctx context.Context, key, filename string) (Link, error)
}
