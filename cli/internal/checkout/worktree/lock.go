package worktree

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"bothy.example/bothy/internal/pathrule"
)

const (
	lockFile     = pathrule.StateDir + "/lock"
	lockInterval = 5 * time.Millisecond
	// lockNoticeAfter is how long to wait for the lock before telling the user.
	lockNoticeAfter = time.Second
)

// Lock waits until no other command has the checkout, and calls waiting once if that takes a while.
// The system releases the lock when its holder dies, so there is never a stale one.
func (t *Tree) Lock(ctx context.Context, waiting func()) error {
	stateDir, err := t.MakeFolder(pathrule.StateDir)
	if err != nil {
		return err
	}
	t.stateDir = &stateDir
	t.lock, err = t.OpenFile(lockFile, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return err
	}
	for waited := time.Duration(0); ; waited += lockInterval {
		err := unix.Flock(int(t.lock.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if err == nil {
			return t.ReadClock()
		}
		if !errors.Is(err, unix.EWOULDBLOCK) {
			return pathError("lock", lockFile, err)
		}
		if waited == lockNoticeAfter && waiting != nil {
			waiting()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lockInterval):
		}
	}
}

// ReadClock reads the filesystem's clock by writing to the lock file. That clock
// may be coarser than the system's, or belong to another machine.
func (t *Tree) ReadClock() error {
	if _, err := t.lock.WriteAt([]byte{'\n'}, 0); err != nil {
		return err
	}
	info, err := t.lock.Stat()
	if err == nil {
		t.clock = info.ModTime().UnixNano()
	}
	return err
}
