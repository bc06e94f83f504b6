package upkeep

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"time"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/read/search"
)

// visitedFile returns the file whose modification time is when the last daily visit began.
func (s *Service) visitedFile() string { return filepath.Join(s.config.Repos.Dir(), "swept") }

// dailyVisitDue is true every hour on a full disk, since a repository that is not open may have space to free.
func (s *Service) dailyVisitDue() bool {
	since := time.Since(modTime(s.visitedFile()))
	return since > s.config.LFS.UploadGrace() || since > s.config.LFS.Grace() && s.config.Disk.IsFull()
}

// visitAll goes through every repository of the cell, from one replica, about once a day. It finds
// what the checks of open repositories cannot: abandoned uploads, history that aged while
// nobody wrote, and artifacts that no repository refers to.
func (s *Service) visitAll(ctx context.Context) error {
	return repo.TryWithLock(s.visitedFile()+".lck", func() error {
		if !s.dailyVisitDue() {
			return nil
		}
		began, uploadGrace := time.Now(), s.config.LFS.UploadGrace()
		ids, err := s.config.Repos.IDs()
		documents := map[string]bool{}
		for _, id := range ids {
			if ctx.Err() == nil {
				err = errors.Join(err, s.ignoreIfRemoved(ctx, id, s.visit(ctx, s.config.Repos.Visit(id), documents)))
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err == nil {
			// An artifact that is deleted by mistake is made again when a manifest asks for it.
			err = s.config.Artifacts.Sweep(ctx, began.Add(-uploadGrace), func(hash string) bool { return documents[hash] })
		}
		err = errors.Join(err, search.SweepIndexes(ctx, s.config.Blobs, began))
		return errors.Join(err, s.config.Blobs.SweepUploads(ctx, began.Add(-max(uploadGrace, time.Hour))), touch(s.visitedFile(), began))
	})
}

// visit does one repository's daily upkeep, and adds the hashes of its documents to a set.
func (s *Service) visit(ctx context.Context, r *repo.Repository, documents map[string]bool) error {
	state, err := r.ReadLedger(ctx)
	if errors.Is(err, ledger.ErrNoHead) {
		return nil
	} else if err != nil {
		return err
	}
	if err := s.resume(ctx, r); err != nil {
		return err
	}
	var lastUpload time.Time
	for object, err := range s.config.Blobs.List(ctx, lfs.KeyPrefix(r.ID)) {
		if err != nil {
			return err
		}
		documents[path.Base(object.Key)] = true
		if object.Modified.After(lastUpload) {
			lastUpload = object.Modified
		}
	}
	if err := addInlineDocuments(ctx, r, state, documents); err != nil {
		return err
	}
	// Any upload may be an abandoned one until a collection has run after the end of its lease.
	uploadGrace := s.config.LFS.UploadGrace()
	newUploads := !lastUpload.IsZero() && lastUpload.Add(2*uploadGrace).After(modTime(collectedFile(r)))
	idle := modTime(r.JournalPath()).Add(uploadGrace).Before(modTime(s.visitedFile()))
	if idle && !newUploads && !state.HasLongHistory() {
		// Most repositories end here, without their journals being read. Even an idle
		// repository may have the temporary files of a push that died, or the log of a replica that did.
		return errors.Join(s.deleteOldFiles(r), s.removeAbandonedLogs(ctx, r))
	}
	return s.tidy(ctx, r, newUploads)
}

// tidy does whatever upkeep is due, and waits for it.
func (s *Service) tidy(ctx context.Context, r *repo.Repository, collect bool) error {
	state, err := r.Current(ctx)
	if err == nil && state.CompactionNeeded(r.Journal.Timeline(state.Version)) {
		err = s.compact(ctx, r)
	}
	if err != nil {
		return err
	}
	// A lease may have spared an object from the collection that followed the last compaction.
	if replaced := r.Journal.Replaced(); len(replaced) > 0 {
		leasesEnd := replaced[len(replaced)-1].Time.Add(s.config.LFS.UploadGrace())
		collect = collect || leasesEnd.After(modTime(collectedFile(r)))
	}
	return s.withPacks(ctx, r, func() error {
		if collect {
			return s.collect(ctx, r)
		}
		return s.repack(ctx, r)
	})
}

// addInlineDocuments adds those of the head and of the tagged versions.
func addInlineDocuments(ctx context.Context, r *repo.Repository, state repo.State, documents map[string]bool) error {
	trees := []gitstore.ID{{}, state.Tree}
	if state.Tags > 0 {
		if _, err := r.Current(ctx); err != nil {
			return err
		}
		end := r.Journal.End()
		history := r.Journal.Timeline(end.Head.Version)
		defer history.Close()
		for _, version := range end.Tags.Versions() {
			trees = append(trees, history.Tree(version))
		}
	}
	objects := r.Store.NewReader()
	defer objects.Close()
	for i, tree := range trees[1:] {
		err := objects.DiffFiles(trees[i], tree, "", "", func(d gitstore.Difference) error {
			if !d.After.Exists() || !artifact.IsDocument(artifact.File{Path: d.Path}) {
				return nil
			}
			content, err := objects.Blob(d.After.ID)
			documents[lfs.PointerTo(content).OID] = true
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
