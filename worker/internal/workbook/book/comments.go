package book

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
	"bothy.example/bothy/worker/internal/workbook/formula"
)

const (
	shapeSpaces = ` xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office" xmlns:x="urn:schemas-microsoft-com:office:excel"`
	emptyShapes = `<xml` + shapeSpaces + `><v:shapetype id="_x0000_t202" coordsize="21600,21600" o:spt="202" path="m,l,21600r21600,l21600,xe"/></xml>`
	// noteShape is the box in which Excel shows a comment.
	noteShape = `<v:shape` + shapeSpaces + ` id="note%d" type="#_x0000_t202" fillcolor="#ffffe1" style="position:absolute;width:108pt;height:60pt;visibility:hidden">` +
		`<v:textbox/><x:ClientData ObjectType="Note"><x:MoveWithCells/><x:SizeWithCells/><x:AutoFill>False</x:AutoFill>` +
		`<x:Row>%d</x:Row><x:Column>%d</x:Column></x:ClientData></v:shape>`
)

// shapes returns the part that has the boxes of a sheet's comments, and its root. Excel writes line breaks there as HTML does.
func (s *Sheet) shapes() (string, *etree.Element) {
	pack, part := s.book.pack, s.partOf(opc.Child(s.root, "legacyDrawing"))
	if content := pack.Bytes(part); bytes.Contains(content, []byte("<br>")) {
		pack.Replace(part, bytes.ReplaceAll(content, []byte("<br>"), []byte("<br/>")))
	}
	return part, pack.XML(part)
}

func (s *Sheet) readComments() {
	pack, part := s.book.pack, s.book.pack.Related(s.part, "comments")
	if part == "" {
		return
	}
	authors := opc.Find(pack.XML(part), "author")
	shapesPart, shapes := s.shapes()
	boxes := map[string]*etree.Element{}
	for _, data := range opc.Find(shapes, "ClientData") {
		if opc.Attr(data, "ObjectType") == "Note" {
			boxes[formula.CellAt(integer(textOf(opc.Child(data, "Row"))), max(integer(textOf(opc.Child(data, "Column"))), 0)).String()] = data
		}
	}
	touch := func() {
		pack.Touch(part)
		pack.Touch(shapesPart)
	}
	for _, comment := range opc.Find(pack.XML(part), "comment") {
		author, box := "", boxes[opc.Attr(comment, "ref")]
		if index := intAttr(comment, "authorId", -1); index >= 0 && index < len(authors) {
			author = authors[index].Text()
		}
		place := attrRef(comment, "ref", touch)
		setPlace := place.set
		place.set = func(text string) {
			setPlace(text)
			moveBox(box, text)
		}
		s.Features = append(s.Features, &Feature{
			Kind: Comment, Exclusive: true, Text: strings.TrimSpace(readText(string(opc.Markup(comment))).plain), Refs: []*Ref{place},
			Remove: func() {
				if opc.Detach(comment); box != nil {
					opc.Detach(box.Parent())
				}
				touch()
			},
			CopyTo: func(_ *Book, to *Sheet) { to.takeComment(comment, author) },
		})
	}
	s.readThreads()
}

func moveBox(box *etree.Element, cell string) {
	area, _ := formula.ParseArea(cell)
	if row, column := opc.Child(box, "Row"), opc.Child(box, "Column"); row != nil && column != nil {
		row.SetText(strconv.Itoa(area.Rows.First))
		column.SetText(strconv.Itoa(area.Columns.First))
		// Without a place of its own, the box opens beside its cell.
		opc.Detach(opc.Child(box, "Anchor"))
	}
}

func (s *Sheet) takeComment(comment *etree.Element, author string) {
	b, pack := s.book, s.book.pack
	part := pack.Related(s.part, "comments")
	if part == "" {
		part = pack.Create("/xl/comments1.xml", contentTypePrefix+"comments+xml", []byte("<comments"+attribute("xmlns", b.Namespace())+"/>"))
		pack.Relate(s.part, b.newRelation("comments", part))
	}
	if opc.Child(s.root, "legacyDrawing") == nil {
		shapes := pack.Create("/xl/drawings/vmlDrawing1.vml", "application/vnd.openxmlformats-officedocument.vmlDrawing", []byte(emptyShapes))
		b.setRelation(s.ensure("legacyDrawing"), pack.Relate(s.part, b.newRelation("vmlDrawing", shapes)))
		s.Touch()
	}
	root, order := pack.XML(part), []string{"authors", "commentList", "extLst"}
	authors := opc.Ensure(root, "authors", order)
	index := slices.IndexFunc(authors.ChildElements(), func(known *etree.Element) bool { return known.Text() == author })
	if index < 0 {
		index = len(authors.ChildElements())
		opc.Add(authors, "author").SetText(author)
	}
	copied := opc.Adopt(root, comment)
	copied.CreateAttr("authorId", strconv.Itoa(index))
	opc.Ensure(root, "commentList", order).AddChild(copied)
	pack.Touch(part)

	area, _ := formula.ParseArea(opc.Attr(comment, "ref"))
	shapesPart, shapes := s.shapes()
	box, _ := opc.Parse(fmt.Appendf(nil, noteShape, len(shapes.Child), area.Rows.First, area.Columns.First)) // The template is well formed.
	shapes.AddChild(box.Root())
	pack.Touch(shapesPart)
}

// readThreads reads the comments that have replies. Each thread has a plain comment too, for programs that drop it.
func (s *Sheet) readThreads() {
	pack, part := s.book.pack, s.book.pack.Related(s.part, "threadedComment")
	for _, post := range opc.Find(pack.XML(part), "threadedComment") {
		touch := func() { pack.Touch(part) }
		s.Features = append(s.Features, &Feature{
			Kind: "comment thread", Name: opc.Attr(post, "id"), Named: true, Fragile: true,
			Text: words(textOf(opc.Child(post, "text")), settings(post, "done")), Refs: []*Ref{attrRef(post, "ref", touch)},
			Remove: func() {
				opc.Detach(post)
				touch()
			},
		})
	}
}
