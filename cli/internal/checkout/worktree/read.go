package worktree

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"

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

// Stat returns the kind and size of what is at a path.
func (t *Tree) Stat(file string) (Mode, int64, error) {
	var info unix.Stat_t
	err := t.inParent(file, false, func(parent Folder, name string) error { return parent.stat(name, &info) })
	switch {
	case IsMissing(err):
		return Absent, 0, nil
	case err != nil:
		return Absent, 0, err
	}
	return modeOf(&info), info.Size, nil
}

// Exists reports whether anything can be seen at a path.
func (t *Tree) Exists(file string) bool {
	mode, _, _ := t.Stat(file)
	return mode != Absent
}

// IsNested reports whether a path is inside another checkout.
func (t *Tree) IsNested(file string) bool {
	_, _, err := t.Stat(file)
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
	content, data, err := identify(descriptorReader(fd), mode, info.Size, limit)
	return File{content, stamp}, data, pathError("read", f.join(name), err)
}

type descriptorReader int

func (fd descriptorReader) Read(p []byte) (int, error) {
	for {
		switch n, err := unix.Read(int(fd), p); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return 0, err
		case n == 0 && len(p) > 0:
			return 0, io.EOF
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
