package delta

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"bothy.example/bothy/worker/internal/workbook/axis"
	"bothy.example/bothy/worker/internal/workbook/book"
)

// align pairs the rows and the columns. Each needs the other, so it starts from a guess at the columns by all that they hold.
func (s *Sheet) align() {
	guess := axis.Align(columnsOf(s.Before, nil), columnsOf(s.After, nil), axis.Columns)
	s.alignRows(guess)
	if guess.Map != nil || len(guess.Doubtful) > 0 {
		inPlace := Sheet{Before: s.Before, After: s.After}
		inPlace.alignRows(axis.Alignment{})
		if inPlace.differences() <= s.differences() {
			s.Rows, s.RowsBack = inPlace.Rows, inPlace.RowsBack
		}
		s.alignRows(axis.Align(columnsOf(s.Before, s.Rows.At), columnsOf(s.After, keptBy(s.RowsBack)), axis.Columns))
	}
	if s.Rows.Map != nil && s.hasColumnThatStayed() {
		for row := range len(s.Before.Rows) {
			s.Rows.Doubtful[row] = s.Rows.Doubtful[row] || s.Rows.At(row) != row
		}
	}
}

func (s *Sheet) alignRows(columns axis.Alignment) {
	s.Columns, s.ColumnsBack = columns, columns.Inverse()
	s.Rows = axis.Align(rowsOf(s.Before, s.Columns.At), rowsOf(s.After, keptBy(s.ColumnsBack)), axis.Rows)
	s.RowsBack = s.Rows.Inverse()
}

// keptBy leaves a later version's lines in place, except for the new ones.
func keptBy(back *axis.Map) func(int) int {
	return func(line int) int {
		if back.At(line) == axis.Gone {
			return axis.Gone
		}
		return line
	}
}

func areAlike(a, b *book.Cell) bool {
	return a.HasContent() == b.HasContent() && (!a.HasContent() || TokenOf(a) == TokenOf(b))
}

// differences counts the cells that someone must have typed, if the alignment is right.
func (s *Sheet) differences() (count int) {
	for before, after := range s.Cells() {
		if after.Exists() && !areAlike(before.Cell, after.Cell) {
			count++
		}
	}
	return count + len(s.Rows.Moved) + len(s.Columns.Moved)
}

// hasColumnThatStayed reports whether only some of the columns followed the rows, as when one of two tables side by side is sorted.
func (s *Sheet) hasColumnThatStayed() bool {
	stayed := map[int]int{}
	for row, c := range s.Before.Cells() {
		column := s.Columns.At(c.Column)
		// The numbers at the start of the rows may only count them.
		isCounter := c.Kind == book.Number && c == s.Before.Rows[row].First()
		if !c.HasContent() || c.Formula != "" || isCounter || column == axis.Gone || s.Rows.At(row) == axis.Gone {
			continue
		}
		switch inPlace, followed := areAlike(c, s.After.Row(row).Cell(column)), areAlike(c, s.After.Row(s.Rows.At(row)).Cell(column)); {
		case inPlace && !followed:
			stayed[column]++
		case followed && !inPlace:
			stayed[column]--
		}
	}
	for _, count := range stayed {
		if count > 0 {
			return true
		}
	}
	return false
}

// placed ties a token to a line of the other direction. An odd factor spreads the line's number over all the bits.
func placed(c *book.Cell, line int) axis.Token {
	token := TokenOf(c)
	token.Hash *= 2*uint64(line) + 1
	return token
}

// columnsOf ties each cell to its row in the later version, unless laterRow is nil.
func columnsOf(sheet *book.Sheet, laterRow func(int) int) (columns []axis.Line) {
	for row, c := range sheet.Cells() {
		if !c.HasContent() {
			continue
		}
		columns = append(columns, make([]axis.Line, max(c.Column+1-len(columns), 0))...)
		if laterRow == nil {
			columns[c.Column] = append(columns[c.Column], TokenOf(c))
		} else if later := laterRow(row); later != axis.Gone {
			columns[c.Column] = append(columns[c.Column], placed(c, later))
		}
	}
	return columns
}

func rowsOf(sheet *book.Sheet, laterColumn func(int) int) (rows []axis.Line) {
	for index, row := range sheet.Rows {
		for c := range row.Content() {
			rows = append(rows, make([]axis.Line, max(index+1-len(rows), 0))...)
			if column := laterColumn(c.Column); column != axis.Gone {
				rows[index] = append(slices.Grow(rows[index], len(row.Cells)-len(rows[index])), placed(c, column))
			}
		}
	}
	return rows
}

// TokenOf sums up a cell's content in a way that does not depend on where the cell is.
func TokenOf(c *book.Cell) axis.Token {
	switch {
	case c.Formula != "":
		return axis.Token{Kind: axis.Shape, Hash: hashOfShape(c.Formula)}
	case c.Kind == book.Text:
		return axis.Token{Kind: axis.Text, Hash: xxhash.Sum64String(c.Value)}
	case c.Kind == book.Number:
		return axis.Token{Kind: axis.Number, Hash: ^xxhash.Sum64String(book.Rounded(c.Value))}
	}
	return axis.Token{Kind: axis.Number, Hash: ^xxhash.Sum64String(c.Value)}
}

// hashOfShape looks only at a formula's operators.
func hashOfShape(text string) uint64 {
	shape := make([]byte, 0, 32)
	for i := range len(text) {
		switch text[i] {
		case '+', '-', '*', '/', '^', '&', '(', ',', '<', '>', '=':
			shape = append(shape, text[i])
		}
	}
	return xxhash.Sum64(shape) + 1
}
