package journal

import (
	"context"
	"fmt"
	"io/fs"
	"time"

	"bothy.example/bothy/server/internal/storage/fence"
)

// reservationLifetime keeps a writer whose swap is slow from holding the others up.
const reservationLifetime = 100 * time.Millisecond

// Reserve is Refresh for a writer that is about to append. It keeps the lock for a moment,
// so that the append has only to write and sync. Call Release if there is nothing to append.
func (j *Journal) Reserve(ctx context.Context) (HeadState, error) {
	j.fileMu.Lock()
	defer j.fileMu.Unlock()
	err := j.lock(ctx)
	if err == nil && j.reservation == nil {
		j.reservation = time.AfterFunc(reservationLifetime, j.Release)
	}
	return j.index.last(), err
}

// Release ends a reservation, if there is one.
func (j *Journal) Release() {
	j.fileMu.Lock()
	defer j.fileMu.Unlock()
	j.unlock()
}

// WhileLocked reads the journal to its end, and runs work under the lock. If work gives fence.ErrFenced, it runs again.
// Work must not call Refresh, End or any other method that uses the file.
func (j *Journal) WhileLocked(ctx context.Context, work func(*fence.Lock) error) error {
	j.fileMu.Lock()
	defer j.fileMu.Unlock()
	return fence.Retry(func() error {
		defer j.unlock()
		if err := j.lock(ctx); err != nil {
			return err
		}
		return work(j.locked)
	})
}

// lock takes the file's lock, unless this process has it, and reads the file to its end.
func (j *Journal) lock(ctx context.Context) error {
	if j.locked != nil {
		return nil
	}
	return fence.Retry(func() (err error) {
		var create fs.FileMode
		if j.size == 0 {
			create = 0o640
		}
		if j.locked, err = fence.Acquire(ctx, j.path, j.files.Take(j.path), create); err != nil {
			return err
		}
		if err = j.followPurge(j.locked.File, j.locked.Size); err == nil {
			err = j.readTail(j.locked.File, j.locked.Size)
		}
		if err != nil {
			err = j.locked.Explain(err)
			j.takeLock().Close()
			return fmt.Errorf("read %s: %w", j.path, err)
		}
		return nil
	})
}

// takeLock hands over the lock, or nil, and ends any reservation.
func (j *Journal) takeLock() *fence.Lock {
	if j.reservation != nil {
		j.reservation.Stop()
		j.reservation = nil
	}
	held := j.locked
	j.locked = nil
	return held
}

func (j *Journal) unlock() {
	if held := j.takeLock(); held != nil {
		j.files.Put(held.Unlock())
	}
}
