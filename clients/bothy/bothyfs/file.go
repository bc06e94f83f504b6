package bothyfs

import (
	"errors"
	"io"
	"io/fs"
	"time"

	"bothy.example/bothy/gen/models"
)

// entry describes a file, a folder or a link.
type entry struct {
	name string
	item models.TreeItem
}

func (e entry) Name() string               { return e.name }
func (e entry) Size() int64                { return e.item.Size }
func (e entry) IsDir() bool                { return e.item.Type == "dir" }
func (e entry) Type() fs.FileMode          { return e.Mode().Type() }
func (e entry) Info() (fs.FileInfo, error) { return e, nil }
func (e entry) Stat() (fs.FileInfo, error) { return e, nil }
func (e entry) ModTime() time.Time         { return time.Time{} }
func (e entry) Sys() any                   { return e.item }

func (e entry) Mode() fs.FileMode {
	switch {
	case e.IsDir():
		return fs.ModeDir | 0o755
	case e.item.Type == "symlink":
		return fs.ModeSymlink | 0o777
	case e.item.Executable:
		return 0o755
	}
	return 0o644
}

// file streams its content from the start, so that a large file is verified. Seeking backwards starts a new stream.
type file struct {
	entry
	fsys   *FS
	closed bool
	offset int64

	stream   io.ReadCloser
	streamed int64
}

func (f *file) Read(p []byte) (int, error) {
	if f.closed {
		return 0, fs.ErrClosed
	} else if f.offset > f.Size() {
		return 0, io.EOF
	}
	if f.stream == nil || f.streamed > f.offset {
		f.hangUp()
		content, err := f.fsys.repo.File(f.fsys.ctx, models.GetFileParams{Path: f.item.Path, Version: &f.fsys.version})
		if err != nil {
			return 0, &fs.PathError{Op: "read", Path: f.item.Path, Err: err}
		}
		f.stream, f.streamed = content, 0
	}
	skipped, err := io.CopyN(io.Discard, f.stream, f.offset-f.streamed)
	f.streamed += skipped
	if err != nil {
		return 0, err
	}
	n, err := f.stream.Read(p)
	f.streamed += int64(n)
	f.offset = f.streamed
	return n, err
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += f.offset
	case io.SeekEnd:
		offset += f.Size()
	}
	if offset < 0 {
		return 0, &fs.PathError{Op: "seek", Path: f.item.Path, Err: fs.ErrInvalid}
	}
	f.offset = offset
	return offset, nil
}

func (f *file) Close() error {
	f.hangUp()
	f.closed = true
	return nil
}

func (f *file) hangUp() {
	if f.stream != nil {
		f.stream.Close()
		f.stream = nil
	}
}

type folder struct {
	entry
	rest []entry
}

func (f *folder) Close() error { return nil }

func (f *folder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.item.Path, Err: errors.New("it is a folder")}
}

func (f *folder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.rest) == 0 {
		return nil, io.EOF
	} else if n <= 0 || n > len(f.rest) {
		n = len(f.rest)
	}
	entries := make([]fs.DirEntry, n)
	for i := range entries {
		entries[i] = f.rest[i]
	}
	f.rest = f.rest[n:]
	return entries, nil
}
