package fence

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"bothy.example/bothy/internal/fsync"
)

// readyPrefix marks a turn whose file is complete. Whoever finds one in the way puts its file in place.
const readyPrefix = "ready-"

// Prepared is a file that one process writes, and that any process can later put in the place of a locked file.
type Prepared struct {
	*os.File
}

// Prepare creates an empty file, which is known by a random id. It must be closed.
func Prepare(path, id string) (Prepared, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Prepared{}, err
	}
	file, err := createWaiting(path, readyPrefix+id)
	if err != nil {
		return Prepared{}, err
	}
	return Prepared{file}, file.Chmod(info.Mode().Perm() | ownerWrites)
}

// Keep makes the file and its name durable.
func (p Prepared) Keep() error {
	folder := filepath.Dir(p.Name())
	return errors.Join(p.Sync(), fsync.Path(folder), fsync.Path(filepath.Dir(folder)))
}

// Remove deletes a file that nobody will install.
func (p Prepared) Remove() error { return os.RemoveAll(filepath.Dir(p.Name())) }

// Install puts a prepared file in place, without waiting for the lock. It does nothing if that has been done.
func Install(ctx context.Context, path, id string) error {
	if err := enter(ctx, path, readyPrefix+id); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return finish(path, readyPrefix+id)
}

func finish(path, name string) error {
	old, err := os.Open(path)
	if err != nil {
		return err
	}
	defer old.Close()
	// If the file is still waiting, the one that was opened before is the old one.
	if _, err = statusAt(filepath.Join(turnFolder(path), name)); err == nil {
		err = supplant(path, name, old)
	}
	_ = syscall.Rmdir(turnFolder(path))
	if errors.Is(asTaken(err), ErrFenced) {
		return nil
	}
	return err
}
