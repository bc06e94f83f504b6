package repo

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// WithPacksLocked waits until no process is repacking or collecting the repository,
// and keeps them all out while work runs.
func (r *Repository) WithPacksLocked(ctx context.Context, work func() error) error {
	lock := newLock(r.packLockFile())
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

// TryWithPacksLocked is like WithPacksLocked, but skips the work if someone else holds the lock.
func (r *Repository) TryWithPacksLocked(work func() error) error {
	return TryWithLock(r.packLockFile(), work)
}

func (r *Repository) packLockFile() string { return filepath.Join(r.Store.Dir(), "upkeep.lck") }

// TryWithLock runs work while it holds the lock on a file, or skips it if someone else holds the lock.
func TryWithLock(file string, work func() error) error {
	lock := newLock(file)
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	defer lock.Close()
	return work()
}

func newLock(file string) *flock.Flock {
	// NFS grants an exclusive lock only on a file that is open for writing.
	return flock.New(file, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o640))
}
