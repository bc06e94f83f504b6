package docx

import (
	"cmp"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/ooxml"
)

func (r *reader) write(parent markup.Element) {
	for element := range parent.Children() {
		r.element(element)
	}
}

// element writes one element. It descends into elements that it does not know, such as links,
// content controls and insertions.
func (r *reader) element(element markup.Element) {
	switch element.Name {
	case "r":
		r.run(element)
	case "t":
		r.text(element.Text())
	case "tab", "ptab":
		r.text(" ")
	case "noBreakHyphen":
		r.text("-")
	case "sym", "symEx":
		if code, err := strconv.ParseUint(element.Attr("char"), 16, 21); err == nil {
			r.symbol(string(codepage.Symbol(element.Attr("font"), rune(code))))
		}
	case "br", "cr":
		r.w.Break()
	case "p":
		r.paragraph(element)
	case "tbl":
		r.table(element)
	case "oMath":
		r.text(ooxml.Equation(element))
	case "fldChar":
		r.fieldMark(element)
	case "instrText":
		r.fieldCode(element.Text())
	case "fldSimple":
		r.w.Field(element.Attr("instr"))
		r.write(element)
	case "hyperlink", "hlinkClick":
		r.w.Link(document.WithFragment(r.part.External(element.Relation("id")), element.Attr("anchor")))
		r.write(element)
	case "footnoteReference", "endnoteReference", "commentReference":
		r.writeNote(referenced(element))
	case "txbxContent":
		outer, tableStyle := r.fields, r.tableStyle
		r.fields, r.tableStyle = nil, r.styles.defaults
		r.tableStyle.Hidden = r.w.Style().Hidden
		r.w.Aside("text box", func() { r.write(element) })
		r.fields, r.tableStyle = outer, tableStyle
	case "textpath":
		r.w.Margin("text box", element.Attr("string")) // WordArt, or a watermark in every header.
	case "altChunk":
		r.part.Archive.Nested(r.part.Linked(element.Relation("id")).Name, r.nested)
	case "del", "moveFrom":
		r.noteChange(element)
		r.discard(element)
	case "ins", "moveTo":
		r.noteChange(element)
		r.write(element)
	case "rPr", "sdtPr", "sectPr", "rt": // "rt" is a pronunciation guide, which would split its word.
	default:
		if !(&ooxml.Drawing{Part: r.part, W: r.w}).Graphic(element) {
			r.write(element)
		}
	}
}

func (r *reader) run(run markup.Element) {
	outer := r.w.Style()
	for element := range run.Children() {
		if element.Name == "rPr" {
			style, direct := r.runProperties(element)
			r.w.SetStyle(r.styles.apply(outer, style).With(direct))
		} else {
			r.element(element)
		}
	}
	r.w.SetStyle(outer)
}

// symbol writes text that is decoded already, whatever the run's font is.
func (r *reader) symbol(text string) {
	r.w.Styled(document.Format{Font: new(codepage.Font)}, func() { r.text(text) })
}

func (r *reader) text(text string) {
	if !r.inFieldCode() {
		r.w.Text(text)
	}
}

func referenced(reference markup.Element) noteKey {
	return noteKey{strings.TrimSuffix(reference.Name, "Reference"), reference.Attr("id")}
}

// discard skips deleted content, and the notes and files that were deleted with it.
func (r *reader) discard(deleted markup.Element) {
	for reference := range deleted.Find("footnoteReference", "endnoteReference", "OLEObject") {
		if reference.Name == "OLEObject" {
			r.deletedObjects = append(r.deletedObjects, reference.Relation("id"))
		}
		delete(r.notes, referenced(reference))
	}
}

func (r *reader) paragraph(paragraph markup.Element) {
	outer := r.w.Style()
	r.w.SetStyle(r.styles.apply(r.tableStyle, r.styles.defaultParagraph))
	markDeleted := false
	for element := range paragraph.Children() {
		if element.Name != "pPr" {
			r.element(element)
			continue
		}
		properties := r.paragraphProperties(element)
		properties.style = cmp.Or(properties.style, r.styles.defaultParagraph)
		r.w.SetStyle(r.styles.apply(r.tableStyle, properties.style))
		markDeleted = properties.markDeleted
		if !markDeleted {
			r.number(properties)
		}
	}
	r.w.SetStyle(outer)
	r.fields = nil // A field left open must not hide the rest of the document.
	if !markDeleted {
		r.w.Paragraph()
	}
}
