package state

import (
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"bothy.example/bothy/cli/internal/checkout/worktree"
)

// lazyEntries holds the plain entries of the log's first frame, still encoded. In a large checkout that is
// nearly all entries. Most commands use only a few, and would spend most of their time allocating the rest.
//
// This is invisible outside the package: every method of Store answers for these entries too.
type lazyEntries struct {
	encoded []byte
	// starts says where each entry begins in encoded, in the order of their paths. An entry's position here is its index.
	starts []uint32
	// decoded marks those that have moved to Store.decoded. count is the number of the others, and size their content's.
	decoded []bool
	count   int
	size    int64
}

// isPlain reports whether an entry is an ordinary file, not a pointer, whose head, base and working file
// were the same when last checked, with nothing but refreshes recorded about it.
func (e *Entry) isPlain() bool { return e.flags()&^hasRefreshes == hasHead|hasStamp && !e.Head.Pointer }

func (l *lazyEntries) pathAt(start uint32) string { return (&decoder{rest: l.encoded[start:]}).text() }

// find decodes a copy of a path's entry as the first frame has it.
func (l *lazyEntries) find(path string) (entry Entry, ok bool) {
	i, ok := slices.BinarySearchFunc(l.starts, path, func(start uint32, path string) int { return strings.Compare(l.pathAt(start), path) })
	if ok {
		(&decoder{rest: l.encoded[l.starts[i]:]}).entry(&entry)
		entry.index = i
	}
	return entry, ok
}

// all yields the index and path of each entry, decoded or not.
func (l *lazyEntries) all() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, start := range l.starts {
			if !yield(i, l.pathAt(start)) {
				return
			}
		}
	}
}

// loadFirst reads the frame that a rewrite made, whose entries are sorted by path.
func (s *Store) loadFirst(encoded []byte, count int64) error {
	s.lazy = lazyEntries{encoded: encoded, starts: make([]uint32, 0, count)}
	var others []*Entry
	source := decoder{rest: encoded}
	// One entry is reused, since one allocation for each would be a third of the cost of a sync.
	var entry Entry
	for range count {
		start := uint32(len(encoded) - len(source.rest))
		size, plain := source.skipBare()
		if !plain {
			entry = Entry{}
			source.entry(&entry)
			size, plain = entry.packedSize(), entry.isPlain()
		}
		if plain {
			s.lazy.starts = append(s.lazy.starts, start)
			s.lazy.size += size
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
	for _, path := range s.lazy.all() {
		s.lookUp(path)
	}
}

// pathTable finds lazy entries by a hash of their paths. For a walk, which looks up every
// path, it is several times quicker to build than a map, and to use than a binary search.
type pathTable struct {
	lazy *lazyEntries
	// slots holds each entry's index plus one, at its hash or the next free slot.
	slots []uint32
}

func (l *lazyEntries) newPathTable() pathTable {
	t := pathTable{lazy: l, slots: make([]uint32, 2<<bits.Len(uint(len(l.starts))))}
	for i, path := range l.all() {
		slot := t.first(path)
		for t.slots[slot] != 0 {
			slot = t.next(slot)
		}
		t.slots[slot] = uint32(i + 1)
	}
	return t
}

func (t pathTable) first(path string) int {
	return int(xxhash.Sum64String(path) & uint64(len(t.slots)-1))
}
func (t pathTable) next(slot int) int { return (slot + 1) & (len(t.slots) - 1) }

// stampOf returns the index of a path's entry, and the stamp that it has in the first frame.
func (t pathTable) stampOf(path string) (index int, stamp worktree.Stamp, found bool) {
	for slot := t.first(path); t.slots[slot] != 0; slot = t.next(slot) {
		index = int(t.slots[slot] - 1)
		if source := (decoder{rest: t.lazy.encoded[t.lazy.starts[index]:]}); source.text() == path {
			// A plain entry's flags and head come before its stamp.
			source.byte()
			source.blob()
			return index, source.stamp(), true
		}
	}
	return 0, worktree.Stamp{}, false
}
