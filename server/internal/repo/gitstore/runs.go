package gitstore

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// runPrefix begins the name of a file in the temporary folder that is locked while one Git process runs.
const runPrefix = "running-"

// announceRun tells every process that Git is about to read the packs, until end is called. Git runs
// even if that fails, since a full or read-only disk must still serve clones.
func (s *Store) announceRun() (end func()) {
	file, err := os.OpenFile(filepath.Join(s.tempDir(), runPrefix+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return func() {}
	}
	// A process that is looking at the file may hold its lock for a moment.
	for deadline := time.Now().Add(time.Second); isLocked(file, syscall.LOCK_EX) && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	return func() { _, _ = file.Close(), os.Remove(file.Name()) }
}

// isLocked reports whether another holder is in the way. If not, it takes the lock.
func isLocked(file *os.File, how int) bool {
	return errors.Is(syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// ReadingSince returns when the oldest Git process that still runs on any machine began, or else now. What
// the repository had at that time must stay. It is never longer ago than Git may run, whatever a paused process holds.
func (s *Store) ReadingSince(now time.Time) time.Time {
	since := now
	files, _ := os.ReadDir(s.tempDir()) // Without the folder, no run was announced.
	for _, entry := range files {
		if !strings.HasPrefix(entry.Name(), runPrefix) {
			continue
		}
		info, err := entry.Info()
		if err != nil || !info.ModTime().Before(since) || now.Sub(info.ModTime()) > maxGitRuntime {
			continue
		}
		if file, err := os.Open(filepath.Join(s.tempDir(), entry.Name())); err == nil {
			if isLocked(file, syscall.LOCK_SH) {
				since = info.ModTime()
			}
			_ = file.Close()
		}
	}
	return since
}
