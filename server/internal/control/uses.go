package control

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"bothy.example/bothy/server/internal/control/catalog"
)

// uses holds, by hash, when tokens were last used. It stays in memory until SaveUses, so that no request writes to the catalog.
type uses struct {
	mu      sync.Mutex
	unsaved map[string]time.Time
}

func (s *Service) noteUse(hashes ...string) {
	now := s.now().Truncate(time.Second)
	s.uses.mu.Lock()
	defer s.uses.mu.Unlock()
	for _, hash := range hashes {
		s.uses.unsaved[hash] = now
	}
}

// lastUse returns zero if no use is known.
func (s *Service) lastUse(tx *catalog.Tx, hash string) time.Time {
	s.uses.mu.Lock()
	unsaved := s.uses.unsaved[hash]
	s.uses.mu.Unlock()
	if saved, _ := tx.TokenUses().Get(hash); saved.After(unsaved) {
		return saved
	}
	return unsaved
}

// SaveUses stores when tokens were last used, so that other processes know it too.
func (s *Service) SaveUses(ctx context.Context) error {
	s.uses.mu.Lock()
	noted := maps.Clone(s.uses.unsaved)
	s.uses.mu.Unlock()
	for batch := range slices.Chunk(slices.Collect(maps.Keys(noted)), sweepBatch) {
		err := s.config.Catalog.Update(ctx, func(tx *catalog.Tx) error {
			for _, hash := range batch {
				_, exists := tx.Tokens().Get(hash)
				if saved, _ := tx.TokenUses().Get(hash); exists && noted[hash].After(saved) {
					tx.TokenUses().Put(hash, noted[hash])
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	s.uses.mu.Lock()
	defer s.uses.mu.Unlock()
	maps.DeleteFunc(s.uses.unsaved, func(hash string, at time.Time) bool { return at.Equal(noted[hash]) })
	return nil
}
