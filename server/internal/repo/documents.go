package repo

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// IsDocument reports whether a file belongs in the manifest.
func IsDocument(path string, entry gitstore.Entry, info gitstore.BlobInfo) bool {
	return entry.IsFile() && artifact.IsDocument(artifact.File{Path: path, InLFS: info.InLFS(), Symlink: entry.Mode == gitstore.Symlink, Empty: info.Size == 0})
}

// Document identifies a file by the SHA-256 of its real content, which is how workers and artifacts know it.
func Document(objects *gitstore.Reader, path string, entry gitstore.Entry, info gitstore.BlobInfo) (ledger.Document, error) {
	if info.InLFS() {
		return ledger.Document{Path: path, SHA256: info.Pointer.OID, Size: info.Pointer.Size}, nil
	}
	content, err := objects.Blob(entry.ID)
	return ledger.Document{Path: path, SHA256: lfs.PointerTo(content).OID, Size: info.Size, Blob: entry.ID.String()}, err
}

// OpenDocument streams a document's bytes, or gives blob.ErrNotFound if they were collected.
func (g *Registry) OpenDocument(ctx context.Context, repoID string, document ledger.Document) (io.ReadCloser, error) {
	if document.Blob == "" {
		content, _, err := g.config.Blobs.Open(ctx, lfs.Key(repoID, document.SHA256), 0)
		return content, err
	}
	id, err := gitstore.ParseID(document.Blob)
	if err != nil {
		return nil, err
	}
	objects := g.Open(repoID).Store.NewReader()
	defer objects.Close()
	content, err := objects.Blob(id)
	if errors.Is(err, gitstore.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return nil, blob.ErrNotFound
	}
	return io.NopCloser(bytes.NewReader(content)), err
}

// HasLost reports whether a document's bytes have been deleted. It looks at the stores, since a cache may still have them.
func (g *Registry) HasLost(ctx context.Context, repoID string, document ledger.Document) bool {
	id, err := gitstore.ParseID(document.Blob)
	if err != nil {
		return errors.Is(g.config.Blobs.Verify(ctx, lfs.Key(repoID, document.SHA256), blob.Digest{SHA256: document.SHA256, Size: document.Size}), blob.ErrNotFound)
	}
	// A listing can race with a repack, so it takes two to miss the object.
	store := g.Open(repoID).Store
	isMissing := func() bool { return store.Relist() == nil && !store.Has(id) }
	return isMissing() && isMissing() //nolint:staticcheck // Each call lists the packs again.
}
