package book

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

func (s *Sheet) tableEntries() []*etree.Element {
	return opc.Children(opc.Child(s.root, "tableParts"), "tablePart")
}

func (s *Sheet) partOf(element *etree.Element) string {
	return s.book.pack.Relation(s.part, opc.RelationID(element)).Target
}

func (s *Sheet) tables() (found []*etree.Element) {
	for _, entry := range s.tableEntries() {
		found = append(found, s.book.pack.XML(s.partOf(entry)))
	}
	return found
}

func columnNames(table *etree.Element) (names []string) {
	for _, column := range opc.Find(table, "tableColumn") {
		names = append(names, decodeText(opc.Attr(column, "name")))
	}
	return names
}

func (s *Sheet) readTables() {
	pack := s.book.pack
	for _, entry := range s.tableEntries() {
		part := s.partOf(entry)
		table, touch := pack.XML(part), func() { pack.Touch(part) }
		f := &Feature{
			Kind: Table, Name: opc.Attr(table, "displayName"), Named: true, Rigid: true, Refs: rangesIn(table, touch),
			Text: words(strings.Join(columnNames(table), ", "), settings(table, "headerRowCount=1 totalsRowCount"), describeFilter(opc.Child(table, "autoFilter"))),
		}
		setRange := f.Refs[0].set
		f.Refs[0].set = func(text string) {
			setRange(text)
			if area, ok := formula.ParseArea(text); ok && opc.Child(table, "autoFilter") != nil {
				area.Rows.Last -= intAttr(table, "totalsRowCount", 0)
				opc.Child(table, "autoFilter").CreateAttr("ref", area.String())
			}
		}
		s.addElement(entry, f)
		f.Detail = pack.Canonical(part, opc.Child(table, "tableStyleInfo"))
		f.CopyTo = func(_ *Book, sheet *Sheet) { sheet.takeTable(s, entry) }
		if opc.Attr(table, "tableType") != "" && opc.Attr(table, "tableType") != "worksheet" {
			f.CopyTo = nil // It belongs to a query or to an XML map.
		}
		// Not every program keeps the formulas for a table's new rows.
		s.Features = append(s.Features, &Feature{Kind: Table, Passive: true, Refs: textRefs(opc.Find(table, "calculatedColumnFormula", "totalsRowFormula"), touch)})
	}
}

func (s *Sheet) takeTable(from *Sheet, entry *etree.Element) {
	id := 0
	for _, sheet := range s.book.Sheets {
		for _, table := range sheet.tables() {
			id = max(id, intAttr(table, "id", 0))
		}
	}
	copied := s.book.pack.Carry(s.part, s.root, from.book.pack, from.part, entry)
	s.ensure("tableParts").AddChild(copied)
	table := s.book.pack.XML(s.partOf(copied))
	table.CreateAttr("id", strconv.Itoa(id+1))
	s.book.Styles.importHighlights(table, from.book.Styles)
	s.book.pack.Touch(s.partOf(copied))
	s.Touch()
}

// TableHeadedBy returns the name of the table whose header a cell is in, or "".
func (s *Sheet) TableHeadedBy(row, column int) string {
	for _, table := range s.tables() {
		if area, _ := formula.ParseArea(opc.Attr(table, "ref")); area.Has(row, column) && row == area.Rows.First && intAttr(table, "headerRowCount", 1) > 0 {
			return opc.Attr(table, "displayName")
		}
	}
	return ""
}

// Faults lists what Excel would repair or what would hide a value, by texts that do not depend on where it is.
func (s *Sheet) Faults() (faults []string) {
	var blocks []formula.Area
	for _, table := range s.tables() {
		area, _ := formula.ParseArea(opc.Attr(table, "ref"))
		names := columnNames(table)
		fits := area.Columns.Len() == len(names)
		for i := 0; fits && i < len(names) && intAttr(table, "headerRowCount", 1) > 0; i++ {
			header := s.Row(area.Rows.First).Cell(area.Columns.First + i)
			fits = header != nil && header.Formula == "" && header.Exact() == names[i]
		}
		if filter, ok := formula.ParseArea(opc.Attr(opc.Child(s.root, "autoFilter"), "ref")); ok && filter.Overlaps(area) {
			faults = append(faults, fmt.Sprintf("the sheet's filter would overlap the table %q", opc.Attr(table, "displayName")))
		}
		if blocks = append(blocks, area); !fits {
			faults = append(faults, fmt.Sprintf("the table %q would not fit its header", opc.Attr(table, "displayName")))
		}
	}
	for _, merged := range opc.Find(s.root, "mergeCell") {
		if area, ok := formula.ParseArea(opc.Attr(merged, "ref")); ok {
			blocks, faults = append(blocks, area), append(faults, s.hiddenIn(area, "merged cells")...)
		}
	}
	for row, c := range s.Cells() {
		if area, isArray := c.Fills(); isArray && (area.Rows.First != row || area.Columns.First != c.Column) {
			faults = append(faults, "an array formula would be outside its range")
		} else if isArray && !area.IsCell() {
			blocks, faults = append(blocks, area), append(faults, s.hiddenIn(area, "an array formula")...)
		}
	}
	if anyOverlap(blocks) {
		faults = append(faults, "tables, merged cells or array formulas would overlap")
	}
	return faults
}

func (s *Sheet) hiddenIn(area formula.Area, what string) (faults []string) {
	for row, c := range s.Within(area) {
		if c.HasContent() && (row != area.Rows.First || c.Column != area.Columns.First) {
			faults = append(faults, fmt.Sprintf("%s would cover the value %.40q", what, c.Value))
		}
	}
	return faults
}

func anyOverlap(areas []formula.Area) bool {
	slices.SortFunc(areas, func(a, b formula.Area) int { return a.Rows.First - b.Rows.First })
	for i, area := range areas {
		for _, later := range areas[i+1:] {
			if later.Rows.First > area.Rows.Last {
				break
			} else if area.Overlaps(later) {
				return true
			}
		}
	}
	return false
}
