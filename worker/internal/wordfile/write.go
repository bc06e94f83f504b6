package wordfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

// writer writes merged or edited blocks into the host's package.
type writer struct {
	host *document
	pkg  *opc.Package
	// base and donor are nil for an edit.
	base, donor *document
	annexes     map[*annex]*annex
	// why names what could not be written.
	why string

	// pending are changes to the host's trees. They wait until all that is read from those trees has been copied.
	pending []func()
	// touched has the relations that each changed part used before.
	touched map[string]map[string]bool
	// added has the donor's notes, comments and headers as they now are in the host, by their ids.
	added         map[string]*annex
	formats       map[formatUse]*etree.Element
	styles, lists map[string]string
	usedIDs       map[string]bool
	lastID        int
	// headerIDs has the relation to each header's part, and inheritedHeader those of the last section that was written.
	headerIDs       map[string]string
	inheritedHeader map[slot]string
}

type formatUse struct {
	format *format
	part   string
}

func newWriter(host *document, annexes map[*annex]*annex) *writer {
	return &writer{host: host, pkg: host.pkg, annexes: annexes, touched: map[string]map[string]bool{}, added: map[string]*annex{},
		formats: map[formatUse]*etree.Element{}, styles: map[string]string{}, lists: map[string]string{},
		headerIDs: map[string]string{}, inheritedHeader: map[slot]string{}}
}

func (w *writer) write(body *block) ([]byte, error) {
	main := w.host.main
	children := w.story(main, body)
	if last := w.final(w.host.byID[lastSection]); last.element != nil || len(last.format.items) > 0 || len(last.headers) > 0 {
		children = append(children, w.section(last))
	}
	w.replaceChildren(w.host.body.node, children)
	for _, own := range w.host.annexes {
		if !own.isDrawing() && own.kind != section && !w.isIntact(w.final(own).stories[0]) {
			w.replaceChildren(own.node, w.story(w.host.root(own.part), w.final(own).stories[0]))
		}
	}
	w.addUnanchoredComments()
	for _, change := range w.pending {
		change()
	}
	w.repair()
	return w.pkg.Write()
}

// final returns an annex of either side as it is in the result.
func (w *writer) final(a *annex) *annex {
	if a.doc != w.host {
		a = cmp.Or(w.inHost(a), a)
	}
	return cmp.Or(w.annexes[a], a)
}

// inHost returns the host's version of an annex, or nil. Of new ones that look alike, only comments and sections are one.
func (w *writer) inHost(a *annex) *annex {
	if strings.HasPrefix(a.id, newAnnex) && a.kind != comment && a.kind != section {
		return nil
	}
	return w.host.byID[a.id]
}

// touch readies a part for change.
func (w *writer) touch(part string) {
	if w.touched[part] != nil {
		return
	}
	root := w.pkg.XML(part)
	w.touched[part] = relationsIn(root)
	if root.SelectAttr("xmlns:w") == nil {
		root.CreateAttr("xmlns:w", w.host.main.element.NamespaceURI())
	}
	w.pkg.Touch(part)
}

func (w *writer) replaceChildren(parent node, children []*etree.Element) {
	w.touch(parent.part)
	w.pending = append(w.pending, func() { fill(parent.element, children) })
}

func fill(parent *etree.Element, children []*etree.Element) {
	emptyOut(parent)
	for _, child := range children {
		parent.AddChild(child)
	}
}

func emptyOut(parent *etree.Element) {
	for i := range slices.Backward(parent.Child) {
		parent.RemoveChildAt(i)
	}
}

// create makes an element of Word's own. The attributes are names and values in turn.
func create(tag string, attrs ...string) *etree.Element {
	element := etree.NewElement("w:" + tag)
	for pair := range slices.Chunk(attrs, 2) {
		element.CreateAttr("w:"+pair[0], pair[1])
	}
	return element
}

