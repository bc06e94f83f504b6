package upkeep

import (
	"context"

	"bothy.example/bothy/server/internal/repo"
)

func (s *Service) Compact(ctx context.Context, r *repo.Repository) error { return s.compact(ctx, r) }
func (s *Service) Collect(ctx context.Context, r *repo.Repository) error { return s.collect(ctx, r) }
func (s *Service) CollectionDue(r *repo.Repository) bool                 { return s.collectionDue(r) }
func (s *Service) ExpectRetiredPacks(id string)                          { s.hasRetiredPacks[id] = true }

func (s *Service) CollectIfDue(ctx context.Context, r *repo.Repository) error {
	return s.collectIfDue(ctx, r)
}

func (s *Service) CheckAndWait() {
	s.checkOpenRepositories()
	s.chores.group.Wait()
}

func (s *Service) RemoveAbandonedLogs(ctx context.Context, r *repo.Repository) error {
	return s.removeAbandonedLogs(ctx, r)
}

// Documents returns the hashes whose parsed text the daily visit would keep.
func (s *Service) Documents(ctx context.Context, id string) (map[string]bool, error) {
	documents := map[string]bool{}
	return documents, s.visit(ctx, s.config.Repos.Visit(id), documents)
}
