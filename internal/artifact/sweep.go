package artifact

import (
	"context"
	"fmt"
	"time"
)

// Sweep removes the artifacts that were stored before the given time and are either unreferenced or from an older
// extractor. A whole cell shares its artifacts, so referenced must cover all of the cell's repositories.
func (s *Store) Sweep(ctx context.Context, before time.Time, referenced func(sha256 string) bool) error {
	var texts []string
	kept := map[string]bool{}
	for object, err := range s.blobs.List(ctx, keyPrefix) {
		if err != nil {
			return fmt.Errorf("list artifacts: %w", err)
		}
		version, hash, suffix, ours := parseKey(object.Key)
		if !ours || version >= ExtractorVersion && referenced(hash) {
			continue
		}
		stem := object.Key[:len(object.Key)-len(suffix)]
		switch {
		case !object.Modified.Before(before):
			kept[stem] = true
		case suffix == textSuffix:
			texts = append(texts, stem)
		default:
			if err := s.blobs.Delete(ctx, object.Key); err != nil {
				return fmt.Errorf("remove artifact %s: %w", hash, err)
			}
			s.cache.Remove(hash)
		}
	}
	// Texts are deleted last, and are kept if their description is too new to
	// delete. So a Ready artifact always has its text.
	for _, stem := range texts {
		if kept[stem] {
			continue
		}
		if err := s.blobs.Delete(ctx, stem+textSuffix); err != nil {
			return fmt.Errorf("remove %s: %w", stem+textSuffix, err)
		}
	}
	return nil
}
