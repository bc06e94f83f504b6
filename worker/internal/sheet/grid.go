// Package sheet is what spreadsheets share: numbered rows, and values as Excel displays them.
package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/document"
)

// BuiltInPassword is the password that Excel tries before it asks for one. It encrypts some
// write-protected workbooks with it.
const BuiltInPassword = "VelvetSweatshop"

// StruckByRule is the doubt about a sheet whose conditional formatting may strike cells out. Only
// calculating the sheet would show which.
const StruckByRule = "cells that conditional formatting strikes out are not marked"

// maxOpenMerges limits how many merges are tracked at once. No real table has that many in one row.
const maxOpenMerges = 1024

// Range is a block of cells. Columns count from 0 and rows from 1.
type Range struct{ FirstColumn, LastColumn, FirstRow, LastRow int }

// ParseRange reads a name such as "C7:D9" or "C7".
func ParseRange(name string) (r Range) {
	first, last, _ := strings.Cut(name, ":")
	r.FirstColumn, r.FirstRow = ParseCell(first)
	r.LastColumn, r.LastRow = ParseCell(cmp.Or(last, first))
	return r
}

// Grid is a table for formats that list merged ranges and links separately from the cells.
type Grid struct {
	*document.Table
	w        *document.Writer
	starting map[int][]Range
	open     []Range
	links    map[int][]string
}

// NewGrid starts a sheet's rows.
func NewGrid(w *document.Writer) *Grid {
	return &Grid{Table: w.Table(), w: w, starting: map[int][]Range{}, links: map[int][]string{}}
}

// Merge merges a range that starts in a row that has not ended yet.
func (g *Grid) Merge(cells Range) {
	g.starting[cells.FirstRow] = append(g.starting[cells.FirstRow], cells)
}

// Link notes a link in a row that has not ended yet.
func (g *Grid) Link(row int, target string) { g.links[row] = append(g.links[row], target) }

// EndRow writes the row, prefixed with its number.
func (g *Grid) EndRow(number int) {
	g.open = slices.DeleteFunc(g.open, func(merge Range) bool { return merge.LastRow < number })
	starting := g.starting[number]
	delete(g.starting, number)
	g.open = append(g.open, starting[:min(len(starting), maxOpenMerges-len(g.open))]...)
	for _, merge := range g.open {
		if merge.FirstRow < number {
			g.Continue(merge.FirstColumn)
		}
		g.Cover(merge.FirstColumn+1, merge.LastColumn)
	}
	for _, target := range g.links[number] {
		g.w.Link(target)
	}
	g.EndSheetRow(number)
}

var linkFormula = regexp.MustCompile(`(?i)HYPERLINK\(\s*"([^"]*)"\s*[,;)]`)

// FormulaLink returns the target of a formula that makes a link to a fixed address, or "".
func FormulaLink(formula string) string {
	if match := linkFormula.FindStringSubmatch(formula); match != nil {
		return match[1]
	}
	return ""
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
