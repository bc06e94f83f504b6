package gitstore

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"sort"
	"strconv"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Mode is the kind of a tree's entry.
type Mode = filemode.FileMode

// The modes that Git knows.
const (
	Folder     = filemode.Dir
	Regular    = filemode.Regular
	Executable = filemode.Executable
	Symlink    = filemode.Symlink
	Submodule  = filemode.Submodule
)

// Entry is the mode and ID of one name in a folder. The zero Entry means that the name does not exist.
type Entry struct {
	Mode Mode
	ID   ID
}

// Exists reports whether the entry is not the zero Entry.
func (e Entry) Exists() bool { return e.Mode != 0 }

// IsFolder reports whether the entry is a tree.
func (e Entry) IsFolder() bool { return e.Mode == Folder }

// IsFile reports whether the entry is anything but a tree.
func (e Entry) IsFile() bool { return e.Exists() && !e.IsFolder() }

// Tree is a folder in Git's encoding. It is searched and spliced as bytes, so
// that changing one of 20,000 entries does not decode the rest.
type Tree struct {
	raw    []byte
	starts []uint32
}

func indexTree(raw []byte) ([]uint32, error) {
	starts := make([]uint32, 0, len(raw)/40)
	for at := 0; at < len(raw); {
		end := bytes.IndexByte(raw[at:], 0)
		if end < 0 || at+end+1+idSize > len(raw) || bytes.IndexByte(raw[at:at+end], ' ') <= 0 {
			return nil, errors.New("a tree is damaged")
		}
		starts = append(starts, uint32(at))
		at += end + 1 + idSize
	}
	return starts, nil
}

// Len counts the entries.
func (t Tree) Len() int { return len(t.starts) }

// Name returns the name of the i-th entry, in Git's order.
func (t Tree) Name(i int) []byte {
	record := t.record(i)
	return record[bytes.IndexByte(record, ' ')+1 : len(record)-idSize-1]
}

// Entry returns the i-th entry.
func (t Tree) Entry(i int) Entry {
	record := t.record(i)
	entry := Entry{ID: ID(record[len(record)-idSize:])}
	for _, digit := range record[:bytes.IndexByte(record, ' ')] {
		entry.Mode = entry.Mode<<3 | Mode(digit-'0')
	}
	return entry
}

// Find returns the entry with a name, or the zero Entry.
func (t Tree) Find(name string) Entry {
	if i, ok := t.position(name); ok {
		return t.Entry(i)
	}
	return Entry{}
}

func (t Tree) start(i int) int {
	if i == len(t.starts) {
		return len(t.raw)
	}
	return int(t.starts[i])
}

func (t Tree) record(i int) []byte { return t.raw[t.start(i):t.start(i+1)] }

func (t Tree) key(i int) sortKey { return sortKey{t.Name(i), t.raw[t.start(i)] == '4'} }

func (t Tree) search(key sortKey) (int, bool) {
	return sort.Find(t.Len(), func(i int) int { return key.compare(t.key(i)) })
}

func (t Tree) position(name string) (int, bool) {
	if i, ok := t.search(sortKey{name: []byte(name)}); ok {
		return i, true
	}
	return t.search(sortKey{name: []byte(name), folder: true})
}

// sortKey orders entries as Git does: a folder as if its name ended in a slash.
type sortKey struct {
	name   []byte
	folder bool
}

func (k sortKey) compare(other sortKey) int {
	shared := min(len(k.name), len(other.name))
	return cmp.Or(bytes.Compare(k.name[:shared], other.name[:shared]), cmp.Compare(k.byteAt(shared), other.byteAt(shared)))
}

func (k sortKey) byteAt(i int) byte {
	switch {
	case i < len(k.name):
		return k.name[i]
	case k.folder:
		return '/'
	}
	return 0
}

// with returns the tree with names set to entries. A zero Entry removes its name.
func (t Tree) with(changes map[string]Entry) Tree {
	type splice struct {
		key   sortKey
		entry Entry
	}
	var splices []splice
	growth := 0
	for name, entry := range changes {
		if i, ok := t.position(name); ok {
			splices = append(splices, splice{key: t.key(i)})
		}
		if entry.Exists() {
			splices = append(splices, splice{sortKey{[]byte(name), entry.IsFolder()}, entry})
			growth += len("100644 \x00") + len(name) + idSize
		}
	}
	// The sort is stable, so that the removal of a name stays before its replacement.
	slices.SortStableFunc(splices, func(a, b splice) int { return a.key.compare(b.key) })

	result := Tree{raw: make([]byte, 0, len(t.raw)+growth), starts: make([]uint32, 0, t.Len()+len(changes))}
	next := 0
	for _, s := range splices {
		at, _ := t.search(s.key)
		result.copyFrom(t, next, at)
		next = max(next, at)
		if !s.entry.Exists() {
			next++
			continue
		}
		result.starts = append(result.starts, uint32(len(result.raw)))
		result.raw = append(strconv.AppendUint(result.raw, uint64(s.entry.Mode), 8), ' ')
		result.raw = append(append(append(result.raw, s.key.name...), 0), s.entry.ID[:]...)
	}
	result.copyFrom(t, next, t.Len())
	return result
}

func (t *Tree) copyFrom(source Tree, first, end int) {
	if first >= end {
		return
	}
	shift := uint32(len(t.raw)) - source.starts[first]
	for _, start := range source.starts[first:end] {
		t.starts = append(t.starts, start+shift)
	}
	t.raw = append(t.raw, source.raw[source.start(first):source.start(end)]...)
}
