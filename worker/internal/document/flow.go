package document

import (
	"cmp"
	"slices"
	"strings"
)

// Flow writes text for formats such as RTF, where a reader learns that text was a table cell only
// from the mark that ends it.
type Flow struct {
	Baseline
	w      *Writer
	table  *Table
	text   []byte
	column int
	// separator is inserted before any further text in the current cell.
	separator string
}

// Flow starts a run of paragraphs and tables. It must be closed.
func (w *Writer) Flow() *Flow { return &Flow{w: w, table: w.Table()} }

// Text continues the current paragraph or cell.
func (f *Flow) Text(text string) {
	if text != "" {
		f.text = f.Append(append(f.text, f.separator...), text)
		f.separator = ""
	}
}

// Rune continues the current paragraph or cell.
func (f *Flow) Rune(r rune) { f.Text(string(r)) }

// Len is the size of the current paragraph or cell.
func (f *Flow) Len() int { return len(f.text) + len(f.separator) }

// Insert inserts text at an offset that Len returned.
func (f *Flow) Insert(offset int, text string) {
	offset = min(offset, len(f.text))
	f.text = slices.Insert(f.text, offset, []byte(text)...)
}

// EndParagraph ends a paragraph, and starts a new line at each line feed in it. Inside a table it
// only adds a space.
func (f *Flow) EndParagraph(inTable bool) {
	if inTable {
		f.join(cmp.Or(f.separator, " "))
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

func (f *Flow) join(separator string) {
	if len(f.text) > 0 {
		f.separator = separator
	}
}

// EndCell ends a cell.
func (f *Flow) EndCell() {
	f.table.Set(f.column, f.take())
	f.column++
}

// EndRow ends a row. The cells in the continued columns are merged with the cells above them.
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
	f.text = f.text[:0]
	f.separator = ""
	return text
}
