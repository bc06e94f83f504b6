package wordfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

// repair makes the written parts fit together again.
func (w *writer) repair() {
	w.pruneNotes(footnote)
	w.pruneNotes(endnote)
	comments := w.pruneComments()
	seen := map[string]bool{}
	// The parts that have not changed come first, and so keep their ids.
	parts := w.storyParts()
	slices.SortStableFunc(parts, func(a, b string) int { return cmp.Compare(w.rankOf(a), w.rankOf(b)) })
	for _, part := range slices.Compact(parts) {
		root := w.pkg.XML(part)
		w.separateIDs(root, seen, w.touched[part] != nil)
		if w.touched[part] == nil {
			continue
		}
		closeRanges(root)
		if !fieldsAreWhole(root) && w.donor != nil && !w.host.hasOpenField && !w.donor.hasOpenField {
			w.why = "both sides changed a field of several paragraphs, such as the table of contents"
		}
		used := map[string]bool{}
		for element := range opc.Walk(root) {
			for _, attr := range element.Attr {
				used[attr.Value] = true
			}
		}
		if unused := slices.DeleteFunc(keysOf(w.touched[part]), func(id string) bool { return used[id] }); len(unused) > 0 {
			w.pkg.Unrelate(part, unused...)
		}
	}
	w.writeThreads(comments, seen)
}

func (w *writer) rankOf(part string) int {
	if w.touched[part] == nil {
		return 0
	}
	return 1
}

// shownElements lists the elements of a part, apart from the copies of drawings for old programs.
func shownElements(root *etree.Element) (found []*etree.Element) {
	var visit func(element *etree.Element)
	visit = func(element *etree.Element) {
		if element.Tag != "Fallback" {
			found = append(found, element)
			for _, token := range element.Child {
				if child, ok := token.(*etree.Element); ok {
					visit(child)
				}
			}
		}
	}
	visit(root)
	return found
}

// pruneNotes removes the notes that nothing refers to any more, and numbers the rest in the order of the text, as LibreOffice needs.
func (w *writer) pruneNotes(kind string) {
	root := w.host.related(kind + "s")
	var references []*etree.Element
	var ids, before []string
	for _, element := range opc.Find(w.host.main.element, kind+"Reference") {
		references, ids = append(references, element), append(ids, opc.Attr(element, "id"))
	}
	for _, each := range w.host.annexes {
		if each.kind == kind {
			before = append(before, opc.Attr(each.element, "id"))
		}
	}
	if root.part == "" || slices.Equal(ids, before) {
		return
	}
	byID, next := map[string]*etree.Element{}, 1
	var kept []*etree.Element
	for _, note := range opc.Children(root.element, kind) {
		byID[opc.Attr(note, "id")] = note
		if !listed("normal", cmp.Or(opc.Attr(note, "type"), "normal")) {
			id, _ := strconv.Atoi(opc.Attr(note, "id"))
			kept, next = append(kept, note.Copy()), max(next, id+1)
		}
	}
	for i, reference := range references {
		if note := byID[ids[i]]; note != nil {
			kept = append(kept, note.Copy())
			setAttr(kept[len(kept)-1], "id", strconv.Itoa(next))
		}
		setAttr(reference, "id", strconv.Itoa(next))
		next++
	}
	w.touch(root.part)
	fill(root.element, kept)
}

// pruneComments removes the comments that have lost their marks or what they reply to. It returns the others, or nil if none has changed.
func (w *writer) pruneComments() []*annex {
	marks := map[string][]*etree.Element{}
	for _, part := range w.storyParts() {
		for _, element := range opc.Find(w.pkg.XML(part), "commentRangeStart", "commentRangeEnd", "commentReference") {
			marks[opc.Attr(element, "id")] = append(marks[opc.Attr(element, "id")], element)
		}
	}
	var all, kept []*annex
	for _, own := range w.host.annexes {
		all = append(all, w.final(own))
	}
	for _, id := range keysOf(w.added) {
		all = append(all, w.added[id])
	}
	all = slices.DeleteFunc(all, func(a *annex) bool { return a.kind != comment })
	stays := map[string]bool{}
	for _, each := range all {
		removedByDonor := w.donor != nil && w.base.byID[each.id] != nil && w.donor.byID[each.id] == nil && !each.edited
		stays[each.id] = len(marks[opc.Attr(each.element, "id")]) > 0 || each.paragraph == nil && !removedByDonor
	}
	changed, removed := false, map[*etree.Element]bool{}
	for _, each := range all {
		changed = changed || w.touched[each.part] != nil || each != w.host.byID[each.id]
		if stays[each.id] && (each.parent == nil || each.parent.kind != comment || stays[each.parent.id] || !each.edited) {
			kept = append(kept, each)
			continue
		}
		changed = true
		w.touch(each.part)
		removed[each.element] = true
		for _, element := range marks[opc.Attr(each.element, "id")] {
			opc.Detach(element)
		}
	}
	if !changed {
		return nil
	}
	opc.DetachAll(w.host.related("comments").element, func(element *etree.Element) bool { return removed[element] })
	return append([]*annex{}, kept...)
}

