// Package data has the adapters for JSON, YAML, TOML and Jupyter notebooks.
//
// A library decides whether a file is valid, and what its strings mean. The code here only
// finds where each value starts and ends, which those libraries do not say.
package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bothy.example/bothy/internal/content"
)

// part is a unit, with what its container needs to know about it.
type part struct {
	content.Span
	// name is a scalar's text if it could serve as an id, or the id of a map.
	name   string
	number bool
}

// slot is the place that a value fills: a member of a map, an element of an array, or a whole document.
type slot struct {
	// start is the offset of the member's key, or of the element.
	start int
	// key is empty unless the slot is a member.
	key string
	// notes are the comments, anchors and tags around the value. Each is ended by a newline.
	notes string
	depth int
}

// scalar is what a leaf says.
type scalar struct {
	value, name string
	number      bool
}

// stringScalar marks a string with a quote, so that "1" differs from 1.
func stringScalar(decoded string) scalar {
	value := `"` + decoded
	return scalar{value: value, name: value[1:]}
}

func numberScalar(spelling string) scalar {
	return scalar{value: spelling, name: spelling, number: true}
}

// memberKey gives each decoded key a Key of its own that is not empty.
func memberKey(decoded string) string {
	if decoded == "" || decoded[0] == '"' {
		return strconv.Quote(decoded)
	}
	return decoded
}

// builder makes the units of one file, and keeps to the limits on their number and depth.
type builder struct {
	cursor
	units int
}

func newBuilder(text string) builder { return builder{cursor: newCursor(text)} }

// admit is called before each value is read.
func (b *builder) admit(s slot) error {
	if b.units >= content.MaxUnits || s.depth >= content.MaxDepth {
		return content.ErrTooComplex
	}
	return nil
}

// leaf makes a Scalar that ends at the cursor.
func (b *builder) leaf(s slot, says scalar) part {
	b.units++
	unit := content.Sealed(content.Unit{
		Kind: content.Scalar, Key: s.key, Unique: s.key != "", Text: b.text[s.start:b.at], Value: s.notes + says.value,
	})
	return part{content.Span{Start: s.start, Unit: unit}, says.name, says.number}
}

// container makes a Map or an Array that ends at the cursor. An Array of numbers becomes a Tuple.
func (b *builder) container(s slot, unit content.Unit, children []part) (part, error) {
	b.units++
	unit.Key, unit.Unique, unit.Value = s.key, s.key != "", s.notes
	var name string
	if unit.Kind == content.Map {
		twice := repeatedKey(children)
		if twice != nil {
			return part{}, b.errorAt(twice.Start, fmt.Sprintf("the key %q is there twice", twice.Unit.Key))
		}
		name = idOf(children)
	} else {
		keyElements(children)
	}
	if unit.Kind == content.Array && onlyNumbers(children) {
		unit.Kind = content.Tuple
	}
	spans := make([]content.Span, len(children))
	for i, child := range children {
		spans[i] = child.Span
	}
	return part{Span: content.Container(unit, b.text, s.start, b.at, spans), name: name}, nil
}

// document makes the root of the tree.
func (b *builder) document(notes, joint string, values ...part) (*content.Unit, error) {
	if b.units >= content.MaxUnits {
		return nil, content.ErrTooComplex
	}
	if len(values) == 1 {
		// A file's only value is the same value whatever its id is.
		values[0].name = ""
	}
	b.at = len(b.text)
	root, err := b.container(slot{notes: notes}, content.Unit{Kind: content.Document, Joint: joint}, values)
	return root.Unit, err
}

// repeatedKey returns the first child that has the Key of an earlier one, or nil.
func repeatedKey(children []part) *part {
	seen := make(map[string]bool, len(children))
	for i, child := range children {
		if child.Unit.Key != "" && seen[child.Unit.Key] {
			return &children[i]
		}
		seen[child.Unit.Key] = true
	}
	return nil
}

// idOf returns the value of the member that best identifies a map, if it has one.
func idOf(members []part) string {
	names := []string{"id", "_id", "key", "uuid", "slug", "name"}
	best, id := len(names), ""
	for _, member := range members {
		if member.name == "" || member.Unit.Kind != content.Scalar {
			continue
		}
		rank := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, member.Unit.Key) })
		// Of "id" and "ID", the choice must not depend on which comes first.
		if rank >= 0 && (rank < best || rank == best && member.name < id) {
			best, id = rank, member.name
		}
	}
	return id
}

// keyElements gives the maps in an array their ids as keys.
func keyElements(elements []part) {
	keyed, all := false, true
	for _, element := range elements {
		switch {
		case element.Unit.Kind == content.Map && element.name != "":
			keyed = true
			element.Unit.Key = element.name
			*element.Unit = *content.Sealed(*element.Unit)
		case element.Unit.Kind != content.Comment:
			all = false
		}
	}
	if keyed && all && repeatedKey(elements) == nil {
		for _, element := range elements {
			element.Unit.Unique = element.Unit.Key != ""
		}
	}
}

func onlyNumbers(elements []part) bool {
	found := false
	for _, element := range elements {
		if !element.number && element.Unit.Kind != content.Comment {
			return false
		}
		found = found || element.number
	}
	return found
}

// whole is the tree of a valid file that cannot be split safely. Any two changes to it are a conflict.
func whole(text string) (*content.Unit, error) {
	b := newBuilder(text)
	b.at = len(text)
	return b.document("", "", b.leaf(slot{}, scalar{value: text}))
}
