package html

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"bothy.example/bothy/worker/internal/document"
)

func (r *reader) table(node *html.Node) {
	r.w.Break()
	table := r.w.Table()
	columns := 0
	for section := range node.ChildNodes() {
		switch {
		case section.Type != html.ElementNode:
		case section.Data == "caption":
			r.styled(section, func() { r.block(section) })
		case section.Data == "colgroup":
			columns = r.hideColumns(table, section, columns)
		default:
			r.styled(section, func() { r.rows(table, section) })
		}
	}
}

// hideColumns reads a group of columns, and returns the index of the column after it.
func (r *reader) hideColumns(table *document.Table, group *html.Node, first int) int {
	for column := range group.ChildNodes() {
		if column.Type != html.ElementNode {
			continue
		}
		end := min(first+max(number(column, "span", 1), 1), document.MaxColumns)
		if r.styles.style(column, document.Style{}).Hidden {
			table.HideColumns(first, end-1)
		}
		first = end
	}
	return first
}

func (r *reader) rows(table *document.Table, section *html.Node) {
	// spans holds, by column, how many more rows a merged cell covers.
	spans := map[int]int{}
	for row := range section.ChildNodes() {
		switch {
		case row.Type != html.ElementNode, row.Data != "tr", r.w.Full():
		case isLayout(row):
			r.styled(row, func() { r.block(row) })
		default:
			r.styled(row, func() { r.row(table, row, spans) })
		}
	}
}

func (r *reader) row(table *document.Table, row *html.Node, spans map[int]int) {
	if style := r.w.Style(); style.Hidden {
		table.HideRow()
		style.Hidden = false
		r.w.SetStyle(style)
	}
	column := 0
	for cell := range row.ChildNodes() {
		if cell.Type != html.ElementNode || cell.Data != "td" && cell.Data != "th" {
			continue
		}
		for spans[column] > 0 {
			column++
		}
		r.styled(cell, func() { table.Set(column, r.w.Capture(func() { r.children(cell) })) })
		end := min(column+max(number(cell, "colspan", 1), 1), document.MaxColumns)
		for rows := number(cell, "rowspan", 1); rows > 1 && column < end; column++ {
			spans[column] = -rows // The negative sign marks a span that starts in this row.
		}
		column = end
	}
	for column, rows := range spans {
		if rows > 0 {
			table.Continue(column)
		}
		spans[column] = max(rows, -rows) - 1
		if spans[column] == 0 {
			delete(spans, column)
		}
	}
	table.EndRow()
}

// isLayout reports whether a row lays out a page or a mail instead of holding data. As a table row,
// all of its content would end up on one line.
func isLayout(row *html.Node) bool {
	const maxRecordBytes = 400
	cells := 0
	size := 0
	pageLike := false
	for node := range row.Descendants() {
		switch {
		case node.Type == html.TextNode:
			size += len(strings.TrimSpace(node.Data))
		case node.Parent == row:
			cells++
		case node.Data == "table", node.Data == "h1", node.Data == "h2", node.Data == "h3":
			pageLike = true
		}
		if pageLike && size > maxRecordBytes {
			return true
		}
	}
	return cells == 1 && (pageLike || size > maxRecordBytes)
}

func number(node *html.Node, name string, fallback int) int {
	value, err := strconv.ParseInt(strings.TrimSpace(attribute(node, name)), 10, 32)
	if err != nil {
		return fallback
	}
	return int(value)
}
