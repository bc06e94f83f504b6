package document

import (
	"cmp"
	"slices"
	"strings"
)

// Flow writes text for formats such as RTF, where a reader learns that text was a table cell only
// from the mark that ends it.
type Flow struct {
	// Style is the style of the text that follows.
	Style  Style
	w      *Writer
	table  *Table
	line   Line
	column int
	// separator is inserted before any further text in the current cell.
	separator string
}

// Flow starts a run of paragraphs and tables. It must be closed.
func (w *Writer) Flow() *Flow { return &Flow{w: w, table: w.Table()} }

// Text continues the current paragraph or cell.
func (f *Flow) Text(text string) {
	if text != "" {
		f.line.text = append(f.line.text, f.separator...)
		f.line.Style = f.Style
		f.line.Add(text)
		f.separator = ""
	}
}

// Rune continues the current paragraph or cell.
func (f *Flow) Rune(r rune) { f.Text(string(r)) }

// Len is the size of the current paragraph or cell.
func (f *Flow) Len() int { return f.line.Len() + len(f.separator) }

// Insert inserts text at an offset that Len returned.
func (f *Flow) Insert(offset int, text string) {
	f.line.text = slices.Insert(f.line.text, min(offset, f.line.Len()), []byte(text)...)
}

// EndParagraph ends a paragraph, and starts a new line at each line feed in it. Inside a table it
// only adds a space.
func (f *Flow) EndParagraph(inTable bool) {
	if inTable {
		f.join(cmp.Or(f.separator, " "))
		return
	}
	if f.column > 0 {
		f.endRow(Merges{})
	}
	for line := range strings.SplitSeq(f.take(), "\n") {
		f.w.unstyled(line)
		f.w.Break()
	}
}

// EndInnerCell ends a cell of a table that is itself in a cell.
func (f *Flow) EndInnerCell() { f.join(" | ") }

// EndInnerRow ends a row of a table that is itself in a cell.
func (f *Flow) EndInnerRow() { f.join("; ") }

func (f *Flow) join(separator string) {
	if f.line.Len() > 0 {
		f.line.closeMarks()
		f.separator = separator
	}
}

// EndCell ends a cell.
func (f *Flow) EndCell() {
	f.table.Set(f.column, f.take())
	f.column++
}

// Merges lists the columns of a row whose cells are merged with the cell above, or with the cell before.
type Merges struct{ Above, Before []int }

// EndRow ends a row.
func (f *Flow) EndRow(merges Merges) {
	f.EndCell()
	f.endRow(merges)
}

func (f *Flow) endRow(merges Merges) {
	for _, column := range merges.Above {
		f.table.Continue(column)
	}
	for _, column := range merges.Before {
		f.table.Cover(column, column)
	}
	f.table.EndRow()
	f.column = 0
}

// Close writes what is left.
func (f *Flow) Close() { f.EndParagraph(false) }

func (f *Flow) take() string {
	f.separator = ""
	return f.line.Take()
}