// writeThreads says again which comments are replies and which are resolved. The file knows each by its last paragraph.
func (w *writer) writeThreads(comments []*annex, seen map[string]bool) {
	isThreaded := slices.ContainsFunc(comments, func(a *annex) bool { return a.resolved || a.parent != nil })
	if comments == nil || !isThreaded && w.host.related("commentsExtended").part == "" {
		return
	}
	root, ids, known := w.ensurePart("comments"), map[string]string{}, map[string]bool{}
	next := 0
	for _, each := range comments {
		paragraphs := opc.Find(each.element, "p")
		if len(paragraphs) == 0 {
			continue
		}
		last := paragraphs[len(paragraphs)-1]
		for opc.Attr(last, "paraId") == "" {
			if next++; !seen[fmt.Sprintf("paragraph %08X", next)] {
				opc.Declare(root.element, "w14", "http://schemas.microsoft.com/office/word/2010/wordml")
				last.CreateAttr("w14:paraId", fmt.Sprintf("%08X", next))
			}
		}
		ids[each.id], known[opc.Attr(last, "paraId")] = opc.Attr(last, "paraId"), true
	}
	threads := w.ensurePart("commentsExtended").element
	emptyOut(threads)
	for _, each := range comments {
		if ids[each.id] == "" {
			continue
		}
		entry := opc.Add(threads, "commentEx", threads.Space+":paraId", ids[each.id])
		if each.parent != nil && ids[each.parent.id] != "" {
			entry.CreateAttr(threads.Space+":paraIdParent", ids[each.parent.id])
		}
		entry.CreateAttr(threads.Space+":done", map[bool]string{false: "0", true: "1"}[each.resolved])
	}
	durable := w.keepEntries("commentsIds", "paraId", known)
	w.keepEntries("commentsExtensible", "durableId", durable)
}

// keepEntries removes a part's entries about comments that are gone. It returns the durable ids of the rest.
func (w *writer) keepEntries(kind, attr string, known map[string]bool) map[string]bool {
	root, durable := w.host.related(kind), map[string]bool{}
	opc.DetachAll(root.element, func(entry *etree.Element) bool {
		id := opc.Attr(entry, attr)
		durable[opc.Attr(entry, "durableId")] = id == "" || known[id]
		return id != "" && !known[id]
	})
	w.pkg.Touch(root.part)
	return durable
}

// separateIDs gives a new id to each tracked change, drawing and content control that has the id of another.
func (w *writer) separateIDs(root *etree.Element, seen map[string]bool, mayChange bool) {
	elements := shownElements(root)
	for _, element := range elements {
		if isRange(element.Tag) {
			seen["change "+opc.Attr(element, "id")] = true
		}
	}
	for _, element := range elements {
		family, attr := idOf(element)
		id := element.SelectAttr(attr)
		if family == "" || id == nil {
			continue
		}
		for mayChange && seen[family+" "+strings.ToUpper(id.Value)] && family != "paragraph" {
			id.Value = w.freshID()
		}
		key := family + " " + strings.ToUpper(id.Value)
		if mayChange && seen[key] {
			element.RemoveAttr(id.FullKey())
		}
		seen[key] = true
	}
}

// idOf says among which others an element's id must be unique, and which attribute holds it.
func idOf(element *etree.Element) (family, attr string) {
	switch tag := element.Tag; tag {
	case "p", "tr":
		return "paragraph", "paraId"
	case "docPr":
		return "drawing", "id"
	case "id":
		return "control", "val"
	case "ins", "del", "moveFrom", "moveTo", "cellIns", "cellDel", "cellMerge":
		return "change", "id"
	default:
		if strings.HasSuffix(tag, "Change") {
			return "change", "id"
		}
	}
	return "", ""
}

// closeRanges leaves each bookmark and comment with one start and, after it, one end.
func closeRanges(root *etree.Element) {
	open, done := map[string]*etree.Element{}, map[string]bool{}
	var starts []string
	for _, element := range shownElements(root) {
		family, isReference := rangeFamily(element.Tag), element.Tag == "commentReference"
		if family != "bookmark" && family != "commentRange" && !isReference {
			continue
		}
		key := family + opc.Attr(element, "id")
		switch isEnd := strings.HasSuffix(element.Tag, "End"); {
		case done[key], isEnd && open[key] == nil, !isEnd && open[key] != nil:
			opc.Detach(element)
		case isEnd, isReference:
			done[key] = true
		default:
			open[key], starts = element, append(starts, key)
		}
	}
	for _, key := range starts {
		if start := open[key]; !done[key] {
			start.Parent().InsertChildAt(start.Index()+1, create(rangeFamily(start.Tag)+"End", "id", opc.Attr(start, "id")))
		}
	}
}

func fieldsAreWhole(root *etree.Element) bool {
	depth := 0
	for _, element := range opc.Find(root, "fldChar") {
		switch opc.Attr(element, "fldCharType") {
		case "begin":
			depth++
		case "end":
			depth--
		}
		if depth < 0 {
			return false
		}
	}
	return depth == 0
}
