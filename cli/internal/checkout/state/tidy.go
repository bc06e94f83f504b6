package state

import (
	"encoding/json"
	"errors"
	"os"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
)

const draftFile = worktree.StateFile + ".new"

// How much that is dead may be kept. Each rewrite is paid for by the changes since the last.
const (
	maxFrames    = 300
	spareRecords = 500
	spareBytes   = 8 << 20
)

// Tidy commits, and rewrites the log and the pack if much of them is dead.
// After an error the Store can only be closed.
func (s *Store) Tidy() error {
	if err := s.Commit(); err != nil {
		return err
	}
	if s.Pending.Exists() || len(s.Plan) > 0 {
		return nil // They name places in the pack.
	}
	live := s.settled.size
	for _, entry := range s.list {
		live += entry.Head.packedSize()
		if entry.Behind() {
			live += entry.Base.packedSize()
		}
	}
	switch {
	case s.pack.size > 2*live+spareBytes:
		return s.repack()
	case s.frames > maxFrames, s.laterRecords > s.Len()/8+spareRecords:
		return s.rewriteLog()
	}
	return s.removeOldPack()
}

func (b Blob) packedSize() int64 {
	if b.Pointer {
		return 0
	}
	return b.Size
}

// rewriteLog replaces the log with one frame.
func (s *Store) rewriteLog() error {
	if err := s.draftLog(); err != nil {
		return errors.Join(err, s.tree.Remove(draftFile))
	}
	return s.publishLog()
}

// repack copies what is live to the next pack. The old log and pack stand until the new log does.
func (s *Store) repack() error {
	s.Pack++
	err := s.draftPack()
	if err == nil {
		err = s.draftLog()
	}
	if err != nil {
		return errors.Join(err, s.tree.Remove(packPath(s.Pack)), s.tree.Remove(draftFile))
	}
	if err := s.publishLog(); err != nil {
		return err
	}
	return s.removeOldPack()
}

func (s *Store) draftPack() error {
	fresh, err := openPack(s.tree, s.Pack, os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	old := s.pack
	defer old.close()
	s.pack = fresh
	carry := func(blob *Blob) error {
		if blob.packedSize() == 0 {
			return nil
		}
		data, err := old.read(*blob)
		if err == nil {
			blob.Offset, err = fresh.add(data)
		}
		return err
	}
	s.WakeAll()
	for _, entry := range s.list {
		if err := carry(&entry.Head); err != nil {
			return err
		}
		if !entry.Behind() {
			entry.Base = entry.Head
		} else if err := carry(&entry.Base); err != nil {
			return err
		}
	}
	return fresh.flush()
}

func (s *Store) draftLog() error {
	header, err := json.Marshal(s.Header)
	if err != nil {
		return err
	}
	log, err := s.tree.OpenFile(draftFile, os.O_RDWR|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	if s.log != nil {
		s.log.Close()
	}
	s.WakeAll()
	live := s.Select(func(e *Entry) bool { return e.flags() != 0 })
	encoded := appendFrame(append(make([]byte, 0, len(live)*usualEntrySize), formatLine()...), header, live)
	s.log, s.logSize, s.savedHeader = log, int64(len(encoded)), header
	s.frames, s.laterRecords = 1, 0
	if _, err := log.Write(encoded); err != nil {
		return err
	}
	return log.Sync()
}

func (s *Store) publishLog() error {
	if err := s.tree.Overwrite(draftFile, worktree.StateFile); err != nil {
		return err
	}
	return s.tree.Flush(pathrule.StateDir)
}

// removeOldPack also serves after a command that died in repack, perhaps before the new log's name was durable.
func (s *Store) removeOldPack() error {
	if s.Pack == 0 || !s.tree.Exists(packPath(s.Pack-1)) {
		return nil
	}
	if err := s.tree.Flush(pathrule.StateDir); err != nil {
		return err
	}
	return s.tree.Remove(packPath(s.Pack - 1))
}
