// Package sheet is what spreadsheets share: numbered rows, and values as Excel displays them.
package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/document"
)

// maxOpenMerges limits how many vertical merges are tracked at once. No real table has that many
// label columns.
const maxOpenMerges = 64

// Merge is the first column of a merged range. Columns count from 0 and rows from 1.
type Merge struct{ Column, FirstRow, LastRow int }

// Grid is a table for formats that list the merged ranges separately from the cells.
type Grid struct {
	*document.Table
	starting map[int][]Merge
	open     []Merge
}

// NewGrid starts a sheet's rows.
func NewGrid(w *document.Writer, merges []Merge) *Grid {
	grid := &Grid{Table: w.Table(), starting: map[int][]Merge{}}
	for _, merge := range merges {
		if merge.LastRow > merge.FirstRow {
			grid.starting[merge.FirstRow] = append(grid.starting[merge.FirstRow], merge)
		}
	}
	return grid
}

// EndRow writes the row, prefixed with its number.
func (g *Grid) EndRow(number int) {
	g.open = slices.DeleteFunc(g.open, func(merge Merge) bool { return merge.LastRow < number })
	for _, merge := range g.open {
		g.Continue(merge.Column)
	}
	g.EndSheetRow(number)
	starting := g.starting[number]
	g.open = append(g.open, starting[:min(len(starting), maxOpenMerges-len(g.open))]...)
}

// ParseCell reads a name such as "C7" as column 2, row 7.
func ParseCell(name string) (column, row int) {
	i := 0
	for ; i < min(len(name), 3) && name[i] >= 'A'; i++ {
		column = column*26 + int(name[i]&0x1f)
	}
	row, _ = strconv.Atoi(name[i:])
	return column - 1, row
}

// CellName is the reverse of ParseCell.
func CellName(column, row int) string {
	name := strconv.Itoa(row)
	for ; column >= 0; column = column/26 - 1 {
		name = string(rune('A'+column%26)) + name
	}
	return name
}

// CommentLabel is the label of a comment on a cell.
func CommentLabel(author, cell string) string { return document.CommentLabel(author) + " on " + cell }

// Boolean is how a truth value is displayed.
func Boolean(value bool) string { return strings.ToUpper(strconv.FormatBool(value)) }

var marginCode = regexp.MustCompile(`&(?:"[^"]*"|\d+|K[0-9A-Fa-f+-]{6}|.)`)

// MarginText removes the codes for fonts, places and page numbers from a header or footer.
func MarginText(coded string) string {
	return marginCode.ReplaceAllStringFunc(coded, func(code string) string {
		switch code {
		case "&&":
			return "&"
		case "&L", "&C", "&R":
			return " "
		}
		return ""
	})
}
