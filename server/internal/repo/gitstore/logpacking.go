package gitstore

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"bothy.example/bothy/internal/crashpoint"
	"bothy.example/bothy/server/internal/storage/fence"
)

// Logs is some of a store's object logs.
type Logs []*objectLog

// PackLogs copies to packs all that any process has logged so far, so that Git can read it. The logs stay.
func (s *Store) PackLogs() error {
	logs, err := s.listLogs()
	if err != nil {
		return err
	}
	return s.packLogs(logs)
}

// PackingIsCostly reports whether the next pack may have to repeat a large file, as the base of small deltas.
func (s *Store) PackingIsCostly() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.logs, func(log *objectLog) bool { return log.hasLargeEntry && log.packed > 0 })
}

// HasForeignLogs reports whether the store last knew of a log that another process wrote.
func (s *Store) HasForeignLogs() bool {
	return slices.ContainsFunc(s.knownLogs(), func(log *objectLog) bool { return !log.own })
}

// AbandonedLogs returns the logs that other processes last wrote before a time. Their writers
// may only be paused, so the caller must make a fence before it removes them.
func (s *Store) AbandonedLogs(before time.Time) (Logs, error) {
	logs, err := s.listLogs()
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(logs), func(log *objectLog) bool { return log.own || !log.modified.Before(before) }), err
}

// RemoveLogs packs and then deletes logs that no write which can still land will append to.
func (s *Store) RemoveLogs(logs Logs) error {
	if len(logs) == 0 {
		return nil
	}
	if _, err := s.listLogs(); err != nil {
		return err
	}
	if err := s.packLogs(logs); err != nil {
		return err
	}
	s.mu.Lock()
	damaged := slices.IndexFunc(logs, func(log *objectLog) bool { return log.damaged })
	s.mu.Unlock()
	if damaged >= 0 {
		return fmt.Errorf("%s is damaged: run bothyd check", logs[damaged].source.path)
	}
	return s.deleteLogs(logs)
}

// deleteLogs needs no grace period, since Git never has a log open, and a Reader looks again for what it misses.
func (s *Store) deleteLogs(logs Logs) error {
	for _, log := range logs {
		s.Files.Close(log.source.path)
		if err := os.Remove(log.source.path); err != nil && !fence.IsGone(err) {
			return err
		}
		s.mu.Lock()
		s.logs = slices.DeleteFunc(slices.Clone(s.logs), func(known *objectLog) bool { return known == log })
		s.mu.Unlock()
		s.CrashAt.Reach(crashpoint.LogRemoved)
	}
	return nil
}

// packLogs never leaves an object out because some pack has it already: that pack may be about to be collected.
func (s *Store) packLogs(logs Logs) error {
	s.packing.Lock()
	defer s.packing.Unlock()
	for _, log := range logs {
		s.mu.Lock()
		entries, packed := log.entries, log.packed
		s.mu.Unlock()
		if packed == len(entries) {
			continue
		}
		content, err := readStart(log.source.path, entries[len(entries)-1].end())
		if fence.IsGone(err) {
			// Whoever removed the log has packed what is needed of it.
			continue
		} else if err == nil {
			err = s.packEntries(log.source, content, entries, packed)
		}
		if err != nil {
			return fmt.Errorf("pack %s: %w", log.source.path, err)
		}
		s.mu.Lock()
		log.packed = len(entries)
		s.mu.Unlock()
		s.CrashAt.Reach(crashpoint.LogPacked)
	}
	return nil
}

func (e logEntry) end() int64 { return e.offset + int64(e.length) }

func readStart(path string, length int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := make([]byte, length)
	_, err = io.ReadFull(file, content)
	return content, err
}

// packEntries publishes a pack of the entries from first on. It copies them as they are, with the earlier entries that their deltas build on.
func (s *Store) packEntries(source *pack, content []byte, entries []logEntry, first int) error {
	var wanted []logEntry
	var listed []listedEntry
	bases, distinct := map[int64]bool{}, map[ID]bool{}
	for i, entry := range slices.Backward(entries) {
		if i < first && !bases[entry.offset] {
			continue
		}
		header, err := readHeader(bytes.NewReader(content[entry.offset:entry.end()]), source, entry.offset)
		if err != nil {
			return err
		}
		bases[header.base], distinct[entry.id] = true, true
		wanted, listed = append(wanted, entry), append(listed, entry.listedEntry)
	}
	slices.Reverse(listed)
	if err := s.Disk.AdmitCleanup(totalLength(wanted)); err != nil {
		return err
	}
	reader := s.NewReader()
	defer reader.Close()
	_, err := s.publish(func(file io.Writer) (_ []byte, err error) {
		j := joiner{packWriter: newPackWriter(file, len(distinct), reader.readAny), listed: listed}
		for _, entry := range slices.Backward(wanted) {
			if _, done := j.placed[entry.id]; !done && err == nil {
				err = j.copyEntry(source, entry.listedEntry, content[entry.offset:entry.end()])
			}
		}
		index, finishErr := j.finish()
		return index, errors.Join(err, finishErr)
	}, nil)
	return err
}

func totalLength(entries []logEntry) (bytes int64) {
	for _, entry := range entries {
		bytes += int64(entry.length) + entryOverhead
	}
	return bytes
}
