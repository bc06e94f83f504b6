package workbook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bothy.example/bothy/internal/office"
	"bothy.example/bothy/worker/internal/workbook/axis"
	"bothy.example/bothy/worker/internal/workbook/book"
	"bothy.example/bothy/worker/internal/workbook/delta"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// Compare lists what changed between two versions.
func Compare(before, after []byte) (office.Comparison, error) {
	books, err := openAll(before, after)
	if err != nil {
		return office.Comparison{}, err
	}
	c := comparer{Delta: delta.Between(books[0], books[1])}
	var order []int
	for _, s := range c.Sheets {
		c.compareSheet(s)
		if s.Before != nil && s.After != nil {
			order = append(order, slices.Index(c.Before.Sheets, s.Before))
		}
	}
	if !slices.IsSorted(order) {
		c.note("the order of the sheets changed")
	}
	if c.Before.From1904 != c.After.From1904 {
		c.note("the year from which dates count changed")
	}
	if c.Before.IsSigned() != c.After.IsSigned() {
		c.note("a digital signature was added or removed")
	}
	c.compareFeatures("", c.Features)
	return c.found, nil
}

type comparer struct {
	*delta.Delta
	found office.Comparison
}

func (c *comparer) note(format string, args ...any) {
	if note := book.OneLine(fmt.Sprintf(format, args...)); !slices.Contains(c.found.Notes[max(len(c.found.Notes)-1, 0):], note) {
		c.found.Notes = append(c.found.Notes, note)
	}
}

func (c *comparer) add(change office.Change) {
	switch {
	case change.Op != "":
	case change.Before == "":
		change.Op = office.Added
	case change.After == "":
		change.Op = office.Removed
	default:
		change.Op = office.Modified
	}
	change.Section = book.OneLine(change.Section)
	c.found.Changes = append(c.found.Changes, change)
}

func (c *comparer) compareSheet(s *delta.Sheet) {
	name := cmp.Or(s.After, s.Before).Name
	var names [2]string
	for i, sheet := range []*book.Sheet{s.Before, s.After} {
		if sheet != nil {
			names[i] = book.OneLine(sheet.Name)
		}
	}
	if names[0] != names[1] {
		c.add(office.Change{Section: name, Where: "sheet", Before: names[0], After: names[1]})
	}
	if s.Before != nil && s.After != nil {
		c.compareLines(s, "column", s.Columns, s.ColumnsBack, formula.ColumnName)
		c.compareLines(s, "row", s.Rows, s.RowsBack, func(row int) string { return fmt.Sprint(row + 1) })
		c.compareLooks(s)
	}
	c.compareCells(s, name)
	c.compareFeatures(name, s.Features)
}

func (c *comparer) compareCells(s *delta.Sheet, name string) {
	var edits [][2]delta.Spot
	for before, after := range c.Edits(s) {
		edits = append(edits, [2]delta.Spot{before, after})
	}
	position := func(edit [2]delta.Spot) (row, column int) {
		if edit[1].Exists() {
			return edit[1].Row, edit[1].Column
		}
		return s.Rows.Near(edit[0].Row), edit[0].Column - formula.MaxColumns
	}
	slices.SortStableFunc(edits, func(a, b [2]delta.Spot) int {
		rowA, columnA := position(a)
		rowB, columnB := position(b)
		if columnA < 0 && columnB < 0 {
			return rowA - rowB
		}
		return cmp.Or(rowA-rowB, columnA-columnB)
	})
	for _, edit := range edits {
		before, after := edit[0], edit[1]
		change := office.Change{Section: name, Before: c.Before.Describe(before.Cell), After: c.After.Describe(after.Cell), OldLine: before.Row + 1, NewLine: after.Row + 1}
		switch {
		case !after.Exists():
			change.Where, change.NewLine, change.Gone = before.Name(), s.Rows.Near(before.Row), true
		case !before.Exists():
			change.Where, change.OldLine = after.Name(), s.RowsBack.Near(after.Row)
		default:
			change.Where = after.Name()
		}
		if change.Before == change.After && after.Cell.Formula == "" {
			change.After += " (with other emphasis)"
		} else if change.Before == change.After {
			change.After += " (now other cells, since rows or columns moved)"
		}
		c.add(change)
	}
}