// isIntact reports whether a block can be copied from the host as it is.
func (w *writer) isIntact(b *block) bool {
	for each := range b.walk() {
		if each.rebuilt || each.doc != w.host || slices.ContainsFunc(each.pieces, func(p piece) bool { return p.annex != nil && p.annex.isDrawing() && !w.isIntactDrawing(p.annex) }) {
			return false
		}
	}
	return true
}

func (w *writer) isIntactDrawing(a *annex) bool {
	return a.doc == w.host && w.annexes[a] == nil && !slices.ContainsFunc(a.stories, func(story *block) bool { return !w.isIntact(story) })
}

// story writes the children of a story, a cell, a table or a row, for the part that has a root.
func (w *writer) story(root node, parent *block) []*etree.Element {
	w.touch(root.part)
	out := nesting{writer: w, root: root}
	var previous *block
	var paragraph *etree.Element
	for _, b := range parent.children {
		if b.kind == breakBlock && b.attached && previous != nil && previous.kind == paragraphBlock {
			w.addBreak(paragraph, b)
			previous = b
			continue
		}
		// Two tables with nothing between them would become one.
		if b.kind == tableBlock && !b.attached && previous != nil && previous.kind == tableBlock {
			out.add(nil, create("p"))
		}
		previous, paragraph = b, w.block(root, b)
		out.add(b.wraps, paragraph)
	}
	holdsText := parent.kind == cellBlock || parent.kind == storyBlock && parent.element != w.host.body.element
	if holdsText && (previous == nil || previous.kind == tableBlock) {
		out.add(nil, create("p"))
	}
	return out.top
}

func (w *writer) block(root node, b *block) *etree.Element {
	if w.isIntact(b) {
		return w.copyOf(root, b.node)
	} else if b.kind == opaqueBlock {
		return w.copyOf(root, b.pieces[0].node)
	}
	element := create("tc")
	if b.element != nil {
		element = w.shellOf(root, b.node)
	}
	if b.kind == rowBlock && b.extra.element != nil {
		element.AddChild(w.copyOf(root, b.extra))
	}
	if properties := w.format(root, b.format); properties != nil {
		element.AddChild(properties)
	}
	if b.kind == tableBlock && b.extra.element != nil {
		element.AddChild(w.copyOf(root, b.extra))
	}
	var children []*etree.Element
	switch b.kind {
	case breakBlock:
		w.addBreak(element, b)
	case paragraphBlock:
		children = w.pieces(root, b.pieces)
	default:
		children = w.story(root, b)
	}
	for _, child := range children {
		element.AddChild(child)
	}
	return element
}

func (w *writer) addBreak(paragraph *etree.Element, end *block) {
	if paragraph.SelectElement("pPr") == nil {
		paragraph.InsertChildAt(0, create("pPr"))
	}
	for _, each := range end.pieces {
		opc.Insert(paragraph.SelectElement("pPr"), w.section(w.final(each.annex)), []string{"sectPr", "pPrChange"})
	}
}

// format returns nil for one that has no properties. The format may be nil.
func (w *writer) format(root node, f *format) *etree.Element {
	if f == nil || len(f.items) == 0 && f.tag != "tblPr" {
		return nil
	}
	use := formatUse{f, root.part}
	if w.formats[use] == nil {
		w.formats[use] = create(f.tag)
		fill(w.formats[use], w.items(root, f))
	}
	return w.formats[use].Copy()
}

func (w *writer) items(root node, f *format) (elements []*etree.Element) {
	for _, item := range f.items {
		elements = append(elements, w.copyOf(root, item))
	}
	return elements
}

func (w *writer) pieces(root node, pieces []piece) []*etree.Element {
	out := nesting{writer: w, root: root}
	var run *etree.Element
	var last piece
	for _, each := range pieces {
		element := w.piece(root, each)
		if each.format == nil {
			out.add(each.wraps, element)
			run = nil
			continue
		}
		if run == nil || each.kind != letters || last.kind != letters || each.format != last.format || !slices.Equal(each.wraps, last.wraps) {
			run = create("r")
			if properties := w.format(root, each.format); properties != nil {
				run.AddChild(properties)
			}
			out.add(each.wraps, run)
		}
		run.AddChild(element)
		last = each
	}
	return out.top
}

