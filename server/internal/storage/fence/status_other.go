//go:build !linux

package fence

import (
	"os"
	"syscall"
)

func statusOf(file *os.File) (status, error) {
	info, err := file.Stat()
	if err != nil {
		return status{}, err
	}
	system := info.Sys().(*syscall.Stat_t)
	return status{inode: system.Ino, size: info.Size(), modified: info.ModTime().UnixNano(), mode: info.Mode().Perm(), named: system.Nlink > 0}, nil
}
