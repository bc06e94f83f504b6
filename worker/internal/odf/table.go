package odf

import (
	"cmp"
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
	// continued is set when the cell is merged with the one above.
	continued bool
}

// tableState is the reader's position in a table.
type tableState struct {
	isSheet bool
	row     int
	// mergedUntil holds, by column, the last row of a merged cell.
	mergedUntil map[int]int
}

func (r *reader) sheets(body markup.Element) {
	for element := range body.Children() {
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
	}
}

func (r *reader) table(element markup.Element, isSheet bool) {
	table := r.w.Table()
	state := tableState{isSheet: isSheet, row: 1, mergedUntil: map[int]int{}}
	for row := range element.Find("table-row", "shapes") {
		if row.Name == "shapes" {
			r.aside("text box", row)
			r.w.Break()
			continue
		}
		cells, filled := r.cells(row, state)
		end := min(state.row+max(row.Int("number-rows-repeated", 1), 1), maxRows)
		// An empty row may be repeated a million times.
		for ; filled && state.row < end && !r.w.Full(); state.row++ {
			writeRow(table, cells, state)
		}
		state.row = end
	}
}

func writeRow(table *document.Table, cells []cell, state tableState) {
	for _, c := range cells {
		table.Set(c.column, c.text)
		if c.continued {
			table.Continue(c.column)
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
		text := r.cellText(element, sheet.CellName(column, state.row), state.isSheet)
		if span := element.Int("number-rows-spanned", 1); span > 1 && text != "" {
			state.mergedUntil[column] = state.row + span - 1
		}
		for ; column < end && (text != "" || element.Name == "covered-table-cell" && len(state.mergedUntil) > 0); column++ {
			cells = append(cells, cell{column, text, text == "" && state.row <= state.mergedUntil[column]})
		}
		column = end
		filled = filled || text != ""
	}
	return cells, filled
}

// cellText is what the cell displayed when it was saved or, failing that, its value.
func (r *reader) cellText(element markup.Element, name string, isSheet bool) string {
	shown := r.w.Capture(func() {
		for child := range element.Children() {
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
	shown = cmp.Or(shown, date, element.Attr("string-value"), element.Attr("value"), element.Attr("boolean-value"))
	if len(date) >= len(time.DateOnly) && date[4] == '-' && date[:4] != "1899" { // That year marks a time of day.
		return sheet.WithISO(shown, date[:len(time.DateOnly)])
	}
	return shown
}
