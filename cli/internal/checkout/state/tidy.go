package state

import (
	"os"
	"strings"

	"bothy.example/bothy/internal/pathrule"
)

// How much that is dead may be kept. Each rewrite is paid for by the changes since the last.
const (
	maxFrames    = 500
	spareRecords = 1000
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
	var live int64
	var tracked int
	for _, entry := range s.list {
		if entry.Head.Exists() || entry.Disk.Exists() {
			tracked++
		}
		live += entry.Head.packedSize()
		if entry.Behind() {
			live += entry.Base.packedSize()
		}
	}
	switch {
	case s.pack.size > 2*live+spareBytes:
		return s.repack()
	case s.frames > maxFrames, s.records > tracked*3/2+spareRecords:
		return s.rewriteLog()
	}
	return nil
}

func (b Blob) packedSize() int64 {
	if b.Pointer {
		return 0
	}
	return b.Size
}

// repack copies what is live to the next pack. The old log and pack stand until the new log does.
func (s *Store) repack() error {
	fresh, err := openPack(s.tree, s.Pack+1, os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	old := s.pack
	defer old.file.Close()
	s.pack = fresh
	s.Pack++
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
	if err := fresh.flush(); err != nil {
		return err
	}
	if err := s.rewriteLog(); err != nil {
		return err
	}
	return s.removeOtherPacks()
}

func (s *Store) removeOtherPacks() error {
	names, err := s.tree.List(pathrule.StateDir)
	for _, name := range names {
		if file := pathrule.StateDir + "/" + name; err == nil && strings.HasPrefix(name, packPrefix) && file != packPath(s.Pack) {
			err = s.tree.Remove(file)
		}
	}
	return err
}
