package gitstore

import (
	"io/fs"
	"maps"
	"slices"
	"time"

	"bothy.example/bothy/internal/lfs"
)

// entryOverhead is about what an object takes in a pack and its index, beyond its content.
const entryOverhead = 50

// Bytes is the size of the packs and logs that the store last knew of, with the packs that it has retired and not yet deleted.
func (s *Store) Bytes() int64 {
	bytes := s.RetiredBytes()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, log := range s.logs {
		bytes += log.size
	}
	return bytes + totalBytes(s.packs)
}

// RetiredBytes is how much the deletion of the packs that this process has retired would free.
func (s *Store) RetiredBytes() (bytes int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, retired := range s.retired {
		bytes += retired
	}
	return bytes
}

// RewrittenBytes is the most that a repack would save by turning this process's whole copies of changed files into deltas.
func (s *Store) RewrittenBytes() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rewritten
}

func (s *Store) forgetRewritten(bytes int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rewritten = max(s.rewritten-bytes, 0)
}

func totalBytes(packs []*pack) (bytes int64) {
	for _, p := range packs {
		bytes += p.bytes
	}
	return bytes
}

func (s *Store) forgetSwept(remaining []fs.DirEntry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.retired, func(folder string, _ int64) bool {
		return !slices.ContainsFunc(remaining, func(entry fs.DirEntry) bool { return entry.Name() == folder })
	})
}

func (s *Store) forgetRetiredBefore(before time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.retired, func(folder string, _ int64) bool { return folder < retiredFolder(before) })
}

// Pointers returns each LFS pointer in the packs once. It looks at every object.
func (s *Store) Pointers() ([]lfs.Pointer, error) {
	packs, err := s.listPacks()
	if err != nil {
		return nil, err
	}
	distinct := map[lfs.Pointer]bool{}
	for _, p := range packs {
		pointers, err := s.pointersIn(p)
		if err != nil {
			return nil, err
		}
		for _, pointer := range pointers {
			distinct[pointer] = true
		}
	}
	return slices.Collect(maps.Keys(distinct)), nil
}

// PackBytes is about how much Publish would write if nothing compressed.
func (d *Draft) PackBytes() int64 {
	return int64(d.bytes+entryOverhead*len(d.order)) + d.adoptedBytes + totalBytes(d.kept)
}
