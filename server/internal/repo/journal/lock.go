package journal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
)

const (
	lockPoll = time.Millisecond
	// lockPatience is how long a stalled process may hold the others up.
	lockPatience = 10 * time.Second
	// reservationLifetime keeps a writer whose swap is slow from holding the others up.
	reservationLifetime = 100 * time.Millisecond
)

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

// WhileLocked reads the journal to its end, and keeps every process from appending while work runs.
// Work must not call Refresh, End or any other method that uses the file.
func (j *Journal) WhileLocked(ctx context.Context, work func() error) error {
	j.fileMu.Lock()
	defer j.fileMu.Unlock()
	defer j.unlock()
	if err := j.lock(ctx); err != nil {
		return err
	}
	return work()
}

// lock takes the file's lock, unless this process has it, and reads the file to its end.
// On NFS, taking the lock also drops what was cached, and losing it fails later writes through the same descriptor.
func (j *Journal) lock(ctx context.Context) error {
	if j.locked != nil {
		return nil
	}
	file, length, err := j.openLocked(ctx)
	if err != nil {
		return fmt.Errorf("lock %s: %w", j.path, err)
	}
	if err := j.followPurge(file, length); err != nil {
		closeLocked(file)
		return fmt.Errorf("read %s: %w", j.path, err)
	}
	j.locked = file
	if err := j.readTail(file, length); err != nil {
		j.unlock()
		return fmt.Errorf("read %s: %w", j.path, err)
	}
	return nil
}

func (j *Journal) openLocked(ctx context.Context) (file *os.File, length int64, err error) {
	deadline := time.Now().Add(lockPatience)
	if kept := j.files.Take(j.path); kept != nil {
		// A file without a name has been removed or replaced since it was opened.
		info, err := lockFile(ctx, kept, deadline)
		if err == nil && info.Sys().(*syscall.Stat_t).Nlink > 0 {
			return kept, info.Size(), nil
		}
		closeLocked(kept)
	}
	flags := os.O_RDWR
	if j.size == 0 {
		flags |= os.O_CREATE
	}
	file, err = os.OpenFile(j.path, flags, 0o640)
	if err != nil {
		return nil, 0, err
	}
	info, err := lockFile(ctx, file, deadline)
	if err != nil {
		closeLocked(file)
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// lockFile returns what the file is like once it is locked.
func lockFile(ctx context.Context, file *os.File, deadline time.Time) (os.FileInfo, error) {
	for {
		switch err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); {
		case err == nil:
			return file.Stat()
		case !errors.Is(err, syscall.EWOULDBLOCK) && !errors.Is(err, syscall.EINTR):
			return nil, err
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case time.Now().After(deadline):
			return nil, context.DeadlineExceeded
		}
		time.Sleep(lockPoll)
	}
}

// closeLocked unlocks first, since a child process that is being started may share the descriptor.
func closeLocked(file *os.File) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
	_ = file.Close()
}

func (j *Journal) unlock() {
	if j.reservation != nil {
		j.reservation.Stop()
		j.reservation = nil
	}
	if j.locked == nil {
		return
	}
	if syscall.Flock(int(j.locked.Fd()), syscall.LOCK_UN) == nil {
		j.files.Put(j.locked)
	} else {
		_ = j.locked.Close()
	}
	j.locked = nil
}
