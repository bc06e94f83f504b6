package gitstore

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"bothy.example/bothy/server/internal/storage/fence"
)

// objectLog is what this process has read of one log. Only the process that made a log appends to it, so a log
// needs no lock. Git knows nothing of logs. The store's mutex guards the fields that change.
type objectLog struct {
	// source lets a packReader read the file.
	source *pack
	// own is set if this process made the log.
	own bool

	// size is the length of the frames that are indexed.
	size    int64
	entries []logEntry
	offsets map[ID]int64
	// packed counts the entries that this process has copied to packs.
	packed int
	// hasLargeEntry is set once an entry is longer than largeEntry.
	hasLargeEntry bool
	// modified and damaged are known only of other processes' logs.
	modified time.Time
	damaged  bool
}

const largeEntry = 256 << 10

func newObjectLog(path string, own bool) *objectLog {
	return &objectLog{source: &pack{path: path}, own: own, offsets: map[ID]int64{}}
}

func (s *Store) logDir() string { return filepath.Join(s.dir, "object-logs") }

// index takes in the bytes that follow what is indexed.
func (l *objectLog) index(content []byte) {
	entries, length, damaged := decodeFrames(content, l.size)
	for _, entry := range entries {
		l.offsets[entry.id] = entry.offset
		l.hasLargeEntry = l.hasLargeEntry || entry.length > largeEntry
	}
	l.entries = append(l.entries, entries...)
	l.size += int64(length)
	l.damaged = damaged
}

// readTail indexes what another process has appended. It opens the file afresh, which on NFS bypasses stale caches.
func (l *objectLog) readTail() error {
	file, err := os.Open(l.source.path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	l.modified = info.ModTime()
	tail := make([]byte, max(info.Size()-l.size, 0))
	n, err := file.ReadAt(tail, l.size)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	l.index(tail[:n])
	return nil
}

// listLogs learns what other processes have logged, and which logs they have removed.
func (s *Store) listLogs() ([]*objectLog, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	files, err := os.ReadDir(s.logDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listed := map[string]bool{}
	for _, file := range files {
		if filepath.Ext(file.Name()) == logExtension {
			listed[filepath.Join(s.logDir(), file.Name())] = true
		}
	}
	var logs []*objectLog
	for _, known := range s.logs {
		if beingCreated := known.own && known.size == 0; beingCreated || listed[known.source.path] {
			logs = append(logs, known)
			delete(listed, known.source.path)
		} else {
			s.Files.Close(known.source.path)
		}
	}
	for path := range listed {
		logs = append(logs, newObjectLog(path, false))
	}
	for _, log := range logs {
		if log.own {
			continue
		}
		if err := log.readTail(); err != nil && !fence.IsGone(err) {
			return nil, err
		}
	}
	s.logs = logs
	return logs, nil
}

func (s *Store) knownLogs() []*objectLog {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.logs
}

func (s *Store) findInLogs(id ID) (*pack, int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, log := range slices.Backward(s.logs) {
		if offset, ok := log.offsets[id]; ok {
			return log.source, offset
		}
	}
	return nil, 0
}
