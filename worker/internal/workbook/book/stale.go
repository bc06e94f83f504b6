package book

import (
	"slices"
	"strings"

	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

const (
	// maxStaleSteps bounds the search for the formulas that a change reaches. Past it, all of them count as reached.
	maxStaleSteps = 5_000_000
	// blindFunctions read cells that their arguments do not name.
	blindFunctions = " INDIRECT OFFSET TABLE CELL ANCHORARRAY SUMIF AVERAGEIF LOOKUP "
)

// Position is a cell of a workbook.
type Position struct {
	Sheet       *Sheet
	Row, Column int
}

type sheetArea struct {
	sheet *Sheet
	area  formula.Area
}

// staleness finds what depends on some changed cells. In doubt, it says that a result is stale.
type staleness struct {
	book       *Book
	everything bool
	sheets     map[string]*Sheet
	// names has what each defined name and table stands for, in every scope.
	names map[string][]formula.Formula
	// These remember answers, and hold true while one is being worked out, so that a circle counts as stale.
	cells     map[Position]bool
	areas     map[sheetArea]bool
	usesNames map[string]bool
	steps     int
}

// DropStale removes every cached result that may depend on some changed cells or, if everything is set, on anything.
// The workbook is then calculated when it is opened.
func (b *Book) DropStale(changed []Position, everything bool) {
	s := staleness{
		book: b, everything: everything, sheets: map[string]*Sheet{}, names: map[string][]formula.Formula{},
		cells: map[Position]bool{}, areas: map[sheetArea]bool{}, usesNames: map[string]bool{},
	}
	for _, at := range changed {
		s.cells[at] = true
		at.Sheet.Ensure(at.Row, at.Column)
	}
	s.learnNames(nil, b.Features)
	for _, sheet := range b.Sheets {
		s.sheets[formula.SheetKey(sheet.Name)] = sheet
		s.learnNames(sheet, sheet.Features)
	}
	for _, sheet := range b.Sheets {
		s.dropIn(sheet)
	}
	if len(changed) > 0 || everything {
		b.ensure("calcPr").CreateAttr("fullCalcOnLoad", "1")
		opc.Child(b.root, "calcPr").RemoveAttr("calcCompleted")
	}
}

func (s *staleness) learnNames(sheet *Sheet, features []*Feature) {
	for _, f := range features {
		if name := strings.ToUpper(f.Name); f.Kind == DefinedName {
			s.names[name] = append(s.names[name], formula.Parse(f.Refs[0].Text))
		} else if f.Kind == Table && name != "" {
			s.names[name] = append(s.names[name], wholeOf(sheet, f))
		}
	}
}

func wholeOf(sheet *Sheet, table *Feature) formula.Formula {
	area, _ := table.Area()
	for _, span := range []*formula.Span{&area.Rows, &area.Columns} {
		span.FixedFirst, span.FixedLast = true, true
	}
	return formula.Formula{{Kind: formula.Reference, Sheet: sheet.Name, Area: area}}
}

func (s *staleness) dropIn(sheet *Sheet) {
	var fresh []formula.Area
	for row, c := range sheet.Cells() {
		if c.Formula == "" {
			continue
		}
		area, isArray := c.Fills()
		if isStale := s.isStale(sheet, row, c); !isStale && isArray {
			fresh = append(fresh, area)
		} else if isStale && c.Kind != Empty {
			c.DropResult()
			sheet.Touch()
		}
	}
	for row, c := range sheet.Cells() {
		if c.Derived && c.Kind != Empty && !slices.ContainsFunc(fresh, func(area formula.Area) bool { return area.Has(row, c.Column) }) {
			c.DropResult()
			sheet.Touch()
		}
	}
	for _, f := range sheet.Features {
		if f.dropResults != nil && slices.ContainsFunc(f.Refs, func(r *Ref) bool { return r.Role == Expression && s.reads(sheet, formula.Parse(r.Text)) }) {
			f.dropResults()
		}
	}
}

func (s *staleness) isStale(sheet *Sheet, row int, c *Cell) bool {
	at := Position{sheet, row, c.Column}
	if known, found := s.cells[at]; found || c.Formula == "" {
		return known || c.Derived
	}
	s.cells[at] = true
	text, _, _ := strings.Cut(c.Formula, RangeMark)
	s.cells[at] = s.reads(sheet, formula.Parse(text))
	return s.cells[at]
}

// reads reports whether a formula may read a stale cell. Own is nil for a defined name's formula.
func (s *staleness) reads(own *Sheet, f formula.Formula) bool {
	if s.everything || s.steps > maxStaleSteps {
		return true
	}
	return slices.ContainsFunc(f, func(token formula.Token) bool {
		switch token.Kind {
		case formula.Function:
			return strings.Contains(blindFunctions, " "+formula.BareFunction(token.Text)+" ")
		case formula.Name:
			return s.nameReads(token)
		case formula.Reference:
			sheet := own
			if token.Sheet != "" {
				sheet = s.sheets[formula.SheetKey(token.Sheet)]
			}
			return sheet == nil || token.LastSheet != "" || s.areaIsStale(sheetArea{sheet, token.Area})
		}
		// Between two other things, a colon makes a range that no token names.
		return token.Text == ":"
	})
}

func (s *staleness) nameReads(token formula.Token) bool {
	name, _, _ := strings.Cut(strings.ToUpper(token.Text), "[")
	if known, found := s.usesNames[name]; found || name == "TRUE" || name == "FALSE" {
		return known
	}
	s.usesNames[name] = true
	s.usesNames[name] = len(s.names[name]) == 0 || slices.ContainsFunc(s.names[name], func(f formula.Formula) bool {
		return s.reads(nil, f) || slices.ContainsFunc(f.References(), isRelative)
	})
	return s.usesNames[name]
}

// isRelative reports whether a name's reference may depend on the cell that uses the name.
func isRelative(t formula.Token) bool {
	rows, columns := t.Area.Rows, t.Area.Columns
	return !rows.All && (!rows.FixedFirst || !rows.FixedLast) || !columns.All && (!columns.FixedFirst || !columns.FixedLast)
}

func (s *staleness) areaIsStale(in sheetArea) (isStale bool) {
	if known, found := s.areas[in]; found {
		return known
	}
	s.steps += max(min(in.area.Rows.Last, len(in.sheet.Rows))-in.area.Rows.First, 0)
	for row, c := range in.sheet.Within(in.area) {
		if s.steps++; s.isStale(in.sheet, row, c) {
			isStale = true
			break
		}
	}
	if !in.area.IsCell() {
		s.areas[in] = isStale
	}
	return isStale
}
