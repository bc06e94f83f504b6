package worktree

import (
	"errors"

	"golang.org/x/sys/unix"
)

func renameExchange(oldDir int, oldName string, newDir int, newName string) error {
	return unix.Renameat2(oldDir, oldName, newDir, newName, unix.RENAME_EXCHANGE)
}

func renameExclusive(oldDir int, oldName string, newDir int, newName string) error {
	return unix.Renameat2(oldDir, oldName, newDir, newName, unix.RENAME_NOREPLACE)
}

func (t *Tree) writers(file string) Writers {
	// Linux refuses a read lease on a file that is open for writing. NFS refuses every
	// lease, so a refusal counts only if a lease on one of the checkout's own files succeeds.
	switch err := t.tryLease(file); {
	case err == nil:
		return NoWriters
	case errors.Is(err, unix.EAGAIN) && t.tryLease(SelfIgnoreFile) == nil:
		return SomeWriters
	}
	return UnknownWriters
}

func (t *Tree) tryLease(file string) error {
	return t.inParent(file, false, func(parent Folder, name string) error {
		fd, err := parent.descriptor(name, unix.O_RDONLY, 0)
		if err != nil {
			return err
		}
		defer unix.Close(fd) // That ends the lease.
		_, err = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
		return err
	})
}
