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
	// lockPatience is how long a wait may be before it deserves a word.
	lockPatience = time.Second
)

// Lock waits until no other command has the checkout, and calls waiting once if that takes a while.
// The system releases the lock when its holder dies, so there is never a stale one.
func (t *Tree) Lock(ctx context.Context, waiting func()) error {
	own, err := t.MakeFolder(pathrule.StateDir)
	if err != nil {
		return err
	}
	t.own = &own
	if t.lock, err = t.OpenFile(lockFile, os.O_RDWR|os.O_CREATE); err != nil {
		return err
	}
	for waited := time.Duration(0); ; waited += lockInterval {
		err := unix.Flock(int(t.lock.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if err == nil {
			return t.Tick()
		}
		if !errors.Is(err, unix.EWOULDBLOCK) {
			return pathError("lock", lockFile, err)
		}
		if waited == lockPatience && waiting != nil {
			waiting()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lockInterval):
		}
	}
}

// Tick reads the filesystem's clock, which may be coarser than the system's, or another machine's.
func (t *Tree) Tick() error {
	if _, err := t.lock.WriteAt([]byte{'\n'}, 0); err != nil {
		return err
	}
	info, err := t.lock.Stat()
	if err == nil {
		t.clock = info.ModTime().UnixNano()
	}
	return err
}
