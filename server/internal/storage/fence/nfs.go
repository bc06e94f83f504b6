package fence

import (
	"errors"
	"io"
	"os"
)

// BypassCache makes every later read of a file ask the server, if it is on NFS. While any process on a client has a file
// open for writing, as one does that waits for the lock, opening it again keeps the cache, and what others appended reads as zeros.
func BypassCache(file *os.File) error {
	if !isOnNFS(file) {
		return nil
	}
	return setDirect(file, true)
}

// confirm fails if an NFS client has lost the lock with its lease. Nothing seals the file then, and
// only a read or a write that reaches the server finds out. A holder that has just written need not ask.
func (l *Lock) confirm() error {
	if !isOnNFS(l.File) {
		return nil
	}
	if err := setDirect(l.File, true); err != nil {
		return err
	}
	_, err := l.File.ReadAt(make([]byte, 1), 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return asFenced(errors.Join(err, setDirect(l.File, false)))
}
