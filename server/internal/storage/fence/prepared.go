package fence

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"bothy.example/bothy/internal/fsync"
)

// Prepared is a file that one process writes, and that any process can later put in the place of a locked file.
type Prepared struct {
	*os.File
}

// Prepare creates an empty file, which is known by a random id. It must be closed.
func Prepare(path, id string) (Prepared, error) {
	info, err := Stat(path)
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
