package gitstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"bothy.example/bothy/server/internal/storage/fence"
)

// An NFS client does not delete a file that one of its own processes has open. It
// renames the file to a name with this prefix, and deletes it when it is closed.
const leftoverPrefix = ".nfs"

const (
	// A reader in this program closes its files within closingPatience. A clone may hold its packs for an hour.
	closingPatience = 2 * time.Second
	// leftoverPatience covers the time in which another process notices a purge, and closes the old journal.
	leftoverPatience = 30 * time.Second
	leftoverPoll     = 50 * time.Millisecond
)

// removeAll is os.RemoveAll, but leaves a folder for a later sweep if NFS keeps an open file in it.
func removeAll(path string) error {
	err := os.RemoveAll(path)
	if fence.IsGone(err) || errors.Is(err, syscall.ENOTEMPTY) || errors.Is(err, syscall.EBUSY) {
		return nil
	}
	return err
}

// EraseOpenLeftovers returns once no deleted file has content left in the repository's folder. It
// empties those that stay open, which cuts off a clone that is reading them.
func (s *Store) EraseOpenLeftovers(ctx context.Context) error {
	for began := time.Now(); ; time.Sleep(leftoverPoll) {
		var held error
		err := filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && strings.HasPrefix(entry.Name(), leftoverPrefix) {
				held = errors.Join(held, eraseLeftover(path, time.Since(began) > closingPatience))
			}
			if fence.IsGone(err) {
				return nil
			}
			return err
		})
		if err != nil || held == nil {
			return err
		}
		if ctx.Err() != nil || time.Since(began) > leftoverPatience {
			return fmt.Errorf("some process on this machine keeps a deleted file open: %w", held)
		}
	}
}

// eraseLeftover fails on a journal that is sealed. It must not make that writable, or a paused holder could go on with it.
func eraseLeftover(path string, mayEmpty bool) error {
	err := os.Remove(path)
	if errors.Is(err, syscall.EBUSY) && mayEmpty {
		err = os.Truncate(path, 0)
	}
	if fence.IsGone(err) {
		return nil
	}
	return err
}
