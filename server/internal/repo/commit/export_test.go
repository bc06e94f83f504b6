package commit

import "bothy.example/bothy/server/internal/repo"

const MaxWaitingPerActor = maxWaitingPerActor

// Waiting counts the jobs in a repository's queue.
func (s *Service) Waiting(r *repo.Repository) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if q := s.queues[r]; q != nil {
		return len(q.waiting)
	}
	return 0
}
