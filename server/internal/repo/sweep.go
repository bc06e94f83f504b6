package repo

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"time"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo/gitstore"
)

func (s *Service) sweptFile() string { return filepath.Join(s.config.Dir, "swept") }

func (s *Service) sweepDue() bool { return time.Since(modified(s.sweptFile())) > s.uploadGrace() }

// sweep visits every repository of the cell, from one replica, about once a day. It finds
// what the checks of open repositories cannot: abandoned uploads, history that aged while
// nobody wrote, and artifacts that no repository refers to.
func (s *Service) sweep(ctx context.Context) error {
	return unlessLocked(newLock(s.sweptFile()+".lck"), func() error {
		if !s.sweepDue() {
			return nil
		}
		began := time.Now()
		ids, err := s.IDs()
		documents := map[string]bool{}
		for _, id := range ids {
			if ctx.Err() == nil {
				err = errors.Join(err, s.unlessRemoved(ctx, id, s.sweepRepository(ctx, id, documents)))
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err == nil {
			// An artifact that goes by mistake is made again when a manifest asks for it.
			err = s.config.Artifacts.Sweep(ctx, began.Add(-s.uploadGrace()), func(hash string) bool { return documents[hash] })
		}
		return errors.Join(err, s.config.Blobs.SweepUploads(ctx, began.Add(-max(s.uploadGrace(), time.Hour))), stamp(s.sweptFile(), began))
	})
}

// sweepRepository also adds the repository's documents to a set.
func (s *Service) sweepRepository(ctx context.Context, id string, documents map[string]bool) error {
	r, ok := s.open.Peek(id)
	if !ok {
		r = s.newRepository(id)
	}
	state, err := r.readLedger(ctx)
	if errors.Is(err, ledger.ErrNoHead) {
		return nil
	} else if err != nil {
		return err
	}
	var lastUpload time.Time
	for object, err := range s.config.Blobs.List(ctx, lfs.KeyPrefix(id)) {
		if err != nil {
			return err
		}
		if documents[path.Base(object.Key)] = true; object.Modified.After(lastUpload) {
			lastUpload = object.Modified
		}
	}
	if err := r.addInlineDocuments(state.Tree, documents); err != nil {
		return err
	}
	// An upload may be abandoned until a collection has seen it with its lease run out.
	newUploads := !lastUpload.IsZero() && lastUpload.Add(2*s.uploadGrace()).After(r.lastCollected())
	idle := modified(filepath.Join(r.store.Dir(), journalFile)).Add(s.uploadGrace()).Before(modified(s.sweptFile()))
	if idle && !newUploads && state.retained() < state.Contract.CompactAfter {
		// Most repositories end here, without their journals being read. A push that died leaves no trace in one.
		return r.sweepFiles()
	}
	return r.tidy(ctx, newUploads)
}

// tidy does whatever upkeep is due, and waits for it.
func (r *repository) tidy(ctx context.Context, collect bool) error {
	state, err := r.current(ctx)
	if err == nil && compactionNeeded(state, r.journal.Timeline(state.Version)) {
		err = r.compact(ctx)
	}
	if err != nil {
		return err
	}
	// A lease may have spared an object from the collection that followed a compaction.
	replaced := r.journal.Replaced()
	collect = collect || len(replaced) > 0 && replaced[len(replaced)-1].Time.Add(r.uploadGrace()).After(r.lastCollected())
	return r.exclusively(ctx, func(ctx context.Context) error {
		if collect {
			return r.collect(ctx)
		}
		return r.git.Repack(ctx, r.store)
	})
}

func (r *repository) addInlineDocuments(tree gitstore.ID, documents map[string]bool) error {
	objects := r.store.NewReader()
	defer objects.Close()
	return objects.Files(tree, "", "", func(path string, entry gitstore.Entry) error {
		if !artifact.IsInlineDocument(path) {
			return nil
		}
		content, err := objects.Blob(entry.ID)
		documents[lfs.PointerTo(content).OID] = true
		return err
	})
}