// compareLines lists the rows or the columns that were deleted, inserted and moved.
func (c *comparer) compareLines(s *delta.Sheet, noun string, forward axis.Alignment, back *axis.Map, name func(int) string) {
	label := func(first, last int) string {
		if first == last {
			return noun + " " + name(first)
		}
		return fmt.Sprintf("%ss %s to %s", noun, name(first), name(last))
	}
	lineOf := func(index int) int {
		if noun == "row" {
			return index
		}
		return 0
	}
	runs(forward.Len(), func(i int) bool { return forward.At(i) == axis.Gone }, nil, func(first, last int) {
		c.add(office.Change{Section: s.After.Name, Where: label(first, last), Before: "deleted", OldLine: lineOf(first + 1), NewLine: lineOf(forward.Near(first))})
	})
	runs(back.Len(), func(i int) bool { return back.At(i) == axis.Gone }, nil, func(first, last int) {
		c.add(office.Change{Section: s.After.Name, Where: label(first, last), After: "inserted", OldLine: lineOf(back.Near(first)), NewLine: lineOf(first + 1)})
	})
	runs(forward.Len(), func(i int) bool { return forward.Moved[i] }, func(i int) bool { return forward.At(i) == forward.At(i-1)+1 }, func(first, last int) {
		c.add(office.Change{
			Op: office.Moved, Section: s.After.Name, Where: count(last-first+1, noun), OldLine: lineOf(first + 1), NewLine: lineOf(forward.At(first) + 1),
			Before: label(first, last), After: label(forward.At(first), forward.At(last)),
		})
	})
}

// runs visits each run of indexes that are chosen and, if follows is set, that follow the one before.
func runs(length int, isChosen, follows func(int) bool, visit func(first, last int)) {
	for first := 0; first < length; first++ {
		if !isChosen(first) {
			continue
		}
		last := first
		for last+1 < length && isChosen(last+1) && (follows == nil || follows(last+1)) {
			last++
		}
		visit(first, last)
		first = last
	}
}

func (c *comparer) compareLooks(s *delta.Sheet) {
	const listed = 5
	var cells []string
	var first string
	total := 0
	for before, after := range c.Restyled(s) {
		// A new value often brings its format along, and is listed already.
		if !before.Cell.HasContent() && after.Cell.HasContent() {
			continue
		}
		if total++; total == 1 {
			first = c.After.Styles.Look(s.After.StyleAt(after.Row, after.Column)).Describe(c.LookChangesAt(s, before, after))
		}
		if total <= listed {
			cells = append(cells, after.Name())
		}
	}
	if total > listed {
		cells = append(cells, "and "+count(total-listed, "more cell"))
	}
	if total > 0 {
		cells[0] += " (" + first + ")"
		c.note("the formatting of %s changed", formula.Qualify(s.After.Name, strings.Join(cells, ", ")))
	}
	c.compareSettings(s, "row", len(s.Before.Rows)+len(s.After.Rows), func(i int) (book.Line, book.Line, bool) {
		return s.Before.RowLine(i), s.After.RowLine(s.Rows.At(i)), s.Rows.At(i) != axis.Gone
	})
	c.compareSettings(s, "column", max(len(s.Before.Columns), len(s.After.Columns)), func(i int) (book.Line, book.Line, bool) {
		return s.Before.Column(i), s.After.Column(s.Columns.At(i)), s.Columns.At(i) != axis.Gone
	})
}

func (c *comparer) compareSettings(s *delta.Sheet, noun string, length int, lines func(int) (before, after book.Line, isKept bool)) {
	var hidden, shown, restyled int
	usual := s.Before.UsualSize(noun == "column")
	for i := range length {
		switch before, after, isKept := lines(i); {
		case !isKept:
		case after.Hidden && !before.Hidden:
			hidden++
		case before.Hidden && !after.Hidden:
			shown++
		case delta.Resized(before, after, usual) || before.Level != after.Level || c.LookChanges(before.Style, after.Style) != 0:
			restyled++
		}
	}
	for i, verb := range []string{"hidden", "shown again", "resized, grouped or formatted"} {
		if n := []int{hidden, shown, restyled}[i]; n > 0 {
			c.note("in %s, %s: %s", s.After.Name, verb, count(n, noun))
		}
	}
}

func (c *comparer) compareFeatures(section string, pairs []delta.Pair) {
	for _, pair := range pairs {
		f := cmp.Or(pair.After, pair.Before)
		label := f.Label()
		if section != "" {
			label += " of " + section
		}
		switch {
		case f.Quiet && !c.SameProgram() && (pair.Before == nil || pair.After == nil), !pair.IsChanged() && !pair.Dropped:
		case f.Kind == book.Comment || f.Kind == book.DefinedName || f.Kind == book.Link:
			change := office.Change{Section: section, Where: f.Label(), Before: pair.Before.Describe(), After: pair.After.Describe()}
			if change.Before == change.After && f.Place() != "" && slices.Contains(pair.Repointed, true) {
				change.Op, change.Before, change.After = office.Moved, pair.Before.Place(), pair.After.Place()
			}
			if area, ok := f.Area(); ok {
				change.OldLine, change.NewLine = area.Rows.First+1, area.Rows.First+1
			}
			c.add(change)
		case pair.Before == nil:
			c.note("%s was added", label)
		case pair.After == nil:
			c.note("%s was removed", label)
		default:
			c.note("%s changed", label)
		}
	}
}
