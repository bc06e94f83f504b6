package combine

import (
	"fmt"
	"slices"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/workbook/axis"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/delta"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// spots is one cell of the result in every version.
type spots struct {
	row, column int
	base        delta.Spot
	sides       [2]delta.Spot
}

// mergeCells replaces the rows of the host's sheet.
func (m *merger) mergeCells(s *sheet) {
	if s.base == nil {
		m.takeSheet(s)
		return
	}
	toColumns := []*axis.Map{m.fromBase[formula.SheetKey(s.base.Name)].Columns, nil, nil}
	for _, side := range both() {
		toColumns[1+side] = m.fromSide[side][formula.SheetKey(s.sides[side].Name)].Columns
	}
	merged := make([]*book.Row, len(s.rows))
	var used []int
	for at, l := range s.rows {
		used = used[:0]
		versions := [3]*book.Row{s.base.Row(l.base), s.row(Theirs, at), s.row(Mine, at)}
		for i, row := range versions {
			for j := 0; row != nil && j < len(row.Cells); j++ {
				used = append(used, toColumns[i].At(row.Cells[j].Column))
			}
		}
		if versions != [3]*book.Row{} {
			slices.Sort(used)
			merged[at] = m.mergeRow(s, at, slices.Compact(used))
		}
	}
	settings := make([]book.Line, len(s.columns))
	for at, l := range s.columns {
		settings[at] = m.mergeSettings(s, columns, l)
	}
	if to := m.fromSide[m.host][formula.SheetKey(s.out.Name)]; to.Rows != nil || to.Columns != nil {
		s.out.Touch()
	}
	s.out.Rows, s.out.Columns = merged[:min(len(merged), formula.MaxRows)], settings
}

func (m *merger) mergeRow(s *sheet, at int, used []int) *book.Row {
	row := &book.Row{Line: m.mergeSettings(s, rows, s.rows[at]), Cells: make([]book.Cell, 0, len(used))}
	for _, column := range used {
		if column == axis.Gone {
			continue
		}
		cell := s.spotsAt(at, column)
		out := book.Cell{}
		if own := cell.sides[m.host].Cell; own != nil {
			out = *own
		}
		out.Column, out.Style = column, m.mergeLook(s, cell)
		m.mergeContent(s, cell, &out)
		if at < formula.MaxRows && column < formula.MaxColumns {
			row.Cells = append(row.Cells, out)
		} else if out.HasContent() {
			m.refuse("the sheet %q would have too many rows or columns", s.name)
		}
	}
	return row
}

func (s *sheet) spotsAt(row, column int) spots {
	r, c := s.rows[row], s.columns[column]
	found := spots{row: row, column: column, base: delta.Spot{Row: r.base, Column: c.base, Cell: s.base.Row(r.base).Cell(c.base)}}
	for _, side := range both() {
		found.sides[side] = delta.Spot{Row: r.sides[side], Column: c.sides[side], Cell: s.row(side, row).Cell(c.sides[side])}
	}
	return found
}

// placeOf describes a cell by its address in theirs or, if only mine has it, in mine.
func (m *merger) placeOf(s *sheet, cell spots, texts [2]string) office.Place {
	spot := cell.sides[Theirs]
	if !spot.Exists() {
		spot = cell.sides[Mine]
	}
	found := place(formula.Qualify(s.name, spot.Name()), m.base.Describe(cell.base.Cell), texts)
	found.Line = spot.Row + 1
	return found
}

func (m *merger) contents(cell spots) [2]string {
	return [2]string{m.sides[Theirs].Describe(cell.sides[Theirs].Cell), m.sides[Mine].Describe(cell.sides[Mine].Cell)}
}

// mergeContent gives a cell, which starts as the host's, the content that it has in the result.
func (m *merger) mergeContent(s *sheet, cell spots, out *book.Cell) {
	var changed [2]bool
	for _, side := range both() {
		changed[side] = cell.sides[side].Exists() && !m.deltas[side].SameContent(s.deltas[side], cell.base.Cell, cell.sides[side].Cell)
	}
	if changed == [2]bool{} && cell.sides[m.host].Exists() && (out.Formula == "" || !m.shifts) {
		return
	}
	winner, text := m.decide(s, cell, changed)
	if changed[winner] && !changed[winner.Other()] {
		m.carried(winner, "%s!%s", s.base.Name, carriedName(cell))
	}
	if winner == m.guest {
		if err := m.sides[m.host].Take(out, m.sides[m.guest], cell.sides[m.guest].Cell); err != nil {
			m.refuse("%s has %v, which cannot be carried into the other side's file", m.placeOf(s, cell, [2]string{}).Within, err)
		}
	} else if text == out.Formula {
		return
	}
	out.Formula = text
	m.changed = append(m.changed, book.Position{Sheet: s.out, Row: cell.row, Column: cell.column})
	if text != "" {
		out.DropResult()
	}
	s.out.Touch()
}

func carriedName(cell spots) string {
	if cell.base.Exists() {
		return cell.base.Name()
	}
	return fmt.Sprint("new ", cell.sides[Mine].Row, cell.sides[Mine].Column)
}

// decide returns the side whose content a cell gets, and its formula as the result must spell it.
func (m *merger) decide(s *sheet, cell spots, changed [2]bool) (Side, string) {
	r := references{changed: changed}
	if base := cell.base.Cell; base != nil && base.Formula != "" {
		r.base, _ = formula.Parse(base.Formula).Shift(s.base.Name, m.fromBase)
	}
	for _, side := range both() {
		if c := cell.sides[side].Cell; c != nil && c.Formula != "" {
			r.sides[side], r.damage[side] = m.shift(side, s, &book.Ref{Text: c.Formula}, changed[side])
		}
	}
	preferred := m.host
	if !cell.sides[m.host].Exists() {
		preferred = m.guest
	}
	winner, text, problem := m.mergeReferences(s, r, preferred)
	theirs, mine := cell.sides[Theirs].Cell, cell.sides[Mine].Cell
	if changed == [2]bool{true, true} && r.sides[Theirs] == nil && r.sides[Mine] == nil {
		problem = clash
		if theirs.HasContent() == mine.HasContent() && (!theirs.HasContent() || m.isSameConstant(theirs, mine)) {
			problem = none
		}
	}
	if problem == none && (changed[Theirs] && s.isUncertain(Mine, cell.base, changed) || changed[Mine] && s.isUncertain(Theirs, cell.base, changed)) {
		problem = uncertainCell
	}
	if problem == none {
		return winner, text.String()
	}
	texts := m.contents(cell)
	texts[winner] += problem.remark()
	winner = m.ask(problem.reason(), m.placeOf(s, cell, texts))
	return winner, r.sides[winner].String()
}

func (m *merger) isSameConstant(theirs, mine *book.Cell) bool {
	return m.sides[Theirs].SameConstant(theirs, m.sides[Mine], mine) && book.SameText(m.sides[Theirs].Emphasis(theirs), m.sides[Mine].Emphasis(mine))
}

// isUncertain reports whether a side may have put a cell of the base somewhere else than where it seems to be.
func (s *sheet) isUncertain(side Side, base delta.Spot, changed [2]bool) bool {
	d := s.deltas[side]
	if changed[side] && s.deltas[side.Other()].Rows.Doubtful[base.Row] == d.Rows.Doubtful[base.Row] && !d.Columns.Doubtful[base.Column] {
		return false // Both sides did the same there.
	}
	return d.Doubtful || d.Rows.Doubtful[base.Row] || d.Rows.Rewritten[base.Row] || d.Columns.Doubtful[base.Column] || d.Columns.Rewritten[base.Column]
}

// takeSheet is for a sheet that only one side has.
func (m *merger) takeSheet(s *sheet) {
	side, host := m.host, m.sides[m.host]
	if s.sides[side] == nil {
		side = m.guest
		m.copyCells(s)
	}
	for row, c := range s.out.Cells() {
		if c.Formula == "" {
			continue
		}
		shifted, damage := m.shift(side, s, &book.Ref{Text: c.Formula}, true)
		text := shifted.String()
		if problem := problemOf(damage); problem != none {
			within := formula.Qualify(s.name, formula.CellAt(row, c.Column).String())
			if m.ask(problem.reason(), place(within, "", bySide(side, host.Describe(c)+problem.remark(), ""))) != side {
				text = ""
			}
		}
		if text != c.Formula {
			c.Formula, m.recalculates = text, true
			c.DropResult()
			s.out.Touch()
		}
	}
}

func (m *merger) copyCells(s *sheet) {
	host, guest, from := m.sides[m.host], m.sides[m.guest], s.sides[m.guest]
	restyle := func(style *int) { *style = host.Styles.Blend(0, guest.Styles, *style, book.AllAspects) }
	s.out.Columns, s.out.Rows = slices.Clone(from.Columns), make([]*book.Row, len(from.Rows))
	for i := range s.out.Columns {
		restyle(&s.out.Columns[i].Style)
	}
	for at, row := range from.Rows {
		if row == nil {
			continue
		}
		copied := &book.Row{Line: row.Line, Cells: make([]book.Cell, len(row.Cells))}
		restyle(&copied.Style)
		for i := range row.Cells {
			out := &copied.Cells[i]
			out.Column, out.Style = row.Cells[i].Column, row.Cells[i].Style
			restyle(&out.Style)
			if err := host.Take(out, guest, &row.Cells[i]); err != nil {
				m.refuse("the new sheet %q has %v, which cannot be carried into the other side's file", s.name, err)
			}
		}
		s.out.Rows[at] = copied
	}
}
