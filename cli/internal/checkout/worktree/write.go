package worktree

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"golang.org/x/sys/unix"
)

// Create writes a new file or link, and the folders above it.
func (t *Tree) Create(file string, mode Mode, data []byte) error {
	return t.inParent(file, true, func(parent Folder, name string) error {
		_, err := parent.Create(name, mode, data)
		return err
	})
}

// Create writes a new file or link, and returns its stamp.
func (f Folder) Create(name string, mode Mode, data []byte) (Stamp, error) {
	if mode == Symlink {
		if err := unix.Symlinkat(string(data), f.fd, name); err != nil {
			return Stamp{}, pathError("create", f.join(name), err)
		}
	} else if err := f.write(name, permissions(mode), data); err != nil {
		return Stamp{}, err
	}
	f.backdate(name)
	var info unix.Stat_t
	if err := f.stat(name, &info); err != nil || info.Size != int64(len(data)) {
		return Stamp{}, err
	}
	return f.tree.stamp(&info), nil
}

// CreateReadOnly is Create for an ordinary file that is not to be edited.
func (t *Tree) CreateReadOnly(file string, data []byte) error {
	return t.inParent(file, true, func(parent Folder, name string) error {
		defer parent.backdate(name)
		return parent.write(name, 0o444, data)
	})
}

// write avoids an os.File, whose set-up would double the system calls of a cold checkout.
func (f Folder) write(name string, perm uint32, data []byte) error {
	fd, err := openat(f.fd, name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, perm)
	if err != nil {
		return pathError("create", f.join(name), err)
	}
	for len(data) > 0 && (err == nil || errors.Is(err, unix.EINTR)) {
		var n int
		n, err = unix.Write(fd, data)
		data = data[max(n, 0):]
	}
	if err = errors.Join(err, unix.Close(fd)); err != nil {
		_ = unix.Unlinkat(f.fd, name, 0)
	}
	return pathError("write", f.join(name), err)
}

// CreateEmpty makes a new file, and the folders above it, for the caller to fill and close.
func (t *Tree) CreateEmpty(file string, mode Mode) (created *os.File, err error) {
	err = t.inParent(file, true, func(parent Folder, name string) error {
		created, err = parent.open(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, permissions(mode))
		return err
	})
	return created, err
}

func permissions(mode Mode) uint32 {
	if mode == Executable {
		return 0o777
	}
	return 0o666
}

// Backdate sets the modification time of a file that was just written to just before the clock.
// Any later write then changes its stamp, so the stamp can be trusted at once.
func (t *Tree) Backdate(file string) {
	_ = t.inParent(file, false, func(parent Folder, name string) error {
		parent.backdate(name)
		return nil
	})
}

// BackdatedTime is the modification time, in nanoseconds, of the files that are written before the next ReadClock.
func (t *Tree) BackdatedTime() int64 { return t.clock - 1 }

// backdate ignores failure, which only means that the next scan reads the file again.
func (f Folder) backdate(name string) {
	before := unix.NsecToTimespec(f.tree.BackdatedTime())
	_ = unix.UtimesNanoAt(f.fd, name, []unix.Timespec{before, before}, unix.AT_SYMLINK_NOFOLLOW)
}

// StampOf returns the stamp of a file that was backdated since the last ReadClock and then
// moved into place. It returns the zero Stamp if the file has been written since.
func (t *Tree) StampOf(file string) Stamp {
	var info unix.Stat_t
	if t.inParent(file, false, func(parent Folder, name string) error { return parent.stat(name, &info) }) != nil || info.Mtim.Nano() != t.BackdatedTime() {
		return Stamp{}
	}
	return t.stamp(&info)
}

// Flush calls fsync on a file or a folder.
func (t *Tree) Flush(file string) error { return t.withFile(file, (*os.File).Sync) }

// Move renames a file or folder, and makes the folders above its new place.
func (t *Tree) Move(from, to string) error { return t.rename(from, to, renameNoReplace) }

// Overwrite is like Move, but replaces any file that is at the new path.
func (t *Tree) Overwrite(from, to string) error { return t.rename(from, to, unix.Renameat) }

// Replace puts staged in the place of file, and keeps the old file. That ends up at staged
// if the filesystem can exchange two names atomically, and otherwise at aside.
func (t *Tree) Replace(file, staged, aside string) error {
	err := t.rename(staged, file, renameExchange)
	if !isUnsupported(err) {
		return err
	}
	if err := t.Move(file, aside); err != nil {
		return err
	}
	return t.Move(staged, file)
}

func (t *Tree) rename(from, to string, call func(int, string, int, string) error) error {
	return t.inParent(from, false, func(source Folder, oldName string) error {
		return t.inParent(to, true, func(target Folder, newName string) error {
			if err := call(source.fd, oldName, target.fd, newName); err != nil {
				return &os.LinkError{Op: "move", Old: from, New: to, Err: err}
			}
			return nil
		})
	})
}

func renameNoReplace(oldDir int, oldName string, newDir int, newName string) error {
	err := renameExclusive(oldDir, oldName, newDir, newName)
	if !isUnsupported(err) {
		return err
	}
	var info unix.Stat_t
	if unix.Fstatat(newDir, newName, &info, unix.AT_SYMLINK_NOFOLLOW) == nil {
		return unix.EEXIST
	}
	return unix.Renameat(oldDir, oldName, newDir, newName)
}

func isUnsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EINVAL)
}

// Remove deletes a file, or a folder with all that it holds. It need not exist.
func (t *Tree) Remove(file string) error {
	err := t.inParent(file, false, func(parent Folder, name string) error { return parent.remove(name, true) })
	if IsMissing(err) {
		return nil
	}
	return err
}

// RemoveIfNoFiles deletes a folder that holds nothing but folders, and reports whether it did.
func (t *Tree) RemoveIfNoFiles(dir string) bool {
	return t.inParent(dir, false, func(parent Folder, name string) error { return parent.remove(name, false) }) == nil
}

func (f Folder) remove(name string, files bool) error {
	if files && unix.Unlinkat(f.fd, name, 0) == nil {
		return nil
	}
	inner, err := f.child(name)
	if err != nil {
		return err
	}
	defer inner.Close()
	names, err := inner.names()
	if err != nil {
		return err
	}
	for _, held := range names {
		if err := inner.remove(held, files); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return pathError("remove", inner.path, unix.Unlinkat(f.fd, name, unix.AT_REMOVEDIR))
}

// RemoveEmptyParents deletes the folders above a removed file, up to the first that is not empty.
func (t *Tree) RemoveEmptyParents(file string) {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if t.inParent(dir, false, func(parent Folder, name string) error { return unix.Unlinkat(parent.fd, name, unix.AT_REMOVEDIR) }) != nil {
			return
		}
	}
}

// List returns the names in a folder.
func (t *Tree) List(dir string) ([]string, error) {
	folder, err := t.folder(dir, false)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.names()
}
