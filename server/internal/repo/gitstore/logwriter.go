package gitstore

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/internal/fsync"
	"bothy.example/bothy/server/internal/storage/fence"
)

const (
	logExtension = ".log"
	// A draft with more objects than this, or more bytes in new files, is worth a pack of its own.
	maxFrameObjects, maxFrameNewBytes = 2048, 1 << 20
	// A log is closed at one of these sizes. They bound its index in memory, and the work of packing it.
	maxLogObjects, maxLogBytes = 8192, 16 << 20
)

// errSecondCopy keeps a large file from being stored whole in a log that has its previous version. Only
// a repack can find that delta, and on a full disk a repack has room only for small packs.
var errSecondCopy = errors.New("the log has a copy of this large file already")

// logWriter is the log that this process appends to. Its mutex is taken before the store's.
type logWriter struct {
	mu sync.Mutex
	// log is nil until the next append, once the last one is closed.
	log    *objectLog
	chains deltaChains
	fences int64
}

// Save makes the draft's objects durable and visible to every store, though not yet to Git. A small draft takes
// one write and one sync. Fences is how many fences the head that the draft builds on has passed.
// A log that was begun before a fence is never appended to after it, so whoever made the fence may remove it.
func (d *Draft) Save(fences int64) error {
	if len(d.order) == 0 || !d.fitsInLog() {
		return d.Publish()
	}
	err := d.store.appendToLog(d, fences)
	if errors.Is(err, errSecondCopy) {
		// The failure has closed the log, so this begins a new one.
		err = d.store.appendToLog(d, fences)
	}
	if err == nil {
		d.cacheObjects()
	}
	return err
}

func (d *Draft) fitsInLog() bool {
	newBytes := 0
	for _, drafted := range d.order {
		if drafted.previous.IsZero() {
			newBytes += len(drafted.data)
		}
	}
	return len(d.pushed) == 0 && len(d.order) <= maxFrameObjects && newBytes <= maxFrameNewBytes
}

func (s *Store) appendToLog(d *Draft, fences int64) error {
	w := &s.writer
	w.mu.Lock()
	defer w.mu.Unlock()
	file, err := s.openLog(fences)
	log := w.log
	// After any failure the log is closed, so that nothing follows a frame that may be torn.
	w.log = nil
	if err != nil {
		return err
	}
	frame, err := d.encodeFrame(log.size, w.chains)
	if err == nil {
		_, err = file.WriteAt(frame, log.size)
	}
	if err == nil {
		s.CrashAt.Reach(crashpoint.Logged)
		err = file.Sync()
	}
	if err != nil {
		_ = file.Close()
		return err
	}
	s.Files.Put(file)
	s.mu.Lock()
	defer s.mu.Unlock()
	log.index(frame)
	if slices.ContainsFunc(d.order, func(drafted *draftObject) bool { return !drafted.previous.IsZero() }) {
		s.rewritten += int64(len(frame))
	}
	if len(log.entries) < maxLogObjects && log.size < maxLogBytes {
		w.log = log
	}
	return nil
}

// openLog returns the file of the writer's log, and begins a new log if need be.
func (s *Store) openLog(fences int64) (*os.File, error) {
	w := &s.writer
	if w.log != nil && w.fences == fences && slices.Contains(s.knownLogs(), w.log) {
		if file := s.Files.Take(w.log.source.path); file != nil {
			return file, nil
		}
		if file, err := os.OpenFile(w.log.source.path, os.O_WRONLY, 0); !fence.IsGone(err) {
			return file, err
		}
	}
	w.log = newObjectLog(filepath.Join(s.logDir(), rand.Text()+logExtension), true)
	w.chains = newDeltaChains(0)
	w.fences = fences
	// The log is known before its file exists, so that no listing takes it for another process's.
	s.mu.Lock()
	s.logs = append(slices.Clip(s.logs), w.log)
	s.mu.Unlock()
	file, err := os.OpenFile(w.log.source.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return nil, err
	}
	s.CrashAt.Reach(crashpoint.LogCreated)
	if err := fsync.Path(s.logDir()); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

// CloseLog has the next draft begin a new log, if the present one has more than so many objects.
func (s *Store) CloseLog(objects int) {
	w := &s.writer
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.log != nil && len(w.log.entries) > objects {
		w.log, w.chains = nil, deltaChains{}
	}
}

// ClosedLogs returns the logs that this process wrote, and will not append to again.
func (s *Store) ClosedLogs() Logs {
	s.writer.mu.Lock()
	defer s.writer.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.knownLogs()), func(log *objectLog) bool { return !log.own || log == s.writer.log })
}
