package artifact

import (
	"context"
	"time"
)

// otherProcessDelay is how soon a wait notices what another process has stored.
const otherProcessDelay = 500 * time.Millisecond

// Await returns once done is true of a document's artifact, or with the error of ctx.
func (s *Store) Await(ctx context.Context, hash string, done func(Artifact) bool) error {
	for {
		// The channel is taken before the artifact is read, so that no Put between the two is missed.
		stored := s.nextPut(hash)
		found, err := s.Get(ctx, hash)
		if err != nil || done(found) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-stored:
		case <-time.After(otherProcessDelay):
		}
	}
}

// nextPut returns a channel that this process closes when it next stores this hash, or another that begins alike.
func (s *Store) nextPut(hash string) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting[hash[:2]] == nil {
		s.waiting[hash[:2]] = make(chan struct{})
	}
	return s.waiting[hash[:2]]
}

func (s *Store) announce(hash string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if waiting := s.waiting[hash[:2]]; waiting != nil {
		close(waiting)
		delete(s.waiting, hash[:2])
	}
}
