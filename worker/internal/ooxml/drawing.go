package ooxml

import (
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
)

// Drawing writes the text of shapes, tables, charts and SmartArt.
type Drawing struct {
	Part Part
	W    *document.Writer
	// Placeholders is set for a slide.
	Placeholders Placeholders
	// levels belongs to the shape being written.
	levels Levels
	// inGraphic is set in a chart or SmartArt, whose references to others are not followed.
	inGraphic bool
}

// Write writes everything inside an element.
func (d *Drawing) Write(parent markup.Element) {
	for element := range parent.Children() {
		switch element.Name {
		case "sp", "grpSp", "graphicFrame", "pic", "cxnSp":
			d.levels = Levels{}
			d.scoped(element)
			d.W.Paragraph()
		case "cNvPr":
			d.apply(document.Format{Hidden: new(d.W.Style().Hidden || element.Bool("hidden", false))})
			d.Write(element)
		case "hlinkClick":
			d.W.Link(d.Part.External(element.Relation("id")))
		case "ph":
			d.levels = d.Placeholders.of(element)
		case "lstStyle":
			d.levels = d.levels.with(readLevels(element))
		case "p":
			d.paragraph(element)
		case "tbl":
			d.table(element)
		case "extLst":
		default:
			if d.inGraphic || !d.Graphic(element) {
				d.inline(element)
			}
		}
	}
}

// scoped writes an element whose changes of style end with it.
func (d *Drawing) scoped(element markup.Element) {
	d.W.Styled(document.Format{}, func() { d.Write(element) })
}

func (d *Drawing) apply(change document.Format) { d.W.SetStyle(d.W.Style().With(change)) }

func (d *Drawing) paragraph(paragraph markup.Element) {
	level := 0
	for element := range paragraph.Children() {
		if element.Name == "pPr" {
			level = min(max(element.Int("lvl", 0), 0), len(d.levels)-1)
		} else if element.Name != "endParaRPr" {
			d.W.Styled(d.levels[level], func() { d.inline(element) })
		}
	}
	d.W.Paragraph()
}

func (d *Drawing) inline(element markup.Element) {
	switch element.Name {
	case "t":
		d.W.Text(element.Text())
	case "rPr":
		format, link := readRunProperties(element)
		d.apply(format)
		d.W.Link(d.Part.External(link))
	case "br":
		d.W.Break()
	case "oMath":
		d.W.Text(Equation(element))
	default:
		if element.Name != "fld" || element.Attr("type") != "slidenum" {
			d.Write(element)
		}
	}
}

// Graphic writes the chart or SmartArt that an element refers to, if it is such a reference.
func (d *Drawing) Graphic(element markup.Element) bool {
	switch element.Name {
	case "chart":
		c := &chart{w: d.W, categories: points{}}
		d.W.Aside("chart", func() { d.Part.Linked(element.Relation("id")).XML(c.write) })
	case "relIds":
		d.W.Aside("diagram", func() {
			diagram := &Drawing{Part: d.Part.Linked(element.Relation("dm")), W: d.W, inGraphic: true}
			diagram.Part.XML(diagram.points)
		})
	default:
		return false
	}
	return true
}

// points writes SmartArt, where "t" is both a point's text body and a run's text.
func (d *Drawing) points(root markup.Element) {
	for paragraph := range root.Find("p") {
		d.paragraph(paragraph)
	}
}

func (d *Drawing) table(element markup.Element) {
	table := d.W.Table()
	for row := range element.Find("tr") {
		column := 0
		for cell := range row.Find("tc") {
			d.levels = Levels{}
			table.Set(column, d.W.Capture(func() { d.Write(cell) }))
			if cell.Bool("hMerge", false) {
				table.Cover(column, column)
			} else if cell.Bool("vMerge", false) {
				table.Continue(column)
			}
			column++
		}
		table.EndRow()
	}
}
