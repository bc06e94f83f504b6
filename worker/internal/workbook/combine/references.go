package combine

import (
	"slices"

	"bothy.example/bothy/worker/internal/workbook/axis"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/delta"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// problem is why a cell or a reference is in conflict.
type problem uint8

const (
	none problem = iota
	clash
	refersToDeleted
	refersToMoved
	uncertainCell
	mayBeDropped
)

func problemOf(damage formula.Damage) problem {
	return map[formula.Damage]problem{formula.Deleted: refersToDeleted, formula.Torn: refersToMoved}[damage]
}

func (p problem) reason() string {
	if p == refersToMoved || p == uncertainCell || p == mayBeDropped {
		return ambiguous
	}
	return bothEdited
}

// remark follows the text of the side whose change has the problem.
func (p problem) remark() string {
	switch p {
	case refersToDeleted:
		return " (refers to cells that the other side deleted)"
	case refersToMoved:
		return " (refers to cells that the other side may have moved)"
	case mayBeDropped:
		return "removed, or dropped by openpyxl, which keeps pictures only if Pillow is installed"
	case uncertainCell:
		return " (in a row or column that the other side may have moved or replaced)"
	}
	return ""
}

// references is one formula in every version, as the result would spell each. It is nil in a version that has no formula there.
type references struct {
	base    formula.Formula
	sides   [2]formula.Formula
	damage  [2]formula.Damage
	changed [2]bool
}

// mergeReferences returns the formula of the result, and the side that it comes from. The sheet is nil for the workbook's own.
func (m *merger) mergeReferences(s *sheet, r references, preferred Side) (Side, formula.Formula, problem) {
	switch {
	case r.changed == [2]bool{}:
		merged, ok := widenAll(r.base, r.sides[preferred], r.sides[preferred.Other()])
		if !ok {
			return preferred, nil, refersToMoved
		} else if merged.Meaning() == r.sides[preferred].Meaning() {
			merged = r.sides[preferred]
		}
		return preferred, merged, none
	case !r.changed[Theirs]:
		return Mine, r.sides[Mine], problemOf(r.damage[Mine])
	case !r.changed[Mine]:
		return Theirs, r.sides[Theirs], problemOf(r.damage[Theirs])
	case r.sides[Theirs].Meaning() == r.sides[Mine].Meaning():
		return preferred, r.sides[preferred], problemOf(r.damage[preferred])
	}
	// Each side may have stretched a range over the rows that it added.
	if r.damage == [2]formula.Damage{} && m.onlyTakesInNewLines(s, r.base, r.sides[Theirs]) && m.onlyTakesInNewLines(s, r.base, r.sides[Mine]) {
		if merged, ok := widenAll(r.sides[preferred], r.sides[preferred.Other()]); ok {
			return preferred, merged, none
		}
	}
	return preferred, nil, clash
}

// widenAll returns the first formula with ranges that cover those of all. It passes over any that is nil.
func widenAll(first formula.Formula, others ...formula.Formula) (merged formula.Formula, ok bool) {
	merged = first
	for _, other := range others {
		if other == nil || other.Meaning() == merged.Meaning() {
			continue
		} else if merged, ok = merged.Widen(other); !ok {
			return nil, false
		}
	}
	return merged, true
}

// onlyTakesInNewLines reports whether a formula is the base's, but for ranges that grew over lines which are blank or absent in the base.
func (m *merger) onlyTakesInNewLines(own *sheet, base, grown formula.Formula) bool {
	if widened, ok := base.Widen(grown); base == nil || !ok || widened.Meaning() != grown.Meaning() {
		return false
	}
	was, now := base.References(), grown.References()
	for i := range min(len(was), len(now)) {
		s := own
		if name := was[i].Sheet; name != "" {
			s = m.sheetNamed(name)
		}
		if was[i].Area == now[i].Area {
			continue
		} else if s == nil || s.base == nil || s.takesInOldCells(was[i].Area, now[i].Area) {
			return false
		}
	}
	return true
}

func (m *merger) sheetNamed(name string) *sheet {
	if i := slices.IndexFunc(m.sheets, func(s *sheet) bool { return formula.SheetKey(s.name) == formula.SheetKey(name) }); i >= 0 {
		return m.sheets[i]
	}
	return nil
}

func (s *sheet) takesInOldCells(was, now formula.Area) bool {
	for row := now.Rows.First; row <= min(now.Rows.Last, len(s.rows)-1); row++ {
		if was.Rows.Has(row) && was.Columns == now.Columns {
			row = was.Rows.Last
			continue
		}
		for column := now.Columns.First; column <= min(now.Columns.Last, len(s.columns)-1); column++ {
			if !was.Has(row, column) && s.base.Row(s.rows[row].base).Cell(s.columns[column].base).HasContent() {
				return true
			}
		}
	}
	return false
}

// shift spells one side's reference as the result must. If that side wrote it, any doubt about where its cells are now counts as damage.
func (m *merger) shift(side Side, s *sheet, ref *book.Ref, isOwn bool) (formula.Formula, formula.Damage) {
	own := ""
	if s != nil {
		own = s.sides[side].Name
	}
	shifted, damage := ref.Shift(own, m.fromSide[side])
	if !isOwn || ref.Role == book.Anchor {
		return shifted, damage
	}
	m.needed[side] = append(m.needed[side], book.NamesIn(shifted)...)
	for _, token := range formula.Parse(ref.Text).References() {
		if damage == formula.Intact && m.isDoubtful(side, token.SheetOr(own), token.Area) {
			damage = formula.Torn
		}
	}
	return shifted, damage
}

// isDoubtful reports whether the other side may have moved the cells of a side's area without their whole rows or columns.
func (m *merger) isDoubtful(side Side, name string, area formula.Area) bool {
	own := m.deltas[side].Of(m.sides[side].Sheet(name))
	if own == nil || own.Before == nil {
		return false
	}
	other := m.deltas[side.Other()].Of(own.Before)
	first := book.Position{Sheet: own.Before, Row: own.RowsBack.At(area.Rows.First), Column: own.ColumnsBack.At(area.Columns.First)}
	last := book.Position{Sheet: own.Before, Row: own.RowsBack.At(area.Rows.Last), Column: own.ColumnsBack.At(area.Columns.Last)}
	vacated := m.vacated[side.Other()]
	isReplaced := area.IsCell() && other.Rows.Rewritten[first.Row] && !own.Rows.Rewritten[first.Row]
	return other.Doubtful || isReplaced || other.Rows.Doubtful[first.Row] != other.Rows.Doubtful[last.Row] || area.Rows.Len() == 1 && other.Rows.Doubtful[first.Row] ||
		area.Columns.Len() == 1 && other.Columns.Doubtful[first.Column] || vacated[first] && vacated[last]
}

// vacatedIn returns the cells of the base that a side seems to have cut and pasted: it cleared them, and has their content in a cell that was empty.
func vacatedIn(d *delta.Delta) map[book.Position]bool {
	cleared, pasted := map[book.Position]axis.Token{}, map[axis.Token]bool{}
	for _, s := range d.Sheets {
		for before, after := range d.Edits(s) {
			if !before.Cell.HasContent() {
				pasted[delta.TokenOf(after.Cell)] = true
			} else if after.Exists() && !after.Cell.HasContent() {
				cleared[book.Position{Sheet: s.Before, Row: before.Row, Column: before.Column}] = delta.TokenOf(before.Cell)
			}
		}
	}
	vacated := map[book.Position]bool{}
	for at, token := range cleared {
		vacated[at] = pasted[token]
	}
	return vacated
}
