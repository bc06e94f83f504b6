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
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"bothy.example/bothy/internal/blob"
)

const (
	// formatVersion is the version of the descriptions and their keys. An older artifact is not read, but made again.
	formatVersion = 2

	cacheEntries = 32 << 10
	// cacheLifetime bounds how long another process's sweep goes unnoticed.
	cacheLifetime = 5 * time.Minute
	// unreadScanLifetime bounds how long it goes unnoticed that another process has gained OCR.
	unreadScanLifetime = 30 * time.Second
)

// Store keeps artifacts in a blob store. It is safe for concurrent use, by several processes too.
type Store struct {
	blobs blob.Store
	cache *lru.Cache[string, cached]

	mu      sync.Mutex
	waiting map[string]chan struct{}
}

type cached struct {
	artifact Artifact
	expires  time.Time
}

type description struct {
	FormatVersion int `json:"format_version"`
	// Extractors has the versions of those that made the artifact.
	Extractors map[string]int `json:"extractors"`
	Artifact
}

// NewStore keeps artifacts under "artifacts/" in blobs.
func NewStore(blobs blob.Store) *Store {
	cache, _ := lru.New[string, cached](cacheEntries) // Only a size below 1 fails.
	return &Store{blobs: blobs, cache: cache, waiting: map[string]chan struct{}{}}
}

// Get describes the document with the given SHA-256. One that is not parsed yet, or was parsed by an
// extractor that has changed since, is Pending.
func (s *Store) Get(ctx context.Context, hash string) (Artifact, error) {
	if entry, ok := s.cache.Get(hash); ok && time.Now().Before(entry.expires) {
		return entry.artifact, nil
	}
	return s.Reload(ctx, hash)
}

// Reload is like Get, but sees at once what another process has stored.
func (s *Store) Reload(ctx context.Context, hash string) (Artifact, error) {
	if err := checkHash(hash); err != nil {
		return Artifact{}, err
	}
	s.cache.Remove(hash)
	content, _, err := s.blobs.Open(ctx, descriptionKey(hash), 0)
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
	if isOutdated(stored.Extractors) {
		return Artifact{Status: Pending}, nil
	}
	s.remember(hash, stored.Artifact)
	return stored.Artifact, nil
}

// OpenText streams the text that a Ready artifact describes, or gives blob.ErrNotFound.
func (s *Store) OpenText(ctx context.Context, hash string, artifact Artifact) (io.ReadCloser, error) {
	if err := checkHash(hash); err != nil {
		return nil, err
	}
	text, _, err := s.blobs.Open(ctx, textKey(hash, artifact.TextSHA256), 0)
	if errors.Is(err, blob.ErrNotFound) {
		return nil, errors.Join(err, s.dropIfItNames(ctx, hash, artifact.TextSHA256))
	}
	return text, err
}

// dropIfItNames deletes the description of a Ready document whose text is gone, which can happen when a Sweep
// races with a Put. The document is then Pending, so the next manifest queues it again.
func (s *Store) dropIfItNames(ctx context.Context, hash, lostText string) error {
	found, err := s.Reload(ctx, hash)
	if err != nil || found.Status != Ready || found.TextSHA256 != lostText {
		return err
	}
	defer s.cache.Remove(hash)
	return s.blobs.Delete(ctx, descriptionKey(hash))
}

// Put stores an artifact, in place of any earlier one. For a Ready one it also stores the text, and sets TextSize and
// TextSHA256. The text is written first, so that whoever sees Ready can read it.
func (s *Store) Put(ctx context.Context, hash string, artifact Artifact, text io.ReadSeeker) error {
	if err := checkHash(hash); err != nil {
		return err
	}
	if artifact.Status == Pending && artifact.OCR != OCRPending || artifact.Status == "" {
		return fmt.Errorf("store artifact %s: it has no outcome", hash)
	}
	if artifact.Status == Ready {
		digest, err := digestOf(text)
		if err == nil {
			err = s.blobs.Put(ctx, textKey(hash, digest.SHA256), text, digest)
		}
		if err != nil {
			return fmt.Errorf("store the text of %s: %w", hash, err)
		}
		artifact.TextSize, artifact.TextSHA256 = digest.Size, digest.SHA256
	}
	return s.Describe(ctx, hash, artifact)
}

// Describe replaces an artifact that Get returned, and keeps its text.
func (s *Store) Describe(ctx context.Context, hash string, artifact Artifact) error {
	encoded, err := json.Marshal(description{FormatVersion: formatVersion, Extractors: extractorsOf(artifact), Artifact: artifact})
	if err != nil {
		return err
	}
	digest := blob.Digest{SHA256: fmt.Sprintf("%x", sha256.Sum256(encoded)), Size: int64(len(encoded))}
	if err := s.blobs.Put(ctx, descriptionKey(hash), bytes.NewReader(encoded), digest); err != nil {
		return fmt.Errorf("store artifact %s: %w", hash, err)
	}
	s.remember(hash, artifact)
	s.announce(hash)
	return nil
}

// digestOf reads content from its start, and then seeks back there.
func digestOf(content io.ReadSeeker) (blob.Digest, error) {
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return blob.Digest{}, err
	}
	digest := sha256.New()
	size, err := io.Copy(digest, content)
	if err != nil {
		return blob.Digest{}, err
	}
	_, err = content.Seek(0, io.SeekStart)
	return blob.Digest{SHA256: hex.EncodeToString(digest.Sum(nil)), Size: size}, err
}

// remember leaves out an unfinished artifact, which a worker is about to replace.
func (s *Store) remember(hash string, artifact Artifact) {
	lifetime := cacheLifetime
	if artifact.OCR == OCRUnavailable {
		lifetime = unreadScanLifetime
	}
	if artifact.Unfinished() {
		s.cache.Remove(hash)
		return
	}
	s.cache.Add(hash, cached{artifact: artifact, expires: time.Now().Add(lifetime)})
}
