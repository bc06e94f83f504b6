package fence

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"bothy.example/bothy/internal/fsync"
)

// The folder PATH.turn holds the file of whoever has the turn. Each waiter has its file in a folder of its own,
// and renames that to PATH.turn, which works only while PATH.turn is missing or empty.
func turnFolder(path string) string          { return path + ".turn" }
func waitingFolder(path, name string) string { return turnFolder(path) + "-" + name }

// turn is the right to replace the file at a path.
type turn struct {
	path, name string
	// file is nil once it has been published.
	file  *os.File
	pulse *pulse
}

func takeTurn(ctx context.Context, path string) (*turn, error) {
	name := rand.Text()
	file, err := createWaiting(path, name)
	if err != nil {
		return nil, err
	}
	if err := enter(ctx, path, name); err != nil {
		_, _ = file.Close(), os.RemoveAll(waitingFolder(path, name))
		return nil, asTaken(err)
	}
	return &turn{path, name, file, startPulse(filepath.Join(turnFolder(path), name))}, nil
}

func createWaiting(path, name string) (*os.File, error) {
	if err := os.Mkdir(waitingFolder(path, name), 0o750); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(waitingFolder(path, name), name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil && isOnNFS(file) {
		if err := os.Mkdir(exitFolder(waitingFolder(path, name), name), 0o750); err != nil {
			return nil, errors.Join(asTaken(err), file.Close())
		}
	}
	return file, asTaken(err)
}

// asTaken explains a file of one's own that has gone.
func asTaken(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return ErrFenced
	}
	return asFenced(err)
}

// enter waits for the turn. Its rename also makes an NFS client forget the names that it has cached for the folder.
func enter(ctx context.Context, path, name string) error {
	var holder watch
	return repeat(ctx, func() (done bool, _ error) {
		if !holder.isDue() {
			return false, nil
		}
		// os.Rename refuses to replace a folder, even an empty one.
		err := syscall.Rename(waitingFolder(path, name), turnFolder(path))
		if !errors.Is(err, fs.ErrExist) {
			return true, err
		}
		return false, makeWay(path, &holder)
	})
}

// makeWay ends the present turn, if its file is ready or its holder has stalled.
func makeWay(path string, holder *watch) error {
	files, _ := os.ReadDir(turnFolder(path)) // The turn may have ended meanwhile.
	if name := readyAmong(files); name != "" {
		return finish(path, name)
	}
	for _, file := range files {
		held := filepath.Join(turnFolder(path), file.Name())
		if file.IsDir() {
			if len(files) == 1 {
				_ = syscall.Rmdir(held) // This exit folder has outlived its turn.
			}
		} else if now, err := statusAt(held); err == nil && holder.hasStalled(now) {
			// On NFS, a file that is deleted while it is open stays in its folder under another name.
			aside := waitingFolder(path, rand.Text())
			_, _ = os.Rename(held, aside), os.Remove(aside)
		}
	}
	return nil
}

// publish writes the turn's file, and puts it in the place of the old one, which must be sealed by then. The result is locked from the start.
func (t *turn) publish(old *os.File, fill func(io.Writer) error) (*Lock, error) {
	was, err := statusOf(old)
	if err == nil {
		err = errors.Join(t.file.Chmod(was.mode|ownerWrites), syscall.Flock(int(t.file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB))
	}
	if err == nil {
		err = fill(t.file)
	}
	if err == nil {
		err = t.file.Sync()
	}
	if err != nil {
		return nil, asFenced(err)
	}
	now, err := statusOf(t.file)
	if err == nil {
		err = os.Rename(filepath.Join(turnFolder(t.path), t.name), filepath.Join(turnFolder(t.path), readyPrefix+t.name))
	}
	if err != nil {
		return nil, asTaken(err)
	}
	if err := finish(t.path, readyPrefix+t.name); err != nil {
		return nil, err
	}
	held := &Lock{File: t.file, Size: now.size, path: t.path, inode: now.inode, pulse: startPulse(t.path)}
	t.file = nil
	return held, nil
}

func (t *turn) end() {
	t.pulse.stop()
	if t.file != nil {
		_ = t.file.Close()
		// A file that has become ready keeps its exit folder.
		if os.Remove(filepath.Join(turnFolder(t.path), t.name)) == nil {
			_ = syscall.Rmdir(exitFolder(turnFolder(t.path), t.name))
		}
	}
	_ = syscall.Rmdir(turnFolder(t.path)) // It fails if the next turn has begun.
}

// renew replaces a sealed file with a copy, unless another process has done so.
func renew(ctx context.Context, path string) error {
	t, err := takeTurn(ctx, path)
	if err != nil {
		return err
	}
	defer t.end()
	old, err := Open(path)
	if err != nil {
		return err
	}
	defer old.Close()
	if now, err := statusOf(old); err != nil || !now.isSealed() {
		return asFenced(err)
	}
	if err := BypassCache(old); err != nil {
		return err
	}
	held, err := t.publish(old, fsync.From(old))
	if err == nil {
		held.Close()
	}
	return err
}

// RemoveLeftovers deletes the files that wait for a turn. No prepared file may be needed any more.
func RemoveLeftovers(path string) error { return removeWithPrefix(waitingFolder(path, "")) }

func removeWithPrefix(prefix string) error {
	files, err := os.ReadDir(filepath.Dir(prefix))
	for _, file := range files {
		if path := filepath.Join(filepath.Dir(prefix), file.Name()); strings.HasPrefix(path, prefix) {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}
