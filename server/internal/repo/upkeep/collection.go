package upkeep

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

// collectedFile returns the file whose modification time is when the last finished collection began.
func collectedFile(r *repo.Repository) string { return filepath.Join(r.Store.Dir(), "collected") }

// modTime is zero for a file that cannot be read.
func modTime(file string) time.Time {
	info, err := os.Stat(file)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func touch(file string, at time.Time) error {
	if err := os.WriteFile(file, nil, 0o640); err != nil {
		return err
	}
	return os.Chtimes(file, at, at)
}

// collectionDue reports whether the grace period of some compaction has ended since the last collection,
// and so have the clones that began within it.
func (s *Service) collectionDue(r *repo.Repository) bool {
	s.mu.Lock()
	retryAt := s.retryCollectionAt[r.ID]
	s.mu.Unlock()
	now := time.Now()
	return now.After(retryAt) && s.hasGarbageAt(r, now) && s.hasGarbageAt(r, s.neededSince(r, now))
}

func (s *Service) hasGarbageAt(r *repo.Repository, at time.Time) bool {
	for _, replaced := range slices.Backward(r.Journal.Replaced()) {
		if graceEnd := replaced.Time.Add(s.config.LFS.Grace()); graceEnd.Before(at) {
			return graceEnd.After(modTime(collectedFile(r)))
		}
	}
	return false
}

// neededSince returns the time whose objects a collection must keep for the clones under way. A full disk cannot wait for them.
func (s *Service) neededSince(r *repo.Repository, now time.Time) time.Time {
	if s.config.Disk.IsFull() {
		return now
	}
	return r.Store.ReadingSince(now)
}

func (s *Service) collectIfDue(ctx context.Context, r *repo.Repository) error {
	if !s.collectionDue(r) {
		return nil
	}
	err := s.collect(ctx, r)
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.retryCollectionAt, r.ID)
	if err != nil {
		// Each attempt writes a copy of the repository, so the next one waits until this copy has been deleted.
		s.retryCollectionAt[r.ID] = time.Now().Add(2 * s.packGrace())
	}
	return err
}

// collect frees the Git and LFS objects that no retained or tagged version needs. The order makes it safe:
// it lists the packs and logs, fences off every write in flight, and only then marks from the head.
func (s *Service) collect(ctx context.Context, r *repo.Repository) error {
	// The collection counts as one that began with the oldest clone, so another follows if that spares anything.
	began := s.neededSince(r, time.Now())
	collection, err := s.config.Repos.Git().BeginCollection(r.Store)
	if err != nil {
		return err
	}
	state, roots, err := s.fenceAndFindRoots(ctx, r, began)
	if err != nil {
		return err
	}
	s.makeRoomForPack(r)
	pointers, err := collection.Finish(ctx, roots)
	var unfinished error
	if errors.Is(err, syscall.ENOSPC) {
		// What this frees may give the next attempt the room that it needs.
		unfinished = err
		pointers, err = collection.FinishInPlace(ctx, roots)
	}
	if err != nil {
		return err
	}
	if err := s.config.LFS.Collect(ctx, r.ID, pointers, began); err != nil {
		return err
	}
	freed := state.Stored.LFS
	for _, pointer := range pointers {
		freed -= pointer.Size
	}
	if err := errors.Join(unfinished, s.config.Commits.Recount(ctx, r, freed)); err != nil {
		return err
	}
	return touch(collectedFile(r), began)
}

// fenceAndFindRoots is the middle of a collection that began at some time. All that the roots reach is in packs.
func (s *Service) fenceAndFindRoots(ctx context.Context, r *repo.Repository, began time.Time) (repo.State, []gitstore.ID, error) {
	if err := s.config.Commits.Fence(ctx, r); err != nil {
		return repo.State{}, nil, err
	}
	s.config.CrashAt.Reach(crashpoint.Fenced)
	state, err := r.Current(ctx)
	if err == nil {
		err = errors.Join(r.ShowToGit(ctx), r.Store.Relist(), r.Journal.RemoveCopies())
	}
	roots := append(r.Journal.Tags().Snapshots(), state.Commit)
	return state, append(roots, replacedHeads(r, began.Add(-s.config.LFS.Grace()))...), err
}

// replacedHeads returns the heads that compactions have replaced since a time. It leaves out
// those that the store lacks, as a repository that was restored from a backup does.
func replacedHeads(r *repo.Repository, since time.Time) (heads []gitstore.ID) {
	for _, replaced := range r.Journal.Replaced() {
		if replaced.Time.After(since) && r.Store.HasPacked(replaced.Commit) {
			heads = append(heads, replaced.Commit)
		}
	}
	return heads
}
