package docx

import (
	"slices"
	"strconv"
	"strings"

	"bothy.example/bothy/worker/internal/codepage"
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
			r.text(string(codepage.Symbol(element.Attr("font"), rune(code))))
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
	case "footnoteReference", "endnoteReference", "commentReference":
		r.writeNote(referenced(element))
	case "txbxContent":
		outer := r.fields
		r.fields = nil
		r.w.Aside("text box", func() { r.write(element) })
		r.fields = outer
	case "textpath":
		r.w.Margin("text box", element.Attr("string")) // WordArt, or a watermark in every header.
	case "altChunk":
		r.nested(r.part.Archive.Bytes(r.part.Linked(element.Relation("id")).Name))
	case "del", "moveFrom":
		r.discard(element)
	case "rPr", "sdtPr", "sectPr", "rt": // "rt" is a pronunciation guide, which would split its word.
	default:
		if !(ooxml.Drawing{Part: r.part, W: r.w}).Graphic(element) {
			r.write(element)
		}
	}
}

// run writes a run of text. It applies the two kinds of formatting that change what text means:
// superscript and symbol fonts.
func (r *reader) run(run markup.Element) {
	font := ""
	for element := range run.Children() {
		switch {
		case element.Name == "rPr":
			for property := range element.Children() {
				switch property.Name {
				case "vertAlign":
					r.w.Raise(property.Attr("val") == "superscript")
				case "rFonts":
					font = property.Attr("ascii")
				}
			}
		case element.Name == "t" && codepage.IsSymbolic(font):
			r.text(codepage.Symbols(font, element.Text()))
		default:
			r.element(element)
		}
	}
	r.w.Raise(false)
}

func (r *reader) text(text string) {
	if len(r.fields) == 0 || !slices.Contains(r.fields, true) {
		r.w.Text(text)
	}
}

func referenced(reference markup.Element) noteKey {
	return noteKey{strings.TrimSuffix(reference.Name, "Reference"), reference.Attr("id")}
}

// discard skips deleted content, and the notes that were deleted with it.
func (r *reader) discard(deleted markup.Element) {
	for reference := range deleted.Find("footnoteReference", "endnoteReference") {
		delete(r.notes, referenced(reference))
	}
}

func (r *reader) paragraph(paragraph markup.Element) {
	markDeleted := false
	for element := range paragraph.Children() {
		if element.Name != "pPr" {
			r.element(element)
			continue
		}
		properties := readParagraphProperties(element)
		markDeleted = properties.markDeleted
		if !markDeleted {
			if level, marker := r.lists.next(properties); marker != "" {
				r.w.Prefix(2*level, marker)
			}
		}
	}
	r.fields = nil // A field left open must not hide the rest of the document.
	if !markDeleted {
		r.w.Paragraph()
	}
}

func (r *reader) fieldMark(mark markup.Element) {
	last := len(r.fields) - 1
	switch kind := mark.Attr("fldCharType"); {
	case kind == "begin" && last < markup.MaxDepth:
		r.text(formValue(mark))
		r.fields = append(r.fields, true)
	case kind == "separate" && last >= 0:
		r.fields[last] = false
	case kind == "end" && last >= 0:
		r.fields = r.fields[:last]
	}
}

// formValue returns what a check box or drop-down field shows, which Word does not store as text.
func formValue(mark markup.Element) string {
	for control := range mark.Find("checkBox", "ddList") {
		var entries []string
		settings := map[string]int{}
		for setting := range control.Children() {
			switch {
			case setting.Name == "listEntry":
				entries = append(entries, setting.Attr("val"))
			case setting.Bool("val", true):
				settings[setting.Name] = setting.Int("val", 1)
			default:
				settings[setting.Name] = 0
			}
		}
		chosenBy := "result"
		if control.Name == "checkBox" {
			entries = []string{"☐", "☒"}
			chosenBy = "checked"
		}
		chosen, ok := settings[chosenBy]
		if !ok {
			chosen = settings["default"]
		}
		if 0 <= chosen && chosen < len(entries) {
			return entries[chosen]
		}
	}
	return ""
}
