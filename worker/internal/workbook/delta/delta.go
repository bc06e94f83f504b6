// Package delta works out what changed between two versions of a workbook, whichever programs saved them.
package delta

import (
	"iter"
	"slices"

	"bothy.example/bothy/worker/internal/workbook/axis"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// Delta pairs all that two versions have.
type Delta struct {
	Before, After *book.Book
	// Sheets are in the later version's order, followed by the deleted ones.
	Sheets   []*Sheet
	Features []Pair
	// Mapping makes a formula of the earlier version refer to the same cells in the later one.
	Mapping formula.Mapping
	// Shifts means that the Mapping changes some references.
	Shifts bool

	looks map[[2]int]book.Aspects
}

// Sheet pairs the rows, columns and features of one sheet. Before is nil for a new sheet, and After for a deleted one.
type Sheet struct {
	Before, After *book.Sheet
	// Doubtful means that After may be another sheet than Before.
	Doubtful      bool
	Rows, Columns axis.Alignment
	// RowsBack and ColumnsBack lead from the later version to the earlier.
	RowsBack, ColumnsBack *axis.Map
	Features              []Pair
}

// Between compares two workbooks.
func Between(before, after *book.Book) *Delta {
	d := &Delta{Before: before, After: after, Sheets: pairSheets(before, after), Mapping: formula.Mapping{}, looks: map[[2]int]book.Aspects{}}
	for _, s := range d.Sheets {
		if s.Before != nil && s.After != nil {
			s.align()
			d.Mapping[formula.SheetKey(s.Before.Name)] = formula.Destination{Name: s.After.Name, Rows: s.Rows.Map, Columns: s.Columns.Map}
		} else if s.Before != nil {
			d.Mapping[formula.SheetKey(s.Before.Name)] = formula.Destination{}
		}
	}
	d.Shifts = !d.Mapping.IsIdentity()
	d.Features = d.pairFeatures("", before.Features, after.Features)
	for _, s := range d.Sheets {
		switch {
		case s.Before == nil:
			s.Features = d.pairFeatures("", nil, s.After.Features)
		case s.After != nil:
			s.Features = d.pairFeatures(s.Before.Name, s.Before.Features, s.After.Features)
		}
	}
	return d
}

// SameProgram reports whether one program saved both versions, so that every difference in their XML is someone's doing.
func (d *Delta) SameProgram() bool { return d.Before.Program == d.After.Program }

// Of returns the pair that has a sheet of either version, or nil.
func (d *Delta) Of(sheet *book.Sheet) *Sheet {
	if i := slices.IndexFunc(d.Sheets, func(s *Sheet) bool { return s.Before == sheet || s.After == sheet }); i >= 0 && sheet != nil {
		return d.Sheets[i]
	}
	return nil
}

// SameContent reports whether nobody typed anything else into a cell. Either cell may be nil.
func (d *Delta) SameContent(s *Sheet, before, after *book.Cell) bool {
	switch {
	case !before.HasContent() || !after.HasContent():
		return before.HasContent() == after.HasContent()
	case before.Formula == "" && after.Formula == "":
		return d.Before.SameConstant(before, d.After, after) && d.sameEmphasis(before, after)
	case before.Formula == after.Formula && !d.Shifts:
		return true
	}
	expected, damage := formula.Parse(before.Formula).Shift(s.Before.Name, d.Mapping)
	return damage != formula.Torn && expected.Meaning() == formula.Parse(after.Formula).Meaning()
}

func (d *Delta) sameEmphasis(before, after *book.Cell) bool {
	now := d.After.Emphasis(after)
	// Unless it is told otherwise, openpyxl makes all text plain.
	return now == "" && d.After.IsOpenpyxl() || book.SameText(d.Before.Emphasis(before), now)
}

// LookChanges returns the aspects in which a style of the later version differs from one of the earlier.
func (d *Delta) LookChanges(before, after int) book.Aspects {
	changes, known := d.looks[[2]int{before, after}]
	if !known {
		changes = d.Before.Styles.Look(before).Differences(d.After.Styles.Look(after))
		d.looks[[2]int{before, after}] = changes
	}
	return changes
}

// Spot is where a cell is in one version. Its row or its column is axis.Gone if that version lacks the line.
type Spot struct {
	Row, Column int
	// Cell is nil if the file has none there.
	Cell *book.Cell
}

// Exists reports whether the version has the cell's row and column.
func (s Spot) Exists() bool { return s.Row != axis.Gone && s.Column != axis.Gone }

// Name is the cell's address.
func (s Spot) Name() string { return formula.CellAt(s.Row, s.Column).String() }

// Cells yields both spots of every cell that either version has: the later version's in order, and then the others.
func (s *Sheet) Cells() iter.Seq2[Spot, Spot] {
	return func(yield func(before, after Spot) bool) {
		for row, c := range s.After.Cells() {
			if !yield(spotIn(s.Before, s.RowsBack.At(row), s.ColumnsBack.At(c.Column)), Spot{row, c.Column, c}) {
				return
			}
		}
		for row, c := range s.Before.Cells() {
			if after := spotIn(s.After, s.Rows.At(row), s.Columns.At(c.Column)); after.Cell == nil && !yield(Spot{row, c.Column, c}, after) {
				return
			}
		}
	}
}

func spotIn(sheet *book.Sheet, row, column int) Spot {
	if sheet == nil {
		return Spot{Row: axis.Gone, Column: axis.Gone}
	}
	return Spot{row, column, sheet.Row(row).Cell(column)}
}

// Edits yields the cells whose content differs.
func (d *Delta) Edits(s *Sheet) iter.Seq2[Spot, Spot] {
	return func(yield func(before, after Spot) bool) {
		for before, after := range s.Cells() {
			if !d.SameContent(s, before.Cell, after.Cell) && !yield(before, after) {
				return
			}
		}
	}
}

// Restyled yields the cells that both versions have a place for, and whose look differs.
func (d *Delta) Restyled(s *Sheet) iter.Seq2[Spot, Spot] {
	return func(yield func(before, after Spot) bool) {
		for before, after := range s.Cells() {
			if before.Exists() && after.Exists() && d.LookChangesAt(s, before, after) != 0 && !yield(before, after) {
				return
			}
		}
	}
}

// LookChangesAt is LookChanges for a cell.
func (d *Delta) LookChangesAt(s *Sheet, before, after Spot) book.Aspects {
	changes := d.LookChanges(s.Before.StyleAt(before.Row, before.Column), s.After.StyleAt(after.Row, after.Column))
	if changes != 0 && (!d.SameProgram() || d.After.IsOpenpyxl()) && before.Exists() {
		changes &^= s.Before.Unsettled(before.Row, before.Column)
	}
	return changes
}

// IsChanged reports whether anyone did anything to a sheet that both versions have.
func (d *Delta) IsChanged(s *Sheet) bool {
	for range d.Edits(s) {
		return true
	}
	for range d.Restyled(s) {
		return true
	}
	return s.Before.Name != s.After.Name || s.Rows.Map != nil || s.Columns.Map != nil || slices.ContainsFunc(s.Features, Pair.IsChanged)
}

// Resized reports whether someone changed a row's height or a column's width. Programs round both, and work out many themselves.
func Resized(before, after book.Line, usual float64) bool {
	const slack = 0.8
	was, now := before.Size, after.Size
	if was == 0 {
		was = usual
	}
	if now == 0 {
		now = usual
	}
	return (before.Custom || after.Custom) && max(was-now, now-was) > slack
}
