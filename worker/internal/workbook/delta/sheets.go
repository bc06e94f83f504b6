package delta

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"bothy.example/bothy/worker/internal/workbook/axis"
	"bothy.example/bothy/worker/internal/workbook/book"
)

// pairSheets goes by names, and by content where a name has gone or now stands over another sheet's cells.
func pairSheets(before, after *book.Book) (pairs []*Sheet) {
	earlier := map[*book.Sheet]*book.Sheet{}
	for _, sheet := range after.Sheets {
		earlier[sheet] = before.Sheet(sheet.Name)
	}
	bags := map[*book.Sheet]axis.Line{}
	similarity := func(a, b *book.Sheet) float64 {
		for _, sheet := range []*book.Sheet{a, b} {
			if bags[sheet] == nil {
				bags[sheet] = slices.Concat(columnsOf(sheet)...)
			}
		}
		return axis.Similarity(bags[a], bags[b])
	}
	if !slices.EqualFunc(before.Sheets, after.Sheets, func(a, b *book.Sheet) bool { return a.Name == b.Name }) {
		pairRenamed(before, after, earlier, similarity)
	}
	paired := map[*book.Sheet]bool{}
	for _, sheet := range after.Sheets {
		pairs, paired[earlier[sheet]] = append(pairs, &Sheet{Before: earlier[sheet], After: sheet}), true
	}
	for _, sheet := range before.Sheets {
		if !paired[sheet] {
			pairs = append(pairs, &Sheet{Before: sheet})
		}
	}
	return pairs
}

func pairRenamed(before, after *book.Book, earlier map[*book.Sheet]*book.Sheet, similarity func(a, b *book.Sheet) float64) {
	type candidate struct {
		before, after *book.Sheet
		score         float64
		distance      int
	}
	isFree := func(old, now *book.Sheet) bool { return old == nil || now == nil || similarity(old, now) < 0.3 }
	var candidates []candidate
	for j, now := range after.Sheets {
		if !isFree(earlier[now], now) {
			continue
		}
		for i, old := range before.Sheets {
			namesake := after.Sheet(old.Name)
			if old == earlier[now] || old.HasGrid() != now.HasGrid() || !isFree(old, namesake) {
				continue
			}
			// It takes more to overrule a name than to stand in for one.
			if score := similarity(old, now); score >= 0.9 && len(old.Rows) > 0 || score >= 0.5 && namesake == nil && earlier[now] == nil {
				candidates = append(candidates, candidate{old, now, score, max(i-j, j-i)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), a.distance-b.distance) })
	settled := map[*book.Sheet]bool{}
	for _, c := range candidates {
		if settled[c.before] || settled[c.after] {
			continue
		}
		if namesake := after.Sheet(c.before.Name); earlier[namesake] == c.before {
			earlier[namesake] = nil
		}
		earlier[c.after], settled[c.before], settled[c.after] = c.before, true, true
	}
}

// align pairs the columns by all that they hold, and then the rows by what they hold in the columns that both versions have.
func (s *Sheet) align() {
	s.Columns = axis.Align(columnsOf(s.Before), columnsOf(s.After))
	s.ColumnsBack = s.Columns.Inverse()
	s.Rows = axis.Align(rowsOf(s.Before, s.Columns.At), rowsOf(s.After, func(column int) int {
		if s.ColumnsBack.At(column) == axis.Gone {
			return axis.Gone
		}
		return column
	}))
	s.RowsBack = s.Rows.Inverse()
}

func columnsOf(sheet *book.Sheet) (columns []axis.Line) {
	for _, c := range sheet.Cells() {
		if c.HasContent() {
			columns = append(columns, make([]axis.Line, max(c.Column+1-len(columns), 0))...)
			columns[c.Column] = append(columns[c.Column], TokenOf(c))
		}
	}
	return columns
}

func rowsOf(sheet *book.Sheet, laterColumn func(int) int) (rows []axis.Line) {
	for index, row := range sheet.Rows {
		for c := range row.Content() {
			rows = append(rows, make([]axis.Line, max(index+1-len(rows), 0))...)
			if column := laterColumn(c.Column); column != axis.Gone {
				// An odd factor spreads the column's number over all the bits.
				token := TokenOf(c)
				token.Hash *= 2*uint64(column) + 1
				rows[index] = append(slices.Grow(rows[index], len(row.Cells)-len(rows[index])), token)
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
