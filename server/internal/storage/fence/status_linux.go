package fence

import (
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// statusOf uses statx, since fstat may answer from an NFS client's cache.
func statusOf(file *os.File) (status, error) {
	var found unix.Statx_t
	if err := unix.Statx(int(file.Fd()), "", unix.AT_EMPTY_PATH|unix.AT_STATX_FORCE_SYNC, unix.STATX_BASIC_STATS, &found); err != nil {
		return status{}, &fs.PathError{Op: "statx", Path: file.Name(), Err: err}
	}
	return status{
		inode: found.Ino, size: int64(found.Size), modified: time.Unix(found.Mtime.Sec, int64(found.Mtime.Nsec)).UnixNano(),
		mode: fs.FileMode(found.Mode).Perm(), named: found.Nlink > 0,
	}, nil
}
