package book

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

const sheetOrder = "sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection protectedRanges scenarios autoFilter " +
	"sortState dataConsolidate customSheetViews mergeCells phoneticPr conditionalFormatting dataValidations hyperlinks printOptions pageMargins " +
	"pageSetup headerFooter rowBreaks colBreaks customProperties cellWatches ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF " +
	"drawingHF picture oleObjects controls AlternateContent webPublishItems tableParts extLst"

// Line is the settings of a row or a column.
type Line struct {
	// Size is 0 if the file gives none. Unless Custom is set, the program worked it out.
	Size   float64
	Custom bool
	Hidden bool
	// Level and Collapsed place the line in an outline.
	Level     int
	Collapsed bool
	// Style is the look of the cells that have none of their own, if Styled is set.
	Style  int
	Styled bool
	// others holds the remaining attributes as they are written.
	others string
}

// Row is a row that has cells or settings.
type Row struct {
	Line
	// Cells are in the order of their columns.
	Cells []Cell
}

// Cell returns the cell in a column, or nil. The row may be nil.
func (r *Row) Cell(column int) *Cell {
	if r == nil {
		return nil
	}
	if i, found := r.search(column); found {
		return &r.Cells[i]
	}
	return nil
}

func (r *Row) search(column int) (int, bool) {
	if column >= 0 && column < len(r.Cells) && r.Cells[column].Column == column {
		return column, true
	}
	return slices.BinarySearchFunc(r.Cells, column, func(c Cell, wanted int) int { return c.Column - wanted })
}

// Content yields the cells that have content. The row may be nil.
func (r *Row) Content() iter.Seq[*Cell] {
	return func(yield func(*Cell) bool) {
		for i := 0; r != nil && i < len(r.Cells); i++ {
			if r.Cells[i].HasContent() && !yield(&r.Cells[i]) {
				return
			}
		}
	}
}

// First returns the first cell that has content, or nil.
func (r *Row) First() *Cell {
	for c := range r.Content() {
		return c
	}
	return nil
}

// Sheet is a worksheet, or a sheet that has only a chart. Rows and columns count from 0.
type Sheet struct {
	Name     string
	Rows     []*Row
	Columns  []Line
	Features []*Feature

	book        *Book
	part        string
	root, entry *etree.Element
	// defaultWidth is that of a column without a Size.
	defaultWidth float64
	changed      bool
	// arrays has the ranges of the array formulas, as the file has them.
	arrays []formula.Area
	// mergedByRow is made on its first use.
	mergedByRow map[int][]formula.Area
}

// Book returns the sheet's workbook.
func (s *Sheet) Book() *Book { return s.book }

// IsVisible reports whether the sheet has a tab.
func (s *Sheet) IsVisible() bool { return cmp.Or(opc.Attr(s.entry, "state"), "visible") == "visible" }

// HasGrid reports whether the sheet can have cells.
func (s *Sheet) HasGrid() bool { return opc.Child(s.root, "sheetData") != nil }

// Touch has the sheet written again. Call it after changing its rows or columns.
func (s *Sheet) Touch() { s.changed = true }

// Row returns a row, or nil. The sheet may be nil, and the index out of range.
func (s *Sheet) Row(index int) *Row {
	if s == nil || index < 0 || index >= len(s.Rows) {
		return nil
	}
	return s.Rows[index]
}

// RowLine returns a row's settings.
func (s *Sheet) RowLine(index int) Line {
	if row := s.Row(index); row != nil {
		return row.Line
	}
	return Line{}
}

// Column returns a column's settings. The sheet may be nil, and the index out of range.
func (s *Sheet) Column(index int) Line {
	if s == nil || index < 0 || index >= len(s.Columns) {
		return Line{}
	}
	return s.Columns[index]
}

// UsualSize is the width of a column, or the height of a row, that has no Size.
func (s *Sheet) UsualSize(ofColumn bool) float64 {
	if ofColumn {
		return s.defaultWidth
	}
	const usualHeight = 15
	return cmp.Or(number(opc.Attr(opc.Child(s.root, "sheetFormatPr"), "defaultRowHeight")), usualHeight)
}

// StyleAt returns the style that a cell has, whether it exists or not.
func (s *Sheet) StyleAt(row, column int) int {
	if c := s.Row(row).Cell(column); c != nil {
		return c.Style
	} else if line := s.RowLine(row); line.Styled {
		return line.Style
	}
	return s.Column(column).Style
}

// Ensure returns a cell, and adds it if it is missing.
func (s *Sheet) Ensure(row, column int) *Cell {
	style := s.StyleAt(row, column)
	if row >= len(s.Rows) {
		s.Rows = append(s.Rows, make([]*Row, row+1-len(s.Rows))...)
	}
	if s.Rows[row] == nil {
		s.Rows[row] = &Row{}
	}
	i, found := s.Rows[row].search(column)
	if !found {
		s.Rows[row].Cells = slices.Insert(s.Rows[row].Cells, i, Cell{Column: column, Style: style})
	}
	return &s.Rows[row].Cells[i]
}

