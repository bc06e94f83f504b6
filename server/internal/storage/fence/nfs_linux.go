package fence

import (
	"os"

	"golang.org/x/sys/unix"
)

// isOnNFS also holds if the filesystem fails to say what it is, as NFS does for a file that has been replaced.
func isOnNFS(file *os.File) bool {
	var found unix.Statfs_t
	return unix.Fstatfs(int(file.Fd()), &found) != nil || found.Type == unix.NFS_SUPER_MAGIC
}

// setDirect sets or clears O_DIRECT, which on NFS needs no alignment.
func setDirect(file *os.File, direct bool) error {
	flags, err := unix.FcntlInt(file.Fd(), unix.F_GETFL, 0)
	if err != nil {
		return err
	}
	flags &^= unix.O_DIRECT
	if direct {
		flags |= unix.O_DIRECT
	}
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETFL, flags)
	return err
}
