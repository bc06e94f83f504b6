package upkeep

import (
	"context"
	"errors"
	"maps"
	"time"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/server/internal/repo"
)

const (
	// Writes are shown to Git once a repository has been quiet for quietTime, and after maxUnpackedAge at the latest.
	quietTime      = time.Second
	maxUnpackedAge = 30 * time.Second
	// packingCheck is how often those times are checked.
	packingCheck = 250 * time.Millisecond
	// A log that has been packed stays open for more writes, unless it has more than maxKeptObjects. It saves
	// them creating a file, and lets them be deltas.
	maxKeptObjects = 256
	// finalPackers is how many repositories are packed at once when the service stops.
	finalPackers = 16
)

// writes is when this process wrote to a repository.
type writes struct {
	// unpackedSince is zero if Git can read them all.
	unpackedSince, last time.Time
	// retryAt is set after a failure.
	retryAt time.Time
}

func (s *Service) noteWrite(r *repo.Repository) {
	now := time.Now()
	s.mu.Lock()
	noted := s.written[r]
	if noted.unpackedSince.IsZero() {
		noted.unpackedSince = now
	}
	noted.last = now
	s.written[r] = noted
	s.mu.Unlock()
	if now.After(noted.retryAt) && len(r.Store.ClosedLogs()) > 0 {
		s.startPacking(r)
	}
}

func (s *Service) writtenRepositories() map[*repo.Repository]writes {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.written)
}

func (s *Service) packDueRepositories() {
	for r, noted := range s.writtenRepositories() {
		if s.packingDue(r, noted) {
			s.startPacking(r)
		}
	}
}

func (s *Service) packingDue(r *repo.Repository, noted writes) bool {
	switch {
	case time.Now().Before(noted.retryAt):
		return false
	case s.isOver(r, noted):
		return true
	case noted.unpackedSince.IsZero():
		return false
	}
	return time.Since(noted.unpackedSince) > maxUnpackedAge || time.Since(noted.last) > quietTime && !r.Store.PackingIsCostly()
}

// isOver reports whether no more writes are expected.
func (s *Service) isOver(r *repo.Repository, noted writes) bool {
	return time.Since(noted.last) > s.packGrace() || !s.config.Repos.IsInMemory(r)
}

// startPacking has chores of its own, so that it never waits for a repack.
func (s *Service) startPacking(r *repo.Repository) {
	s.packers.start(r.ID, "packing", func(ctx context.Context) error {
		s.mu.Lock()
		noted, known := s.written[r]
		s.mu.Unlock()
		if !known || !s.packingDue(r, noted) && len(r.Store.ClosedLogs()) == 0 {
			return nil
		}
		return s.packWrites(ctx, r, s.isOver(r, noted))
	})
}

// packWrites shows this process's writes to Git, and removes the logs that it has finished with.
func (s *Service) packWrites(ctx context.Context, r *repo.Repository, final bool) error {
	began := time.Now()
	if final {
		r.Store.CloseLog(0)
	} else {
		r.Store.CloseLog(maxKeptObjects)
	}
	closed := r.Store.ClosedLogs()
	err := r.ShowToGit(ctx)
	if err == nil {
		err = r.Store.RemoveLogs(closed)
	}
	removed := err != nil && s.ignoreIfRemoved(ctx, r.ID, err) == nil

	s.mu.Lock()
	defer s.mu.Unlock()
	noted := s.written[r]
	switch {
	case removed, err == nil && final && noted.last.Before(began):
		delete(s.written, r)
		return nil
	case err != nil:
		noted.retryAt = time.Now().Add(s.config.Interval)
	case noted.last.Before(began):
		noted.unpackedSince = time.Time{}
	default:
		noted.unpackedSince = began
	}
	s.written[r] = noted
	return err
}

// packAllWrites leaves plain Git repositories behind when the service stops.
func (s *Service) packAllWrites() {
	var group errgroup.Group
	group.SetLimit(finalPackers)
	for r := range s.writtenRepositories() {
		group.Go(func() error {
			if err := s.packWrites(context.Background(), r, true); err != nil {
				s.config.Logger.Warn("the latest writes stay in an object log until the next start", "repo", r.ID, "error", err)
			}
			return nil
		})
	}
	_ = group.Wait()
}

// showAll takes up what processes left unfinished when they died.
func (s *Service) showAll(ctx context.Context) error {
	ids, err := s.config.Repos.IDs()
	for _, id := range ids {
		if ctx.Err() == nil {
			err = errors.Join(err, s.ignoreIfRemoved(ctx, id, s.resume(ctx, s.config.Repos.Visit(id))))
		}
	}
	return err
}

// resume shows Git the unpacked writes, and goes on with a purge. It reads the journal only if there is something to do.
func (s *Service) resume(ctx context.Context, r *repo.Repository) error {
	state, err := r.ReadLedger(ctx)
	if state.Erasures > 0 {
		s.resumeErasure(r.ID)
	}
	if present, _ := r.Store.ReadBranch(); errors.Is(err, ledger.ErrNoHead) || err == nil && present == state.Commit {
		return nil
	}
	if _, err := r.Current(ctx); err != nil {
		return err
	}
	return r.ShowToGit(ctx)
}

// isOverdue reports whether the process that wrote a state should have shown it to Git by now, and may not have.
func isOverdue(r *repo.Repository, state repo.State) bool {
	return !r.IsShownToGit(state) && time.Since(r.Journal.Timeline(state.Version).Time(state.Version)) > 2*maxUnpackedAge
}

// removeAbandonedLogs removes the logs that their writers would have removed by now, if they were running.
func (s *Service) removeAbandonedLogs(ctx context.Context, r *repo.Repository) error {
	logs, err := r.Store.AbandonedLogs(time.Now().Add(-2 * s.packGrace()))
	if err != nil || len(logs) == 0 {
		return err
	}
	if err := s.config.Commits.Fence(ctx, r); err != nil {
		return err
	}
	s.config.CrashAt.Reach(crashpoint.LogFenced)
	return r.Store.RemoveLogs(logs)
}
