package odf

import (
	"cmp"
	"slices"
	"time"

	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/sheet"
)

// maxRows is more than any spreadsheet program allows.
const maxRows = 1 << 24

type cell struct {
	column int
	text   string
	// continued is set when the cell is merged with the one above, and covered when with another.
	continued, covered bool
}

// tableState is the reader's position in a table.
type tableState struct {
	isSheet bool
	row     int
	// mergedUntil holds, by column, the last row of a merged cell.
	mergedUntil map[int]int
	// columnStyles holds the style of each column's cells that name none.
	columnStyles []string
}

func (r *reader) sheets(body markup.Element) {
	for element := range body.Children() {
		if element.Name == "tracked-changes" {
			r.changes(element)
		}
		if element.Name != "table" {
			continue
		}
		r.pages++
		r.w.Sheet(r.pages, element.Attr("name"))
		if r.hidden[element.Attr("style-name")] {
			r.w.Line("[hidden sheet]")
		}
		// Every sheet has a default header and footer, which must not make an empty workbook seem
		// to hold text.
		r.table(element, true)
		if r.w.HasText() {
			margins := r.margins[r.masters[element.Attr("style-name")]]
			r.writeMargins(margins, "header")
			r.writeMargins(margins, "footer")
		}
		r.writeObjects()
	}
}

func (r *reader) table(element markup.Element, isSheet bool) {
	table := r.w.Table()
	state := tableState{isSheet: isSheet, row: 1, mergedUntil: map[int]int{}}
	for child := range element.Find("table-column", "table-row", "shapes") {
		switch child.Name {
		case "shapes":
			r.aside("text box", child)
			r.w.Break()
		case "table-column":
			first := len(state.columnStyles)
			count := min(max(child.Int("number-columns-repeated", 1), 1), document.MaxColumns-first)
			state.columnStyles = append(state.columnStyles, slices.Repeat([]string{child.Attr("default-cell-style-name")}, count)...)
			if isHidden(child) {
				table.HideColumns(first, first+count-1)
			}
		default:
			cells, filled := r.cells(child, state)
			end := min(state.row+max(child.Int("number-rows-repeated", 1), 1), maxRows)
			// An empty row may be repeated a million times.
			for ; filled && state.row < end && !r.w.Full(); state.row++ {
				if isHidden(child) {
					table.HideRow()
				}
				writeRow(table, cells, state)
			}
			state.row = end
		}
	}
}

func isHidden(line markup.Element) bool {
	return line.Attr("visibility") == "collapse" || line.Attr("visibility") == "filter"
}

func writeRow(table *document.Table, cells []cell, state tableState) {
	for _, c := range cells {
		table.Set(c.column, c.text)
		if c.continued {
			table.Continue(c.column)
		} else if c.covered {
			table.Cover(c.column, c.column)
		}
	}
	if state.isSheet {
		table.EndSheetRow(state.row)
	} else {
		table.EndRow()
	}
}

func (r *reader) cells(row markup.Element, state tableState) (cells []cell, filled bool) {
	column := 0
	for element := range row.Find("table-cell", "covered-table-cell") {
		end := min(column+max(element.Int("number-columns-repeated", 1), 1), document.MaxColumns)
		style := cmp.Or(element.Attr("style-name"), row.Attr("default-cell-style-name"))
		if style == "" && column < len(state.columnStyles) {
			style = state.columnStyles[column]
		}
		text := ""
		r.styled("table-cell", style, func() { text = r.cellText(element, sheet.CellName(column, state.row), state.isSheet) })
		if text != "" && r.mayStrike[style] {
			r.w.Doubt(sheet.StruckByRule)
		}
		if span := element.Int("number-rows-spanned", 1); span > 1 && text != "" {
			state.mergedUntil[column] = state.row + span - 1
		}
		covered := element.Name == "covered-table-cell"
		for ; column < end && (text != "" || covered && len(state.mergedUntil) > 0); column++ {
			cells = append(cells, cell{column, text, covered && state.row <= state.mergedUntil[column], covered})
		}
		column = end
		filled = filled || text != ""
	}
	return cells, filled
}

// cellText is what the cell displayed when it was saved or, failing that, its value.
func (r *reader) cellText(element markup.Element, name string, isSheet bool) string {
	r.w.Link(sheet.FormulaLink(element.Attr("formula")))
	if element.Attr("value") != "" { // A number is worth more than the symbol that a font shows for its digits.
		r.w.SetStyle(document.Style{Struck: r.w.Style().Struck, Hidden: r.w.Style().Hidden})
	}
	displayed := false
	shown := r.w.Capture(func() {
		for child := range element.Children() {
			displayed = displayed || child.Name == "p"
			switch {
			case !isSheet, child.Name == "p":
				r.block(child)
			case child.Name == "annotation":
				r.comment(child, func(author string) string { return sheet.CommentLabel(author, name) })
			default:
				r.aside("text box", child)
			}
		}
	})
	date := element.Attr("date-value")
	if shown == "" {
		value := cmp.Or(date, element.Attr("string-value"), element.Attr("value"), element.Attr("boolean-value"))
		return document.Styled(document.Style{Struck: r.w.Style().Struck, Hidden: displayed && value != "0"}, value)
	}
	if len(date) >= len(time.DateOnly) && date[4] == '-' && date[:4] != "1899" { // That year marks a time of day.
		return sheet.WithISO(shown, date[:len(time.DateOnly)])
	}
	return shown
}
