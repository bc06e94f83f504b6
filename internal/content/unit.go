// Package content sees a text file as people do: as a tree of sections, sentences, list items,
// rows, cells and keys. It also holds the one matcher, which says which units of two versions
// are the same. Merge, undo and blame are built on both.
//
// The adapters that make the trees are in the packages below format.
package content

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// An adapter refuses a file that is past one of these limits, and the file then merges by lines.
const (
	MaxUnits = 400_000
	MaxDepth = 100
)

// ErrTooComplex is an adapter's error for a file that is past MaxUnits or MaxDepth.
var ErrTooComplex = errors.New("the file has too many parts, or they are nested too deeply")

// ID names a unit through all the versions of a file.
type ID uint64

// Unit is one part of a file. A container's Text is its Open, then its Children with the
// Gaps between them, then its Close. So a tree holds every byte of its file, and a merge can
// splice its result from the inputs' bytes.
//
// An adapter makes units with Leaf, Container or Sealed. Once Inherit has labelled a tree, its
// units never change, and the trees of later versions share them.
type Unit struct {
	Kind Kind
	// OwnLine marks a sentence that is ended by its line's end, and not by punctuation.
	OwnLine bool
	// Unique means that no sibling may have the same Key.
	Unique bool
	// Header marks the rows of a table that stand above its data.
	Header bool
	// Level is the level of a section's heading.
	Level int

	// Key is what the file itself calls the unit: a map's key, a row's id, a cell's column or a section's heading.
	Key string
	// Text is the unit's bytes. For a member of a map, they include its key.
	Text string
	// Value is what the unit itself says, without its quoting, spacing and wrapping. A unit whose
	// Value is unchanged has not been edited. For a container it is usually empty, and otherwise
	// holds what Open and Close say beyond layout, such as a comment.
	Value string

	Open, Close string
	Children    []*Unit
	Gaps        []string
	// Joint is the gap to put between two children if no version shows a suitable one.
	Joint string
	// Columns are the keys of a table's cells, in the file's order.
	Columns []string

	// Sum is a hash of the Kind, Key and Value of the unit and of all the units in it.
	Sum uint64

	// ID, Origin and Replaces are set by Inherit.
	ID ID
	// Origin is the version that wrote a leaf's Value. For a container, it is the version that
	// created it, or that changed it so much that it may no longer be the same thing.
	Origin int64
	// Replaces lists earlier units that this one may have taken the place of, although it is not certainly one of them.
	Replaces []ID
}

// Leaf makes a unit that has no parts and no key.
func Leaf(kind Kind, text, value string) *Unit {
	return Sealed(Unit{Kind: kind, Text: text, Value: value})
}

// Span is a unit and the offset at which it starts in its file.
type Span struct {
	Start int
	Unit  *Unit
}

// End is the offset just after the unit.
func (s Span) End() int { return s.Start + len(s.Unit.Text) }

// Container completes a unit that covers source[start:end], given its children in order. It
// sets Text, Open, Children, Gaps, Close and Sum. Without children, all the text is Open.
func Container(unit Unit, source string, start, end int, children []Span) Span {
	unit.Text, unit.Open = source[start:end], source[start:end]
	if len(children) > 0 {
		unit.Open = source[start:children[0].Start]
		unit.Close = source[children[len(children)-1].End():end]
		unit.Children = make([]*Unit, len(children))
		unit.Gaps = make([]string, len(children)-1)
	}
	for i, child := range children {
		unit.Children[i] = child.Unit
		if i > 0 {
			unit.Gaps[i-1] = source[children[i-1].End():child.Start]
		}
	}
	return Span{start, Sealed(unit)}
}

// Joined completes a container whose Open, Children, Gaps and Close are set. It sets Text and Sum.
func Joined(unit Unit) *Unit {
	size := len(unit.Open) + len(unit.Close)
	for _, child := range unit.Children {
		size += len(child.Text) + 2
	}
	var text strings.Builder
	text.Grow(size)
	text.WriteString(unit.Open)
	for i, child := range unit.Children {
		if i > 0 {
			text.WriteString(unit.Gaps[i-1])
		}
		text.WriteString(child.Text)
	}
	text.WriteString(unit.Close)
	unit.Text = text.String()
	return Sealed(unit)
}

// Sealed sets a unit's Sum.
func Sealed(unit Unit) *Unit {
	if unit.Kind == Output || unit.Kind == Cell && unit.Value == "" {
		// Running a notebook edits nothing, and an empty cell says no more than a missing one.
		unit.Sum = 0
		return &unit
	}
	key := unit.Key
	if unit.Kind == Row {
		// Whether a row has an id depends on the other rows.
		key = ""
	}
	unit.Sum = mix(mix(uint64(unit.Kind)<<8|uint64(unit.Level), xxhash.Sum64String(key)), unit.bodySum(nil))
	return &unit
}

// bodySum hashes what a unit says apart from its Key, and leaves out the children that skip accepts.
func (u *Unit) bodySum(skip func(child *Unit) bool) uint64 {
	var children uint64
	for _, child := range u.Children {
		switch {
		case child.Sum == 0, skip != nil && skip(child):
		case u.Kind.Unordered():
			children += child.Sum
		default:
			children = mix(children, child.Sum)
		}
	}
	return mix(xxhash.Sum64String(u.Value), children)
}

func mix(a, b uint64) uint64 {
	var both [16]byte
	binary.LittleEndian.PutUint64(both[:], a)
	binary.LittleEndian.PutUint64(both[8:], b)
	return xxhash.Sum64(both[:])
}

// Child returns the first child that has a key, or nil. The unit may be nil.
func (u *Unit) Child(key string) *Unit {
	if u == nil {
		return nil
	}
	for _, child := range u.Children {
		if child.Key == key {
			return child
		}
	}
	return nil
}

// Walk visits a unit and then, if visit returns true, the units in it. It gives each one's offset from the start of the first.
func (u *Unit) Walk(visit func(unit *Unit, offset int) bool) { u.walk(0, visit) }

func (u *Unit) walk(offset int, visit func(*Unit, int) bool) {
	if !visit(u, offset) {
		return
	}
	offset += len(u.Open)
	for i, child := range u.Children {
		if i > 0 {
			offset += len(u.Gaps[i-1])
		}
		child.walk(offset, visit)
		offset += len(child.Text)
	}
}

// RepeatedKeys counts the units that have the key of a sibling, although they must not.
func RepeatedKeys(root *Unit) (repeats int) {
	root.Walk(func(unit *Unit, _ int) bool {
		if unit.Kind == Row || len(unit.Children) == 0 {
			return false
		}
		var seen map[string]bool
		for _, child := range unit.Children {
			if !child.Unique {
				continue
			} else if seen == nil {
				seen = make(map[string]bool, len(unit.Children))
			} else if seen[child.Key] {
				repeats++
			}
			seen[child.Key] = true
		}
		return true
	})
	return repeats
}
