package table

import (
	"slices"
	"strconv"
	"strings"

	"bothy.example/bothy/internal/content"
)

// maxColumns is the most that a spreadsheet has.
const maxColumns = 16_384

// Cell is a cell's offsets and its value.
type Cell struct {
	Start, End int
	Value      string
}

// Row is a row's offsets and its cells.
type Row struct {
	Start, End int
	Cells      []Cell
}

// Layout is how a table is written.
type Layout struct {
	// Key is the table's key in its parent.
	Key               string
	Separator, RowGap string
	// Ruled means that the first row is a header, and the second only underlines it.
	Ruled bool
}

// grid is a table's rows, with the index of the first one that has the usual width, and of the first one that holds data.
type grid struct {
	source      string
	rows        []Row
	first, data int
	width       int
	hasHeader   bool
}

// Build makes a Table of at least one row. Earlier is the same table in an earlier version, or nil.
func Build(source string, rows []Row, layout Layout, earlier *content.Unit) content.Span {
	g := newGrid(source, rows, layout.Ruled)
	columns := g.columns(earlier)
	ids, idColumn := g.ids()
	cells := 0
	for _, row := range rows {
		cells += len(row.Cells)
	}
	// The versions of a table must agree on this, so the first one decides while it can.
	wholeRows := cells > content.MaxUnits/2
	if earlier != nil && len(earlier.Children) > 0 && cells <= content.MaxUnits {
		wholeRows = earlier.Children[len(earlier.Children)-1].Kind.IsLeaf()
	}
	children := make([]content.Span, len(rows))
	for i, row := range rows {
		unit := content.Unit{Kind: content.Row, Joint: layout.Separator}
		switch {
		case i < g.data:
			// Rows above the data stay above it, and stay while any data does.
			unit.Header = true
			if i == g.first && layout.Ruled {
				unit.Key, unit.Unique = "header row", true
			}
		case idColumn < len(row.Cells) && ids[row.Cells[idColumn].Value] == 1:
			unit.Key, unit.Unique = row.Cells[idColumn].Value, true
		}
		if wholeRows && i > g.first {
			children[i] = wholeRow(source, row, unit)
		} else {
			children[i] = content.Container(unit, source, row.Start, row.End, cellUnits(source, row, columns))
		}
	}
	table := content.Unit{Kind: content.Table, Key: layout.Key, Unique: layout.Key != "", Joint: layout.RowGap, Columns: columns}
	return content.Container(table, source, rows[0].Start, rows[len(rows)-1].End, children)
}

// wholeRow is a row of a table that has too many cells to merge one by one.
func wholeRow(source string, row Row, unit content.Unit) content.Span {
	unit.Kind, unit.Text = content.Scalar, source[row.Start:row.End]
	unit.Value = unit.Text
	return content.Span{Start: row.Start, Unit: content.Sealed(unit)}
}

func cellUnits(source string, row Row, columns []string) []content.Span {
	units := make([]content.Span, len(row.Cells))
	for i, cell := range row.Cells {
		unit := content.Unit{Kind: content.Cell, Unique: true, Text: source[cell.Start:cell.End], Value: cell.Value}
		if i < len(columns) {
			unit.Key = columns[i]
		} else {
			unit.Key = "extra cell " + strconv.Itoa(i+1-len(columns))
		}
		units[i] = content.Span{Start: cell.Start, Unit: content.Sealed(unit)}
	}
	return units
}

func newGrid(source string, rows []Row, ruled bool) grid {
	if ruled {
		return grid{source: source, rows: rows, data: 2, width: len(rows[0].Cells), hasHeader: true}
	}
	g := grid{source: source, rows: rows}
	g.width, _ = usualWidth(rows[:min(len(rows), sampleRows)])
	// A title may stand above the header, and rows may leave out their last cells.
	g.first = slices.IndexFunc(rows, func(row Row) bool { return len(row.Cells) >= g.width })
	g.width = len(rows[g.first].Cells)
	g.hasHeader, g.data = isHeader(rows[g.first]), g.first
	if g.hasHeader {
		g.data++
	}
	return g
}

// usualWidth returns the commonest number of cells in a row, and how many rows have it.
func usualWidth(rows []Row) (width, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		cells := len(row.Cells)
		counts[cells]++
		if counts[cells] > count || counts[cells] == count && cells > width {
			width, count = cells, counts[cells]
		}
	}
	return width, count
}

// isHeader reports whether a row names columns. Some names may be years.
func isHeader(row Row) bool {
	for i, cell := range row.Cells {
		isYear := i > 0 && len(cell.Value) == 4 && (strings.HasPrefix(cell.Value, "19") || strings.HasPrefix(cell.Value, "20"))
		if isNumeric(cell.Value) && !isYear {
			return false
		}
	}
	return true
}

// isNumeric is true for numbers, dates and times.
func isNumeric(value string) bool {
	return strings.ContainsAny(value, "0123456789") && strings.Trim(value, "0123456789.,:/-+%$€£ TZ") == ""
}

// ids finds the column that identifies rows, and counts its values. It returns no counts if there is no such column.
func (g grid) ids() (counts map[string]int, column int) {
	column, named := g.idColumn()
	data := g.rows[g.data:]
	counts = make(map[string]int, len(data))
	measured := 0
	for _, row := range data {
		if column < len(row.Cells) && row.Cells[column].Value != "" {
			value := row.Cells[column].Value
			counts[value]++
			if isNumeric(value) && strings.ContainsAny(value, ".,:/-") {
				measured++
			}
		}
	}
	switch {
	case named && 2*len(counts) >= len(data):
		return counts, column
	case 10*len(counts) < 9*len(data), 2*measured > len(data) && !g.isSeries():
		// Many events may have the same date or amount.
		return nil, column
	}
	return counts, column
}

// idColumn returns the column whose name says that it is an id, or else the first.
func (g grid) idColumn() (column int, named bool) {
	if !g.hasHeader {
		return 0, false
	}
	for i, cell := range g.rows[g.first].Cells {
		if content.IsIDColumn(cell.Value) || cell.Value == "#" {
			return i, true
		}
	}
	return 0, false
}

// isSeries reports whether the table has only figures, with a row for each day or month.
func (g grid) isSeries() bool {
	for _, row := range g.rows[g.data:] {
		if strings.Contains(row.Cells[0].Value, ":") || slices.ContainsFunc(row.Cells, func(cell Cell) bool { return cell.Value != "" && !isNumeric(cell.Value) }) {
			return false
		}
	}
	return len(g.rows)-g.data > 2
}
