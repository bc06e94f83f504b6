package state

import (
	"iter"
	"slices"
)

// settled holds most entries of the log's first frame, still encoded: those of small files whose head, base
// and working file were one. Few commands concern more than a few, and decoding all would be most of their cost.
type settled struct {
	encoded []byte
	// paths are in order, and starts says where the entry of each begins. Its place here is its Index.
	paths  []string
	starts []uint32
	// woken marks those that the Store now has as an Entry. count and size sum up the rest.
	woken []bool
	count int
	size  int64
}

func (e *Entry) isSettled() bool { return e.flags() == hasHead|hasStamp && !e.Head.Pointer }

func (s *settled) find(path string) (entry Entry, ok bool) {
	i, ok := slices.BinarySearch(s.paths, path)
	if ok {
		(&decoder{rest: s.encoded[s.starts[i]:]}).entry(&entry)
		entry.index = i
	}
	return entry, ok
}

// loadFirst reads the frame that a rewrite made, which is in the order of paths.
func (s *Store) loadFirst(encoded []byte, count int64) error {
	s.settled = settled{encoded: encoded, paths: make([]string, 0, count), starts: make([]uint32, 0, count)}
	var others []*Entry
	source := decoder{rest: encoded}
	for range count {
		var entry Entry
		start := len(encoded) - len(source.rest)
		if source.entry(&entry); entry.isSettled() {
			s.settled.paths, s.settled.starts = append(s.settled.paths, entry.Path), append(s.settled.starts, uint32(start))
			s.settled.size += entry.Head.Size
		} else {
			others = append(others, new(entry))
		}
	}
	s.settled.count = len(s.settled.starts)
	s.settled.woken, s.indexes = make([]bool, s.settled.count), s.settled.count
	for _, entry := range others {
		s.insert(entry)
	}
	return source.err()
}

// wake returns a path's entry, decoding it if it is settled, or nil.
func (s *Store) wake(path string) *Entry {
	if entry := s.entries[path]; entry != nil {
		return entry
	}
	found, ok := s.settled.find(path)
	if !ok {
		return nil
	}
	entry := new(found)
	s.settled.woken[entry.index] = true
	s.settled.count, s.settled.size = s.settled.count-1, s.settled.size-entry.Head.Size
	s.entries[entry.Path], s.list = entry, append(s.list, entry)
	return entry
}

// Settled yields the Index and path of each entry that Entries leaves out. Each is a file that
// is no pointer, and that was as the repository has it when last seen. Asking for its Entry ends that.
func (s *Store) Settled() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, path := range s.settled.paths {
			if !s.settled.woken[i] && !yield(i, path) {
				return
			}
		}
	}
}

// SettledCount is how many Settled yields.
func (s *Store) SettledCount() int { return s.settled.count }

// WakeAll leaves none settled.
func (s *Store) WakeAll() {
	for _, path := range s.Settled() {
		s.wake(path)
	}
}
