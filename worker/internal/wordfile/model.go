// Package wordfile merges, edits, compares and blames Word files.
//
// A file is read into blocks and pieces, which say the same whichever program saved it (read.go, inline.go).
// Notes, comments, drawings, sections and headers are annexes, which get the same id in every version (link.go).
// The text is matched and merged as trees of package content (label.go, story.go), and formatting and anchors
// then follow their words (blend.go). The result is written into the package of one side, the host, with what
// it needs from the other side, the donor (write.go).
package wordfile

import (
	"iter"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// source is a part of one version.
type source struct {
	doc  *document
	part string
}

// node is an element, and the part that gives meaning to the ids in it.
type node struct {
	*source
	element *etree.Element
}

func (n node) at(element *etree.Element) node { return node{n.source, element} }

type blockKind uint8

const (
	// A story is the body, a note, a comment, a header or a text box. It holds paragraphs and tables, as a cell does.
	storyBlock blockKind = iota
	paragraphBlock
	tableBlock
	rowBlock
	cellBlock
	// A breakBlock is a section break, which a file stores in the paragraph before it.
	breakBlock
	// An opaqueBlock is anything else, such as an imported web page. It has one piece.
	opaqueBlock
)

type block struct {
	node
	kind blockKind
	// wraps are the content controls around it, from the outside in.
	wraps    []*wrapper
	format   *format
	pieces   []piece
	children []*block
	// extra is a table's grid, or a row's exceptions to the table's formatting.
	extra node
	// rebuilt means that the element does not hold exactly what the block does.
	rebuilt bool
	// attached marks a break that shares a paragraph with text, and a table that directly follows another.
	attached bool

	position
	cache struct {
		sentences []*sentence
		print     uint64
	}
}

// position says where a block is, for people.
type position struct {
	// line is the number of its paragraph or row in its story.
	line int
	// table is the line on which its table starts, or 0.
	table int
	// heading is the one above it, and within names its annex and its cell.
	heading, within string
}

// wrapper is an element around blocks or pieces: a link, a tracked change, a simple field or a content control.
type wrapper struct {
	node
	// link is a link's address.
	link string
}

type pieceKind uint8

const (
	// letters are text. A tab or a line break has an element too.
	letters pieceKind = iota
	// An object stands in the text as a word does: a picture, an equation or a note's reference.
	object
	// glue is invisible and belongs to the text around it, as a field's code does.
	glue
	// A mark is invisible and only anchored in the text: an end of a bookmark or a comment, or a floating drawing.
	mark
)

type piece struct {
	node
	kind pieceKind
	text string
	// format is nil for a piece that is not in a run.
	format *format
	wraps  []*wrapper
	annex  *annex
	// fields are the fields that it is in, from the outside in. Opens means that it starts the last of them.
	fields []*field
	opens  bool
	// name tells a mark without an annex from all others.
	name string
}

func (p piece) isVisible() bool { return p.kind == letters || p.kind == object }

func (p piece) isEdited() bool { return p.annex != nil && p.annex.edited }

// markKey names a mark in all versions.
func (p piece) markKey() string {
	switch {
	case p.annex == nil:
		return p.element.Tag + " " + p.name
	case p.annex.kind == comment:
		return p.element.Tag + " " + p.annex.id
	}
	return p.annex.id
}

// The ways in which a piece can be a tracked change.
const (
	inserted = "+"
	deleted  = "-"
)

func (p piece) tracked() (how string) {
	for _, around := range p.wraps {
		switch around.element.Tag {
		case "del", "moveFrom":
			return deleted
		case "ins", "moveTo":
			how = inserted
		}
	}
	return how
}

func (p piece) link() string {
	for _, around := range p.wraps {
		if around.link != "" {
			return around.link
		}
	}
	for _, in := range p.fields {
		if in.link != "" {
			return in.link
		}
	}
	return ""
}

// walk yields a block and all the blocks in it, but not those of annexes.
func (b *block) walk() iter.Seq[*block] {
	return func(yield func(*block) bool) { b.visit(yield) }
}

func (b *block) visit(yield func(*block) bool) bool {
	return yield(b) && !slices.ContainsFunc(b.children, func(child *block) bool { return !child.visit(yield) })
}

func (b *block) allPieces() (pieces []piece) {
	for each := range b.walk() {
		pieces = append(pieces, each.pieces...)
	}
	return pieces
}

// changed returns a copy to give other content to.
func (b *block) changed() *block {
	return &block{node: b.node, kind: b.kind, wraps: b.wraps, format: b.format, pieces: b.pieces, children: b.children,
		extra: b.extra, rebuilt: true, attached: b.attached, position: b.position}
}

// listed reports whether a word is in a list of words.
func listed(list, word string) bool {
	for each := range strings.FieldsSeq(list) {
		if each == word {
			return true
		}
	}
	return false
}
