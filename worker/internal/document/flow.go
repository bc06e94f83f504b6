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
	Style Style
	w     *Writer
	table *Table
	line  Line
	// cells holds the current row, and edges where the table's columns end.
	cells []string
	edges []int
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
	if len(f.cells) > 0 {
		f.endRow(Row{})
	}
	f.edges = nil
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
func (f *Flow) EndCell() { f.cells = append(f.cells, f.take()) }

// Row describes the cells of a row.
type Row struct {
	// Edges holds where each cell ends, in twentieths of a point.
	Edges []int
	// Above and Before list the cells that are merged with the cell above, or with the cell before.
	Above, Before []int
}

// EndRow ends a row.
func (f *Flow) EndRow(row Row) {
	f.EndCell()
	f.endRow(row)
}

func (f *Flow) endRow(row Row) {
	columns := f.columns(row.Edges)
	column := func(cell int) int {
		if cell < len(columns) {
			return columns[cell]
		}
		return cell
	}
	for cell, text := range f.cells {
		f.table.Set(column(cell), text)
	}
	for _, cell := range row.Above {
		f.table.Continue(column(cell))
	}
	for _, cell := range row.Before {
		f.table.Cover(column(cell), column(cell))
	}
	f.table.EndRow()
	f.cells = f.cells[:0]
}

// columns returns the column in which each cell starts, and then the one after the row. A cell that
// spans columns is stored only as a wider one. If the row does not fit the columns of the rows
// above, the result is nil, and its cells become the table's columns.
func (f *Flow) columns(edges []int) []int {
	const tolerance = 20
	columns := []int{0}
	for _, edge := range edges {
		last, _ := slices.BinarySearch(f.edges, edge-tolerance)
		if last == len(f.edges) || f.edges[last] > edge+tolerance || last < columns[len(columns)-1] || len(f.cells) > len(edges)+1 {
			f.edges = slices.Clone(edges)
			return nil
		}
		columns = append(columns, last+1)
	}
	return columns
}

// Close writes what is left.
func (f *Flow) Close() { f.EndParagraph(false) }

func (f *Flow) take() string {
	f.separator = ""
	return f.line.Take()
}
