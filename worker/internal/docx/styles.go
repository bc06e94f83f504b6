package docx

import (
	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/ooxml"
)

const unset = -1

// styles holds what a document's styles say about its text and lists.
type styles struct {
	defaults         document.Style
	defaultParagraph string
	runs             document.Formats[string]
	paragraphs       map[string]paragraphProperties
}

// paragraphProperties belong to a paragraph or to a style. For a style, the style field names its
// base style.
type paragraphProperties struct {
	style, list string
	level       int
	markDeleted bool
}

func (r *reader) readStyles(_ ooxml.Part, root markup.Element) {
	for element := range root.Find("rPr", "style") {
		if element.Name == "rPr" {
			_, defaults := r.runProperties(element)
			r.styles.defaults = document.Style{}.With(defaults)
			continue
		}
		id := element.Attr("styleId")
		if element.Attr("type") == "paragraph" && element.Bool("default", false) {
			r.styles.defaultParagraph = id
		}
		paragraph := paragraphProperties{level: unset}
		var run document.NamedFormat[string]
		for child := range element.Children() {
			switch child.Name {
			case "basedOn":
				run.Base = child.Attr("val")
			case "pPr":
				paragraph = r.paragraphProperties(child)
			case "rPr":
				_, run.Format = r.runProperties(child)
			}
		}
		paragraph.style = run.Base
		r.styles.paragraphs[id], r.styles.runs[id] = paragraph, run
	}
}

// apply returns the look of text after a table, paragraph or character style. In a style, strike
// and hidden are toggles: two kinds of style that both turn one on cancel each other.
func (s *styles) apply(outer document.Style, name string) document.Style {
	change := s.runs.Resolve(name)
	inner, own := outer.With(change), document.Style{}.With(change)
	inner.Struck, inner.Hidden = outer.Struck != own.Struck, outer.Hidden != own.Hidden
	return inner
}

func (r *reader) runProperties(element markup.Element) (style string, format document.Format) {
	for property := range element.Children() {
		switch property.Name {
		case "rStyle":
			style = property.Attr("val")
		case "strike", "dstrike":
			format.Struck = new(property.Bool("val", true) || format.Struck != nil && *format.Struck)
		case "vanish":
			format.Hidden = new(property.Bool("val", true))
		case "vertAlign":
			format.Shift = new(ooxml.Shift(property.Attr("val")))
		case "rFonts":
			if name := property.Attr("ascii"); name != "" || property.Attr("asciiTheme") != "" {
				format.Font = new(codepage.FontNamed(name))
			}
			if name := property.Attr("hAnsi"); name != "" {
				format.SymbolFont = new(codepage.FontNamed(name))
			}
		default:
			r.noteChange(property)
		}
	}
	return style, format
}

func (r *reader) paragraphProperties(element markup.Element) paragraphProperties {
	properties := paragraphProperties{level: unset}
	for property := range element.Find("pStyle", "numId", "ilvl", "ins", "del", "moveFrom", "moveTo", "pPrChange", "rPrChange", "sectPrChange") {
		r.noteChange(property)
		switch property.Name {
		case "pStyle":
			properties.style = property.Attr("val")
		case "numId":
			properties.list = property.Attr("val")
		case "ilvl":
			properties.level = property.Int("val", 0)
		case "del", "moveFrom":
			properties.markDeleted = true
		}
	}
	return properties
}

// noteChange records the author of an element that is a tracked change, and reports whether it is one.
func (r *reader) noteChange(element markup.Element) bool {
	switch element.Name {
	case "ins", "del", "moveFrom", "moveTo", "cellIns", "cellDel", "cellMerge",
		"rPrChange", "pPrChange", "tblPrChange", "trPrChange", "tcPrChange", "sectPrChange":
		r.w.TrackedChange(element.Attr("author"))
		return true
	}
	return false
}
