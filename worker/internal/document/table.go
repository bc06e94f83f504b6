package document

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
)

const (
	// MaxColumns is a spreadsheet's width. Cells beyond it are dropped.
	MaxColumns = 16384
	// maxLabelBytes keeps a long merged cell from being repeated on every row.
	maxLabelBytes = 200
)

var (
	// label matches text that nobody would add up: a date, or words whose only digits are as in "Q1".
	label = regexp.MustCompile(`^(?:(?:.* \()?\d{4}-\d\d-\d\d\)?|(?:\D*\pL\d\b)*\D*)$`)
	// startsWithWord matches "Phase 2" and "Total 500", but not "EUR 500".
	startsWithWord = regexp.MustCompile(`^\pL{4}`)
)

// Table writes each row on one line, as "a | b | c".
type Table struct {
	w          *Writer
	row, above []cell
	// hiddenColumns reaches as far as the last hidden column.
	hiddenColumns []bool
	// filled is set once the current row has a cell of its own, and started once any row has been written.
	filled, started, hiddenRow bool
}

type cell struct {
	text string
	// continued is set when text comes from a row above.
	continued bool
	// covered is what the file stores for a cell that a merged cell lies over.
	covered string
}

// Table starts a table. A table inside a cell is written on the line of the outer row.
func (w *Writer) Table() *Table {
	return &Table{w: w}
}

// Set fills a cell of the current row. Columns count from 0.
func (t *Table) Set(column int, text string) {
	text = Clean(text)
	if text != "" && 0 <= column && column < MaxColumns {
		t.put(column, cell{text: text})
		t.filled = true
	}
}

func (t *Table) put(column int, c cell) {
	for len(t.row) <= column {
		t.row = append(t.row, cell{})
	}
	t.row[column] = c
}

// Continue merges a cell with the one above it, after any Set. A label is repeated, so that every
// row has it. An amount is not, since it would be counted twice.
func (t *Table) Continue(column int) {
	if column < 0 || column >= len(t.above) || t.above[column].text == "" {
		return
	}
	merged := cell{text: t.above[column].text, continued: true}
	if column < len(t.row) && t.row[column].text != merged.text {
		merged.covered = t.row[column].text
	}
	t.put(column, merged)
}

// Cover merges a range of cells with the cell before them, after any Set. What they hold is not
// displayed, so it is dropped if it repeats the merged cell, and is otherwise marked as hidden.
func (t *Table) Cover(first, last int) {
	if first < 1 || first >= len(t.row) {
		return
	}
	anchor := first - 1
	for anchor > 0 && t.row[anchor].text == "" {
		anchor--
	}
	for column := first; column <= min(last, len(t.row)-1); column++ {
		if text := t.row[column].text; text == t.row[anchor].text {
			t.row[column] = cell{}
		} else if text != "" {
			t.row[column] = cell{covered: text}
		}
	}
}

// HideColumns marks the cells of a range of columns as hidden, from the current row on.
func (t *Table) HideColumns(first, last int) {
	for column := max(first, 0); column <= min(last, MaxColumns-1); column++ {
		for len(t.hiddenColumns) <= column {
			t.hiddenColumns = append(t.hiddenColumns, false)
		}
		t.hiddenColumns[column] = true
	}
}

// HideRow marks the current row as hidden.
func (t *Table) HideRow() { t.hiddenRow = true }

// EndRow writes the row, unless it is empty.
func (t *Table) EndRow() { t.endRow("") }

// EndSheetRow writes the row after its number, as "7: a | b".
func (t *Table) EndSheetRow(number int) { t.endRow(strconv.Itoa(number) + ": ") }

func (t *Table) endRow(start string) {
	if t.filled {
		if t.w.flat && t.started {
			t.w.line.closeMarks()
			t.w.line.text = append(bytes.TrimRight(t.w.line.text, " "), "; "...)
		}
		t.started = true
		if t.hiddenRow {
			start += "[hidden row] "
		}
		for t.row[len(t.row)-1] == (cell{}) && len(t.row) > 1 {
			t.row = t.row[:len(t.row)-1]
		}
		t.w.unstyled(start + t.shown(0))
		for column := 1; column < len(t.row); column++ {
			t.w.unstyled(" |")
			if text := t.shown(column); text != "" {
				t.w.unstyled(" ")
				t.w.unstyled(text)
			}
		}
	}
	t.w.Break()
	t.row, t.above = t.above[:0], t.row // Swap the two, to reuse their memory.
	t.filled, t.hiddenRow = false, false
}

func (t *Table) shown(column int) string {
	c := t.row[column]
	switch {
	case c.covered != "":
		return hide(c.covered)
	case c.continued && (len(c.text) > maxLabelBytes || !label.MatchString(c.text)):
		if len(c.text) <= maxLabelBytes && startsWithWord.MatchString(c.text) {
			return "[merged: " + c.text + "]"
		}
		return "[merged]"
	case column < len(t.hiddenColumns) && t.hiddenColumns[column]:
		return hide(c.text)
	}
	return c.text
}

func hide(text string) string {
	if strings.HasPrefix(text, hiddenStart) && strings.Index(text, hiddenEnd) == len(text)-1 {
		return text
	}
	return Styled(Style{Hidden: true}, text)
}
