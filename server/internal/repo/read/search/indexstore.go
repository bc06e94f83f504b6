package search

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"time"

	"bothy.example/bothy/internal/blob"
)

const (
	// indexFormat is in each index's key, so one that another release stored is never read.
	// Raise it when the same text would give another index.
	indexFormat = 1
	indexPrefix = "indexes/"
	// minStoredBytes is the size of text from which fetching its index is quicker than making it.
	minStoredBytes = 64 << 10
	// indexLifetime is how long an index is stored. Whoever needs it after that makes it again.
	indexLifetime = 30 * 24 * time.Hour
)

// storedIndex is an index as the blob store holds it, after its SHA-256.
type storedIndex struct {
	Language uint8
	Passages [][5]int32
	Terms    []term
	Ends     []uint32
	Lists    []byte
	Opening  string
	Partial  bool
	Doubt    string
}

func indexKey(file File) string {
	kind := "text"
	if file.Document {
		kind = "document"
	}
	return fmt.Sprintf("%sv%d/%s.%s", indexPrefix, indexFormat, file.ContentID, kind)
}

// loadIndex returns nil if the index is not stored, or cannot be had. It can always be made again.
func (e *Engine) loadIndex(ctx context.Context, file File) *index {
	if e.indexes == nil || file.Size < minStoredBytes {
		return nil
	}
	content, _, err := e.indexes.Open(ctx, indexKey(file), 0)
	if err != nil {
		return nil
	}
	defer content.Close()
	var sum [sha256.Size]byte
	var stored storedIndex
	digest := sha256.New()
	if _, err := io.ReadFull(content, sum[:]); err != nil {
		return nil
	}
	if gob.NewDecoder(io.TeeReader(content, digest)).Decode(&stored) != nil || !bytes.Equal(digest.Sum(nil), sum[:]) {
		return nil
	}
	x := &index{
		language: language(stored.Language), postings: postings{stored.Terms, stored.Ends, stored.Lists},
		passages: make([]passage, len(stored.Passages)), opening: newOpening(stored.Opening), partial: stored.Partial, doubt: stored.Doubt,
	}
	for i, p := range stored.Passages {
		x.passages[i] = passage{start: p[0], end: p[1], line: p[2], page: p[3], words: p[4]}
	}
	return x
}

// storeIndex never fails a question, which must be answered with a full disk too.
func (e *Engine) storeIndex(ctx context.Context, file File, x *index, opening string) {
	if e.indexes == nil || file.Size < minStoredBytes {
		return
	}
	stored := storedIndex{
		Language: uint8(x.language), Terms: x.postings.terms, Ends: x.postings.ends, Lists: x.postings.lists,
		Opening: opening, Partial: x.partial, Doubt: x.doubt,
	}
	for _, p := range x.passages {
		stored.Passages = append(stored.Passages, [...]int32{p.start, p.end, p.line, p.page, p.words})
	}
	var body bytes.Buffer
	_ = gob.NewEncoder(&body).Encode(stored) // Writing to memory cannot fail.
	sum := sha256.Sum256(body.Bytes())
	content := append(sum[:], body.Bytes()...)
	_ = e.indexes.Put(ctx, indexKey(file), bytes.NewReader(content), blob.Digest{SHA256: fmt.Sprintf("%x", sha256.Sum256(content)), Size: int64(len(content))})
}

// SweepIndexes removes the indexes that are too old.
func SweepIndexes(ctx context.Context, blobs blob.Store, now time.Time) error {
	return deleteIndexes(ctx, blobs, func(index blob.Info) bool { return now.Sub(index.Modified) > indexLifetime })
}

// DeleteIndexes removes all stored indexes.
func DeleteIndexes(ctx context.Context, blobs blob.Store) error {
	return deleteIndexes(ctx, blobs, func(blob.Info) bool { return true })
}

func deleteIndexes(ctx context.Context, blobs blob.Store, unwanted func(blob.Info) bool) error {
	for object, err := range blobs.List(ctx, indexPrefix) {
		if err == nil && unwanted(object) {
			err = blobs.Delete(ctx, object.Key)
		}
		if err != nil {
			return fmt.Errorf("remove search indexes: %w", err)
		}
	}
	return nil
}
