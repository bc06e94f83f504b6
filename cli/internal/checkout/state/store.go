package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"

	"bothy.example/bothy/cli/internal/checkout/worktree"
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/snapshot"
)

const usualEntrySize = 128

// Store is the state of a locked checkout. Changes stay in memory until Commit.
type Store struct {
	Header

	tree *worktree.Tree
	pack *pack

	// Each entry is either in lazy, or in both byPath and decoded. The slice is several times quicker to go through than the map.
	lazy    lazyEntries
	byPath  map[string]*Entry
	decoded []*Entry
	// total counts all entries, and is the index of the next new one.
	total int
	// edited holds the entries that the next Commit saves.
	edited []*Entry

	log         *os.File
	format      int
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
	s := &Store{Header: header, tree: tree, byPath: map[string]*Entry{}}
	var err error
	s.pack, err = openPack(tree, s.Pack, os.O_CREATE|os.O_TRUNC)
	if err == nil {
		err = s.rewriteLog()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Open loads the state, or returns fs.ErrNotExist if the folder is not a checkout.
func Open(tree *worktree.Tree) (*Store, error) {
	log, err := openUnshared(tree, worktree.StateFile, os.O_RDWR)
	if err != nil {
		return nil, err
	}
	s := &Store{tree: tree, log: log, byPath: map[string]*Entry{}}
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
	s.pack, err = openPack(s.tree, s.Pack, 0)
	if errors.Is(err, fs.ErrNotExist) {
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

// Entry returns a path's entry, for reading. An unknown path gets a blank entry that is not stored.
func (s *Store) Entry(path string) *Entry {
	if entry := s.lookUp(path); entry != nil {
		return entry
	}
	return &Entry{Path: path}
}

// Peek returns a copy of a path's entry. Unlike calls of Entry, calls of Peek may run concurrently.
func (s *Store) Peek(path string) Entry {
	if entry := s.byPath[path]; entry != nil {
		return *entry
	}
	entry, _ := s.lazy.find(path)
	return entry
}

// Edit returns a path's entry, and has the next Commit save it. An entry that stays blank is dropped when the log is rewritten.
func (s *Store) Edit(path string) *Entry {
	entry := s.entryOrNew(path)
	if !entry.edited {
		entry.edited = true
		s.edited = append(s.edited, entry)
	}
	return entry
}

func (s *Store) entryOrNew(path string) *Entry {
	entry := s.lookUp(path)
	if entry == nil {
		entry = &Entry{Path: path}
		s.insert(entry)
	}
	return entry
}

func (s *Store) insert(entry *Entry) {
	entry.index = s.total
	s.total++
	s.byPath[entry.Path] = entry
	s.decoded = append(s.decoded, entry)
}

// SetHead records what the repository has at a path, and who wrote it. The zero Blob is a deletion.
func (s *Store) SetHead(path string, head Blob, by *snapshot.Author) {
	entry := s.Edit(path)
	if entry.Head.Content != head.Content && (isDocument(path, entry.Head) || isDocument(path, head)) {
		s.DocumentsChanged = true
	}
	entry.Head = head
	entry.By = nil
	if entry.Behind() {
		entry.By = by
	}
}

// isDocument reports whether the manifest lists a file.
func isDocument(path string, blob Blob) bool {
	return blob.Exists() && artifact.IsDocument(artifact.File{Path: path, InLFS: blob.Pointer, Symlink: blob.Mode == worktree.Symlink, Empty: blob.Size == 0})
}

// WantAllContent asks for the content of every large file, now and in later syncs.
func (s *Store) WantAllContent() {
	s.FetchAll = true
	for _, entry := range s.selectNotPlain(func(e *Entry) bool { return e.Base.Pointer }) {
		s.Edit(entry.Path).WantsContent = true
	}
}

// Commit saves all changes atomically. They survive the end of the process, but not necessarily a power cut.
func (s *Store) Commit() error {
	header, err := json.Marshal(s.Header)
	if err != nil || len(s.edited) == 0 && bytes.Equal(header, s.savedHeader) {
		return err
	}
	if err := s.pack.flush(); err != nil {
		return err
	}
	if err := s.upgradeFormat(); err != nil {
		return err
	}
	encoded := appendFrame(make([]byte, 0, len(s.edited)*usualEntrySize), header, s.edited)
	if _, err := s.log.WriteAt(encoded, s.logSize); err != nil {
		return err
	}
	s.logSize += int64(len(encoded))
	s.frames++
	s.laterRecords += len(s.edited)
	for _, entry := range s.edited {
		entry.edited = false
	}
	s.savedHeader = header
	s.edited = nil
	return nil
}

// Rename records a new name of the same repository. It rewrites the log, since ReadOrigin reads only its start.
func (s *Store) Rename(project, repo string) error {
	s.Project, s.Repo = project, repo
	if err := s.Commit(); err != nil {
		return err
	}
	return s.rewriteLog()
}

// CommitDurably is Commit for changes that must survive a power cut too.
func (s *Store) CommitDurably() error {
	if err := s.Commit(); err != nil {
		return err
	}
	return s.log.Sync()
}
