package fence

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"bothy.example/bothy/internal/fsync"
)

// maxRenewals stops endless copying on a filesystem that shows every file as read-only.
const maxRenewals = 100

// Lock is a locked file. It is for one goroutine at a time.
type Lock struct {
	// File must take every write, because NFS refuses writes under a lost lock only on the descriptor that was locked.
	File *os.File
	// Size is the file's length when it was locked. Those bytes are in every later copy.
	Size int64

	path  string
	inode uint64
	pulse *pulse
}

// Acquire locks the file at a path. If mode is not zero, it creates a missing file. It tries kept first, if that is not nil,
// and closes it if it is no longer the file. On NFS, taking the lock also drops what the client has cached.
func Acquire(ctx context.Context, path string, kept *os.File, mode fs.FileMode) (*Lock, error) {
	if kept != nil {
		if held, err := await(ctx, path, kept); err == nil {
			return held, nil
		}
	}
	for range maxRenewals {
		held, err := openLocked(ctx, path, mode)
		if err == nil {
			return held, nil
		}
		if errors.Is(err, ErrFenced) {
			err = renew(ctx, path)
		}
		if err != nil && !errors.Is(err, ErrFenced) {
			return nil, fmt.Errorf("lock %s: %w", path, err)
		}
	}
	return nil, fmt.Errorf("lock %s: each copy of it is read-only, so check the filesystem's permissions", path)
}

func openLocked(ctx context.Context, path string, mode fs.FileMode) (*Lock, error) {
	file, err := openUnsealed(path, mode)
	if err != nil {
		return nil, asFenced(err)
	}
	return await(ctx, path, file)
}

func openUnsealed(path string, mode fs.FileMode) (*os.File, error) {
	file, err := open(path, os.O_RDWR)
	if errors.Is(err, fs.ErrNotExist) && mode != 0 {
		return os.OpenFile(path, os.O_RDWR|os.O_CREATE, mode)
	}
	if !errors.Is(err, fs.ErrPermission) {
		return file, err
	}
	if now, err := statusAt(path); IsGone(err) || err == nil && now.isSealed() {
		return nil, ErrFenced
	}
	// The seal may have been the cause, on a file that has been replaced since.
	return open(path, os.O_RDWR)
}

// await closes the file unless it gets the lock. It seals the file if the holder has stalled.
func await(ctx context.Context, path string, file *os.File) (*Lock, error) {
	var now status
	var holder watch
	err := repeat(ctx, func() (done bool, err error) {
		err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		locked := err == nil
		if !locked && !errors.Is(err, syscall.EWOULDBLOCK) && !errors.Is(err, syscall.EINTR) {
			return false, err
		}
		if !locked && !holder.isDue() {
			return false, nil
		}
		switch now, err = statusOf(file); {
		case err != nil:
			return false, err
		case now.isSealed():
			return false, ErrFenced
		case !locked && holder.hasStalled(now) && canBeCopied(file, now.size):
			return false, seal(file)
		}
		return locked, nil
	})
	if err != nil {
		closeLocked(file)
		return nil, asFenced(err)
	}
	return &Lock{File: file, Size: now.size, path: path, inode: now.inode, pulse: startPulse(path)}, nil
}

// canBeCopied keeps a full disk from leaving a file sealed for good. It is better to wait for the holder then.
func canBeCopied(file *os.File, size int64) bool {
	const spareBytes, spareInodes = 256 << 10, 8
	var disk syscall.Statfs_t
	if syscall.Fstatfs(int(file.Fd()), &disk) != nil || disk.Blocks == 0 {
		return true
	}
	return disk.Bavail > uint64(size+spareBytes)/uint64(disk.Bsize) && (disk.Files == 0 || disk.Ffree > spareInodes)
}

func repeat(ctx context.Context, try func() (done bool, err error)) error {
	for deadline := time.Now().Add(waitLimit); ; time.Sleep(poll) {
		switch done, err := try(); {
		case done || err != nil:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case time.Now().After(deadline):
			return context.DeadlineExceeded
		}
	}
}

// closeLocked unlocks first, since a child process that is being started may share the descriptor.
func closeLocked(file *os.File) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
	_ = file.Close()
}

// Write durably puts content at an offset, where the file must end. It counts only if Check or Release then succeeds.
func (l *Lock) Write(content []byte, offset int64) error {
	_, err := l.File.WriteAt(content, offset)
	if err == nil {
		err = l.File.Sync()
	}
	if err == nil && offset == 0 {
		err = fsync.Path(filepath.Dir(l.path))
	}
	if err != nil {
		// After a failed sync the pages read back as written, and may never reach the disk.
		return l.Explain(errors.Join(err, l.File.Truncate(offset)))
	}
	return nil
}

// Check gives ErrFenced unless all that has been written so far will be in every later copy.
func (l *Lock) Check() error {
	now, err := statusOf(l.File)
	if err == nil && now.isSealed() {
		return ErrFenced
	}
	return asFenced(err)
}

// Explain adds ErrFenced to a failure, if the holder has been passed over.
func (l *Lock) Explain(err error) error {
	if errors.Is(l.Check(), ErrFenced) {
		return errors.Join(ErrFenced, err)
	}
	return err
}

// Unlock returns the open file, for a later Acquire, or nil if it had to be closed.
func (l *Lock) Unlock() (reusable *os.File) {
	l.pulse.stop()
	if syscall.Flock(int(l.File.Fd()), syscall.LOCK_UN) != nil {
		_ = l.File.Close()
		return nil
	}
	return l.File
}

// Release is Check and Unlock at once, which on a network filesystem saves a round trip.
func (l *Lock) Release() (reusable *os.File, _ error) {
	l.pulse.stop()
	checked := make(chan error, 1)
	go func() { checked <- l.Check() }()
	unlockErr := syscall.Flock(int(l.File.Fd()), syscall.LOCK_UN)
	if err := <-checked; err != nil || unlockErr != nil {
		_ = l.File.Close()
		return nil, err
	}
	return l.File, nil
}

// Close unlocks and closes the file.
func (l *Lock) Close() {
	l.pulse.stop()
	closeLocked(l.File)
}

// Replace durably puts a file that fill writes in the place of the locked one, and moves the lock to it.
func (l *Lock) Replace(ctx context.Context, fill func(io.Writer) error) error {
	t, err := takeTurn(ctx, l.path)
	if err != nil {
		return err
	}
	defer t.end()
	// A file is sealed before it is replaced, so one that is not is still the one at the path.
	if err := l.Check(); err != nil {
		return err
	}
	next, err := t.publish(l.File, func(w io.Writer) error {
		if err := fill(w); err != nil {
			return err
		}
		// Nobody appends after the seal, and nobody did before it if the lock is still this one's.
		return errors.Join(seal(l.File), l.confirm())
	})
	if err == nil {
		l.Close()
		*l = *next
	}
	return err
}
