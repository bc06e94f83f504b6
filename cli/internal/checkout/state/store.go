package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"

	"bothy.example/bothy/cli/internal/checkout/worktree"
)

const usualEntrySize = 128

// Store is the state of a locked checkout. Changes stay in memory until Commit.
type Store struct {
	Header

	tree    *worktree.Tree
	settled settled
	entries map[string]*Entry
	// list holds the same entries, and is several times quicker to go through.
	list   []*Entry
	edited []*Entry
	// indexes counts those that have been given out.
	indexes int
	pack    *pack

	log         *os.File
	logSize     int64
	savedHeader []byte
	frames      int
	// laterRecords counts the entries in frames after the first.
	laterRecords int
}

// Create starts the state of a new checkout.
func Create(tree *worktree.Tree, header Header) (*Store, error) {
	if err := tree.Create(worktree.SelfIgnoreFile, worktree.Regular, []byte("*\n")); err != nil && !worktree.IsOccupied(err) {
		return nil, err
	}
	s := &Store{Header: header, tree: tree, entries: map[string]*Entry{}}
	var err error
	if s.pack, err = openPack(tree, s.Pack, os.O_CREATE|os.O_TRUNC); err == nil {
		err = s.rewriteLog()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Open loads the state, or gives fs.ErrNotExist if the folder is not a checkout.
func Open(tree *worktree.Tree) (*Store, error) {
	log, err := tree.OpenFile(worktree.StateFile, os.O_RDWR)
	if err != nil {
		return nil, err
	}
	s := &Store{tree: tree, log: log, entries: map[string]*Entry{}}
	if err := s.read(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) read() error {
	info, err := s.log.Stat()
	if err != nil {
		return err
	}
	log := make([]byte, info.Size())
	if _, err := io.ReadFull(s.log, log); err != nil {
		return err
	}
	if err := s.replay(log); err != nil {
		return err
	}
	if s.logSize < info.Size() {
		if err := s.log.Truncate(s.logSize); err != nil {
			return err
		}
	}
	if s.pack, err = openPack(s.tree, s.Pack, 0); errors.Is(err, fs.ErrNotExist) {
		return ErrDamaged
	}
	return err
}

// Close drops whatever was not committed.
func (s *Store) Close() {
	if s.log != nil {
		s.log.Close()
	}
	if s.pack != nil {
		s.pack.close()
	}
}

// Entry returns a path's entry, for reading. One that is not known is blank.
func (s *Store) Entry(path string) *Entry {
	if entry := s.wake(path); entry != nil {
		return entry
	}
	return &Entry{Path: path}
}

// Peek returns a copy of a path's entry, and leaves it settled if it is. Calls may run concurrently.
func (s *Store) Peek(path string) Entry {
	if entry := s.entries[path]; entry != nil {
		return *entry
	}
	entry, _ := s.settled.find(path)
	return entry
}

// Edit returns a path's entry, to be changed before the next Commit. A blank one is forgotten on Close.
func (s *Store) Edit(path string) *Entry {
	entry := s.entryOrNew(path)
	if !entry.edited {
		entry.edited, s.edited = true, append(s.edited, entry)
	}
	return entry
}

func (s *Store) entryOrNew(path string) *Entry {
	entry := s.wake(path)
	if entry == nil {
		entry = &Entry{Path: path}
		s.insert(entry)
	}
	return entry
}

func (s *Store) insert(entry *Entry) {
	entry.index = s.indexes
	s.indexes++
	s.entries[entry.Path], s.list = entry, append(s.list, entry)
}

// Len counts the entries, settled or not.
func (s *Store) Len() int { return s.indexes }

// Entries yields those that are not settled, in no order.
func (s *Store) Entries() iter.Seq[*Entry] { return slices.Values(s.list) }

// Select returns those of Entries that match, by path.
func (s *Store) Select(match func(*Entry) bool) []*Entry {
	var matched []*Entry
	for _, entry := range s.list {
		if match(entry) {
			matched = append(matched, entry)
		}
	}
	slices.SortFunc(matched, func(a, b *Entry) int { return strings.Compare(a.Path, b.Path) })
	return matched
}

// Commit saves every change as one, so that it outlives the process.
func (s *Store) Commit() error {
	header, err := json.Marshal(s.Header)
	if err != nil || len(s.edited) == 0 && bytes.Equal(header, s.savedHeader) {
		return err
	}
	if err := s.pack.flush(); err != nil {
		return err
	}
	encoded := appendFrame(make([]byte, 0, len(s.edited)*usualEntrySize), header, s.edited)
	if _, err := s.log.WriteAt(encoded, s.logSize); err != nil {
		return err
	}
	s.logSize += int64(len(encoded))
	s.frames, s.laterRecords = s.frames+1, s.laterRecords+len(s.edited)
	for _, entry := range s.edited {
		entry.edited = false
	}
	s.savedHeader, s.edited = header, nil
	return nil
}

// CommitDurably is Commit for changes that must outlive a power cut too.
func (s *Store) CommitDurably() error {
	if err := s.Commit(); err != nil {
		return err
	}
	return s.log.Sync()
}
