package worktree

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"bothy.example/bothy/internal/lfs"
)

// Identify returns what is at a path. If the file still has the stamp of known, it returns known without reading the file.
// A path below a file or a link is Absent.
func (t *Tree) Identify(file string, known File) (File, error) {
	found, _, err := t.read(file, known, lfs.MaxPointerSize)
	return found, err
}

// Read identifies what is at a path, and returns exactly the bytes that it hashed.
// They are nil if there are more than limit. For a link, they are its target.
func (t *Tree) Read(file string, limit int64) (File, []byte, error) {
	return t.read(file, File{}, max(limit, lfs.MaxPointerSize))
}

// Start returns up to limit of a file's first bytes, and none if it cannot be read.
func (t *Tree) Start(file string, limit int) []byte {
	opened, err := t.OpenFile(file, unix.O_RDONLY)
	if err != nil {
		return nil
	}
	defer opened.Close()
	start := make([]byte, limit)
	n, _ := io.ReadFull(opened, start)
	return start[:n]
}

// ModeAt returns the kind of what is at a path.
func (t *Tree) ModeAt(file string) (Mode, error) {
	var info unix.Stat_t
	err := t.inParent(file, false, func(parent Folder, name string) error { return parent.stat(name, &info) })
	switch {
	case IsMissing(err):
		return Absent, nil
	case err != nil:
		return Absent, err
	}
	return modeOf(&info), nil
}

// Exists reports whether anything can be seen at a path.
func (t *Tree) Exists(file string) bool {
	mode, _ := t.ModeAt(file)
	return mode != Absent
}

// IsNested reports whether a path is inside another checkout.
func (t *Tree) IsNested(file string) bool {
	_, err := t.ModeAt(file)
	return errors.Is(err, ErrNested)
}

func (t *Tree) read(file string, known File, limit int64) (found File, data []byte, err error) {
	err = t.inParent(file, false, func(parent Folder, name string) error {
		found, data, err = parent.read(name, known, limit)
		return err
	})
	if IsMissing(err) {
		return File{}, nil, nil
	}
	return found, data, err
}

// Reader is like the Tree's Identify and Read, but opens a folder only once for files that follow each
// other in it. It is for one goroutine, which must close it.
type Reader struct {
	tree *Tree
	// open is the folder of the last file, or nil.
	open *Folder
}

// NewReader returns a Reader.
func (t *Tree) NewReader() *Reader { return &Reader{tree: t} }

// Close releases the folder.
func (r *Reader) Close() {
	if r.open != nil {
		r.open.Close()
		r.open = nil
	}
}

// Identify is the Tree's Identify.
func (r *Reader) Identify(file string, known File) (File, error) {
	found, _, err := r.read(file, known, lfs.MaxPointerSize)
	return found, err
}

// Read is the Tree's Read.
func (r *Reader) Read(file string, limit int64) (File, []byte, error) {
	return r.read(file, File{}, max(limit, lfs.MaxPointerSize))
}

func (r *Reader) read(file string, known File, limit int64) (File, []byte, error) {
	dir, name := path.Split(file)
	dir = strings.TrimSuffix(dir, "/")
	if r.open == nil || r.open.path != dir {
		r.Close()
		if folder, err := r.tree.folder(dir, false); err == nil {
			r.open = &folder
		}
	}
	if r.open != nil {
		if found, data, err := r.open.read(name, known, limit); err == nil {
			return found, data, nil
		}
	}
	// A file counts as missing only by its whole path, since its folder may have been replaced.
	r.Close()
	return r.tree.read(file, known, limit)
}

func (f Folder) stat(name string, info *unix.Stat_t) error {
	if err := unix.Fstatat(f.fd, name, info, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return pathError("read", f.join(name), err)
	}
	return nil
}

// read takes the stamp first, so that the next scan notices a write that happens during the read.
func (f Folder) read(name string, known File, limit int64) (File, []byte, error) {
	var info unix.Stat_t
	if err := f.stat(name, &info); err != nil {
		return File{}, nil, err
	}
	mode, stamp := modeOf(&info), f.tree.stamp(&info)
	switch {
	case mode == Obstacle:
		return File{Content: Content{Mode: Obstacle}}, nil, nil
	case known.Unchanged(stamp):
		return known, nil, nil
	case mode == Symlink:
		target := make([]byte, unix.PathMax)
		n, err := unix.Readlinkat(f.fd, name, target)
		if err != nil {
			return File{}, nil, pathError("read", f.join(name), err)
		}
		return File{Describe(target[:n], mode), stamp}, target[:n], nil
	}
	fd, err := f.descriptor(name, unix.O_RDONLY, 0)
	if err != nil {
		return File{}, nil, err
	}
	defer unix.Close(fd)
	content, data, err := identify(&descriptorReader{fd: fd, size: info.Size}, mode, info.Size, limit)
	return File{content, stamp}, data, pathError("read", f.join(name), err)
}

// descriptorReader reads a file that had a size a moment ago.
type descriptorReader struct {
	fd         int
	size, read int64
}

func (d *descriptorReader) Read(p []byte) (int, error) {
	for {
		n, err := unix.Read(d.fd, p)
		d.read += int64(max(n, 0))
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return 0, err
		case n < len(p) && (n == 0 || d.read == d.size):
			// A read that stops short at that very size has met the end, so no further call is needed.
			return n, io.EOF
		default:
			return n, nil
		}
	}
}

func identify(source io.Reader, mode Mode, size, limit int64) (Content, []byte, error) {
	const smallFile = 32 << 10 // Holding this much costs no more than a copy buffer.
	if size > limit {
		limit = lfs.MaxPointerSize
	}
	held := max(limit, smallFile)
	start := bytes.NewBuffer(make([]byte, 0, min(size, held)+bytes.MinRead))
	n, err := start.ReadFrom(io.LimitReader(source, held+1))
	switch {
	case err != nil:
		return Content{}, nil, err
	case n <= limit:
		return Describe(start.Bytes(), mode), start.Bytes(), nil
	case n <= held:
		return Describe(start.Bytes(), mode), nil, nil
	}
	hash := sha256.New()
	size, err = io.Copy(hash, io.MultiReader(start, source))
	return Content{Sum: Sum(hash.Sum(nil)), Size: size, Mode: mode}, nil, err
}
