package combine

import (
	"slices"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/workbook/axis"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/delta"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

const (
	bothEdited = office.BothEdited
	ambiguous  = office.Ambiguous
)

// sheet is a sheet of the result. If only one side has it, it is taken from that side as if it were new, and base is nil.
type sheet struct {
	name          string
	base          *book.Sheet
	sides         [2]*book.Sheet
	deltas        [2]*delta.Sheet
	rows, columns []line
	// out is the host's sheet, which is made if the host has none.
	out *book.Sheet
}

func (m *merger) mergeSheetList() {
	w := weaving{isSame: func(int, int) bool { return false }, keeps: m.keepsSheet}
	for _, side := range both() {
		for _, s := range m.deltas[side].Sheets[:len(m.sides[side].Sheets)] {
			w.bases[side] = append(w.bases[side], slices.Index(m.base.Sheets, s.Before))
		}
	}
	w.lead = m.chooseLead(w, "the order of the sheets")
	lines, _ := w.weave()
	for _, l := range lines {
		m.addSheet(m.newSheet(l))
	}
}

func (m *merger) keepsSheet(keeper Side, index int) bool {
	d, base := m.deltas[keeper], m.base.Sheets[index]
	if d.IsChanged(d.Of(base)) {
		conflict := place("sheet "+base.Name, "", bySide(keeper, "changed", "deleted"))
		conflict.Unshown = digestOfSheet(d.Of(base).After)
		return m.ask(bothEdited, conflict) == keeper
	}
	m.carried(keeper.Other(), "sheet %s", base.Name)
	return false
}

func (m *merger) newSheet(l line) *sheet {
	s := &sheet{}
	for _, side := range both() {
		if l.sides[side] != axis.Gone {
			s.sides[side], s.deltas[side] = m.sides[side].Sheets[l.sides[side]], m.deltas[side].Sheets[l.sides[side]]
			s.name = s.sides[side].Name
		}
	}
	if s.sides[Theirs] == nil || s.sides[Mine] == nil {
		return s
	}
	s.base = m.base.Sheets[l.base]
	switch theirs, mine := s.sides[Theirs].Name, s.sides[Mine].Name; {
	case mine == s.base.Name || mine == theirs:
		s.name = theirs
	case theirs != s.base.Name:
		s.name = s.sides[m.ask(bothEdited, place("the name of sheet "+s.base.Name, s.base.Name, [2]string{theirs, mine}))].Name
	}
	m.mergeLines(s)
	return s
}

// addSheet keeps one of two sheets that the sides added under one name.
func (m *merger) addSheet(s *sheet) {
	i := slices.IndexFunc(m.sheets, func(other *sheet) bool { return formula.SheetKey(other.name) == formula.SheetKey(s.name) })
	if i < 0 {
		m.sheets = append(m.sheets, s)
		return
	}
	added := [2]*sheet{m.sheets[i], s}
	if added[Theirs].sides[Theirs] == nil {
		added = [2]*sheet{s, m.sheets[i]}
	}
	if added[Theirs].base != nil || added[Mine].base != nil {
		m.refuse("two sheets would be named %q", s.name)
		return
	}
	between := delta.Between(m.sides[Theirs], m.sides[Mine])
	if pair := between.Of(added[Theirs].sides[Theirs]); pair.After == added[Mine].sides[Mine] && !between.IsChanged(pair) {
		m.sheets[i] = added[m.host]
		return
	}
	conflict := place("sheet "+s.name, "", [2]string{"added", "added with other content"})
	conflict.Unshown = digestOfSheet(added[Theirs].sides[Theirs])
	m.sheets[i] = added[m.ask(bothEdited, conflict)]
}

func digestOfSheet(s *book.Sheet) uint64 {
	var cells []*book.Cell
	for _, c := range s.Cells() {
		cells = append(cells, c)
	}
	return digest(cells...)
}

// mapReferences works out where each version's cells are in the result.
func (m *merger) mapReferences() {
	m.fromBase = formula.Mapping{}
	for _, gone := range m.base.Sheets {
		m.fromBase[formula.SheetKey(gone.Name)] = formula.Destination{}
	}
	for _, side := range both() {
		m.fromSide[side] = formula.Mapping{}
		for _, gone := range m.sides[side].Sheets {
			m.fromSide[side][formula.SheetKey(gone.Name)] = formula.Destination{}
		}
	}
	for _, s := range m.sheets {
		for _, side := range both() {
			m.mapSheet(s, side)
		}
	}
	m.shifts = !m.fromBase.IsIdentity() || !m.fromSide[Theirs].IsIdentity() || !m.fromSide[Mine].IsIdentity()
	m.recalculates = !m.fromSide[m.host].IsIdentity()
}

func (m *merger) mapSheet(s *sheet, side Side) {
	own := s.sides[side]
	if own == nil {
		// References to the sheet of that name which lost to this one now lead here.
		if namesake := m.sides[side].Sheet(s.name); namesake != nil && m.deltas[side].Of(namesake).Before == nil {
			m.fromSide[side][formula.SheetKey(s.name)] = formula.Destination{Name: s.name}
		}
		return
	}
	m.fromSide[side][formula.SheetKey(own.Name)] = s.destination(func(l line) int { return l.sides[side] })
	if s.base != nil {
		m.fromBase[formula.SheetKey(s.base.Name)] = s.destination(func(l line) int { return l.base })
	} else if before := s.deltas[side].Before; before != nil {
		m.fromBase[formula.SheetKey(before.Name)] = m.deltas[side].Mapping[formula.SheetKey(before.Name)]
	}
}

func (s *sheet) destination(index func(line) int) formula.Destination {
	mapOf := func(lines []line) *axis.Map {
		var to []int
		for at, l := range lines {
			if i := index(l); i != axis.Gone {
				to = append(to, slices.Repeat([]int{axis.Gone}, max(i+1-len(to), 0))...)
				to[i] = at
			}
		}
		return axis.NewMap(to, len(lines)-len(to))
	}
	return formula.Destination{Name: s.name, Rows: mapOf(s.rows), Columns: mapOf(s.columns)}
}

// prepareHost gives the host the sheets that it lacks.
func (m *merger) prepareHost() {
	for _, s := range m.sheets {
		if s.out = s.sides[m.host]; s.out == nil {
			s.out = m.sides[m.host].AddSheetLike(s.sides[m.guest])
			m.recalculates = true
		}
		if s.sides[Theirs] == nil {
			m.carried(Mine, "new sheet %s", s.name)
		}
	}
}

// applySheetList comes last, since references are looked up by their sheets' old names.
func (m *merger) applySheetList() {
	host := m.sides[m.host]
	host.Sheets = nil
	for _, s := range m.sheets {
		s.out.Name = s.name
		host.Sheets = append(host.Sheets, s.out)
	}
}
