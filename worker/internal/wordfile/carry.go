package wordfile

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

// copyOf copies an element of either side for use in one of the host's parts, with the styles, lists and parts that it needs.
func (w *writer) copyOf(root, from node) *etree.Element {
	if from.doc == w.host && from.part == root.part {
		return opc.Adopt(root.element, from.element)
	}
	copied := w.pkg.Carry(root.part, root.element, from.doc.pkg, from.part, from.element)
	if from.doc != w.donor {
		return copied
	}
	for element := range opc.Walk(copied) {
		if isStyleReference(element.Tag) && element.Space == copied.Space || listed("pStyle rStyle tblStyle", element.Tag) {
			setAttr(element, "val", w.style(opc.Attr(element, "val")))
		} else if element.Tag == "numId" {
			setAttr(element, "val", w.list(opc.Attr(element, "val")))
		}
	}
	return copied
}

// shellOf is copyOf without the element's children.
func (w *writer) shellOf(root, from node) *etree.Element {
	shell := etree.NewElement(from.element.FullTag())
	for _, attr := range from.element.Attr {
		shell.CreateAttr(attr.FullKey(), attr.Value)
	}
	// Its prefixes are declared by the elements around the original.
	from.element.AddChild(shell)
	defer from.element.RemoveChildAt(shell.Index())
	return w.copyOf(root, from.at(shell))
}

// newPart adds an empty part that the main part leads to. It returns its root.
func (w *writer) newPart(kind, rootTag string) node {
	space, relations := w.host.main.element.NamespaceURI(), opc.RelationSpace
	if strings.Contains(space, "purl.oclc.org") {
		relations = "http://purl.oclc.org/ooxml/officeDocument/relationships"
	}
	markup := fmt.Sprintf(`<w:%s xmlns:w=%q/>`, rootTag, space)
	if kind == "commentsExtended" {
		relations, markup = "http://schemas.microsoft.com/office/2011/relationships", `<w15:commentsEx xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml"/>`
	}
	part := w.pkg.Create(path.Join(path.Dir(w.host.main.part), kind+".xml"),
		"application/vnd.openxmlformats-officedocument.wordprocessingml."+kind+"+xml", []byte(opc.Header+markup))
	w.pkg.Relate(w.host.main.part, opc.Relation{Type: relations + "/" + kind, Target: part})
	return w.host.root(part)
}

// ensurePart returns the root of a part such as the styles, ready for change.
func (w *writer) ensurePart(kind string) node {
	root := w.host.related(kind)
	if root.part == "" {
		root = w.newPart(kind, kind)
	}
	w.touch(root.part)
	return root
}

// style returns the host's id for one of the donor's styles, and copies the style if the host lacks it.
func (w *writer) style(id string) string {
	original := w.donor.styles.byID[id]
	if original == nil || w.styles[id] != "" {
		return cmp.Or(w.styles[id], id)
	} else if own := w.host.styles.byName[w.donor.styles.nameOf(id)]; own != nil {
		return opc.Attr(own, "styleId")
	}
	free := id
	for w.host.styles.byID[free] != nil || free != id && w.donor.styles.byID[free] != nil {
		free += "1"
	}
	w.styles[id] = free
	root := w.ensurePart("styles")
	copied := w.copyOf(root, w.donor.styles.at(original))
	setAttr(copied, "styleId", free)
	copied.RemoveAttr(copied.Space + ":default")
	root.element.AddChild(copied)
	return free
}

// list returns the host's number for one of the donor's lists, and copies the list if the host lacks it.
func (w *writer) list(number string) string {
	from := &w.donor.lists
	if from.lists[number] == nil {
		return "0"
	}
	if len(w.lists) == 0 {
		for own, inBase := range w.host.lists.inBase {
			w.lists["base "+inBase] = own
		}
	}
	if own := cmp.Or(w.lists[number], w.lists["base "+from.inBase[number]]); own != "" {
		return own
	}
	root, own := w.ensurePart("numbering"), &w.host.lists
	free := unusedNumber(own.lists)
	w.lists[number], own.lists[free] = free, root.element
	list := w.copyOf(root, from.at(from.lists[number]))
	setAttr(list, "numId", free)
	if reference := opc.Child(list, "abstractNumId"); reference != nil && from.definitionOf(number) != nil {
		setAttr(reference, "val", w.listDefinition(root, number))
	}
	opc.Insert(root.element, list, []string{"num", "numIdMacAtCleanup"})
	return free
}

