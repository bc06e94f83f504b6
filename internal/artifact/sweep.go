package artifact

import (
	"context"
	"fmt"
	"time"
)

// Sweep removes what was stored before the given time and is no longer needed: the artifacts of unreferenced documents
// or in an older format, and texts that were replaced. A whole cell shares its artifacts, so referenced must cover all
// of the cell's repositories.
func (s *Store) Sweep(ctx context.Context, before time.Time, referenced func(sha256 string) bool) error {
	texts := map[document]*storedTexts{}
	recent := map[document]bool{}
	for object, err := range s.blobs.List(ctx, keyPrefix) {
		if err != nil {
			return fmt.Errorf("list artifacts: %w", err)
		}
		version, hash, isText, ours := parseKey(object.Key)
		if !ours || version > formatVersion {
			continue
		}
		d, isOld := document{version, hash}, object.Modified.Before(before)
		switch {
		case isText:
			texts[d] = texts[d].add(object.Key, isOld)
		case !isOld:
			recent[d] = true
		case version < formatVersion || !referenced(hash):
			if err := s.blobs.Delete(ctx, object.Key); err != nil {
				return fmt.Errorf("remove artifact %s: %w", hash, err)
			}
			s.cache.Remove(hash)
		}
	}
	// Texts are deleted last, and are kept if their description is too new to
	// delete. So a Ready artifact always has its text.
	for d, found := range texts {
		inUse := d.version == formatVersion && referenced(d.hash)
		if recent[d] || inUse && found.count == 1 {
			continue
		}
		if err := s.removeTexts(ctx, d.hash, found.old, inUse); err != nil {
			return fmt.Errorf("remove the text of %s: %w", d.hash, err)
		}
	}
	return nil
}

type document struct {
	version int
	hash    string
}

// storedTexts counts a document's texts, and lists the keys of those that are old enough to remove.
type storedTexts struct {
	count int
	old   []string
}

func (t *storedTexts) add(key string, isOld bool) *storedTexts {
	if t == nil {
		t = &storedTexts{}
	}
	t.count++
	if isOld {
		t.old = append(t.old, key)
	}
	return t
}

func (s *Store) removeTexts(ctx context.Context, hash string, keys []string, keepCurrent bool) error {
	var current Artifact
	if keepCurrent {
		var err error
		current, err = s.Reload(ctx, hash)
		if err != nil {
			return err
		}
	}
	for _, key := range keys {
		if key == textKey(hash, current.TextSHA256) {
			continue
		}
		if err := s.blobs.Delete(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

// Remove deletes a document's artifact and its text.
func (s *Store) Remove(ctx context.Context, hash string) error {
	found, err := s.Reload(ctx, hash)
	if err != nil {
		return err
	}
	defer s.cache.Remove(hash)
	if err := s.blobs.Delete(ctx, descriptionKey(hash)); err != nil {
		return err
	}
	return s.blobs.Delete(ctx, textKey(hash, found.TextSHA256))
}

// EmptyCache forgets the descriptions that this process has read.
func (s *Store) EmptyCache() { s.cache.Purge() }
