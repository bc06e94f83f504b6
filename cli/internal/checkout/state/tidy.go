package state

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"time"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/pathrule"
)

const draftFile = worktree.StateFile + ".new"

// These limit the obsolete frames, records and content that are kept. They are high enough
// that the cost of a rewrite is spread over the many changes that made it necessary.
const (
	maxFrames    = 300
	spareRecords = 500
	spareBytes   = 8 << 20
)

// Tidy commits, and rewrites the log and the pack if much of them is obsolete.
// After an error the Store can only be closed.
func (s *Store) Tidy() error {
	if err := s.Commit(); err != nil {
		return err
	}
	if s.Pending.Exists() || len(s.Plan) > 0 {
		return nil // They hold offsets in the pack, which a rewrite would change.
	}
	live := s.lazy.size
	for _, entry := range s.decoded {
		live += entry.packedSize()
	}
	switch {
	case s.MustRepack, s.pack.size > 2*live+spareBytes:
		return s.repack()
	case s.frames > maxFrames, s.laterRecords > s.total/8+spareRecords:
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

// blobs calls visit with each of the entry's references to the pack.
func (e *Entry) blobs(visit func(*Blob)) {
	visit(&e.Head)
	visit(&e.Base)
	for i := range e.Refreshes {
		visit(&e.Refreshes[i].Before)
		visit(&e.Refreshes[i].After)
	}
	for i := range e.Replaced {
		visit(&e.Replaced[i].Seen)
		visit(&e.Replaced[i].Base)
	}
	if e.Conflict != nil && e.Conflict.Inputs != nil {
		visit(&e.Conflict.Inputs.Base)
		visit(&e.Conflict.Inputs.Theirs)
	}
}

// packedSize is the size of the entry's content, with equal blobs counted once.
func (e *Entry) packedSize() (size int64) {
	if len(e.Refreshes)+len(e.Replaced) == 0 && e.Conflict == nil && !e.Behind() {
		return e.Head.packedSize()
	}
	var counted []worktree.Sum
	e.blobs(func(blob *Blob) {
		if blob.packedSize() > 0 && !slices.Contains(counted, blob.Sum) {
			counted = append(counted, blob.Sum)
			size += blob.Size
		}
	})
	return size
}

// rewriteLog replaces the log with one frame.
func (s *Store) rewriteLog() error {
	if err := s.draftLog(); err != nil {
		return errors.Join(err, s.tree.Remove(draftFile))
	}
	return s.publishLog()
}

// repack copies the content that is still used to a new pack. The old log and pack stay valid until the new log replaces the old.
func (s *Store) repack() error {
	s.Pack++
	s.MustRepack = false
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
	s.decodeAll()
	for _, entry := range s.decoded {
		if err := copyContent(entry, old, fresh); err != nil {
			return err
		}
	}
	return fresh.flush()
}

// copyContent moves an entry's blobs to another pack, where equal ones share their bytes.
func copyContent(e *Entry, old, fresh *pack) (err error) {
	offsets := map[worktree.Sum]int64{}
	e.blobs(func(blob *Blob) {
		if err != nil || blob.Pointer {
			return
		}
		if _, copied := offsets[blob.Sum]; !copied && blob.Size > 0 {
			var data []byte
			// Damage is reported when the content is needed, which may be never.
			if data, err = old.read(*blob); err == nil || errors.Is(err, ErrDamaged) {
				offsets[blob.Sum], err = fresh.add(data)
			}
		}
		blob.Offset = offsets[blob.Sum]
	})
	return err
}

func (s *Store) draftLog() error {
	header, err := json.Marshal(s.Header)
	if err != nil {
		return err
	}
	log, err := createDraft(s.tree)
	if err != nil {
		return err
	}
	if s.log != nil {
		s.log.Close()
	}
	all, now := s.All(), time.Now()
	for _, entry := range all {
		if entry.Conflict == nil {
			entry.expireRefreshes(now)
		}
	}
	live := slices.DeleteFunc(all, func(e *Entry) bool { return e.flags() == 0 })
	encoded := appendFrame(append(make([]byte, 0, len(live)*usualEntrySize), formatLine()...), header, live)
	s.log = log
	s.format = format
	s.logSize = int64(len(encoded))
	s.savedHeader = header
	s.frames = 1
	s.laterRecords = 0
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

// removeOldPack also cleans up after a command that was killed in repack. It syncs the
// folder first, because that command's rename of the new log may not be durable yet.
func (s *Store) removeOldPack() error {
	if s.Pack == 0 || !s.tree.Exists(packPath(s.Pack-1)) {
		return nil
	}
	if err := s.tree.Flush(pathrule.StateDir); err != nil {
		return err
	}
	return s.tree.Remove(packPath(s.Pack - 1))
}
