package document

import "strconv"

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
}

// Table starts a table. One inside a cell stays on its row's line.
func (w *Writer) Table() *Table {
	w.Paragraph()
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
	t.row[column] = text
}

// Continue repeats the cell above, which is merged with this one, so that the row keeps its label.
func (t *Table) Continue(column int) {
	if 0 <= column && column < len(t.above) && len(t.above[column]) <= maxLabelBytes {
		t.Set(column, t.above[column])
	}
}

// EndRow writes the row, unless it is empty.
func (t *Table) EndRow() { t.endRow("") }

// EndSheetRow writes the row after its number, as "7: a | b".
func (t *Table) EndSheetRow(number int) { t.endRow(strconv.Itoa(number) + ": ") }

func (t *Table) endRow(label string) {
	if len(t.row) > 0 {
		t.w.Text(label + t.row[0])
		for _, cell := range t.row[1:] {
			if cell == "" {
				t.w.Text(" |")
			} else {
				t.w.Text(" | ")
				t.w.Text(cell)
			}
		}
		if t.w.flat {
			t.w.Text(";")
		}
	}
	t.w.Break()
	t.row, t.above = t.above[:0], t.row
}
