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
	for section := range node.ChildNodes() {
		if section.Data == "caption" && section.Type == html.ElementNode {
			r.block(section)
			continue
		}
		// spans holds, by column, how many more rows a merged cell covers.
		spans := map[int]int{}
		for row := range section.ChildNodes() {
			switch {
			case row.Type != html.ElementNode, row.Data != "tr", r.w.Full():
			case isLayout(row):
				r.block(row)
			default:
				r.row(table, row, spans)
			}
		}
	}
}

func (r *reader) row(table *document.Table, row *html.Node, spans map[int]int) {
	column := 0
	for cell := range row.ChildNodes() {
		if cell.Type != html.ElementNode || cell.Data != "td" && cell.Data != "th" {
			continue
		}
		for spans[column] > 0 {
			column++
		}
		table.Set(column, r.w.Capture(func() { r.children(cell) }))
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
