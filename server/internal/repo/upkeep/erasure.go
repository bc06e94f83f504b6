package upkeep

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/repo/read/search"
)

const (
	maxErasureRounds = 3
	// clockSkew is how far replicas' clocks may differ.
	clockSkew = time.Minute
)

// purgedFile returns the file whose modification time is when an erasure last began anywhere in the cell.
func (s *Service) purgedFile() string { return filepath.Join(s.config.Repos.Dir(), "purged") }

// noticePurges drops what this process remembers from before a purge, even if nobody asks it about that repository.
func (s *Service) noticePurges(ctx context.Context) error {
	last := modTime(s.purgedFile())
	if last.Equal(s.purgeNoticed) {
		return nil
	}
	s.purgeNoticed = last
	for _, r := range s.config.Repos.InMemory() {
		_, _ = r.Current(ctx) // The next request meets any error again, and reports it.
	}
	s.config.Repos.EmptyCaches()
	return nil
}

func (s *Service) erasureDue(id string, state repo.State) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	isLast := state.Erasures < journal.ErasuresPerPurge
	return state.Erasures > 0 && time.Now().After(s.retryCollectionAt[id]) && (!isLast || time.Since(time.Unix(state.ErasedAt+1, 0)) > s.packGrace())
}

// resumeErasure goes on with a purge that some process has left unfinished, or has its last erasure run when that is due.
func (s *Service) resumeErasure(id string) {
	r := s.config.Repos.Open(id)
	s.startChore(r, "erasure", func(ctx context.Context) error {
		return r.TryWithPacksLocked(func() error {
			state, err := r.Current(ctx)
			if err != nil || !s.erasureDue(id, state) {
				return err
			}
			unwiped, err := s.Erase(ctx, r)
			if unwiped {
				s.config.Logger.Warn("Redis does not let a purge rewrite its files: see the runbook", "repo", id)
			}
			if err != nil {
				s.mu.Lock()
				defer s.mu.Unlock()
				s.retryCollectionAt[id] = time.Now().Add(min(s.packGrace(), time.Minute))
			}
			return err
		})
	})
}

// Erase deletes all that the last purge has made unreachable, from every store. It needs only what the journal
// says, and may be repeated. The caller holds the lock on the packs. Unwiped means that the ledger's files could not be rewritten.
func (s *Service) Erase(ctx context.Context, r *repo.Repository) (unwiped bool, _ error) {
	state, err := r.Current(ctx)
	if err != nil || state.Erasures == 0 {
		return false, err
	}
	purges := r.Journal.Purges()
	last := purges[len(purges)-1]
	if err := errors.Join(touch(s.purgedFile(), time.Now()), s.eraseLargeFiles(ctx, r, purges)); err != nil {
		return false, err
	}
	named, freed, err := s.eraseObjects(ctx, r, last.Time)
	if err != nil {
		return false, err
	}
	s.config.CrashAt.Reach(crashpoint.PurgeCollected)
	if state.Erasures == journal.ErasuresPerPurge {
		if err := s.eraseUploads(ctx, r, named, last.Time); err != nil {
			return false, err
		}
	}
	s.config.CrashAt.Reach(crashpoint.PurgeFilesErased)

	// What is made from content goes after the content, so that nothing can make it again.
	s.config.Repos.EmptyCaches()
	if err := s.eraseTexts(ctx); err != nil {
		return false, err
	}
	s.config.CrashAt.Reach(crashpoint.PurgeTextsErased)
	if s.config.Disk.IsFull() {
		// SQLite writes a whole copy of the ledger to its log.
		_ = s.config.Disk.AdmitCleanup(s.config.Disk.CleanupRoom())
	}
	err = s.config.Commits.EraseLedger(ctx, r, state, last.Version)
	unwiped = errors.Is(err, ledger.ErrCannotWipe)
	if err != nil && !unwiped {
		return false, err
	}
	s.config.CrashAt.Reach(crashpoint.PurgeLedgerErased)
	if err := os.RemoveAll(filepath.Join(r.Store.Dir(), repo.JournalIndexFile)); err != nil {
		return false, err
	}
	return unwiped, s.config.Commits.Erased(ctx, r, state, freed)
}

