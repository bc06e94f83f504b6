package space

import (
	"context"
	"io"

	"bothy.example/bothy/internal/blob"
)

// Blobs is a blob store on the guarded disk.
type Blobs struct {
	blob.Store
	Guard *Guard
}

// Put refuses an object that does not fit, and stops one whose room others take while it arrives.
func (b Blobs) Put(ctx context.Context, key string, content io.Reader, want blob.Digest) error {
	if err := b.Guard.Admit(want.Size); err != nil {
		return err
	}
	return b.Store.Put(ctx, key, b.Guard.Limit(content, 1), want)
}

// Links issues the links of a blob store on the guarded disk.
type Links struct {
	blob.Linker
	Guard *Guard
}

// UploadLink refuses an object that does not fit, before the client begins to send it.
func (l Links) UploadLink(ctx context.Context, key string, want blob.Digest) (blob.Link, error) {
	if err := l.Guard.Admit(want.Size); err != nil {
		return blob.Link{}, err
	}
	return l.Linker.UploadLink(ctx, key, want)
}
