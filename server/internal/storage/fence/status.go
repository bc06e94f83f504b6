package fence

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

const (
	ownerWrites fs.FileMode = 0o200
	allWrite    fs.FileMode = 0o222
)

// status is what the filesystem's server says of a file now.
type status struct {
	inode    uint64
	size     int64
	modified int64
	mode     fs.FileMode
	named    bool
}

// isSealed also holds for a file that has been removed.
func (s status) isSealed() bool { return s.mode&ownerWrites == 0 || !s.named }

func statusAt(path string) (status, error) {
	file, err := os.Open(path)
	if err != nil {
		return status{}, err
	}
	defer file.Close()
	return statusOf(file)
}

// seal makes every holder's next Check fail.
func seal(file *os.File) error {
	now, err := statusOf(file)
	if err != nil || now.isSealed() {
		return err
	}
	return file.Chmod(now.mode &^ allWrite)
}

// asFenced reports a file that another NFS client has replaced as it would be reported on a local disk.
func asFenced(err error) error {
	if errors.Is(err, syscall.ESTALE) {
		return ErrFenced
	}
	return err
}
