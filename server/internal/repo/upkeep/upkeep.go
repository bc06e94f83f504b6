// Package upkeep keeps the storage of repositories bounded, in the background: it packs logged objects,
// compacts old history, collects unused objects, merges packs, erases what was purged, and visits every repository once a day.
package upkeep

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/commit"
	"bothy.example/bothy/server/internal/repo/lfsstore"
	"bothy.example/bothy/server/internal/storage/space"
)

const (
	defaultInterval = 15 * time.Second
	// A write that leaves more than busyPackLimit packs starts a repack at once.
	// With more than tidyPackLimit, the next periodic check starts one.
	busyPackLimit = 128
	tidyPackLimit = 8
	// maxSurplusBytes is how much of whole copies of changed files, or of retired packs, is worth freeing at once.
	maxSurplusBytes = 64 << 20
	// retiredPackGrace gives a read on another machine time to finish with a pack. For Git, which may take longer, the pack is kept longer.
	retiredPackGrace = 5 * time.Minute
	// openReposBytes is the memory budget for the journal and pack indexes of open repositories,
	// and indexBytesPerItem is a generous estimate of what one version or one file adds to them.
	openReposBytes    = 256 << 20
	indexBytesPerItem = 200
)

// Config is what a Service works with.
type Config struct {
	Repos     *repo.Registry
	Commits   *commit.Service
	LFS       *lfsstore.Store
	Blobs     blob.Store
	Artifacts *artifact.Store
	Disk      *space.Guard
	Logger    *slog.Logger
	// OneMachine is set if no other machine has the repositories' files open.
	OneMachine bool
	// Interval is how often open repositories are checked. Zero means 15 seconds.
	Interval time.Duration
	// CrashAt is for tests.
	CrashAt *crashpoint.Trap
}

// Service is safe for concurrent use. Every replica runs one.
type Service struct {
	config          Config
	chores, packers *chores

	mu sync.Mutex
	// written has the repositories in which this process may have an object log, or a branch to move.
	written map[*repo.Repository]writes
	// hasRetiredPacks has the repositories whose retired packs are waiting to be deleted.
	hasRetiredPacks map[string]bool
	// retryCollectionAt has the repositories whose last collection failed.
	retryCollectionAt map[string]time.Time

	// purgeNoticed is the time that purgedFile had when it was last looked at. Only one chore uses it.
	purgeNoticed time.Time
}

// New returns a service, which from now on repacks after writes. Run does the rest of its work.
func New(config Config) *Service {
	config.Interval = cmp.Or(config.Interval, defaultInterval)
	s := &Service{
		config: config, chores: newChores(config.Logger), packers: newChores(config.Logger),
		written: map[*repo.Repository]writes{}, hasRetiredPacks: map[string]bool{}, retryCollectionAt: map[string]time.Time{},
	}
	config.Commits.OnWritten(func(r *repo.Repository) {
		s.noteWrite(r)
		if needsRepack(r, busyPackLimit) {
			s.startRepack(r, busyPackLimit)
		}
	})
	return s
}

// Run checks repositories until ctx ends, and returns once all background work has stopped.
func (s *Service) Run(ctx context.Context) error {
	defer s.Stop()
	ticker := time.NewTicker(s.config.Interval)
	defer ticker.Stop()
	packing := time.NewTicker(packingCheck)
	defer packing.Stop()
	s.chores.start("", "packing", s.showAll)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-packing.C:
			s.packDueRepositories()
		case <-ticker.C:
			s.config.Repos.CloseIdleFiles(time.Now().Add(-s.packGrace()))
			s.checkOpenRepositories()
			s.chores.start("", "noticing purges", s.noticePurges)
			if s.dailyVisitDue() {
				s.chores.start("", "sweep", s.visitAll)
			}
		}
	}
}

// Stop cancels all background work and waits for it to end. It then packs what this process has logged.
func (s *Service) Stop() {
	s.chores.stop()
	s.packers.stop()
	s.packAllWrites()
	for _, r := range s.config.Repos.InMemory() {
		_ = saveIndex(r) // The next start can do without it.
	}
	s.config.Repos.CloseIdleFiles(time.Now())
}

func (s *Service) checkOpenRepositories() {
	budget, packLimit := int64(openReposBytes), tidyPackLimit
	if s.config.Disk.IsFull() {
		packLimit = 1
	}
	for _, r := range slices.Backward(s.config.Repos.InMemory()) {
		state := r.LastSeen()
		if state == nil {
			continue
		}
		if state.CompactionNeeded(r.Journal.Timeline(state.Version)) {
			s.startCompaction(r)
		}
		if s.erasureDue(r.ID, *state) {
			s.resumeErasure(r.ID)
		}
		if isOverdue(r, *state) {
			s.startChore(r, "packing", r.ShowToGit)
		}
		if r.Journal.IndexIsWorthSaving() {
			s.startChore(r, "indexing", func(context.Context) error { return saveIndex(r) })
		}
		if s.collectionDue(r) {
			s.startChore(r, "collection", func(ctx context.Context) error {
				return s.withPacks(ctx, r, func() error { return s.collectIfDue(ctx, r) })
			})
		} else if needsRepack(r, packLimit) || s.awaitsDeletion(r.ID) || r.Store.HasForeignLogs() {
			s.startRepack(r, packLimit)
		}
		if budget < 0 {
			s.config.Repos.Forget(r.ID)
		}
		budget -= indexBytesPerItem * (state.Version + state.Usage.Files)
	}
}

