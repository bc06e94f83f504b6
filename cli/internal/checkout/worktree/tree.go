// Package worktree reads and writes the files of a checkout.
//
// Paths are slash-separated and relative to the top. No operation follows a
// symbolic link, not even one that stays inside, or enters a nested checkout.
// No operation overwrites a file unless its comment says so.
package worktree

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"bothy.example/bothy/internal/pathrule"
)

const (
	// StateFile is the state log. A folder that has one is a checkout.
	StateFile = pathrule.StateDir + "/state"
	// SelfIgnoreFile keeps the state out of a Git repository that the checkout lies in.
	SelfIgnoreFile = pathrule.StateDir + "/" + IgnoreFile
)

// ErrNested means that a path lies in another checkout.
var ErrNested = errors.New("it is inside another checkout")

// Tree is an open checkout folder. Apart from ReadClock, its methods may run concurrently.
type Tree struct {
	// NoLeases is for tests. It hides which files are open, as macOS and NFS do.
	NoLeases bool

	top  Folder
	lock *os.File
	// stateDir is the .bothy folder. Lock keeps it open, since every change to a file goes through it.
	stateDir *Folder
	// clock is a reading of the filesystem's own time: any later write is stamped at or after it.
	clock    int64
	listings sync.Pool
}

// listing is a buffer for raw directory entries.
type listing [32 << 10]byte

// Folder is an open folder, for many operations on the names in it.
type Folder struct {
	tree *Tree
	fd   int
	path string
}

// Open opens the folder root. The caller closes the Tree.
func Open(root string) (*Tree, error) {
	fd, err := openat(unix.AT_FDCWD, root, unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, pathError("open", root, err)
	}
	tree := &Tree{listings: sync.Pool{New: func() any { return new(listing) }}}
	tree.top = Folder{tree: tree, fd: fd}
	return tree, nil
}

// Close also releases the lock.
func (t *Tree) Close() {
	if t.lock != nil {
		t.lock.Close()
	}
	if t.stateDir != nil {
		t.stateDir.Close()
	}
	t.top.Close()
}

// Close releases the folder.
func (f Folder) Close() { _ = unix.Close(f.fd) }

// MakeFolder opens a folder, creating it and its parents as needed. The caller closes it.
func (t *Tree) MakeFolder(dir string) (Folder, error) { return t.folder(dir, true) }

func (t *Tree) folder(dir string, create bool) (Folder, error) {
	if dir == "" || dir == "." {
		return t.top.child(".")
	}
	start, below := t.top, dir
	if rest, ok := strings.CutPrefix(dir, pathrule.StateDir+"/"); ok && t.stateDir != nil {
		start, below = *t.stateDir, rest
	}
	at := start
	for name := range strings.SplitSeq(below, "/") {
		next, err := at.child(name)
		if create && errors.Is(err, fs.ErrNotExist) {
			err = pathError("create", at.join(name), unix.Mkdirat(at.fd, name, 0o777))
			if err == nil || errors.Is(err, fs.ErrExist) {
				next, err = at.child(name)
			}
		}
		if at != start {
			at.Close()
		}
		if err != nil {
			return Folder{}, err
		}
		if start == t.top && next.isCheckout() {
			next.Close()
			return Folder{}, pathError("open", dir, ErrNested)
		}
		at = next
	}
	return at, nil
}

func (f Folder) child(name string) (Folder, error) {
	if name == ".." {
		return Folder{}, pathError("open", f.path, fs.ErrInvalid)
	}
	fd, err := openat(f.fd, name, unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if errors.Is(err, unix.ELOOP) {
		err = unix.ENOTDIR
	}
	return Folder{tree: f.tree, fd: fd, path: f.join(name)}, pathError("open", f.join(name), err)
}

func (f Folder) isCheckout() bool {
	var info unix.Stat_t
	return unix.Fstatat(f.fd, StateFile, &info, unix.AT_SYMLINK_NOFOLLOW) == nil
}

func (f Folder) join(name string) string {
	switch {
	case name == ".":
		return f.path
	case f.path == "":
		return name
	}
	return f.path + "/" + name
}

// names lists a folder. It works only once for each open Folder, since it does not rewind.
// It avoids an os.File, whose set-up costs more than listing a small folder.
func (f Folder) names() ([]string, error) {
	buffer := f.tree.listings.Get().(*listing)
	defer f.tree.listings.Put(buffer)
	var names []string
	for {
		switch n, err := unix.ReadDirent(f.fd, buffer[:]); {
		case errors.Is(err, unix.EINTR):
		case err != nil || n == 0:
			return names, pathError("list", f.path, err)
		default:
			const usualRecord = 32
			_, _, names = unix.ParseDirent(buffer[:n], -1, slices.Grow(names, n/usualRecord))
		}
	}
}

// descriptor opens a file without an os.File, whose set-up costs more than reading a small one.
// It does not block if a named pipe has replaced the file.
func (f Folder) descriptor(name string, flags int, perm uint32) (int, error) {
	fd, err := openat(f.fd, name, flags|unix.O_NOFOLLOW|unix.O_NONBLOCK, perm)
	if err != nil {
		return 0, pathError("open", f.join(name), err)
	}
	return fd, nil
}

func (f Folder) open(name string, flags int, perm uint32) (*os.File, error) {
	fd, err := f.descriptor(name, flags, perm)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), f.join(name)), nil
}

// OpenFile is os.OpenFile. With os.O_CREATE it makes the parent folders too.
func (t *Tree) OpenFile(file string, flags int) (opened *os.File, err error) {
	err = t.inParent(file, flags&os.O_CREATE != 0, func(parent Folder, name string) error {
		opened, err = parent.open(name, flags, 0o666)
		return err
	})
	return opened, err
}

// inParent calls do with the folder that holds file, and the file's name in it.
func (t *Tree) inParent(file string, create bool, do func(parent Folder, name string) error) error {
	dir, name := path.Split(file)
	switch {
	case dir == "":
		return do(t.top, name)
	case dir == pathrule.StateDir+"/" && t.stateDir != nil:
		return do(*t.stateDir, name)
	}
	parent, err := t.folder(dir[:len(dir)-1], create)
	if err != nil {
		return err
	}
	defer parent.Close()
	return do(parent, name)
}

// IsOccupied reports whether err means that something is already at a path, or a file is where one of its folders should be.
func IsOccupied(err error) bool { return errors.Is(err, fs.ErrExist) || errors.Is(err, unix.ENOTDIR) }

// IsMissing reports whether err means that nothing is at a path.
func IsMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) }

func openat(dir int, name string, flags int, perm uint32) (int, error) {
	for {
		fd, err := unix.Openat(dir, name, flags|unix.O_CLOEXEC, perm)
		if !errors.Is(err, unix.EINTR) {
			return fd, err
		}
	}
}

func pathError(op, file string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: file, Err: err}
}
