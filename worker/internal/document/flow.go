package document

import (
	"cmp"
	"slices"
	"strings"
)

// Flow serves formats such as RTF, where text is known to be a cell only from the mark that ends it.
type Flow struct {
	Baseline
	w      *Writer
	table  *Table
	text   []byte
	column int
	// joint separates what is in the cell from any text that follows it.
	joint string
}

// Flow starts a run of paragraphs and tables. It must be closed.
func (w *Writer) Flow() *Flow { return &Flow{w: w, table: w.Table()} }

// Text continues the current paragraph or cell.
func (f *Flow) Text(text string) {
	if text != "" {
		f.text = f.Append(append(f.text, f.joint...), text)
		f.joint = ""
	}
}

// Rune continues the current paragraph or cell.
func (f *Flow) Rune(r rune) { f.Text(string(r)) }

// Len is the size of the current paragraph or cell.
func (f *Flow) Len() int { return len(f.text) + len(f.joint) }

// Insert puts text at an offset that Len gave.
func (f *Flow) Insert(offset int, text string) {
	offset = min(offset, len(f.text))
	f.text = slices.Insert(f.text, offset, []byte(text)...)
}

// EndParagraph ends a paragraph, which in a table only separates words. Line feeds in it break its lines.
func (f *Flow) EndParagraph(inTable bool) {
	if inTable {
		f.join(cmp.Or(f.joint, " "))
		return
	}
	if f.column > 0 {
		f.endRow(nil)
	}
	for line := range strings.SplitSeq(f.take(), "\n") {
		f.w.Text(line)
		f.w.Break()
	}
}

// EndInnerCell ends a cell of a table that is itself in a cell.
func (f *Flow) EndInnerCell() { f.join(" | ") }

// EndInnerRow ends a row of a table that is itself in a cell.
func (f *Flow) EndInnerRow() { f.join("; ") }

func (f *Flow) join(joint string) {
	if len(f.text) > 0 {
		f.joint = joint
	}
}

// EndCell ends a cell.
func (f *Flow) EndCell() {
	f.table.Set(f.column, f.take())
	f.column++
}

// EndRow ends a row, whose given columns are merged with the cells above.
func (f *Flow) EndRow(continued []int) {
	f.EndCell()
	f.endRow(continued)
}

func (f *Flow) endRow(continued []int) {
	for _, column := range continued {
		f.table.Continue(column)
	}
	f.table.EndRow()
	f.column = 0
}

// Close writes what is left.
func (f *Flow) Close() { f.EndParagraph(false) }

func (f *Flow) take() string {
	text := string(f.text)
	f.text, f.joint = f.text[:0], ""
	return text
}
