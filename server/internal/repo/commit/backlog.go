package commit

import (
	"context"
	"errors"
	"time"

	"bothy.example/bothy/server/internal/problem"
	"bothy.example/bothy/server/internal/repo"
)

// A changed file is stored whole until it is repacked, so small requests can write faster than repacking frees.
const (
	// A write that stores more than largeWrite waits while more than maxBacklog of such copies are unpacked.
	largeWrite = 1 << 20
	maxBacklog = 128 << 20

	backlogPatience = 20 * time.Second
	backlogPoll     = 50 * time.Millisecond
)

var errBacklog = errors.New("repacking is behind")

// runAtRepackingPace runs a job, and runs it again if it had to wait. It waits outside the queue, so small writes go on.
func (s *Service) runAtRepackingPace(ctx context.Context, r *repo.Repository, j job) (outcome, error) {
	var deadline time.Time
	for {
		attempt := j
		done, err := s.run(ctx, r, &attempt)
		if !errors.Is(err, errBacklog) {
			return done, err
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(backlogPatience)
		}
		for r.Store.RewrittenBytes() > maxBacklog {
			if ctx.Err() != nil || time.Now().After(deadline) {
				return done, problem.New(problem.Overloaded, "this repository's large text files are changing faster than they can be repacked").
					WithHint("Nothing was changed. Try again shortly, and keep files that change often small.")
			}
			time.Sleep(backlogPoll)
		}
	}
}