// eraseLargeFiles deletes the objects of purged files. No write may name those, so this needs no fence, and it makes room for the rest.
func (s *Service) eraseLargeFiles(ctx context.Context, r *repo.Repository, purges journal.Purges) error {
	for object, err := range s.config.Blobs.List(ctx, lfs.KeyPrefix(r.ID)) {
		oid, _, _ := strings.Cut(path.Base(object.Key), "-")
		if _, isPurged := purges.OfContent(oid); isPurged && err == nil {
			err = s.config.Blobs.Delete(ctx, object.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// eraseObjects is a collection with no grace period. It returns the LFS objects that versions name, and the bytes of the others.
func (s *Service) eraseObjects(ctx context.Context, r *repo.Repository, purged time.Time) (named []lfs.Pointer, freed int64, _ error) {
	for round, again := 0, true; again && round < maxErasureRounds; round++ {
		began := time.Now()
		erasure, err := s.config.Repos.Git().BeginErasure(r.Store, purged.Add(clockSkew))
		if err != nil {
			return nil, 0, err
		}
		state, roots, err := s.fenceAndFindRoots(ctx, r, began)
		if err != nil {
			return nil, 0, err
		}
		s.makeRoomForPack(r)
		if named, again, err = erasure.Finish(ctx, roots); err != nil {
			return nil, 0, err
		}
		freed = state.Stored.LFS
	}
	for _, pointer := range named {
		freed -= pointer.Size
	}
	return named, freed, errors.Join(r.Journal.WhileLocked(ctx, r.Store.ForgetEarlierBranch), r.Store.EraseOpenLeftovers(ctx))
}

// eraseUploads deletes every object from before the purge that no version names. Any of them may be a version of a purged file.
func (s *Service) eraseUploads(ctx context.Context, r *repo.Repository, named []lfs.Pointer, purged time.Time) error {
	stored, err := s.config.LFS.List(ctx, r.ID, purged)
	if err != nil {
		return err
	}
	needed := make(map[string]bool, len(named))
	for _, pointer := range named {
		needed[pointer.OID] = true
	}
	unnamed := slices.DeleteFunc(stored, func(object lfs.Pointer) bool { return needed[object.OID] })
	err = s.config.LFS.Erase(ctx, r.ID, unnamed, func() (func(lfs.Pointer) bool, error) {
		if err := s.config.Commits.Fence(ctx, r); err != nil {
			return nil, err
		}
		return r.Store.HasPointer, r.Store.Relist()
	})
	return errors.Join(err, s.config.Blobs.SweepUploads(ctx, purged))
}

// eraseTexts deletes the parsed text that no repository of the cell needs, and every search index. Those are keyed by
// content, and nothing may remember the hashes of what held a purged text. Whoever needs one of them makes it again.
func (s *Service) eraseTexts(ctx context.Context) error {
	began := time.Now()
	ids, err := s.config.Repos.IDs()
	if err != nil {
		return err
	}
	documents := map[string]bool{}
	for _, id := range ids {
		if err := s.addDocuments(ctx, s.config.Repos.Visit(id), documents); err != nil {
			// Another repository's damage must not hold a purge up. Its documents are parsed again.
			s.config.Logger.Warn("cannot list the documents of a repository", "repo", id, "error", err)
		}
	}
	err = s.config.Artifacts.Sweep(ctx, began, func(hash string) bool { return documents[hash] })
	return errors.Join(err, search.DeleteIndexes(ctx, s.config.Blobs))
}

func (s *Service) addDocuments(ctx context.Context, r *repo.Repository, documents map[string]bool) error {
	state, err := r.ReadLedger(ctx)
	if errors.Is(err, ledger.ErrNoHead) {
		return nil
	} else if err != nil {
		return err
	}
	for object, err := range s.config.Blobs.List(ctx, lfs.KeyPrefix(r.ID)) {
		if err != nil {
			return err
		}
		documents[path.Base(object.Key)] = true
	}
	return addInlineDocuments(ctx, r, state, documents)
}
