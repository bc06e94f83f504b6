package combine

import (
	"fmt"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/workbook/axis"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/delta"
)

// mergeLook returns the style that a cell has in the result. Each aspect merges by itself, so one side's bold and the other's fill both stay.
func (m *merger) mergeLook(s *sheet, cell spots) int {
	var styles [2]int
	var changes [2]book.Aspects
	for _, side := range both() {
		spot := cell.sides[side]
		if styles[side] = s.sides[side].StyleAt(spot.Row, spot.Column); spot.Exists() {
			changes[side] = m.deltas[side].LookChangesAt(s.deltas[side], cell.base, spot)
		}
	}
	if !cell.sides[m.host].Exists() && cell.base.Exists() {
		changes[m.guest] = book.AllAspects
	}
	if changes[m.guest] == 0 {
		return styles[m.host]
	}
	s.out.Touch()
	return m.blend(s.base.StyleAt(cell.base.Row, cell.base.Column), styles, changes, func() office.Place {
		found := m.placeOf(s, cell, [2]string{})
		found.Within += " (formatting)"
		return found
	})
}

func (m *merger) blend(base int, styles [2]int, changes [2]book.Aspects, where func() office.Place) int {
	theirs, mine := m.sides[Theirs].Styles.Look(styles[Theirs]), m.sides[Mine].Styles.Look(styles[Mine])
	taken := changes[m.guest]
	if clashing := changes[Theirs] & changes[Mine] & theirs.Differences(mine); clashing != 0 {
		conflict := where()
		conflict.Base, conflict.Theirs, conflict.Mine = m.base.Styles.Look(base).Describe(clashing), theirs.Describe(clashing), mine.Describe(clashing)
		if m.ask(bothEdited, conflict) == m.host {
			taken &^= clashing
		}
	}
	return m.sides[m.host].Styles.Blend(styles[m.host], m.sides[m.guest].Styles, styles[m.guest], taken)
}

func (d direction) settings(s *book.Sheet, index int) book.Line {
	if d == rows {
		return s.RowLine(index)
	}
	return s.Column(index)
}

// mergeSettings returns a row's or a column's size, style, and whether it is hidden or grouped.
func (m *merger) mergeSettings(s *sheet, d direction, l line) book.Line {
	base := d.settings(s.base, l.base)
	sides := [2]book.Line{d.settings(s.sides[Theirs], l.sides[Theirs]), d.settings(s.sides[Mine], l.sides[Mine])}
	out, guest := sides[m.host], sides[m.guest]
	if l.sides[m.guest] == axis.Gone {
		return out
	} else if l.sides[m.host] == axis.Gone {
		base, sides[m.host] = book.Line{}, book.Line{}
	}
	if guest.Hidden != base.Hidden {
		// Some functions leave hidden rows out.
		out.Hidden, m.recalculates = guest.Hidden, m.recalculates || out.Hidden != guest.Hidden
	}
	if guest.Level != base.Level {
		out.Level = guest.Level
	}
	if guest.Collapsed != base.Collapsed {
		out.Collapsed = guest.Collapsed
	}
	within := func(what string) string { return fmt.Sprintf("%s!%s (%s)", s.name, d.name(l.sides[Theirs]), what) }
	usual := s.base.UsualSize(bool(d))
	if delta.Resized(base, guest, usual) && (!delta.Resized(base, sides[m.host], usual) || !delta.Resized(sides[m.host], guest, usual) ||
		m.ask(bothEdited, place(within("size"), fmt.Sprint(base.Size), [2]string{fmt.Sprint(sides[Theirs].Size), fmt.Sprint(sides[Mine].Size)})) == m.guest) {
		out.Size, out.Custom = guest.Size, guest.Custom
	}
	var changes [2]book.Aspects
	for _, side := range both() {
		changes[side] = m.deltas[side].LookChanges(base.Style, sides[side].Style)
	}
	if changes[m.guest] != 0 {
		out.Style = m.blend(base.Style, [2]int{sides[Theirs].Style, sides[Mine].Style}, changes, func() office.Place { return place(within("formatting"), "", [2]string{}) })
		out.Styled = out.Style != 0
	}
	if out != sides[m.host] {
		s.out.Touch()
	}
	return out
}
