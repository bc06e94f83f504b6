package docx

import (
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
)

func (r *reader) table(element markup.Element) {
	r.w.Paragraph()
	table := r.w.Table()
	outer := r.tableStyle
	for child := range element.Find("tblStyle", "tblPrChange", "tr") {
		if child.Name == "tblStyle" {
			r.tableStyle = r.styles.apply(outer, child.Attr("val"))
		} else if !r.noteChange(child) {
			r.row(table, child)
			table.EndRow()
		}
	}
	r.tableStyle = outer
}

func (r *reader) row(table *document.Table, row markup.Element) {
	column := 0
	for element := range row.Find("trPr", "tc") {
		if element.Name == "tc" {
			column += r.cell(table, column, element)
			continue
		}
		for property := range element.Children() {
			r.noteChange(property)
			switch property.Name {
			case "hidden":
				if property.Bool("val", true) {
					table.HideRow()
				}
			case "gridBefore":
				column = property.Int("val", 0)
			case "del":
				r.discard(row)
				return
			}
		}
	}
}

// cell returns how many columns the cell spans.
func (r *reader) cell(table *document.Table, column int, cell markup.Element) (span int) {
	span = 1
	continued, covered := false, false
	text := r.w.Capture(func() {
		for element := range cell.Children() {
			if element.Name != "tcPr" {
				r.element(element)
				continue
			}
			for property := range element.Children() {
				r.noteChange(property)
				switch property.Name {
				case "hMerge":
					covered = property.Attr("val") != "restart"
				case "gridSpan":
					span = max(property.Int("val", 1), 1)
				case "vMerge":
					continued = property.Attr("val") != "restart"
				case "cellDel":
					r.discard(cell)
					return
				}
			}
		}
	})
	table.Set(column, text)
	if covered {
		table.Cover(column, column)
	} else if continued {
		table.Continue(column)
	}
	return span
}