// Cells yields every cell with its row. The sheet may be nil.
func (s *Sheet) Cells() iter.Seq2[int, *Cell] {
	return func(yield func(int, *Cell) bool) {
		if s == nil {
			return
		}
		for index, row := range s.Rows {
			for i := 0; row != nil && i < len(row.Cells); i++ {
				if !yield(index, &row.Cells[i]) {
					return
				}
			}
		}
	}
}

// Within yields the cells in an area with their rows.
func (s *Sheet) Within(area formula.Area) iter.Seq2[int, *Cell] {
	return func(yield func(int, *Cell) bool) {
		for index := area.Rows.First; index <= min(area.Rows.Last, len(s.Rows)-1); index++ {
			row := s.Rows[index]
			if row == nil {
				continue
			}
			for i, _ := row.search(area.Columns.First); i < len(row.Cells) && row.Cells[i].Column <= area.Columns.Last; i++ {
				if !yield(index, &row.Cells[i]) {
					return
				}
			}
		}
	}
}

// Fills returns the range of a cell's array formula, if it has one.
func (c *Cell) Fills() (formula.Area, bool) {
	if _, area, isArray := strings.Cut(c.Formula, RangeMark); isArray {
		return formula.ParseArea(area)
	}
	return formula.Area{}, false
}

// IsInArray reports whether a cell is in the range of an array formula that fills more than one.
func (s *Sheet) IsInArray(row, column int) bool {
	return slices.ContainsFunc(s.arrays, func(area formula.Area) bool { return area.Has(row, column) && !area.IsCell() })
}

func readSheet(b *Book, entry *etree.Element) *Sheet {
	s := &Sheet{Name: opc.Attr(entry, "name"), book: b, entry: entry, root: etree.NewElement("missing")}
	if s.part = b.pack.Relation(b.part, opc.RelationID(entry)).Target; !b.pack.Has(s.part) {
		b.pack.Fail("its sheet %q is missing", s.Name)
		return s
	}
	source := b.plainXML(s.part)
	reader := gridReader{tags: tags{source: source}, sheet: s, shared: map[string]sharedFormula{}}
	for reader.next() {
		if reader.name == "sheetData" && !reader.isEmpty {
			from := reader.end
			reader.readRows()
			source = source[:from] + source[max(reader.start, from):]
			break
		}
	}
	tree, err := opc.Parse([]byte(source))
	if err != nil || reader.damaged {
		b.pack.Fail("its sheet %q is damaged", s.Name)
		return s
	}
	s.root = tree.Root()
	s.readColumns()
	return s
}

func (s *Sheet) readColumns() {
	const padding, usualWidth = 0.71, 8
	defaults := opc.Child(s.root, "sheetFormatPr")
	s.defaultWidth = cmp.Or(number(opc.Attr(defaults, "defaultColWidth")), float64(intAttr(defaults, "baseColWidth", usualWidth))+padding)
	for _, column := range opc.Find(s.root, "col") {
		if column.Parent().Tag != "cols" {
			continue
		}
		line := Line{
			Size: number(opc.Attr(column, "width")), Custom: isOn(column, "customWidth"), Hidden: isOn(column, "hidden"),
			Level: intAttr(column, "outlineLevel", 0), Collapsed: isOn(column, "collapsed"), Style: intAttr(column, "style", 0),
		}
		if line.Styled = line.Style != 0; isOn(column, "bestFit") {
			line.others = attribute("bestFit", "1")
		}
		first, last := max(intAttr(column, "min", 1), 1), min(intAttr(column, "max", 0), formula.MaxColumns)
		s.Columns = append(s.Columns, make([]Line, max(last-len(s.Columns), 0))...)
		for i := first - 1; i < last; i++ {
			s.Columns[i] = line
		}
	}
}

func (s *Sheet) writeColumns() {
	for _, list := range opc.Children(s.root, "cols") {
		opc.Detach(list)
	}
	for first, last := 0, 0; first < min(len(s.Columns), formula.MaxColumns); first = last + 1 {
		line := s.Columns[first]
		for last = first; last+1 < min(len(s.Columns), formula.MaxColumns) && s.Columns[last+1] == line; {
			last++
		}
		if line == (Line{}) {
			continue
		}
		column := opc.Add(s.ensure("cols"), "col", "min", strconv.Itoa(first+1), "max", strconv.Itoa(last+1))
		line.Size = cmp.Or(line.Size, s.defaultWidth)
		for name, value := range attributesIn(string(line.appendAttributes(nil, "width", "customWidth", "style"))) {
			column.CreateAttr(name, value)
		}
	}
}

func (s *Sheet) ensure(name string) *etree.Element {
	return opc.Ensure(s.root, name, strings.Fields(sheetOrder))
}
