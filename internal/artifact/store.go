package artifact

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"bothy.example/bothy/internal/blob"
)

const (
	// formatVersion is the version of the stored description's format.
	formatVersion = 1

	cacheEntries = 32 << 10
	// cacheLifetime bounds how long another process's sweep goes unnoticed.
	cacheLifetime = 5 * time.Minute
)

// Store keeps artifacts in a blob store. It is safe for concurrent use, by several processes too.
type Store struct {
	blobs blob.Store
	cache *lru.Cache[string, cached]
}

type cached struct {
	artifact Artifact
	expires  time.Time
}

type description struct {
	FormatVersion int `json:"format_version"`
	Artifact
}

// NewStore keeps artifacts under "artifacts/" in blobs.
func NewStore(blobs blob.Store) *Store {
	cache, _ := lru.New[string, cached](cacheEntries) // Only a size below 1 fails.
	return &Store{blobs: blobs, cache: cache}
}

// Get describes the document with the given SHA-256. One not yet parsed is Pending.
func (s *Store) Get(ctx context.Context, hash string) (Artifact, error) {
	if entry, ok := s.cache.Get(hash); ok && time.Now().Before(entry.expires) {
		return entry.artifact, nil
	}

	content, err := s.open(ctx, hash, descriptionSuffix)
	if errors.Is(err, blob.ErrNotFound) {
		return Artifact{Status: Pending}, nil
	} else if err != nil {
		return Artifact{}, fmt.Errorf("read artifact %s: %w", hash, err)
	}
	defer content.Close()
	var stored description
	if err := json.NewDecoder(content).Decode(&stored); err != nil {
		return Artifact{}, fmt.Errorf("read artifact %s: %w", hash, err)
	}
	if stored.FormatVersion > formatVersion {
		return Artifact{}, fmt.Errorf("artifact %s has format %d, but this bothyd reads up to %d: upgrade it",
			hash, stored.FormatVersion, formatVersion)
	}
	s.remember(hash, stored.Artifact)
	return stored.Artifact, nil
}

// OpenText streams the text of a Ready document, or gives blob.ErrNotFound.
func (s *Store) OpenText(ctx context.Context, hash string) (io.ReadCloser, error) {
	text, err := s.open(ctx, hash, textSuffix)
	if errors.Is(err, blob.ErrNotFound) {
		return nil, errors.Join(err, s.dropIfReady(ctx, hash))
	}
	return text, err
}

// dropIfReady deletes the description of a Ready document whose text is gone, which can happen when a Sweep
// races with a Put. The document is then Pending, so the next manifest queues it again.
func (s *Store) dropIfReady(ctx context.Context, hash string) error {
	s.cache.Remove(hash)
	found, err := s.Get(ctx, hash)
	if err != nil || found.Status != Ready {
		return err
	}
	defer s.cache.Remove(hash)
	return s.blobs.Delete(ctx, key(hash, descriptionSuffix))
}

// Put stores an artifact. For a Ready one it also stores the text, and sets TextSize. The
// text is written first, so that whoever sees Ready can read it.
func (s *Store) Put(ctx context.Context, hash string, artifact Artifact, text io.ReadSeeker) error {
	if artifact.Status == Pending || artifact.Status == "" {
		return fmt.Errorf("store artifact %s: it has no outcome", hash)
	}
	if artifact.Status == Ready {
		size, err := s.put(ctx, hash, textSuffix, text)
		if err != nil {
			return fmt.Errorf("store the text of %s: %w", hash, err)
		}
		artifact.TextSize = size
	}
	encoded, err := json.Marshal(description{FormatVersion: formatVersion, Artifact: artifact})
	if err != nil {
		return err
	}
	if _, err := s.put(ctx, hash, descriptionSuffix, bytes.NewReader(encoded)); err != nil {
		return fmt.Errorf("store artifact %s: %w", hash, err)
	}
	s.remember(hash, artifact)
	return nil
}

func (s *Store) put(ctx context.Context, hash, suffix string, content io.ReadSeeker) (size int64, err error) {
	if err := checkHash(hash); err != nil {
		return 0, err
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return 0, err
	}
	digest := sha256.New()
	size, err = io.Copy(digest, content)
	if err != nil {
		return 0, err
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return 0, err
	}
	want := blob.Digest{SHA256: hex.EncodeToString(digest.Sum(nil)), Size: size}
	return size, s.blobs.Put(ctx, key(hash, suffix), content, want)
}

func (s *Store) open(ctx context.Context, hash, suffix string) (io.ReadCloser, error) {
	if err := checkHash(hash); err != nil {
		return nil, err
	}
	content, _, err := s.blobs.Open(ctx, key(hash, suffix), 0)
	return content, err
}

func (s *Store) remember(hash string, artifact Artifact) {
	s.cache.Add(hash, cached{artifact: artifact, expires: time.Now().Add(cacheLifetime)})
}
