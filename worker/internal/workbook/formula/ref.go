package formula

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
)

// The size of a sheet.
const (
	MaxRows    = 1 << 20
	MaxColumns = 1 << 14
)

// Span is a run of rows or of columns, counted from 0.
type Span struct {
	First, Last int
	// FixedFirst and FixedLast stand for dollar signs.
	FixedFirst, FixedLast bool
	// All means that the reference leaves this axis out, as "A:B" does its rows.
	All bool
}

// Has reports whether a line is in the span.
func (s Span) Has(line int) bool { return s.First <= line && line <= s.Last }

// Len counts the span's lines.
func (s Span) Len() int { return s.Last - s.First + 1 }

func (s Span) ordered() Span {
	if s.First > s.Last {
		return Span{First: s.Last, Last: s.First, FixedFirst: s.FixedLast, FixedLast: s.FixedFirst}
	}
	return s
}

// Area is a block of cells.
type Area struct{ Rows, Columns Span }

// CellAt returns the area of one cell.
func CellAt(row, column int) Area {
	return Area{Span{First: row, Last: row}, Span{First: column, Last: column}}
}

// IsCell reports whether the area is one cell.
func (a Area) IsCell() bool { return a.Rows.Len() == 1 && a.Columns.Len() == 1 }

// Has reports whether a cell is in the area.
func (a Area) Has(row, column int) bool { return a.Rows.Has(row) && a.Columns.Has(column) }

// Overlaps reports whether two areas share a cell.
func (a Area) Overlaps(b Area) bool {
	return a.Rows.First <= b.Rows.Last && b.Rows.First <= a.Rows.Last && a.Columns.First <= b.Columns.Last && b.Columns.First <= a.Columns.Last
}

// ColumnName returns "A" for column 0.
func ColumnName(column int) string { return string(appendColumn(nil, column)) }

func appendColumn(out []byte, column int) []byte {
	if column >= 26 {
		out = appendColumn(out, column/26-1)
	}
	return append(out, byte('A'+column%26))
}

// AppendCell appends a name such as "B4".
func AppendCell(out []byte, row, column int) []byte {
	return strconv.AppendInt(appendColumn(out, column), int64(row+1), 10)
}

func (a Area) String() string {
	corner := func(out []byte, row, column int, fixedRow, fixedColumn bool) []byte {
		if !a.Columns.All {
			out = appendColumn(appendDollar(out, fixedColumn), column)
		}
		if !a.Rows.All {
			out = strconv.AppendInt(appendDollar(out, fixedRow), int64(row+1), 10)
		}
		return out
	}
	out := corner(nil, a.Rows.First, a.Columns.First, a.Rows.FixedFirst, a.Columns.FixedFirst)
	if !a.IsCell() || a.Rows.FixedFirst != a.Rows.FixedLast || a.Columns.FixedFirst != a.Columns.FixedLast {
		out = corner(append(out, ':'), a.Rows.Last, a.Columns.Last, a.Rows.FixedLast, a.Columns.FixedLast)
	}
	return string(out)
}

func appendDollar(out []byte, fixed bool) []byte {
	if fixed {
		return append(out, '$')
	}
	return out
}

// corner is one end of an area. It lacks its row or its column if that is 0, so both count from 1.
type corner struct {
	row, column           int
	fixedRow, fixedColumn bool
}

func scanCorner(text string) (c corner, length int) {
	i := 0
	dollar := func() bool {
		found := i < len(text) && text[i] == '$'
		if found {
			i++
		}
		return found
	}
	c.fixedColumn = dollar()
	for ; i < len(text) && text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z' && c.column <= MaxColumns; i++ {
		c.column = c.column*26 + int(text[i]|0x20-'a') + 1
	}
	c.fixedRow = dollar() || c.column == 0 && c.fixedColumn
	for ; i < len(text) && isDigit(text[i]) && c.row <= MaxRows; i++ {
		c.row = c.row*10 + int(text[i]-'0')
	}
	if c.row > MaxRows || c.column > MaxColumns || i < len(text) && (isWordByte(text[i]) || text[i] == '(' || text[i] == '[' || text[i] == '!') {
		return corner{}, 0
	}
	return c, i
}

// scanArea reads the area at the start of a text. Its length is 0 if there is none.
func scanArea(text string) (area Area, length int) {
	first, length := scanCorner(text)
	last := first
	if length < len(text) && text[length] == ':' {
		if other, more := scanCorner(text[length+1:]); (other.row == 0) == (first.row == 0) && (other.column == 0) == (first.column == 0) {
			last, length = other, length+1+more
		}
	}
	if first.row+first.column == 0 || (first.row == 0 || first.column == 0) && !strings.Contains(text[:length], ":") {
		return Area{}, 0
	}
	area.Rows = Span{First: first.row - 1, Last: last.row - 1, FixedFirst: first.fixedRow, FixedLast: last.fixedRow}.ordered()
	area.Columns = Span{First: first.column - 1, Last: last.column - 1, FixedFirst: first.fixedColumn, FixedLast: last.fixedColumn}.ordered()
	if first.row == 0 {
		area.Rows = Span{Last: MaxRows - 1, All: true}
	} else if first.column == 0 {
		area.Columns = Span{Last: MaxColumns - 1, All: true}
	}
	return area, length
}

// ParseArea reads a name such as "B4" or "A1:C9".
func ParseArea(text string) (Area, bool) {
	area, length := scanArea(text)
	return area, length > 0 && length == len(text)
}

// Qualify puts a sheet's name before a cell's, in quotes if it needs them.
func Qualify(sheet, cell string) string { return quoteSheets(sheet, "") + "!" + cell }

func quoteSheets(first, last string) string {
	isPlain := func(name string) bool {
		_, isCell := ParseArea(name)
		return !isCell && !isDigit(cmp.Or(name, "x")[0]) && !isR1C1(name) &&
			!strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	}
	names := strings.TrimSuffix(first+":"+last, ":")
	if isPlain(first) && isPlain(last) {
		return names
	}
	return "'" + strings.ReplaceAll(names, "'", "''") + "'"
}

func isR1C1(name string) bool { return name != "" && strings.Trim(name, "RCrc0123456789") == "" }

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func isWordByte(b byte) bool {
	return isDigit(b) || b|0x20 >= 'a' && b|0x20 <= 'z' || b >= 0x80 || b == '_' || b == '.' || b == '\\' || b == '?'
}
