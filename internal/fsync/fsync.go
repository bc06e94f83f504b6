// Package fsync writes files so that they survive a power cut.
package fsync

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Path flushes a file or a folder. A new or renamed file survives a power cut
// only once its folder has been flushed too.
func Path(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// CreateFile makes a file that does not exist yet, has fill write it, and flushes it. After a failure it
// removes the file. It does not flush the folder, so that the caller can do that once for several files.
func CreateFile(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	err = fill(file)
	if err == nil {
		err = file.Sync()
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}

// From returns a fill function for CreateFile that copies content.
func From(content io.Reader) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	}
}

// ReplaceFile durably creates or replaces a file. Readers see the old content or the new, and never a part.
// The content is first written under a hidden name in tempDir, which must be on the same filesystem.
func ReplaceFile(path, tempDir string, perm fs.FileMode, content io.Reader) error {
	temp := filepath.Join(tempDir, "."+filepath.Base(path)+"."+rand.Text())
	if err := CreateFile(temp, perm, From(content)); err != nil {
		return err
	}
	if err := os.Rename(temp, path); err != nil {
		_ = os.Remove(temp)
		return err
	}
	return Path(filepath.Dir(path))
}