func (s *Service) startChore(r *repo.Repository, kind string, work func(context.Context) error) {
	s.chores.start(r.ID, kind, func(ctx context.Context) error { return s.ignoreIfRemoved(ctx, r.ID, work(ctx)) })
}

// ignoreIfRemoved drops a failure whose cause is that some replica removed the repository, and forgets the repository.
func (s *Service) ignoreIfRemoved(ctx context.Context, id string, failure error) error {
	if failure == nil || !s.config.Repos.IsRemoved(ctx, id) {
		return failure
	}
	s.config.Repos.Forget(id)
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.hasRetiredPacks, id)
	delete(s.retryCollectionAt, id)
	return nil
}

func saveIndex(r *repo.Repository) error {
	if !r.Journal.IndexIsWorthSaving() {
		return nil
	}
	return r.SaveJournalIndex()
}

func needsRepack(r *repo.Repository, packLimit int) bool {
	return r.Store.PackCount() > packLimit || r.Store.RewrittenBytes() > maxSurplusBytes
}

// startRepack counts the packs again when its turn comes, since each write during a repack asks for another.
func (s *Service) startRepack(r *repo.Repository, limit int) {
	s.startChore(r, "repack", func(ctx context.Context) error {
		return s.withPacks(ctx, r, func() error {
			if !needsRepack(r, limit) {
				return nil
			}
			return s.repack(ctx, r)
		})
	})
}

// repack works in steps if the disk has no room for a copy of the repository. Each step frees room for the next.
func (s *Service) repack(ctx context.Context, r *repo.Repository) error {
	if err := r.Store.Relist(); err != nil {
		return err
	}
	for first := true; ; first = false {
		packs, room := r.Store.PackCount(), s.makeRoomForPack(r)
		fits := r.Store.Bytes() <= room
		if err := s.config.Repos.Git().Repack(ctx, r.Store, room); err != nil || fits && first || r.Store.PackCount() >= packs {
			return err
		}
		// The last step frees the most, so its packs get no grace period either.
		if _, err := r.Store.Sweep(time.Now()); err != nil || fits {
			return err
		}
	}
}

// makeRoomForPack frees, if the disk needs it, what it can for a new pack of the repository. It returns how large the pack may be.
func (s *Service) makeRoomForPack(r *repo.Repository) int64 {
	// Another program may take whatever is freed, so some is kept back for the swaps that lead to a collection.
	room := s.config.Disk.CleanupRoom() - 2*space.SmallWrite
	_ = s.config.Disk.AdmitCleanup(min(r.Store.Bytes(), room)) // The pack may be smaller than that.
	return room
}

// withPacks runs work that changes a repository's packs, unless another replica or chore is changing them.
func (s *Service) withPacks(ctx context.Context, r *repo.Repository, work func() error) error {
	return r.TryWithPacksLocked(func() error {
		// Old files are deleted after a failure too, since the failure may have been a full disk.
		return errors.Join(work(), s.deleteOldFiles(r), s.removeAbandonedLogs(ctx, r), s.config.Commits.Recount(ctx, r, 0))
	})
}

// deleteOldFiles deletes retired packs and abandoned temporary files once their grace period is over.
func (s *Service) deleteOldFiles(r *repo.Repository) error {
	remaining, err := s.sweep(r)
	s.mu.Lock()
	defer s.mu.Unlock()
	if remaining {
		s.hasRetiredPacks[r.ID] = true
	} else {
		delete(s.hasRetiredPacks, r.ID)
	}
	return err
}

func (s *Service) sweep(r *repo.Repository) (remaining bool, _ error) {
	switch {
	// On a full disk, a clone that has to be repeated is the smaller harm.
	case s.config.Disk.IsFull(), s.config.OneMachine && r.Store.RetiredBytes() > maxSurplusBytes:
		return r.Store.Sweep(time.Now())
	// A file that is open on the same machine survives its deletion.
	case s.config.OneMachine:
		return r.Store.Sweep(time.Now().Add(-s.packGrace()))
	}
	return r.Store.SweepUnread(s.packGrace())
}

func (s *Service) awaitsDeletion(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hasRetiredPacks[id]
}

func (s *Service) packGrace() time.Duration { return min(s.config.LFS.Grace(), retiredPackGrace) }
