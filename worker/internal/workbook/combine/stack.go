package combine

import (
	"slices"

	"bothy.example/bothy/worker/internal/workbook/axis"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/delta"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

func (s *sheet) isBlankInBase(at int) bool { return s.base.Row(s.rows[at].base).First() == nil }

func (s *sheet) row(side Side, at int) *book.Row { return s.sides[side].Row(s.rows[at].sides[side]) }

// added counts the rows, from one on, that a side filled and that are blank in the base.
func (s *sheet) added(side Side, from int) (count int) {
	for at := from; at < len(s.rows) && s.rows[at].base != axis.Gone && s.isBlankInBase(at) && s.row(side, at).First() != nil; at++ {
		count++
	}
	return count
}

// stackNewRows puts mine's rows under theirs where both sides filled the same blank rows below a table.
func (m *merger) stackNewRows(s *sheet) {
	for at := 1; at < len(s.rows); at++ {
		if !s.isBlankInBase(at) || !s.clashes(at) {
			continue
		}
		theirs, mine := s.added(Theirs, at), s.added(Mine, at)
		if theirs > 0 && mine > 0 && s.areRecords(Theirs, at, theirs) && s.areRecords(Mine, at, mine) && !s.shareNames(at, theirs, mine) {
			s.lowerMine(at, theirs, mine)
			m.result.KeptBoth = true
			at += mine
		}
		at += max(theirs-1, 0)
	}
}

// clashes reports whether the sides put different things into one cell of a row, or two records that only start alike.
func (s *sheet) clashes(at int) bool {
	if s.row(Theirs, at).First() == nil || s.row(Mine, at).First() == nil {
		return false
	}
	theirs, mine := slices.Collect(s.row(Theirs, at).Content()), slices.Collect(s.row(Mine, at).Content())
	isSame := func(a, b *book.Cell) bool {
		return isAlike(a, b) && a.Column-theirs[0].Column == b.Column-mine[0].Column
	}
	if len(theirs) > 1 && len(mine) > 1 && isAlike(theirs[0], mine[0]) && !slices.EqualFunc(theirs, mine, isSame) {
		return true
	}
	return slices.ContainsFunc(s.columns, func(column line) bool {
		theirs, mine := s.row(Theirs, at).Cell(column.sides[Theirs]), s.row(Mine, at).Cell(column.sides[Mine])
		return theirs.HasContent() && mine.HasContent() && !isAlike(theirs, mine)
	})
}

// areRecords reports whether a side's new rows continue the table above them, and would mean the same a few rows lower.
func (s *sheet) areRecords(side Side, at, count int) bool {
	above, first := slices.Collect(s.row(side, at-1).Content()), slices.Collect(s.row(side, at).Content())
	switch {
	case len(above) == 0 || first[0].Column != above[0].Column:
		return false
	case len(first) == 1 && (len(above) > 1 || first[0].Kind != book.Text || first[0].Formula != ""):
		return false
	}
	top := s.rows[at].sides[side]
	for row := top; row < top+count; row++ {
		for c := range s.sides[side].Row(row).Content() {
			// A total or a running balance would leave the other side's rows out.
			looksUp := func(t formula.Token) bool {
				span := t.Area.Rows
				return t.Sheet == "" && span.First < top && span.Last >= top-1 && span.Last < row && (!span.FixedLast || span.Len() > 1 && len(first) < len(above))
			}
			if slices.ContainsFunc(formula.Parse(c.Formula).References(), looksUp) {
				return false
			}
		}
	}
	return true
}

// shareNames reports whether both sides added a row under one name, in a table whose names all differ.
func (s *sheet) shareNames(at, theirs, mine int) bool {
	names := map[axis.Token]bool{}
	for i := range theirs {
		names[delta.TokenOf(s.row(Theirs, at+i).First())] = true
	}
	for i := range mine {
		if first := s.row(Mine, at+i).First(); first.Formula == "" && names[delta.TokenOf(first)] {
			return isKeyColumn(s.sides[Mine], s.rows[at].sides[Mine]+i, first.Column)
		}
	}
	return false
}

// lowerMine moves mine's rows below theirs. They take blank rows if there are enough, so that nothing else moves.
func (s *sheet) lowerMine(at, theirs, mine int) {
	end := at + theirs + mine
	// The row after them must be blank too, or they would touch what stands below.
	for len(s.rows) <= end+1 {
		last := s.rows[len(s.rows)-1]
		s.rows = append(s.rows, line{last.base + 1, [2]int{last.sides[Theirs] + 1, last.sides[Mine] + 1}})
	}
	hasRoom := true
	for i := at; i <= end; i++ {
		l := s.rows[i]
		hasRoom = hasRoom && l.base != axis.Gone && s.isBlankInBase(i) &&
			(i < at+theirs || s.row(Theirs, i).First() == nil) && (i < at+mine || s.row(Mine, i).First() == nil)
	}
	if !hasRoom {
		end = at + max(theirs, mine)
		s.rows = slices.Insert(s.rows, at+theirs, slices.Repeat([]line{newLine()}, min(theirs, mine))...)
		end += min(theirs, mine)
	}
	var lowered []int
	for i := at; i < end; i++ {
		if index := s.rows[i].sides[Mine]; index != axis.Gone {
			lowered = append(lowered, index)
		}
		s.rows[i].sides[Mine] = axis.Gone
	}
	for i := range mine {
		s.rows[at+theirs+i].sides[Mine] = lowered[i]
	}
}

// closeGaps is for an undo. Where it empties rows that were added below a table, the rows that others added below those move up.
func (m *merger) closeGaps(s *sheet) {
	isEmptied := func(at int) bool {
		if s.rows[at].sides[Mine] == axis.Gone || s.isBlankInBase(at) || s.row(Mine, at).First() != nil {
			return false
		}
		return s.rows[at].sides[Theirs] != axis.Gone && slices.EqualFunc(rows.content(s.base, s.rows[at].base), slices.Collect(s.row(Theirs, at).Content()), func(a, b *book.Cell) bool {
			return m.deltas[Theirs].SameContent(s.deltas[Theirs], a, b)
		})
	}
	for at := 1; at < len(s.rows); at++ {
		emptied := 0
		for s.row(Mine, at-1).First() != nil && at+emptied < len(s.rows) && isEmptied(at+emptied) {
			m.carried(Mine, "%s of %s", rows.name(s.rows[at+emptied].base), s.base.Name)
			emptied++
		}
		if raised := s.added(Theirs, at+emptied); emptied > 0 && raised > 0 && s.added(Mine, at+emptied) == 0 {
			for i := at; i < at+emptied+raised; i++ {
				from := newLine()
				if i < at+raised {
					from = s.rows[i+emptied]
				}
				s.rows[i].base, s.rows[i].sides[Theirs] = from.base, from.sides[Theirs]
			}
		}
		at += emptied
	}
}
