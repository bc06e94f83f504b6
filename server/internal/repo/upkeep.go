package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"bothy.example/bothy/internal/ledger"
)

const (
	// Past busyPackLimit a write starts a repack at once, and past tidyPackLimit the next check does.
	busyPackLimit = 128
	tidyPackLimit = 8
	// retiredPackGrace is for another machine's Git to finish with a pack that it has open.
	retiredPackGrace = 5 * time.Minute
	// openReposBytes is the budget for the indexes of open repositories.
	openReposBytes = 256 << 20
)

// Run does the upkeep of repositories until ctx ends, and returns once all of it has stopped.
func (s *Service) Run(ctx context.Context) error {
	defer s.chores.stop()
	ticker := time.NewTicker(s.config.Interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		s.checkOpenRepositories()
		if s.sweepDue() {
			s.chores.start("", "sweep", s.sweep)
		}
	}
}

func (s *Service) checkOpenRepositories() {
	budget := int64(openReposBytes)
	for _, r := range slices.Backward(s.open.Values()) {
		state := r.lastSeen.Load()
		if state == nil {
			continue
		}
		if compactionNeeded(*state, r.journal.Timeline(state.Version)) {
			r.startCompaction()
		}
		if r.collectionDue() {
			r.startChore("collection", func(ctx context.Context) error { return r.exclusively(ctx, r.collectIfDue) })
		} else if r.store.PackCount() > tidyPackLimit || r.hasRetired.Load() {
			r.startRepack(tidyPackLimit)
		}
		if budget < 0 {
			s.open.Remove(r.id)
		}
		// About what the journal's index and the packs' take.
		budget -= 200 * (state.Version + state.Usage.Files)
	}
}

func (r *repository) startChore(kind string, work func(context.Context) error) {
	r.chores.start(r.id, kind, func(ctx context.Context) error { return r.unlessRemoved(ctx, r.id, work(ctx)) })
}

// unlessRemoved excuses upkeep that failed because some replica removed the repository, and forgets it.
func (s *Service) unlessRemoved(ctx context.Context, id string, failure error) error {
	if failure == nil {
		return nil
	}
	if _, err := s.config.Ledger.Head(ctx, id); !errors.Is(err, ledger.ErrNoHead) {
		return failure
	}
	s.open.Remove(id)
	return nil
}

func (r *repository) collectIfDue(ctx context.Context) error {
	if !r.collectionDue() {
		return nil
	}
	err := r.collect(ctx)
	if err != nil {
		// Each attempt writes a copy of the repository, so the last one's is swept first.
		r.collectAfter.Store(time.Now().Add(2 * min(r.config.Grace, retiredPackGrace)).UnixNano())
	}
	return err
}

// startRepack counts the packs again when its turn comes, since each write during a repack asks for another.
func (r *repository) startRepack(limit int) {
	r.startChore("repack", func(ctx context.Context) error {
		return r.exclusively(ctx, func(ctx context.Context) error {
			if r.store.PackCount() <= limit {
				return nil
			}
			return r.git.Repack(ctx, r.store)
		})
	})
}

// exclusively runs work on a repository's packs, unless another replica or chore is at it.
func (r *repository) exclusively(ctx context.Context, work func(context.Context) error) error {
	return unlessLocked(r.upkeepLock(), func() error {
		// Work that failed for want of space needs the sweep most.
		return errors.Join(work(ctx), r.sweepFiles())
	})
}

func (r *repository) sweepFiles() error {
	remaining, err := r.store.Sweep(time.Now().Add(-min(r.config.Grace, retiredPackGrace)))
	r.hasRetired.Store(remaining)
	return err
}

func (r *repository) upkeepLock() *flock.Flock {
	return newLock(filepath.Join(r.store.Dir(), "upkeep.lck"))
}

func newLock(file string) *flock.Flock {
	// NFS grants an exclusive lock only on a file that is open for writing.
	return flock.New(file, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o640))
}

// withoutUpkeep waits until no pack is being retired, and keeps it so while work runs.
func (r *repository) withoutUpkeep(ctx context.Context, work func() error) error {
	lock := r.upkeepLock()
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

func unlessLocked(lock *flock.Flock, work func() error) error {
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	defer lock.Close()
	return work()
}
