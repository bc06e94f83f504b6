package xmlsheet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/sheet"
)

// table writes a sheet's rows. A row, column or cell that gives no index follows the one before it.
func (r *reader) table(table markup.Element) {
	grid := sheet.NewGrid(r.w)
	var columnStyles []string
	number := 0
	for line := range table.Children() {
		span := max(line.Int("Span", 0), 0)
		switch line.Name {
		case "Column":
			first := min(max(line.Int("Index", 0)-1, len(columnStyles)), document.MaxColumns)
			end := min(first+span+1, document.MaxColumns)
			columnStyles = append(columnStyles, make([]string, first-len(columnStyles))...)
			columnStyles = append(columnStyles, slices.Repeat([]string{line.Attr("StyleID")}, end-first)...)
			if line.Bool("Hidden", false) {
				grid.HideColumns(first, end-1)
			}
		case "Row":
			number = line.Int("Index", number+1)
			r.row(grid, line, number, func(column int) string {
				if 0 <= column && column < len(columnStyles) {
					return cmp.Or(columnStyles[column], table.Attr("StyleID"))
				}
				return table.Attr("StyleID")
			})
			number += span
		}
	}
}

func (r *reader) row(grid *sheet.Grid, row markup.Element, number int, columnStyle func(column int) string) {
	column := -1
	for cell := range row.Find("Cell") {
		column = cell.Int("Index", column+2) - 1
		style := r.style(cmp.Or(cell.Attr("StyleID"), row.Attr("StyleID"), columnStyle(column)))
		shown := r.styles.Value(style.index, cell.Attr("Formula"))
		for part := range cell.Children() {
			switch part.Name {
			case "Data":
				shown = r.value(part, style)
			case "Comment":
				r.w.Note(sheet.CommentLabel(part.Attr("Author"), sheet.CellName(column, number)), richText(part, document.Style{}).In(document.Style{}))
			}
		}
		grid.Set(column, shown)
		r.w.Link(cmp.Or(cell.Attr("HRef"), sheet.FormulaLink(cell.Attr("Formula"))))
		across, down := max(cell.Int("MergeAcross", 0), 0), cell.Int("MergeDown", 0)
		if down > 0 {
			grid.Merge(sheet.Range{FirstColumn: column, LastColumn: column + across, FirstRow: number, LastRow: number + down})
		}
		column += across
	}
	if row.Bool("Hidden", false) {
		grid.HideRow()
	}
	grid.EndRow(number)
}

func (r *reader) value(data markup.Element, cell style) string {
	kind := data.Attr("Type")
	if kind != "Number" && kind != "DateTime" && kind != "Boolean" {
		return r.styles.Text(cell.index, richText(data, cell.font))
	}
	stored := strings.TrimSpace(data.Text())
	switch number, err := strconv.ParseFloat(stored, 64); {
	case kind == "DateTime":
		// A time of day is stored with the day before the calendar starts.
		return r.styles.Date(cell.index, strings.TrimPrefix(stored, "1899-12-31T"))
	case kind == "Boolean":
		return r.styles.Value(cell.index, sheet.Boolean(number != 0 || strings.EqualFold(stored, "true")))
	case err == nil:
		return r.styles.Number(cell.index, number)
	}
	return r.styles.Value(cell.index, stored)
}

// richText reads text whose formatting is a few elements of HTML.
func richText(element markup.Element, font document.Style) (text sheet.Text) {
	for child := range element.Content(func(run string) { text.Runs = append(text.Runs, sheet.Run{Text: run, Font: &font}) }) {
		inner := font
		switch child.Name {
		case "S":
			inner.Struck = true
		case "Sup":
			inner.Shift = document.Raised
		case "Sub":
			inner.Shift = document.Lowered
		case "Font":
			if face := child.Attr("Face"); face != "" {
				inner.Font = codepage.FontNamed(face)
			}
		}
		text.Runs = append(text.Runs, richText(child, inner).Runs...)
	}
	return text
}
