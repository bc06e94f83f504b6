package fence

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

const spareInfix = ".spare-"

func sparePath(path string, inode uint64) string { return fmt.Sprint(path, spareInfix, inode) }

// WriteSpare writes a file that the caller may rename somewhere. If the lock is passed over or
// lost, the file is deleted before a later holder gets one, so that a late rename fails.
func (l *Lock) WriteSpare(content []byte, mode fs.FileMode) (path string, err error) {
	path = sparePath(l.path, l.inode)
	if isOnNFS(l.File) {
		// A client that has lost its lock shares the locked file with the next holder, so it must not share the spare.
		path += "-" + rand.Text()
		if err := l.Check(); err != nil {
			return "", err
		}
		if err := l.RemoveSpares(); err != nil {
			return "", err
		}
	}
	// Writing over the last spare needs no new block, so it works on a full disk.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, mode)
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	return path, errors.Join(err, file.Close(), l.Check(), l.confirm())
}

// RemoveSpares deletes every spare, including any from before the folder was copied.
func (l *Lock) RemoveSpares() error { return removeWithPrefix(l.path + spareInfix) }