func (w *writer) listDefinition(root node, number string) string {
	from, own := &w.donor.lists, &w.host.lists
	key := "definition " + value(from.lists[number], "abstractNumId")
	if w.lists[key] != "" {
		return w.lists[key]
	}
	free := unusedNumber(own.definitions)
	w.lists[key], own.definitions[free] = free, root.element
	definition := w.copyOf(root, from.at(from.definitionOf(number)))
	setAttr(definition, "abstractNumId", free)
	// Word takes two definitions with one of these ids, or for one style, to be the same.
	for _, tie := range opc.Find(definition, "nsid", "styleLink") {
		opc.Detach(tie)
	}
	for _, bullet := range opc.Find(definition, "lvlPicBulletId") {
		for _, image := range opc.Children(from.element, "numPicBullet") {
			if opc.Attr(image, "numPicBulletId") == opc.Attr(bullet, "val") {
				copied, id := w.copyOf(root, from.at(image)), strconv.Itoa(1000+len(opc.Children(root.element, "numPicBullet")))
				setAttr(copied, "numPicBulletId", id)
				setAttr(bullet, "val", id)
				root.element.InsertChildAt(0, copied)
				break
			}
		}
	}
	opc.Insert(root.element, definition, []string{"abstractNum", "num", "numIdMacAtCleanup"})
	return free
}

func unusedNumber(used map[string]*etree.Element) string {
	number := len(used) + 1
	for used[strconv.Itoa(number)] != nil {
		number++
	}
	return strconv.Itoa(number)
}

// storyParts are the host's parts that hold text.
func (w *writer) storyParts() []string {
	parts := []string{w.host.main.part}
	for _, relation := range w.pkg.Relations(w.host.main.part) {
		if listed("header footer footnotes endnotes comments", relation.Kind()) && w.pkg.Has(relation.Target) {
			parts = append(parts, relation.Target)
		}
	}
	return parts
}

// freshID returns a number that nothing in the host has as its id.
func (w *writer) freshID() string {
	if w.usedIDs == nil {
		w.usedIDs = map[string]bool{}
		for _, part := range w.storyParts() {
			for element := range opc.Walk(w.pkg.XML(part)) {
				w.usedIDs[opc.Attr(element, "id")] = true
			}
		}
	}
	for w.lastID++; w.usedIDs[strconv.Itoa(w.lastID)]; {
		w.lastID++
	}
	return strconv.Itoa(w.lastID)
}

// stored returns the host's own note or comment, and copies the donor's if there is none.
func (w *writer) stored(a *annex) *annex {
	if a.doc == w.host {
		return a
	} else if own := cmp.Or(w.inHost(a), w.added[a.id]); own != nil {
		return own
	}
	isFirst := w.host.related(a.kind+"s").part == ""
	root := w.ensurePart(a.kind + "s")
	if isFirst && a.isNote() {
		for i, kind := range []string{"separator", "continuationSeparator"} {
			rule := create(a.kind, "type", kind, "id", strconv.Itoa(i-1))
			opc.Add(opc.Add(opc.Add(rule, "p"), "r"), kind)
			root.element.AddChild(rule)
		}
	}
	own := *a
	own.node = root.at(w.shellOf(root, a.node))
	w.added[a.id] = &own
	setAttr(own.element, "id", w.freshID())
	fill(own.element, w.story(root, a.stories[0]))
	root.element.AddChild(own.element)
	return &own
}

// addUnanchoredComments is for replies that have no marks of their own in the text.
func (w *writer) addUnanchoredComments() {
	if w.donor == nil {
		return
	}
	for _, each := range w.donor.annexes {
		if each.kind == comment && each.paragraph == nil && w.base.byID[each.id] == nil {
			w.stored(each)
		}
	}
}

// section writes a section's settings. Sections must be written in order, since each inherits the headers of the one before.
func (w *writer) section(a *annex) *etree.Element {
	main := w.host.main
	element := create("sectPr")
	for _, at := range allSlots() {
		if a.headers[at] == nil && w.inheritedHeader[at] == "" {
			continue
		}
		if id := w.header(at.kind, a.headers[at]); id != w.inheritedHeader[at] {
			w.inheritedHeader[at] = id
			reference := create(at.kind+"Reference", "type", at.pages)
			if main.element.SelectAttr("xmlns:r") == nil {
				main.element.CreateAttr("xmlns:r", strings.TrimSuffix(w.pkg.Relation(main.part, id).Type, "/"+at.kind))
			}
			reference.CreateAttr("r:id", id)
			element.AddChild(reference)
		}
	}
	for _, item := range w.items(main, a.format) {
		element.AddChild(item)
	}
	return element
}

// header returns the id of the relation to a header or a footer. For nil, that is an empty one.
func (w *writer) header(kind string, a *annex) string {
	if a == nil {
		a = &annex{node: node{source: &source{}}, id: blankHeader + kind, stories: []*block{{}}}
	}
	own := a
	if a.doc != w.host {
		own = cmp.Or(w.inHost(a), w.added[a.id+a.part])
	}
	if own == nil {
		root := w.newPart(kind, map[string]string{header: "hdr", footer: "ftr"}[kind])
		own = &annex{node: root, kind: kind}
		w.added[a.id+a.part] = own
		fill(root.element, w.story(root, a.stories[0]))
	}
	if w.headerIDs[own.part] == "" {
		for _, relation := range w.pkg.Relations(w.host.main.part) {
			w.headerIDs[relation.Target] = cmp.Or(w.headerIDs[relation.Target], relation.ID)
		}
	}
	return w.headerIDs[own.part]
}
