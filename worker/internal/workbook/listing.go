package workbook

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/delta"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

func lineOf(s *book.Sheet, row int, c *book.Cell) string {
	line := book.OneLine(formula.Qualify(s.Name, formula.CellAt(row, c.Column).String())) + ": " + s.Book().Describe(c)
	switch {
	case c.Derived:
		return line + "→ " + s.Book().DescribeValue(c)
	case c.Formula != "" && c.Kind != book.Empty:
		return line + " → " + s.Book().DescribeValue(c)
	}
	return line
}

// Cells lists exact values and formulas.
func Cells(file []byte, query office.CellQuery) (page office.CellPage, _ error) {
	b, err := book.Open(file)
	if err != nil {
		return page, err
	}
	for _, s := range b.Sheets {
		page.Sheets = append(page.Sheets, extentOf(s))
	}
	sheets, area := b.Sheets, formula.Area{Rows: formula.Span{Last: formula.MaxRows - 1}, Columns: formula.Span{Last: formula.MaxColumns - 1}}
	if named := b.Sheet(query.Range); named != nil {
		sheets = []*book.Sheet{named}
	} else if query.Range != "" {
		sheets = make([]*book.Sheet, 1)
		if sheets[0], area, err = locate(b, query.Range); err != nil {
			page.Invalid = err.Error()
			return page, nil //nolint:nilerr // The query is at fault, and not the file.
		}
	}
	for _, s := range sheets {
		for row, c := range s.Within(area) {
			if !isListed(c) {
				continue
			} else if query.Skip--; query.Skip >= 0 {
				continue
			} else if page.More = len(page.Cells) == query.Limit; page.More {
				return page, nil
			}
			page.Cells = append(page.Cells, office.Cell{
				Sheet: s.Name, Name: formula.CellAt(row, c.Column).String(), Type: []string{"", "number", "text", "boolean", "error"}[c.Kind],
				Value: c.Exact(), Formula: c.Typed(), Shown: b.Display(c), Line: lineOf(s, row, c),
			})
		}
	}
	return page, nil
}

func isListed(c *book.Cell) bool { return c.HasContent() || c.Derived && c.Kind != book.Empty }

func extentOf(s *book.Sheet) office.Sheet {
	extent := office.Sheet{Name: s.Name, Hidden: !s.IsVisible()}
	for row, c := range s.Cells() {
		if isListed(c) {
			extent.Rows, extent.Columns = row+1, max(extent.Columns, c.Column+1)
		}
	}
	return extent
}

// locate reads cells such as "B4" or "Model!A1:C9". Only a workbook with one sheet of cells may leave the sheet out.
func locate(b *book.Book, name string) (*book.Sheet, formula.Area, error) {
	cut := strings.LastIndexByte(name, '!')
	area, ok := formula.ParseArea(strings.TrimSpace(name[cut+1:]))
	grids := slices.DeleteFunc(slices.Clone(b.Sheets), func(s *book.Sheet) bool { return !s.HasGrid() })
	var names []string
	for _, s := range grids {
		names = append(names, fmt.Sprintf("%q", s.Name))
	}
	known := "The sheets are " + strings.Join(names, ", ")
	switch {
	case !ok:
		return nil, area, fmt.Errorf("%q is no sheet or cell: write a cell as B4 or Sheet!B4. %s", name, known)
	case cut < 0 && len(grids) == 1:
		return grids[0], area, nil
	case cut < 0:
		return nil, area, fmt.Errorf("%q needs its sheet, as in Sheet!%s. %s", name, name, known)
	}
	sheet := cmp.Or(b.Sheet(name[:cut]), b.Sheet(formula.Parse(name)[0].Sheet))
	if !slices.Contains(grids, sheet) {
		return nil, area, fmt.Errorf("there is no sheet %q. %s", name[:cut], known)
	}
	return sheet, area, nil
}

// unit is a cell or a feature that has an author.
type unit struct {
	sheet   *book.Sheet
	row     int
	cell    *book.Cell
	feature *book.Feature
}

func unitsOf(b *book.Book) iter.Seq[unit] {
	return func(yield func(unit) bool) {
		features := func(sheet *book.Sheet, all []*book.Feature) bool {
			return !slices.ContainsFunc(all, func(f *book.Feature) bool {
				return !f.Passive && (f.Kind == book.Comment || f.Kind == book.DefinedName) && !yield(unit{sheet: sheet, feature: f})
			})
		}
		for _, s := range b.Sheets {
			for row, c := range s.Cells() {
				if c.HasContent() && !yield(unit{sheet: s, row: row, cell: c}) {
					return
				}
			}
			if !features(s, s.Features) {
				return
			}
		}
		features(nil, b.Features)
	}
}

// Units lists the cells, comments and names, each on a line of its own.
func Units(file []byte) (units []office.Unit, _ error) {
	b, err := book.Open(file)
	if err != nil {
		return nil, err
	}
	for u := range unitsOf(b) {
		switch {
		case u.cell != nil:
			units = append(units, office.Unit{Text: lineOf(u.sheet, u.row, u.cell)})
		case u.sheet != nil:
			units = append(units, office.Unit{Text: book.OneLine(formula.Qualify(u.sheet.Name, u.feature.Label())) + ": " + u.feature.Describe()})
		default:
			units = append(units, office.Unit{Text: u.feature.Label() + ": " + u.feature.Describe()})
		}
	}
	return units, nil
}

// Trace finds each unit of a version in the one before. A cell that only moved with its row, or got another result, is the same.
func Trace(before, after []byte) (trace office.Trace, _ error) {
	books, err := openAll(before, after)
	if err != nil {
		return trace, err
	}
	d := delta.Between(books[0], books[1])
	indexes, earlier := map[unit]int{}, map[unit]unit{}
	for u := range unitsOf(d.Before) {
		indexes[unit{cell: u.cell, feature: u.feature}] = len(indexes)
	}
	pairs := slices.Clone(d.Features)
	for _, s := range d.Sheets {
		for was, now := range s.Cells() {
			if now.Cell != nil && d.SameContent(s, was.Cell, now.Cell) {
				earlier[unit{cell: now.Cell}] = unit{cell: was.Cell}
			}
		}
		pairs = append(pairs, s.Features...)
	}
	for _, pair := range pairs {
		if pair.Before != nil && !pair.Edited && (pair.Before.Kind == book.Comment || !pair.IsChanged()) {
			earlier[unit{feature: pair.After}] = unit{feature: pair.Before}
		}
	}
	for u := range unitsOf(d.After) {
		index, found := indexes[earlier[unit{cell: u.cell, feature: u.feature}]]
		if !found {
			index = -1
		}
		trace.Earlier = append(trace.Earlier, index)
	}
	return trace, nil
}