// piece returns nil for one that only keeps its wrapper in the text.
func (w *writer) piece(root node, p piece) *etree.Element {
	switch {
	case p.element == nil && p.text == "":
		return nil
	case p.element == nil:
		text := create("t")
		if slices.ContainsFunc(p.wraps, func(around *wrapper) bool { return around.element.Tag == "del" }) {
			text.Tag = "delText"
		}
		text.CreateAttr("xml:space", "preserve")
		text.SetText(p.text)
		return text
	case p.annex != nil && p.annex.isDrawing():
		return w.drawing(root, w.final(p.annex))
	}
	element := w.copyOf(root, p.node)
	switch {
	case p.annex != nil:
		setAttr(element, "id", opc.Attr(w.stored(p.annex).element, "id"))
	case p.kind == mark:
		name := rangeFamily(p.element.Tag) + " " + p.name
		if w.host.rangeIDs[name] == "" {
			w.host.rangeIDs[name] = w.freshID()
		}
		setAttr(element, "id", w.host.rangeIDs[name])
	case p.doc != w.host && len(opc.Find(element, "footnoteReference", "endnoteReference", "commentReference")) > 0 && !strings.HasSuffix(element.Tag, "Reference"):
		w.why = "an equation that one side changed has a note or a comment in it"
	}
	return element
}

// setAttr changes an attribute that an element has, whatever its prefix.
func setAttr(element *etree.Element, name, text string) {
	if attr := element.SelectAttr(name); attr != nil {
		attr.Value = text
	}
}

func (w *writer) drawing(root node, a *annex) *etree.Element {
	element := w.copyOf(root, a.node)
	if w.isIntactDrawing(a) && !slices.ContainsFunc(a.stories, func(story *block) bool { return story.part != root.part }) {
		return element
	}
	var boxes, spares []*etree.Element
	walkShell(element, func(each *etree.Element) {
		if each.Tag == "txbxContent" {
			boxes = append(boxes, each)
		}
	})
	for _, fallback := range opc.Children(element, "Fallback") {
		spares = append(spares, opc.Find(fallback, "txbxContent")...)
	}
	for i, box := range boxes {
		fill(box, w.story(root, a.stories[i]))
		if len(spares) == len(boxes) {
			fill(spares[i], box.Copy().ChildElements())
		}
	}
	return element
}

// nesting puts elements into their wrappers.
type nesting struct {
	*writer
	root node
	top  []*etree.Element
	open []openWrapper
}

type openWrapper struct {
	// versions are the wrapper as each side has it.
	versions []*wrapper
	content  *etree.Element
}

func (o *openWrapper) takes(around *wrapper) bool {
	if len(o.versions) == 1 && o.versions[0].doc != around.doc && o.versions[0].label() == around.label() {
		o.versions = append(o.versions, around)
	}
	return slices.Contains(o.versions, around)
}

// add takes a nil element for a wrapper with nothing in it.
func (n *nesting) add(wraps []*wrapper, element *etree.Element) {
	depth := 0
	for depth < min(len(wraps), len(n.open)) && n.open[depth].takes(wraps[depth]) {
		depth++
	}
	n.open = n.open[:depth]
	for _, around := range wraps[depth:] {
		shell := n.shellOf(n.root, around.node)
		inner := shell
		for _, child := range around.element.ChildElements() {
			if strings.HasSuffix(child.Tag, "Pr") || child.Tag == "fldData" {
				shell.AddChild(n.copyOf(n.root, around.at(child)))
			}
		}
		if shell.Tag == "sdt" {
			inner = opc.Add(shell, "sdtContent")
		}
		n.append(shell)
		n.open = append(n.open, openWrapper{[]*wrapper{around}, inner})
	}
	if element != nil {
		n.append(element)
	}
}

func (n *nesting) append(element *etree.Element) {
	if len(n.open) == 0 {
		n.top = append(n.top, element)
	} else {
		n.open[len(n.open)-1].content.AddChild(element)
	}
}
