package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
)

// Backup is a folder laid out like a data folder, and a blob store. It needs no
// ledger, since the journals hold all that one does.
type Backup struct {
	Dir   string
	Blobs blob.Store
	// Lost is told of each LFS object that is missing or damaged, and so cannot be copied.
	// Several goroutines call it.
	Lost func(key string)
}

// BackUp copies a repository as it stands at one moment, while writes go on. It
// reports false for one that was never created, or has been removed. It reports true and
// an error if the copy is whole, but the repository's folder had lost writes.
func (s *Service) BackUp(ctx context.Context, id string, to Backup) (bool, error) {
	r := s.newRepository(id)
	// If the ledger has lost writes, the journal is all the more worth having.
	standing, err := r.standing(ctx)
	if err != nil || r.journal.End().Size == 0 {
		return false, cmp.Or(err, standing.lostFolder())
	}
	var pointers []lfs.Pointer
	err = r.withoutUpkeep(ctx, func() (err error) {
		if pointers, err = r.copyTo(ctx, s.repositoryIn(to.Dir, id)); err == nil {
			// The objects may take long to copy, and their versions be compacted meanwhile.
			_, err = s.lease(ctx, id, pointers, time.Now().Add(s.uploadGrace()))
		}
		return err
	})
	if err != nil {
		return false, err
	}
	if err := copyObjects(ctx, id, pointers, s.config.Blobs, to.Blobs, to.Lost); err != nil {
		return false, err
	}
	return true, standing.lostFolder()
}

// RestoreFrom fills the cell's stores with a repository that no server is using. It may be repeated.
func (s *Service) RestoreFrom(ctx context.Context, id string, from Backup) error {
	saved, r := s.repositoryIn(from.Dir, id), s.newRepository(id)
	// Reading a journal takes a lock, so the backup's is read only as a copy: it may be read-only.
	if err := errors.Join(os.RemoveAll(r.store.Dir()), r.store.Init()); err != nil {
		return err
	}
	if err := saved.copyJournal(r, math.MaxInt64); err != nil {
		return err
	}
	head, err := r.journal.Refresh(ctx)
	if err == nil {
		err = saved.checkEndsAt(r.journal.End())
	}
	if err != nil {
		return err
	}
	pointers, err := s.git.Copy(ctx, saved.store, r.store, head.Commit)
	if err == nil {
		err = copyObjects(ctx, id, pointers, from.Blobs, s.config.Blobs, from.Lost)
	}
	if err != nil {
		return err
	}
	switch inLedger, err := r.readLedger(ctx); {
	case errors.Is(err, ledger.ErrNoHead):
		return r.setLedger(ctx, 0)
	case err == nil && inLedger.Operation != head.Operation:
		return errors.New("the ledger has this repository already, at another point: restore into an empty one")
	default:
		return err
	}
}

// checkEndsAt tells a backup's journal that was cut off from one that a crash tore, whose end may be dropped.
func (r *repository) checkEndsAt(end journal.End) error {
	info, statErr := os.Stat(filepath.Join(r.store.Dir(), journalFile))
	commit, err := r.store.ReadBranch()
	if err = errors.Join(statErr, err); err == nil && (info.Size() != end.Size || commit != end.Head.Commit) {
		return fmt.Errorf("its journal is cut off or damaged after version %d: copy the backup again, or use another", end.Head.Version)
	}
	return err
}

// copyTo returns the LFS objects that the copy needs.
func (r *repository) copyTo(ctx context.Context, to *repository) ([]lfs.Pointer, error) {
	if _, err := r.journal.Refresh(ctx); err != nil {
		return nil, err
	}
	end := r.journal.End()
	if err := to.store.Init(); err != nil {
		return nil, err
	}
	pointers, err := r.git.Copy(ctx, r.store, to.store, end.Head.Commit)
	if err != nil {
		return nil, err
	}
	return pointers, errors.Join(r.copyJournal(to, end.Size), to.store.WriteFile(gitstore.Branch, strings.NewReader(end.Head.Commit.String()+"\n")))
}

func (r *repository) copyJournal(to *repository, size int64) error {
	file, err := os.Open(filepath.Join(r.store.Dir(), journalFile))
	if err != nil {
		return err
	}
	defer file.Close()
	return to.store.WriteFile(journalFile, io.LimitReader(file, size))
}

// copyObjects verifies each object on its way in.
func copyObjects(ctx context.Context, id string, pointers []lfs.Pointer, from, to blob.Store, lost func(key string)) error {
	copies, ctx := errgroup.WithContext(ctx)
	copies.SetLimit(4)
	for _, pointer := range pointers {
		copies.Go(func() error {
			key := lfs.Key(id, pointer.OID)
			content, _, err := from.Open(ctx, key, 0)
			if err == nil {
				defer content.Close()
				err = to.Put(ctx, key, content, digest(pointer))
			}
			if errors.Is(err, blob.ErrNotFound) || errors.Is(err, blob.ErrMismatch) {
				lost(key)
			} else if err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
			return nil
		})
	}
	return copies.Wait()
}
