package fence

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"bothy.example/bothy/internal/fsync"
)

const (
	// readyPrefix marks a turn whose file is complete. Nobody takes such a turn away: whoever finds it puts its file in place.
	readyPrefix = "ready-"
	// exitPrefix names the folder through which, on NFS, the old file leaves.
	exitPrefix = "exit-"
	// openAttempts allows for replacements that end just before they are looked for.
	openAttempts = 3
)

func exitFolder(in, name string) string {
	return filepath.Join(in, exitPrefix+strings.TrimPrefix(name, readyPrefix))
}

// IsGone reports whether an error means that some process has removed the file. On NFS, a file that another client removed is stale.
func IsGone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ESTALE) }

func unlessGone(err error) error {
	if IsGone(err) {
		return nil
	}
	return err
}

// Open opens a locked file for reading, without its lock. Use it in place of os.Open, since on NFS the path is missing during a replacement.
func Open(path string) (*os.File, error) { return open(path, os.O_RDONLY) }

// Stat is to os.Stat what Open is to os.Open.
func Stat(path string) (fs.FileInfo, error) {
	if info, err := os.Stat(path); !IsGone(err) {
		return info, err
	}
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}

// open finishes a replacement that it meets, whose own process may have died.
func open(path string, flag int) (*os.File, error) {
	for attempt := 1; ; attempt++ {
		file, err := os.OpenFile(path, flag, 0)
		if !IsGone(err) || attempt == openAttempts {
			return file, err
		}
		files, _ := os.ReadDir(turnFolder(path)) // Mostly there is no turn.
		if name := readyAmong(files); name != "" {
			if err := finish(path, name); err != nil {
				return nil, err
			}
		}
	}
}

func readyAmong(files []fs.DirEntry) string {
	for _, file := range files {
		if strings.HasPrefix(file.Name(), readyPrefix) {
			return file.Name()
		}
	}
	return ""
}

// finish puts a ready file in place, unless that has been done. Any number of processes may run it, and stall or die at any step.
func finish(path, name string) error {
	ready := filepath.Join(turnFolder(path), name)
	if err := unlessGone(sealOld(path, ready)); err != nil {
		return err
	}
	if err := moveOldOut(path, exitFolder(turnFolder(path), name)); err != nil {
		return err
	}
	if err := unlessGone(os.Rename(ready, path)); err != nil {
		return err
	}
	_ = syscall.Rmdir(turnFolder(path)) // It fails if the next turn has begun.
	return fsync.Path(filepath.Dir(path))
}

func sealOld(path, ready string) error {
	old, err := os.Open(path)
	if err != nil {
		return err
	}
	defer old.Close()
	// If the ready file is still waiting, the one that was opened before is the old one.
	if _, err := statusAt(ready); err != nil {
		return err
	}
	was, err := statusOf(old)
	if err == nil {
		err = seal(old)
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(sparePath(path, was.inode))
}

// moveOldOut does nothing if the turn has no exit folder. An NFS client that renames over a file which it has open first moves away
// whatever has that name by then, and later deletes it. So on NFS the old file leaves first, through a folder that is
// removed before the new file arrives. A process that comes late then fails to move the new file, where its client would have deleted it.
func moveOldOut(path, exit string) error {
	leaving, left := filepath.Join(exit, "old"), waitingFolder(path, rand.Text())
	if err := unlessGone(os.Rename(path, leaving)); err != nil {
		return err
	}
	// Deleting an open file would leave it in the folder, under another name.
	if os.Rename(leaving, left) == nil {
		_ = os.Remove(left) // RemoveLeftovers deletes what this leaves.
	}
	return unlessGone(syscall.Rmdir(exit))
}
