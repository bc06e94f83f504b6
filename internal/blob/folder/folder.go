// Package folder keeps objects as files. It relies on rename and fsync alone, with
// no hard links or locks, so the folder may be on NFS.
package folder

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"bothy.example/bothy/internal/blob"
	"bothy.example/bothy/internal/fsync"
)

// Store implements blob.Store.
type Store struct{ root string }

// Open creates or opens the store in dir.
func Open(dir string) (*Store, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(root, uploadsDir), 0o700); err != nil {
		return nil, err
	}
	if err := checkFormat(root); err != nil {
		return nil, err
	}
	return &Store{root: root}, nil
}

// Put implements blob.Store.
func (s *Store) Put(ctx context.Context, key string, content io.Reader, want blob.Digest) error {
	path, err := s.path(key)
	if err != nil {
		return err
	}
	upload := filepath.Join(s.root, uploadsDir, rand.Text())
	err = errors.Join(fsync.CreateFile(upload, 0o600, fsync.From(blob.Checked(content, want))), ctx.Err())
	if err == nil {
		err = s.publish(upload, path)
	}
	if err != nil {
		_ = os.Remove(upload) // If this fails, SweepUploads removes the file later.
	}
	return err
}

func (s *Store) publish(upload, path string) (err error) {
	// Retry, since a concurrent Delete may remove the empty folder between MkdirAll and Rename.
	for range 100 {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil {
			err = os.Rename(upload, path)
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	// Sync every parent folder: one that already existed may have just been created by another
	// writer, and not be on disk yet.
	for dir := path; err == nil && dir != s.root; {
		dir = filepath.Dir(dir)
		err = fsync.Path(dir)
		if errors.Is(err, fs.ErrNotExist) {
			return nil // The object has been deleted already.
		}
	}
	return err
}

// Open implements blob.Store. The reader is a file, so a server can use sendfile.
func (s *Store) Open(_ context.Context, key string, offset int64) (io.ReadSeekCloser, blob.Info, error) {
	path, err := s.path(key)
	if err != nil {
		return nil, blob.Info{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, blob.Info{}, translate(err)
	}
	stat, err := file.Stat()
	if err == nil && stat.IsDir() {
		err = blob.ErrNotFound
	}
	if err == nil {
		_, err = file.Seek(offset, io.SeekStart)
	}
	if err != nil {
		return nil, blob.Info{}, errors.Join(err, file.Close())
	}
	return file, blob.Info{Key: key, Size: stat.Size(), Modified: stat.ModTime()}, nil
}

func translate(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return blob.ErrNotFound
	}
	return err
}

// Verify implements blob.Store. Every object was checked by Put, so comparing the size is enough.
func (s *Store) Verify(_ context.Context, key string, want blob.Digest) error {
	path, err := s.path(key)
	if err != nil {
		return err
	}
	stat, err := os.Stat(path)
	if err == nil && stat.Size() != want.Size {
		return blob.ErrMismatch
	}
	return translate(err)
}

// Delete implements blob.Store, and removes the folders that it empties.
func (s *Store) Delete(_ context.Context, key string) error {
	path, err := s.path(key)
	if err != nil {
		return err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := filepath.Dir(path); dir != s.root && syscall.Rmdir(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}

// List implements blob.Store.
func (s *Store) List(ctx context.Context, prefix string) iter.Seq2[blob.Info, error] {
	return func(yield func(blob.Info, error) bool) {
		dir, err := s.path(strings.TrimSuffix(prefix, "/"))
		if err != nil {
			yield(blob.Info{}, err)
			return
		}
		walk(ctx, dir, prefix, yield)
	}
}

// walk yields the objects below dir, and reports whether to continue. It skips files that are
// deleted during the walk.
func walk(ctx context.Context, dir, prefix string, yield func(blob.Info, error) bool) bool {
	fail := func(err error) bool {
		if errors.Is(err, fs.ErrNotExist) {
			return true
		}
		yield(blob.Info{}, err)
		return false
	}
	entries, err := os.ReadDir(dir)
	err = errors.Join(err, ctx.Err())
	if err != nil {
		return fail(err)
	}
	for _, entry := range entries {
		name := entry.Name()
		more := true
		switch {
		case strings.HasPrefix(name, "."): // Not an object: NFS, for one, keeps a deleted open file under such a name.
		case strings.HasPrefix(name, fanOutPrefix):
			more = walk(ctx, filepath.Join(dir, name), prefix, yield)
		case entry.IsDir():
			more = walk(ctx, filepath.Join(dir, name), prefix+name+"/", yield)
		default:
			if stat, err := entry.Info(); err != nil {
				more = fail(err)
			} else {
				more = yield(blob.Info{Key: prefix + name, Size: stat.Size(), Modified: stat.ModTime()}, nil)
			}
		}
		if !more {
			return false
		}
	}
	return true
}

// SweepUploads implements blob.Store. It goes by modification time, so it spares an upload that is
// still making progress.
func (s *Store) SweepUploads(_ context.Context, before time.Time) error {
	dir := filepath.Join(s.root, uploadsDir)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		stat, err := entry.Info()
		if err == nil && stat.ModTime().Before(before) {
			err = os.Remove(filepath.Join(dir, entry.Name()))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
