package worktree

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func renameExchange(oldDir int, oldName string, newDir int, newName string) error {
	return unix.Renameat2(oldDir, oldName, newDir, newName, unix.RENAME_EXCHANGE)
}

func renameExclusive(oldDir int, oldName string, newDir int, newName string) error {
	return unix.Renameat2(oldDir, oldName, newDir, newName, unix.RENAME_NOREPLACE)
}

// BeingWritten reports whether a program is known to have a file open for
// writing. If the file were replaced, what that program writes next would be lost.
func (t *Tree) BeingWritten(file string) bool {
	opened, err := t.OpenFile(file, os.O_RDONLY)
	if err != nil {
		return false
	}
	defer opened.Close()
	// Linux refuses a read lease for just that reason.
	_, err = unix.FcntlInt(opened.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	if err == nil {
		_, _ = unix.FcntlInt(opened.Fd(), unix.F_SETLEASE, unix.F_UNLCK)
	}
	return errors.Is(err, unix.EAGAIN) && t.grantsLeases()
}

// grantsLeases tells a refusal that means a writer from NFS's, which means nothing.
func (t *Tree) grantsLeases() bool {
	opened, err := t.OpenFile(SelfIgnoreFile, os.O_RDONLY)
	if err != nil {
		return false
	}
	defer opened.Close()
	_, err = unix.FcntlInt(opened.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return err == nil
}
