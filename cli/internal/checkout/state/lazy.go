package state

import (
	"iter"
	"slices"
)

// lazyEntries holds the plain entries of the log's first frame, still encoded. In a large checkout that is
// nearly all entries. Most commands use only a few, and would spend most of their time allocating the rest.
//
// This is invisible outside the package: every method of Store answers for these entries too.
type lazyEntries struct {
	encoded []byte
	// paths is sorted, and starts says where the entry of each path begins in encoded. An entry's position here is its index.
	paths  []string
	starts []uint32
	// decoded marks those that have moved to Store.decoded. count is the number of the others, and size their content's.
	decoded []bool
	count   int
	size    int64
}

// isPlain reports whether an entry is an ordinary file, not a pointer, whose head, base and working file
// were the same when last checked, with nothing but refreshes recorded about it.
func (e *Entry) isPlain() bool { return e.flags()&^hasRefreshes == hasHead|hasStamp && !e.Head.Pointer }

// find decodes a copy of a path's entry as the first frame has it.
func (l *lazyEntries) find(path string) (entry Entry, ok bool) {
	i, ok := slices.BinarySearch(l.paths, path)
	if ok {
		(&decoder{rest: l.encoded[l.starts[i]:]}).entry(&entry)
		entry.index = i
	}
	return entry, ok
}

// remaining yields the index and path of each entry that has not been decoded.
func (l *lazyEntries) remaining() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, path := range l.paths {
			if !l.decoded[i] && !yield(i, path) {
				return
			}
		}
	}
}

// loadFirst reads the frame that a rewrite made, whose entries are sorted by path.
func (s *Store) loadFirst(encoded []byte, count int64) error {
	s.lazy = lazyEntries{encoded: encoded, paths: make([]string, 0, count), starts: make([]uint32, 0, count)}
	var others []*Entry
	source := decoder{rest: encoded}
	// One entry is reused, since one allocation for each would be a third of the cost of a sync.
	var entry Entry
	for range count {
		entry = Entry{}
		start := len(encoded) - len(source.rest)
		source.entry(&entry)
		if entry.isPlain() {
			s.lazy.paths = append(s.lazy.paths, entry.Path)
			s.lazy.starts = append(s.lazy.starts, uint32(start))
			s.lazy.size += entry.packedSize()
		} else {
			others = append(others, new(entry))
		}
	}
	s.lazy.count = len(s.lazy.starts)
	s.lazy.decoded = make([]bool, s.lazy.count)
	s.total = s.lazy.count
	for _, entry := range others {
		s.insert(entry)
	}
	return source.err()
}

// lookUp returns a path's entry, decoding it if need be, or nil if there is none.
func (s *Store) lookUp(path string) *Entry {
	if entry := s.byPath[path]; entry != nil {
		return entry
	}
	found, ok := s.lazy.find(path)
	if !ok {
		return nil
	}
	entry := new(found)
	s.lazy.decoded[entry.index] = true
	s.lazy.count--
	s.lazy.size -= entry.packedSize()
	s.byPath[entry.Path] = entry
	s.decoded = append(s.decoded, entry)
	return entry
}

func (s *Store) decodeAll() {
	for _, path := range s.lazy.remaining() {
		s.lookUp(path)
	}
}
