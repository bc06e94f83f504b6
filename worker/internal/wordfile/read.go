package wordfile

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/worker/internal/opc"
)

// libreOfficeHeader differs from Word's in its line end, and from that of libraries in its quotes.
const libreOfficeHeader = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"

// document is one version of a file.
type document struct {
	pkg *opc.Package
	// main is the root of the main part.
	main node
	// program is the one that saved the file. A library that keeps the parts as it found them leaves this alone too.
	program string
	// byLibreOffice means that no library has changed the file since. LibreOffice changes details even of its own files.
	byLibreOffice bool
	body          *block
	styles        styleSheet
	lists         listSheet
	// hasOpenField means that some field lacks its start or its end.
	hasOpenField bool

	// annexes are in the order of the text. byID is filled once they have ids.
	annexes  []*annex
	sections []*annex
	byID     map[string]*annex
	// stored has the notes and comments by kind and by their ids in the file, and the headers by their parts.
	stored map[[2]string]*annex
	// rangeIDs has the ids of bookmarks and the like, by their names.
	rangeIDs map[string]string

	formats map[formatKey]*format
	digests map[string]string
	roots   map[string]node
}

func open(file []byte) (*document, error) {
	pkg, err := opc.Open(file)
	if err != nil {
		return nil, err
	}
	d := &document{pkg: pkg, byID: map[string]*annex{}, stored: map[[2]string]*annex{}, rangeIDs: map[string]string{},
		formats: map[formatKey]*format{}, digests: map[string]string{}, roots: map[string]node{}}
	d.main = d.root(pkg.Main())
	body := opc.Child(d.main.element, "body")
	if body == nil {
		pkg.Fail("it is not a Word file")
		return nil, pkg.Err()
	}
	if application := opc.Child(pkg.XML(pkg.Related(opc.Root, "extended-properties")), "Application"); application != nil {
		d.program = application.Text()
	}
	d.byLibreOffice = strings.Contains(d.program, "LibreOffice") && bytes.HasPrefix(pkg.Bytes(d.main.part), []byte(libreOfficeHeader))
	d.readStyles()
	d.readLists()
	d.indexNotes()
	d.body = readStory(d.main.at(body), nil)
	d.readSection(d.main.at(opc.Child(body, "sectPr")), "")
	d.readHeaders()
	d.readThreads()
	d.body.number("")
	for _, each := range d.annexes {
		for _, story := range each.stories {
			story.number(each.label)
		}
	}
	return d, pkg.Err()
}

// spellsLike reports whether a version can be compared with an earlier one as it is written, and not only by what it means.
func (d *document) spellsLike(earlier *document) bool {
	return d.program == earlier.program && (!d.byLibreOffice || earlier.byLibreOffice)
}

func (d *document) root(part string) node { return node{&source{d, part}, d.pkg.XML(part)} }

// related returns the root of a part such as the styles. If there is none, its name is empty and its element has no children.
func (d *document) related(kind string) node {
	if d.roots[kind].source == nil || d.roots[kind].part == "" {
		d.roots[kind] = d.root(d.pkg.Related(d.main.part, kind))
	}
	return d.roots[kind]
}

// stories lists the body, and then the stories of the annexes.
func (d *document) stories() []*block {
	all := []*block{d.body}
	for _, each := range d.annexes {
		all = append(all, each.stories...)
	}
	return all
}

// reader reads one story.
type reader struct {
	*source
	// owner is nil for the body.
	owner   *annex
	context styleContext
	fields  []*field
	// waiting are marks that stood between blocks. They go to the start of the next paragraph.
	waiting []piece
	// last is the latest paragraph, and recent is the end of the text so far.
	last   *block
	recent string
	// rangeNames has the names of bookmarks and the like, by their ids.
	rangeNames map[string]string
}

func readStory(container node, owner *annex) *block {
	r := &reader{source: container.source, owner: owner, rangeNames: map[string]string{}}
	story := &block{node: container}
	r.blocks(story, container.element, nil)
	if r.last != nil && len(r.waiting) > 0 {
		r.last.pieces, r.last.rebuilt = append(r.last.pieces, r.waiting...), true
	}
	r.doc.hasOpenField = r.doc.hasOpenField || len(r.fields) > 0
	return story
}

// blocks reads the children of an element into a block, looking through content controls.
func (r *reader) blocks(into *block, parent *etree.Element, wraps []*wrapper) {
	for _, element := range parent.ChildElements() {
		at := node{r.source, element}
		switch tag := element.Tag; {
		case tag == "p":
			r.paragraph(into, at, wraps)
		case tag == "tbl", tag == "tr", tag == "tc":
			r.tablePart(into, at, wraps)
		case tag == "tblGrid", tag == "tblPrEx":
			into.extra = at
		case strings.HasSuffix(tag, "Pr"), tag == "proofErr":
		case isRange(tag):
			r.looseMark(at)
			into.rebuilt = true
		case listed("sdt customXml ins del moveFrom moveTo", tag) && opc.Child(contentOf(element), "r") == nil && slices.ContainsFunc(contentOf(element).ChildElements(), isBlock):
			r.blocks(into, contentOf(element), append(slices.Clip(wraps), &wrapper{node: at}))
		case into.kind != tableBlock && into.kind != rowBlock:
			into.children = append(into.children, &block{node: at, kind: opaqueBlock, wraps: wraps, pieces: []piece{r.opaque(at)}})
		}
	}
}

