package combine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"bothy.example/bothy/worker/internal/workbook/axis"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/delta"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// direction is the rows or the columns of a sheet.
type direction bool

const (
	rows    direction = false
	columns direction = true
)

func (d direction) alignment(s *delta.Sheet) (forward axis.Alignment, back *axis.Map) {
	if d == rows {
		return s.Rows, s.RowsBack
	}
	return s.Columns, s.ColumnsBack
}

func (d direction) of(spot delta.Spot) int {
	if d == rows {
		return spot.Row
	}
	return spot.Column
}

func (d direction) name(index int) string {
	if d == rows {
		return fmt.Sprint("row ", index+1)
	}
	return "column " + formula.ColumnName(index)
}

// extent counts the lines up to the last one that has a cell or a setting.
func (d direction) extent(s *book.Sheet) int {
	if d == rows {
		return len(s.Rows)
	}
	extent := len(s.Columns)
	for _, row := range s.Rows {
		if row != nil && len(row.Cells) > 0 {
			extent = max(extent, row.Cells[len(row.Cells)-1].Column+1)
		}
	}
	return extent
}

// content returns the cells of a line that have any.
func (d direction) content(s *book.Sheet, index int) (cells []*book.Cell) {
	if d == rows {
		return slices.Collect(s.Row(index).Content())
	}
	for _, row := range s.Rows {
		if c := row.Cell(index); c.HasContent() {
			cells = append(cells, c)
		}
	}
	return cells
}

func (d direction) describe(s *book.Sheet, index int) string {
	const shown = 20
	var texts []string
	cells := d.content(s, index)
	for _, c := range cells[:min(len(cells), shown)] {
		texts = append(texts, s.Book().Describe(c))
	}
	return strings.Join(texts, " | ")
}

// digest sums up cells that a conflict does not show in full.
func digest(cells ...*book.Cell) (sum uint64) {
	for _, c := range cells {
		if c.HasContent() {
			sum = sum*31 + xxhash.Sum64String(cmp.Or(c.Formula, c.Value))
		}
	}
	return sum
}

// mergeLines decides which rows and columns a sheet has.
func (m *merger) mergeLines(s *sheet) {
	s.columns, s.rows = m.weaveLines(s, columns), m.weaveLines(s, rows)
	m.stackNewRows(s)
	if m.choices.IsUndo {
		m.closeGaps(s)
	}
}

func (m *merger) weaveLines(s *sheet, d direction) []line {
	// The lines go on past all content, so that the last is one that nobody touched.
	count := d.extent(s.base)
	for _, side := range both() {
		forward, back := d.alignment(s.deltas[side])
		count = max(count, forward.Len(), back.At(max(d.extent(s.sides[side]), back.Len())))
	}
	count++
	w := weaving{keeps: m.keeperOfLines(s, d), isSame: func(theirs, mine int) bool { return s.isOneLine(d, theirs, mine) }}
	for _, side := range both() {
		forward, back := d.alignment(s.deltas[side])
		for i := range forward.At(count) {
			w.bases[side] = append(w.bases[side], back.At(i))
		}
		w.moved[side] = forward.Moved
	}
	w.lead = m.chooseLead(w, fmt.Sprintf("the order of the %ss of %s", strings.Fields(d.name(0))[0], s.base.Name))
	lines, keptBoth := w.weave()
	m.result.KeptBoth = m.result.KeptBoth || keptBoth
	return lines
}

// keeperOfLines lets a deletion stand, unless the other side edited the line or it is not certain which line was deleted.
func (m *merger) keeperOfLines(s *sheet, d direction) func(Side, int) bool {
	var edited [2]map[int]bool
	return func(keeper Side, base int) bool {
		if edited[keeper] == nil {
			edited[keeper] = map[int]bool{}
			for before, after := range m.deltas[keeper].Edits(s.deltas[keeper]) {
				// What an undo brings back need not be in a line that someone has deleted since.
				if after.Cell.HasContent() && (before.Exists() || keeper == Theirs || !m.choices.IsUndo) {
					edited[keeper][d.of(before)] = true
				}
			}
		}
		own, _ := d.alignment(s.deltas[keeper])
		if !edited[keeper][base] {
			m.carried(keeper.Other(), "%s of %s", d.name(base), s.base.Name)
			return false
		}
		conflict := place(s.name+"!"+d.name(own.At(base)), d.describe(s.base, base), bySide(keeper, d.describe(s.sides[keeper], own.At(base)), ""))
		conflict.Unshown = digest(d.content(s.sides[keeper], own.At(base))...)
		return m.ask(bothEdited, conflict) == keeper
	}
}

// isOneLine reports whether two new lines are equal, or have a name that no two lines may share.
func (s *sheet) isOneLine(d direction, theirs, mine int) bool {
	a, b := d.content(s.sides[Theirs], theirs), d.content(s.sides[Mine], mine)
	if slices.EqualFunc(a, b, isAlike) {
		return true
	}
	return len(a) > 0 && len(b) > 0 && isAlike(a[0], b[0]) && a[0].Formula == "" && (d == columns || isKeyColumn(s.sides[Theirs], theirs, a[0].Column))
}

func isAlike(a, b *book.Cell) bool { return delta.TokenOf(a) == delta.TokenOf(b) }

// isKeyColumn reports whether a column has no value twice in the block of rows around one.
func isKeyColumn(s *book.Sheet, last, column int) bool {
	for s.Row(last + 1).Cell(column).HasContent() {
		last++
	}
	seen := map[axis.Token]bool{}
	for row := last; s.Row(row).Cell(column).HasContent(); row-- {
		token := delta.TokenOf(s.Row(row).Cell(column))
		if seen[token] {
			return false
		}
		seen[token] = true
	}
	return true
}
