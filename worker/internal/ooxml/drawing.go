package ooxml

import (
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
)

// Drawing writes the text of shapes, tables, charts and SmartArt.
type Drawing struct {
	Part Part
	W    *document.Writer
}

// Write writes everything inside an element.
func (d Drawing) Write(parent markup.Element) {
	for element := range parent.Children() {
		switch element.Name {
		case "t":
			d.W.Text(element.Text())
		case "r":
			d.Write(element)
			d.W.Raise(false)
		case "rPr":
			shift := element.Attr("baseline") // In thousandths of a percent or, in strict files, as "30%".
			d.W.Raise(shift != "" && shift[0] > '0')
		case "br":
			d.W.Break()
		case "p":
			d.Write(element)
			d.W.Paragraph()
		case "fld":
			if element.Attr("type") != "slidenum" {
				d.Write(element)
			}
		case "tbl":
			d.table(element)
		case "oMath":
			d.W.Text(Equation(element))
		case "extLst":
		default:
			if !d.Graphic(element) {
				d.Write(element)
			}
		}
	}
}

// Graphic writes the chart or SmartArt that an element refers to, if it is such a reference.
func (d Drawing) Graphic(element markup.Element) bool {
	switch element.Name {
	case "chart":
		c := &chart{w: d.W, categories: points{}}
		d.W.Aside("chart", func() { d.Part.Linked(element.Relation("id")).XML(c.write) })
	case "relIds":
		d.W.Aside("diagram", func() { d.Part.Linked(element.Relation("dm")).XML(d.points) })
	default:
		return false
	}
	return true
}

// points writes SmartArt, where "t" is both a point's text body and a run's text.
func (d Drawing) points(root markup.Element) {
	for paragraph := range root.Find("p") {
		d.W.Line(paragraphText(paragraph))
	}
}

func paragraphText(paragraph markup.Element) string {
	var text []byte
	for run := range paragraph.Find("t", "br") {
		if run.Name == "br" {
			text = append(text, ' ')
		}
		text = append(text, run.Text()...)
	}
	return string(text)
}

func (d Drawing) table(element markup.Element) {
	table := d.W.Table()
	for row := range element.Find("tr") {
		column := 0
		for cell := range row.Find("tc") {
			if cell.Bool("vMerge", false) {
				table.Continue(column)
			} else {
				table.Set(column, d.W.Capture(func() { d.Write(cell) }))
			}
			column++
		}
		table.EndRow()
	}
}
