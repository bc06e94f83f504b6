package formula

import (
	"slices"
	"strings"

	"bothy.example/bothy/worker/internal/workbook/axis"
)

// Destination says what becomes of one sheet's cells in another version.
type Destination struct {
	// Name is empty if the sheet is gone.
	Name          string
	Rows, Columns *axis.Map
}

// Mapping leads from one version of a workbook to another. Its keys are the SheetKey of each earlier sheet.
type Mapping map[string]Destination

// SheetKey ignores letter case, as references do.
func SheetKey(name string) string { return strings.ToUpper(name) }

// IsIdentity reports whether no reference changes.
func (m Mapping) IsIdentity() bool {
	for key, to := range m {
		if SheetKey(to.Name) != key || to.Rows != nil || to.Columns != nil {
			return false
		}
	}
	return true
}

// Damage is what a shift could not keep.
type Damage uint8

// The kinds of damage, from the least.
const (
	Intact Damage = iota
	// Torn means that lines have moved into a range or out of it.
	Torn
	// Deleted means that a reference is now Broken.
	Deleted
)

// Shift makes a formula of the sheet own refer to the same cells in another version.
func (f Formula) Shift(own string, m Mapping) (shifted Formula, damage Damage) {
	shifted = slices.Clone(f)
	for i, token := range f {
		to, known := m[SheetKey(token.SheetOr(own))]
		if !known || token.Kind != Reference && token.Sheet == "" {
			continue
		}
		if token.Sheet != "" && SheetKey(to.Name) != SheetKey(token.Sheet) {
			token.Sheet = to.Name
		}
		lost := Intact
		if last, known := m[SheetKey(token.LastSheet)]; known {
			// A spreadsheet program leaves such a reference's cells alone, since its sheets shift differently.
			token.LastSheet = last.Name
			if last.Name == "" {
				lost = Deleted
			}
		} else if token.Kind == Reference {
			var area Area
			if area, lost = token.Area.Shift(to); area != token.Area {
				token.Area, token.Text = area, area.String()
			}
		}
		if lost == Deleted || to.Name == "" {
			token, lost = Token{Kind: Broken, Text: brokenText}, Deleted
		}
		shifted[i], damage = token, max(damage, lost)
	}
	return shifted, damage
}

// ShiftRule is Shift for a formula that is written for the first cell of an area, which may be another cell afterwards.
func (f Formula) ShiftRule(own string, m Mapping, covers Area) (Formula, Damage) {
	to := m[SheetKey(own)]
	area, lost := covers.Shift(to)
	if lost == Deleted {
		return f.Shift(own, m)
	}
	row, column := covers.Rows.First, covers.Columns.First
	for to.Rows.At(row) == axis.Gone {
		row++
	}
	for to.Columns.At(column) == axis.Gone {
		column++
	}
	shifted, damage := f.Fill(row-covers.Rows.First, column-covers.Columns.First).Shift(own, m)
	// After a sort, the row above is another one for each cell.
	looksAtNeighbour := func(t Token) bool {
		rows := t.Area.Rows
		return !rows.All && (!rows.FixedFirst || !rows.FixedLast) && (rows.Len() > 1 || rows.First != covers.Rows.First)
	}
	if to.Rows.Reorders() && slices.ContainsFunc(f.References(), looksAtNeighbour) {
		damage = max(damage, Torn)
	}
	return shifted.Fill(area.Rows.First-to.Rows.At(row), area.Columns.First-to.Columns.At(column)), damage
}

// Shift returns where an area is in another version.
func (a Area) Shift(to Destination) (Area, Damage) {
	rows, rowDamage := a.Rows.shift(to.Rows, MaxRows)
	columns, columnDamage := a.Columns.shift(to.Columns, MaxColumns)
	return Area{rows, columns}, max(rowDamage, columnDamage)
}

func (s Span) shift(to *axis.Map, size int) (Span, Damage) {
	if to == nil || s.Len() == size {
		return s, Intact
	}
	first, last, whole := to.Span(s.First, s.Last)
	if first == axis.Gone || first >= size {
		return s, Deleted
	}
	// A range that reaches the sheet's edge stays there.
	if s.Last != size-1 || s.Len() == 1 {
		s.Last = min(last, size-1)
	}
	s.First = first
	if !whole {
		return s, Torn
	}
	return s, Intact
}

// Fill returns the formula as it is when copied some rows down and columns to the right.
func (f Formula) Fill(rows, columns int) Formula {
	filled := slices.Clone(f)
	for i, token := range f {
		if token.Kind == Reference {
			area := Area{token.Area.Rows.fill(rows, MaxRows), token.Area.Columns.fill(columns, MaxColumns)}
			filled[i].Area, filled[i].Text = area, area.String()
		} else if at := strings.LastIndexByte(token.Text, '!') + 1; token.Kind == External {
			filled[i].Text = token.Text[:at] + Parse(token.Text[at:]).Fill(rows, columns).String()
		}
	}
	return filled
}

func (s Span) fill(by, size int) Span {
	if s.All {
		return s
	}
	if !s.FixedFirst {
		s.First = (s.First + by + size) % size
	}
	if !s.FixedLast {
		s.Last = (s.Last + by + size) % size
	}
	return s.ordered()
}

// Widen returns the formula whose ranges cover those of both. It fails unless the two differ only in ranges that overlap.
// Where the other's reference is Broken, the formula's own stands.
func (f Formula) Widen(other Formula) (Formula, bool) {
	widened, b := slices.Clone(f), other.significant()
	a := f.significant()
	if len(a) != len(b) {
		return nil, false
	}
	var areas []Area
	for i, token := range a {
		switch isPair := token.Kind == Reference && b[i].Kind == Reference && SheetKey(token.Sheet) == SheetKey(b[i].Sheet); {
		case isPair && token.Area.Overlaps(b[i].Area):
			areas = append(areas, Area{token.Area.Rows.cover(b[i].Area.Rows), token.Area.Columns.cover(b[i].Area.Columns)})
		case token.Kind == Reference && b[i].Kind == Broken:
			areas = append(areas, token.Area)
		case token.meaning() != b[i].meaning():
			return nil, false
		}
	}
	for i, token := range widened {
		if token.Kind != Reference {
			continue
		}
		if areas[0] != token.Area {
			widened[i].Area, widened[i].Text = areas[0], areas[0].String()
		}
		areas = areas[1:]
	}
	return widened, true
}

func (s Span) cover(other Span) Span {
	s.First, s.Last = min(s.First, other.First), max(s.Last, other.Last)
	return s
}

// References returns the formula's tokens of that kind.
func (f Formula) References() Formula {
	return slices.DeleteFunc(slices.Clone(f), func(t Token) bool { return t.Kind != Reference })
}
