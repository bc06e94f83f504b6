// Package fsync flushes to disk what is known only by its path.
package fsync

import (
	"errors"
	"os"
)

// Path flushes a file or a folder. A new or renamed file survives a power cut
// only once its folder has been flushed too.
func Path(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
