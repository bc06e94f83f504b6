package document

import "strings"

// Flow serves formats such as RTF, where text is known to be a cell only from the mark that ends it.
type Flow struct {
	w      *Writer
	table  *Table
	text   strings.Builder
	column int
}

// Flow starts a run of paragraphs and tables. It must be closed.
func (w *Writer) Flow() *Flow { return &Flow{w: w, table: w.Table()} }

// Text continues the current paragraph or cell.
func (f *Flow) Text(text string) { f.text.WriteString(text) }

// Rune continues the current paragraph or cell.
func (f *Flow) Rune(r rune) { f.text.WriteRune(r) }

// Len is the size of the current paragraph or cell.
func (f *Flow) Len() int { return f.text.Len() }

// Insert puts text at an offset that Len gave.
func (f *Flow) Insert(offset int, text string) {
	all := f.take()
	offset = min(offset, len(all))
	f.Text(all[:offset] + text + all[offset:])
}

// EndParagraph ends a paragraph, which in a table only separates words. Line feeds in it break its lines.
func (f *Flow) EndParagraph(inTable bool) {
	if inTable {
		f.Rune(' ')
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
	defer f.text.Reset()
	return f.text.String()
}
