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
	// filled is set once the row has a cell of its own, and started once a row is written.
	filled, started bool
}

// Table starts a table. One inside a cell stays on its row's line.
func (w *Writer) Table() *Table {
	return &Table{w: w}
}

// Set fills a cell of the current row. Columns count from 0.
func (t *Table) Set(column int, text string) {
	if text = Clean(text); text == "" || column < 0 || column >= MaxColumns {
		return
	}
	for len(t.row) <= column {
		t.row = append(t.row, "")
	}
	t.row[column], t.filled = text, true
}

// Continue repeats the cell above, which is merged with this one, so that the row keeps its label.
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
	t.row, t.above, t.filled = t.above[:0], t.row, false
}
