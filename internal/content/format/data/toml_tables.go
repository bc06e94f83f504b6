package data

import (
	"fmt"
	"slices"

	"bothy.example/bothy/internal/content"
)

// header is a line such as [a.b] or [[a.b]], with the comment lines directly above it.
type header struct {
	start, end int
	path       []string
	notes      string
	isElement  bool
}

// tableArray is what is known of an array of tables, whose elements need not all be together.
type tableArray struct {
	runs int
	ids  map[string]bool
}

// nextHeader returns the header that comes next, if one does, and leaves the cursor where it is.
func (r *tomlReader) nextHeader() (h header, found bool) {
	defer func(at int) { r.at = at }(r.at)
	r.at = r.pastSpace(r.at)
	h.start = r.at
	for r.peek() == '#' {
		r.comment()
		r.take("\r")
		r.take("\n")
		r.at = r.pastBlanks(r.at)
	}
	if r.peek() != '[' {
		return header{}, false
	}
	r.at = h.start
	h.notes = r.notes()
	r.take("[")
	h.isElement = r.take("[")
	h.path = r.path()
	r.take("]")
	r.take("]")
	h.notes += r.trailingComment()
	h.end = r.at
	return h, true
}

// table reads what follows a header: keys and comments, and then the tables under its path.
func (r *tomlReader) table(s slot, path []string) (part, error) {
	children, err := r.body(s.depth + 1)
	if err != nil {
		return part{}, err
	}
	unit := content.Unit{Kind: content.Map, Joint: r.newline}
	if path != nil {
		unit.Level = 1
	}
	for {
		h, found := r.nextHeader()
		if !found || len(h.path) <= len(path) || !slices.Equal(h.path[:len(path)], path) {
			return r.container(s, unit, children)
		}
		child, err := r.subtable(h, len(path), s.depth+1)
		if err != nil {
			return part{}, err
		}
		children = append(children, child)
	}
}

// body reads keys and comments up to the next header.
func (r *tomlReader) body(depth int) ([]part, error) {
	var children []part
	for {
		s := slot{start: r.pastSpace(r.at), depth: depth}
		if _, found := r.nextHeader(); found || s.start == len(r.text) {
			return children, nil
		}
		if err := r.admit(s); err != nil {
			return nil, err
		}
		r.at = s.start
		if r.peek() == '#' {
			children = append(children, r.commentRun(anyColumn))
			continue
		}
		member, err := r.member(s)
		if err != nil {
			return nil, err
		}
		children = append(children, r.withTrailingComment(member))
	}
}

// subtable reads a table or an array of tables. The first names of its path, as many as shared, are its parent's.
//
// Its Key is its whole path in brackets, because its text means the same under any parent, and a member's does not.
func (r *tomlReader) subtable(h header, shared, depth int) (part, error) {
	if len(h.path) >= content.MaxDepth {
		return part{}, content.ErrTooComplex
	}
	for length := shared + 1; length < len(h.path) && len(r.arrays) > 0; length++ {
		r.detached = r.detached || r.arrays[dotted(h.path[:length])] != nil
	}
	if h.isElement {
		return r.elements(h, depth)
	}
	return r.headed(h, slot{key: "[" + dotted(h.path) + "]", depth: depth})
}

// headed reads a header and its table.
func (r *tomlReader) headed(h header, s slot) (part, error) {
	if err := r.admit(s); err != nil {
		return part{}, err
	}
	if err := r.countKeys(len(h.path)); err != nil {
		return part{}, err
	}
	s.start, s.notes, r.at = h.start, h.notes, h.end
	return r.table(s, h.path)
}

// elements reads as many elements of an array of tables as are together.
func (r *tomlReader) elements(first header, depth int) (part, error) {
	name, outer, keys := dotted(first.path), r.arrays, r.keys
	var elements []part
	for h, found := first, true; found && h.isElement && slices.Equal(h.path, first.path); h, found = r.nextHeader() {
		// Each element has keys and arrays of its own.
		r.arrays, r.keys = map[string]*tableArray{}, keys
		element, err := r.headed(h, slot{depth: depth + 1})
		if err != nil {
			return part{}, err
		}
		elements = append(elements, element)
	}
	r.arrays = outer
	if outer[name] == nil {
		outer[name] = &tableArray{ids: map[string]bool{}}
	}
	s := outer[name].addRun(name, elements)
	s.start = first.start
	return r.container(s, content.Unit{Kind: content.Array, Level: 1, Joint: r.newline + r.newline}, elements)
}

// addRun returns the slot for some elements that are together.
//
// Only its number tells a later run from the first. A merge that renumbers the runs, or that puts
// one id into two of them, reads back with another Key or Value, and so is a conflict.
func (a *tableArray) addRun(name string, elements []part) slot {
	s := slot{key: "[[" + name + "]]"}
	a.runs++
	if a.runs > 1 {
		s.key += fmt.Sprintf(" (%d)", a.runs)
	}
	if slices.ContainsFunc(elements, func(element part) bool { return element.name != "" && a.ids[element.name] }) {
		s.notes = "repeats an id\n"
	}
	for _, element := range elements {
		a.ids[element.name] = true
	}
	return s
}
