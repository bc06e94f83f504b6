package book

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

// readDrawing reads the charts, pictures and shapes that float over a sheet.
func (s *Sheet) readDrawing() {
	pack, part := s.book.pack, s.partOf(opc.Child(s.root, "drawing"))
	root := pack.XML(part)
	touch := func() { pack.Touch(part) }
	for _, anchor := range root.ChildElements() {
		f := &Feature{Refs: []*Ref{anchorRef(anchor, touch)}, Remove: func() {
			opc.Detach(anchor)
			releaseUnused(pack, part, anchor)
			touch()
		}, CopyTo: func(_ *Book, to *Sheet) { to.takeDrawn(s, part, anchor) }}
		charts, pictures := opc.Find(anchor, "chart"), opc.Find(anchor, "blip")
		f.Detail = sizeOf(anchor)
		switch isPlain := anchor.Tag != "AlternateContent" && len(opc.Find(anchor, "grpSp", "sp", "cxnSp")) == 0; {
		case isPlain && len(charts) == 1:
			s.book.readChart(f, pack.Relation(part, opc.RelationID(charts[0])).Target)
		case isPlain && len(pictures) > 0:
			f.Kind, f.Text = Picture, "content "+pack.Digest(pack.Relation(part, opc.RelationID(pictures[0])).Target)[:12]
			f.Detail = words(f.Detail, settings(opc.Child(pictures[0].Parent(), "srcRect"), "l t r b"), settings(opc.Child(anchor, "pic", "spPr", "xfrm"), "rot flipH flipV"))
		default:
			s.readShape(f, part, anchor)
		}
		s.Features = append(s.Features, f)
	}
}

func (s *Sheet) readShape(f *Feature, part string, anchor *etree.Element) {
	f.Kind, f.Fragile = Shape, true
	f.Detail += s.book.pack.Canonical(part, anchor, "from", "to", "xfrm", "id", "extLst", "chart", "name")
	for _, text := range opc.Find(cmp.Or(opc.Child(anchor, "Choice"), anchor), "t") {
		f.Text += text.Text()
	}
	for _, chart := range opc.Find(anchor, "chart") {
		var inner Feature
		s.book.readChart(&inner, s.book.pack.Relation(part, opc.RelationID(chart)).Target)
		f.Refs, f.Detail = append(f.Refs, inner.Refs...), f.Detail+inner.Detail
	}
	// Slicers, controls and the newest kinds of chart rely on other parts of the workbook.
	if anchor.Tag == "AlternateContent" && len(opc.Find(anchor, "graphicFrame", "compatExt")) > 0 {
		f.Remove, f.CopyTo = nil, nil
	}
}

// sizeOf gives an anchor's size in its own terms.
func sizeOf(anchor *etree.Element) string {
	if opc.Child(anchor, "to") == nil {
		return words(opc.Attr(opc.Child(anchor, "ext"), "cx"), opc.Attr(opc.Child(anchor, "ext"), "cy"))
	}
	var size []string
	for _, name := range []string{"col", "colOff", "row", "rowOff"} {
		size = append(size, strconv.Itoa(integer(textOf(opc.Child(anchor, "to", name)))-integer(textOf(opc.Child(anchor, "from", name)))))
	}
	return strings.Join(size, ",")
}

// anchorRef is the cell under an anchor's first corner. Setting it moves the whole anchor.
func anchorRef(anchor *etree.Element, touch func()) *Ref {
	corners := opc.Find(anchor, "from", "to")
	at := func() formula.Area {
		if len(corners) == 0 {
			return formula.CellAt(0, 0)
		}
		return formula.CellAt(max(integer(textOf(opc.Child(corners[0], "row"))), 0), max(integer(textOf(opc.Child(corners[0], "col"))), 0))
	}
	return &Ref{Role: Anchor, Text: at().String(), set: func(text string) {
		old := at()
		wanted, _ := formula.ParseArea(text)
		for _, corner := range corners {
			for name, by := range map[string]int{"row": wanted.Rows.First - old.Rows.First, "col": wanted.Columns.First - old.Columns.First} {
				if line := opc.Child(corner, name); line != nil {
					line.SetText(strconv.Itoa(integer(line.Text()) + by))
				}
			}
		}
		touch()
	}}
}

func relationIDs(element *etree.Element) (ids []string) {
	for each := range opc.Walk(element) {
		for _, attr := range each.Attr {
			if attr.Space != "" && attr.Space != "xmlns" {
				ids = append(ids, attr.Value)
			}
		}
	}
	return ids
}

// releaseUnused removes the relations that only a removed element had.
func releaseUnused(pack *opc.Package, part string, removed *etree.Element) {
	inUse := relationIDs(pack.XML(part))
	for _, id := range relationIDs(removed) {
		if pack.Relation(part, id).ID != "" && !slices.Contains(inUse, id) {
			pack.Unrelate(part, id)
		}
	}
}

func (s *Sheet) takeDrawn(from *Sheet, fromPart string, anchor *etree.Element) {
	b, pack := s.book, s.book.pack
	if opc.Child(s.root, "drawing") == nil {
		empty := "<wsDr" + attribute("xmlns", anchor.Parent().NamespaceURI()) + "/>"
		created := pack.Create("/xl/drawings/drawing1.xml", "application/vnd.openxmlformats-officedocument.drawing+xml", []byte(empty))
		b.setRelation(s.ensure("drawing"), pack.Relate(s.part, b.newRelation("drawing", created)))
		s.Touch()
	}
	part := s.partOf(opc.Child(s.root, "drawing"))
	root := pack.XML(part)
	copied := pack.Carry(part, root, from.book.pack, fromPart, anchor)
	highest, used := 0, map[string]bool{}
	for _, shape := range opc.Find(root, "cNvPr") {
		highest, used[opc.Attr(shape, "id")] = max(highest, intAttr(shape, "id", 0)), true
	}
	for _, shape := range opc.Find(copied, "cNvPr") {
		if used[opc.Attr(shape, "id")] {
			shape.CreateAttr("id", strconv.Itoa(highest+1+intAttr(shape, "id", 0)))
		}
	}
	root.AddChild(copied)
	pack.Touch(part)
}
