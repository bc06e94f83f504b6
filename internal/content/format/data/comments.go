package data

import (
	"strings"

	"bothy.example/bothy/internal/content"
)

// anyColumn lets comments take every comment, however little it is indented.
const anyColumn = -1

// comment reads from a # to the end of its line, and returns that as a note.
func (b *builder) comment() string {
	start := b.at
	b.at = b.until(start, "\r\n")
	return strings.TrimRight(b.text[start:b.at], " \t") + "\n"
}

// trailingComment reads the comment that ends the current line, if one comes next.
func (b *builder) trailingComment() string {
	start := b.pastBlanks(b.at)
	if b.byteAt(start) != '#' {
		return ""
	}
	b.at = start
	return b.comment()
}

// notes reads all the white space and comments that come next.
func (b *builder) notes() string {
	var notes strings.Builder
	for b.at = b.pastSpace(b.at); b.peek() == '#'; b.at = b.pastSpace(b.at) {
		notes.WriteString(b.comment())
	}
	return notes.String()
}

// comments reads the comments that come next and are indented beyond a column. Each run of lines is one leaf.
func (b *builder) comments(beyond int) []part {
	var runs []part
	for b.units < content.MaxUnits {
		start := b.pastSpace(b.at)
		if !b.isComment(start, beyond) {
			break
		}
		b.at = start
		runs = append(runs, b.commentRun(beyond))
	}
	return runs
}

func (b *builder) isComment(offset, beyond int) bool {
	return b.byteAt(offset) == '#' && (beyond == anyColumn || b.column(offset) > beyond)
}

func (b *builder) commentRun(beyond int) part {
	start := b.at
	var lines strings.Builder
	for {
		lines.WriteString(b.comment())
		next := b.pastSpace(b.at)
		if !b.isComment(next, beyond) || strings.Count(b.text[b.at:next], "\n") != 1 {
			break
		}
		b.at = next
	}
	b.units++
	run := content.Leaf(content.Comment, b.text[start:b.at], strings.TrimSuffix(lines.String(), "\n"))
	return part{Span: content.Span{Start: start, Unit: run}}
}

// withTrailingComment adds the comment that follows a value on its line, if there is one.
func (b *builder) withTrailingComment(value part) part {
	if note := b.trailingComment(); note != "" {
		b.extend(value, b.at, note)
	}
	return value
}

// extend moves a unit's end forward, over text that says nothing but the note.
func (b *builder) extend(value part, end int, note string) {
	unit := *value.Unit
	added := b.text[value.End():end]
	switch {
	case len(unit.Children) > 0:
		unit.Close += added
	case !unit.Kind.IsLeaf():
		unit.Open += added
	}
	unit.Text, unit.Value = b.text[value.Start:end], note+unit.Value
	*value.Unit = *content.Sealed(unit)
}
