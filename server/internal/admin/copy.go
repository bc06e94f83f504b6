package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/ledger"
	"bothy.example/bothy/internal/lfs"
	"bothy.example/bothy/server/internal/repo"
	"bothy.example/bothy/server/internal/repo/gitstore"
	"bothy.example/bothy/server/internal/repo/journal"
	"bothy.example/bothy/server/internal/repo/lfsstore"
	"bothy.example/bothy/server/internal/storage/fence"
)

// backupFolder is a folder laid out like a data folder, and a blob store. It needs no
// ledger, since the journals hold all that one does.
type backupFolder struct {
	dir   string
	blobs blob.Store
	// lost is told of each LFS object that is missing or damaged, and so cannot be copied.
	// Several goroutines call it.
	lost func(key string)
}

// backUp copies a repository as it stands at one moment, while writes go on. It
// reports false for one that was never created, or has been removed. It reports true and
// an error if the copy is whole, but the repository's folder had lost writes.
func (c *cell) backUp(ctx context.Context, id string, to backupFolder) (bool, error) {
	r := c.open(id)
	// A ledger that has lost writes does not stop the backup: the journal is then the only full record.
	compared, err := compareLedger(ctx, r)
	if err != nil || r.Journal.End().Size == 0 {
		return false, cmp.Or(err, compared.checkFolder())
	}
	var pointers []lfs.Pointer
	err = r.WithPacksLocked(ctx, func() (err error) {
		if pointers, err = c.copyRepository(ctx, r, c.repos.OpenIn(to.dir, id)); err == nil {
			// The LFS objects are leased, because their versions may be compacted while they are being copied.
			_, err = c.lfs.Lease(ctx, id, pointers, time.Now().Add(c.lfs.UploadGrace()))
		}
		return err
	})
	if err != nil {
		return false, err
	}
	if err := copyObjects(ctx, id, pointers, c.blobs, to.blobs, to.lost); err != nil {
		return false, err
	}
	return true, compared.checkFolder()
}

// restore fills the cell's stores with a repository that no server is using. It may be repeated.
func (c *cell) restore(ctx context.Context, id string, from backupFolder) error {
	saved, r := c.repos.OpenIn(from.dir, id), c.open(id)
	// Reading a journal takes a lock, so the backup's is read only as a copy: it may be read-only.
	if err := errors.Join(os.RemoveAll(r.Store.Dir()), r.Store.Init()); err != nil {
		return err
	}
	if err := copyJournal(saved, r, math.MaxInt64); err != nil {
		return err
	}
	head, err := r.Journal.Refresh(ctx)
	if err == nil {
		err = checkEndsAt(saved, r.Journal.End())
	}
	if err != nil {
		return err
	}
	pointers, err := c.repos.Git().Copy(ctx, saved.Store, r.Store, r.Journal.End().Roots()...)
	if err == nil {
		err = r.ShowToGit(ctx)
	}
	if err == nil {
		err = copyObjects(ctx, id, pointers, from.blobs, c.blobs, from.lost)
	}
	if err != nil {
		return err
	}
	switch inLedger, err := r.ReadLedger(ctx); {
	case errors.Is(err, ledger.ErrNoHead):
		return c.commits.ResetLedger(ctx, r, 0)
	case err == nil && inLedger.Operation != head.Operation:
		return errors.New("the ledger has this repository already, at another point: restore into an empty one")
	default:
		return err
	}
}

// checkEndsAt refuses a backup whose journal is cut off. Reading the journal does not notice that,
// because it takes an incomplete last record for the trace of a crash, and drops it.
func checkEndsAt(r *repo.Repository, end journal.End) error {
	info, statErr := os.Stat(r.JournalPath())
	commit, err := r.Store.ReadBranch()
	err = errors.Join(statErr, err)
	if err == nil && (info.Size() != end.Size || commit != end.Head.Commit) {
		return fmt.Errorf("its journal is cut off or damaged after version %d: copy the backup again, or use another", end.Head.Version)
	}
	return err
}

// copyRepository copies the Git objects and the journal, and returns the LFS objects that the copy needs.
func (c *cell) copyRepository(ctx context.Context, r, to *repo.Repository) ([]lfs.Pointer, error) {
	if _, err := r.Journal.Refresh(ctx); err != nil {
		return nil, err
	}
	end := r.Journal.End()
	if err := errors.Join(r.ShowToGit(ctx), to.Store.Init()); err != nil {
		return nil, err
	}
	pointers, err := c.repos.Git().Copy(ctx, r.Store, to.Store, end.Roots()...)
	if err != nil {
		return nil, err
	}
	return pointers, errors.Join(copyJournal(r, to, end.Size), to.Store.WriteFile(gitstore.Branch, strings.NewReader(end.Head.Commit.String()+"\n")))
}

func copyJournal(r, to *repo.Repository, size int64) error {
	file, err := fence.Open(r.JournalPath())
	if err != nil {
		return err
	}
	defer file.Close()
	return to.Store.WriteFile(repo.JournalFile, io.LimitReader(file, size))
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
				err = to.Put(ctx, key, content, lfsstore.Digest(pointer))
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
