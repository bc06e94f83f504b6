package document

import (
	"bytes"
	"strconv"
)

const (
	// MaxColumns is a spreadsheet's width. Cells beyond it are dropped.
	MaxColumns = 16384
	// maxLabelBytes keeps a long merged cell from being repeated on every row.
	maxLabelBytes = 200
)

// Table writes each row on one line, as "a | b | c".
type Table struct {
	w          *Writer
	row, above []string
	// filled is set once the current row has a cell that was not copied from above. started is set
	// once any row has been written.
	filled, started bool
}

// Table starts a table. A table inside a cell is written on the line of the outer row.
func (w *Writer) Table() *Table {
	return &Table{w: w}
}

// Set fills a cell of the current row. Columns count from 0.
func (t *Table) Set(column int, text string) {
	text = Clean(text)
	if text == "" || column < 0 || column >= MaxColumns {
		return
	}
	for len(t.row) <= column {
		t.row = append(t.row, "")
	}
	t.row[column] = text
	t.filled = true
}

// Continue copies the cell above into a vertically merged cell, so that every row has its label.
func (t *Table) Continue(column int) {
	isEmpty := column >= len(t.row) || column >= 0 && t.row[column] == ""
	if isEmpty && column < len(t.above) && len(t.above[column]) <= maxLabelBytes {
		filled := t.filled
		t.Set(column, t.above[column])
		t.filled = filled
	}
}

// EndRow writes the row, unless it is empty.
func (t *Table) EndRow() { t.endRow("") }

// EndSheetRow writes the row after its number, as "7: a | b".
func (t *Table) EndSheetRow(number int) { t.endRow(strconv.Itoa(number) + ": ") }

func (t *Table) endRow(label string) {
	if t.filled {
		if t.w.flat && t.started {
			t.w.line = append(bytes.TrimRight(t.w.line, " "), "; "...)
		}
		t.started = true
		t.w.Text(label + t.row[0])
		for _, cell := range t.row[1:] {
			if cell == "" {
				t.w.Text(" |")
			} else {
				t.w.Text(" | ")
				t.w.Text(cell)
			}
		}
	}
	t.w.Break()
	t.row, t.above = t.above[:0], t.row // Swap the two, to reuse their memory.
	t.filled = false
}