func isBlock(element *etree.Element) bool { return listed("p tbl tr tc sdt customXml", element.Tag) }

// contentOf returns the element that holds what a wrapper wraps.
func contentOf(element *etree.Element) *etree.Element {
	return cmp.Or(opc.Child(element, "sdtContent"), element)
}

func (r *reader) tablePart(into *block, at node, wraps []*wrapper) {
	part := &block{node: at, kind: cellBlock, wraps: wraps}
	outer := r.context
	switch at.element.Tag {
	case "tbl":
		part.kind, r.context.table = tableBlock, value(at.element, "tblPr", "tblStyle")
		part.attached = len(into.children) > 0 && into.children[len(into.children)-1].kind == tableBlock
	case "tr":
		part.kind = rowBlock
	}
	if (part.kind == rowBlock) != (into.kind == tableBlock) || (part.kind == cellBlock) != (into.kind == rowBlock) {
		r.doc.pkg.Fail("one of its tables is damaged")
		return
	}
	part.format = at.formatOf(at.element.Tag+"Pr", styleContext{table: r.context.table})
	r.blocks(part, at.element, nil)
	r.context = outer
	// Word itself allows 63.
	const mostCells = 1000
	if part.kind == rowBlock && len(part.children) > mostCells {
		r.doc.pkg.Fail("one of its tables has more than %d columns", mostCells)
	}
	into.children = append(into.children, part)
}

func (r *reader) looseMark(at node) {
	found, ok := r.rangeMark(piece{node: at})
	switch {
	case !ok:
	case r.last != nil && len(r.waiting) == 0 && strings.HasSuffix(at.element.Tag, "End"):
		r.last.pieces, r.last.rebuilt = append(r.last.pieces, found), true
	default:
		r.waiting = append(r.waiting, found)
	}
}

func (r *reader) paragraph(into *block, at node, wraps []*wrapper) {
	if into.kind == tableBlock || into.kind == rowBlock {
		r.doc.pkg.Fail("one of its tables is damaged")
		return
	}
	r.context.paragraph = cmp.Or(value(at.element, "pPr", "pStyle"), r.doc.styles.normal)
	p := &block{node: at, kind: paragraphBlock, wraps: wraps, format: at.formatOf("pPr", r.context), pieces: r.waiting, rebuilt: len(r.waiting) > 0}
	r.waiting = nil
	r.inline(p, at.element, nil)
	for _, open := range r.fields {
		open.spans = true
	}
	if r.last == nil && r.owner != nil && r.owner.isNote() {
		hideIndent(p.pieces)
	}
	r.anchorAnnexes(p)
	settings := opc.Child(at.element, "pPr", "sectPr")
	if settings == nil || r.owner != nil {
		into.children, r.last = append(into.children, p), p
		return
	}
	end := &block{node: at, kind: breakBlock, wraps: wraps, format: p.format, attached: len(p.pieces) > 0, rebuilt: true}
	end.pieces = []piece{{node: at.at(settings), kind: object, text: "[section break]", annex: r.doc.readSection(at.at(settings), r.recent)}}
	if end.attached {
		into.children, r.last, p.rebuilt = append(into.children, p), p, true
	}
	into.children = append(into.children, end)
}

// hideIndent is for the space after a note's number, which programs write differently.
func hideIndent(pieces []piece) {
	for i, each := range pieces {
		if each.isVisible() && strings.TrimSpace(each.text) != "" {
			return
		} else if each.kind == letters {
			pieces[i].kind = glue
		}
	}
}

// anchorAnnexes notes the text around each annex, which tells equal ones apart.
func (r *reader) anchorAnnexes(p *block) {
	const reach = 60
	length := 0
	for _, each := range p.pieces {
		if each.annex != nil && each.element.Tag != "commentRangeStart" {
			each.annex.anchor, each.annex.ownAnchor, each.annex.paragraph = r.recent, r.recent[max(0, len(r.recent)-length):], p
		} else if each.kind == letters {
			r.recent, length = r.recent+each.text, length+len(each.text)
			r.recent = r.recent[max(0, len(r.recent)-reach):]
		}
	}
	if !strings.HasSuffix(r.recent, " ") {
		r.recent += " "
	}
}

// number gives the blocks of a story their positions.
func (b *block) number(within string) {
	at := position{within: within}
	b.position = at
	for _, child := range b.children {
		if child.kind == paragraphBlock && within == "" && child.format.isHeading() && content.HasWords(child.shown()) {
			at.heading = strings.TrimSpace(child.shown())
		}
		if child.kind != tableBlock {
			at.line++
			child.position = at
			continue
		}
		child.position = position{at.line + 1, at.line + 1, at.heading, within}
		for i, row := range child.children {
			at.line++
			row.position = position{at.line, child.table, at.heading, within}
			for j, cell := range row.children {
				inCell := position{at.line, child.table, at.heading, joined(", ", within, fmt.Sprintf("row %d, column %d", i+1, j+1))}
				for each := range cell.walk() {
					each.position = inCell
				}
			}
		}
	}
}

// String names a position, as in "Costs > paragraph 12".
func (p position) String() string {
	if p.line == 0 {
		return cmp.Or(p.within, "the document")
	}
	return joined(" > ", p.heading, joined(", ", fmt.Sprint("paragraph ", p.line), p.within))
}

func joined(separator string, texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), separator)
}

// value returns the w:val of an element below another.
func value(element *etree.Element, path ...string) string {
	return opc.Attr(opc.Child(element, path...), "val")
}
