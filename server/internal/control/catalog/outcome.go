package catalog

import (
	"context"
	"errors"
	"time"

	"bothy.example/bothy/server/internal/problem"
)

const (
	// busyPatience is how long an update waits for a busy store.
	busyPatience = 15 * time.Second
	busyPause    = 100 * time.Millisecond
)

// unconfirmed words the error of a commit, so that the caller knows whether it may have landed.
func unconfirmed(err error) error {
	switch {
	case err == nil || errors.Is(err, ErrStale):
		return err
	case errors.Is(err, ErrBusy):
		return problem.New(problem.Unavailable, "the catalog is too busy to take the change").WithHint("Nothing was changed. Try again shortly.").WithCause(err)
	case errors.Is(err, ErrFull):
		return problem.New(problem.Unavailable, "the catalog is too full for this change").WithHint("Nothing was changed. Tell whoever runs the server.").WithCause(err)
	}
	return problem.New(problem.OutcomeUnknown, "the catalog did not confirm the change").
		WithHint("See whether it was made, and try again if not.").WithCause(err)
}

// whileBusy repeats an update that the store turns away. It holds no lock while it waits.
func whileBusy(ctx context.Context, update func() error) error {
	for deadline := time.Now().Add(busyPatience); ; {
		err := update()
		if !errors.Is(err, ErrBusy) || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(busyPause):
		}
	}
}
