package commit

import (
	"errors"
	"math/rand/v2"
	"time"

	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/problem"
)

const (
	// swapTimeout is how long a batch competes with other replicas for the head, or waits for a busy ledger.
	swapTimeout = 20 * time.Second
	// busyPause is long, since each attempt stores its objects again.
	busyPause = 250 * time.Millisecond
)

// changedNothing reports whether a swap that gave this error certainly did not land.
func changedNothing(err error) bool {
	return errors.Is(err, ledger.ErrLostSwap) || errors.Is(err, ledger.ErrBusy) || errors.Is(err, ledger.ErrFull)
}

// untilSwapped repeats an attempt for as long as its swap changes nothing.
func (s *Service) untilSwapped(attempt func(first bool) error) error {
	deadline := time.Now().Add(swapTimeout)
	for count := 1; ; count++ {
		err := attempt(count == 1)
		if !changedNothing(err) {
			return err
		}
		if errors.Is(err, ledger.ErrFull) {
			return problem.New(problem.Unavailable, "the ledger is too full for this write").
				WithHint("Nothing was changed, and reading still works. Tell whoever runs the server.").WithCause(err)
		}
		cause, pause := "the ledger is too busy to take the write", busyPause
		if errors.Is(err, ledger.ErrLostSwap) {
			s.metrics.lostSwaps.Inc()
			cause, pause = "other replicas keep moving the head", time.Duration(min(count, 20))*time.Millisecond
		}
		if time.Now().After(deadline) {
			return problem.New(problem.Overloaded, "%s", cause).WithHint("Nothing was changed. Try again shortly.").WithCause(err)
		}
		time.Sleep(rand.N(pause))
	}
}
