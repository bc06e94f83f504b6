package wordfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

// canonical is the same for elements that differ only in ids, prefixes and bookkeeping. It leaves out the text of text boxes.
func (n node) canonical() string {
	var out strings.Builder
	if n.element != nil {
		n.writeCanonical(&out, n.element)
	}
	return out.String()
}

func isStyleReference(tag string) bool {
	switch tag {
	case "pStyle", "rStyle", "tblStyle", "basedOn", "next", "link", "styleLink", "numStyleLink":
		return true
	}
	return false
}

func (s *source) writeCanonical(out *strings.Builder, element *etree.Element) {
	switch element.Tag {
	case "Fallback", "txbxContent", "shapetype", "rsid", "nsid", "tmpl", "id", "proofErr", "lastRenderedPageBreak":
		return
	}
	var attrs []string
	for _, attr := range element.Attr {
		text := attr.Value
		switch {
		case attr.Space == "xmlns", strings.HasPrefix(attr.Key, "rsid"):
			continue
		case attr.Space != element.Space && opc.IsRelationID(attr):
			text = s.doc.digest(s.doc.pkg.Relation(s.part, text))
		case attr.Key == "val" && isStyleReference(element.Tag):
			text = s.doc.styles.nameOf(text)
		case attr.Key == "val" && element.Tag == "numId":
			text = s.doc.lists.idOf(text)
		case listed("xmlns id paraId textId anchorId editId relativeHeight styleId tplc ObjectID ShapeID spid", attr.Key), attr.Key == "type" && element.Tag == "shape", attr.Key == "name" && listed("docPr cNvPr", element.Tag):
			continue
		}
		attrs = append(attrs, " "+attr.Key+"="+text)
	}
	slices.SortFunc(attrs, cmp.Compare)
	out.WriteString("<" + element.Tag + strings.Join(attrs, "") + ">" + strings.TrimSpace(element.Text()))
	for _, token := range element.Child {
		if child, ok := token.(*etree.Element); ok {
			s.writeCanonical(out, child)
		}
	}
	out.WriteString("</>")
}

// canonical leaves out what the wrapper wraps.
func (w *wrapper) canonical() string {
	if w.element.Tag == "sdt" {
		return w.at(opc.Child(w.element, "sdtPr")).canonical()
	}
	return joined(" ", w.element.Tag, w.link, opc.Attr(w.element, "author"), opc.Attr(w.element, "instr"), opc.Attr(w.element, "tooltip"))
}

// label is what people know a wrapper by, and what programs keep of it.
func (w *wrapper) label() string {
	settings := opc.Child(w.element, "sdtPr")
	return joined(" ", w.element.Tag, w.link, opc.Attr(w.element, "author"), opc.Attr(w.element, "instr"), value(settings, "tag"), value(settings, "alias"))
}
