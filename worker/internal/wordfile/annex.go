package wordfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

// The kinds of annex.
const (
	footnote = "footnote"
	endnote  = "endnote"
	comment  = "comment"
	header   = "header"
	footer   = "footer"
	section  = "section"
	picture  = "picture"
	shape    = "shape"
	chart    = "chart"
	diagram  = "diagram"
	embedded = "embedded object"
)

// annex is something that the text refers to, and that can change while the text does not.
type annex struct {
	node
	kind string
	// id is the same in all the versions that have been linked.
	id    string
	label string
	// edited means that it is not in the base, or has been changed or replied to since.
	edited bool
	// stories are its text. A drawing has one for each text box in it.
	stories []*block
	// anchor is the text before it, and ownAnchor the part of that in its own paragraph.
	anchor, ownAnchor string
	paragraph         *block

	// shows identifies a drawing's image or data, and layout its size, place and description.
	shows, layout string

	// A comment may reply to a parent, and be resolved.
	parent   *annex
	replies  []*annex
	resolved bool

	// A section has settings, and headers and footers, of which some may be inherited.
	format  *format
	headers map[slot]*annex
	next    *annex
	// hidden marks a header that no page shows, and sections counts those that have it.
	hidden   bool
	sections int
}

// slot is the place of a header or footer in a section.
type slot struct{ kind, pages string }

func allSlots() []slot {
	return []slot{{header, "even"}, {header, "default"}, {footer, "even"}, {footer, "default"}, {header, "first"}, {footer, "first"}}
}

func (a *annex) isNote() bool   { return a.kind == footnote || a.kind == endnote }
func (a *annex) isHeader() bool { return a.kind == header || a.kind == footer }
func (a *annex) isDrawing() bool {
	return !a.isNote() && !a.isHeader() && a.kind != comment && a.kind != section
}

func (a *annex) author() string { return opc.Attr(a.element, "author") }

func (a *annex) shown() string {
	texts := make([]string, len(a.stories))
	for i, story := range a.stories {
		texts[i] = strings.TrimSpace(story.shown())
	}
	return joined("\n", texts...)
}

// indexNotes lists the notes and comments, which are read once the text refers to them.
func (d *document) indexNotes() {
	for _, kind := range []string{footnote, endnote, comment} {
		root := d.related(kind + "s")
		for _, element := range opc.Children(root.element, kind) {
			d.stored[[2]string{kind, opc.Attr(element, "id")}] = &annex{node: root.at(element), kind: kind}
		}
	}
}

func (d *document) readNote(kind, id string) *annex {
	found := d.stored[[2]string{kind, id}]
	if found == nil || found.label != "" {
		return found
	}
	found.label = kind
	if kind == comment {
		found.label = joined(" by ", kind, found.author())
	}
	d.annexes = append(d.annexes, found)
	found.stories = []*block{readStory(found.node, found)}
	return found
}

// readThreads reads which comments are replies, and which are resolved.
func (d *document) readThreads() {
	byParagraph := map[string]*annex{}
	for _, element := range opc.Children(d.related("comments").element, comment) {
		found := d.readNote(comment, opc.Attr(element, "id"))
		for _, p := range opc.Find(element, "p") {
			byParagraph[opc.Attr(p, "paraId")] = found
		}
	}
	delete(byParagraph, "")
	for _, entry := range d.related("commentsExtended").element.ChildElements() {
		found, parent := byParagraph[opc.Attr(entry, "paraId")], byParagraph[opc.Attr(entry, "paraIdParent")]
		if found == nil {
			continue
		}
		found.resolved = listed("1 true", opc.Attr(entry, "done"))
		if parent != nil && parent != found {
			found.parent, parent.replies = parent, append(parent.replies, found)
		}
	}
	counts := map[string]int{}
	for _, each := range d.annexes {
		if counts[each.kind]++; each.isNote() {
			each.label = fmt.Sprint(each.kind, " ", counts[each.kind])
		}
	}
}

func (d *document) readSection(settings node, anchor string) *annex {
	found := &annex{node: settings, kind: section, anchor: anchor, label: fmt.Sprint("section ", len(d.sections)+1)}
	found.format = settings.asFormat("sectPr", styleContext{})
	if len(d.sections) > 0 {
		d.sections[len(d.sections)-1].next = found
	}
	d.annexes, d.sections = append(d.annexes, found), append(d.sections, found)
	return found
}

func (d *document) readHeaders() {
	inherited := map[slot]*annex{}
	facingPages := isOn(opc.Child(d.related("settings").element, "evenAndOddHeaders"))
	for _, each := range d.sections {
		each.headers = maps.Clone(inherited)
		for _, kind := range []string{header, footer} {
			for _, reference := range opc.Children(each.element, kind+"Reference") {
				at := slot{kind, cmp.Or(opc.Attr(reference, "type"), "default")}
				if part := d.pkg.Relation(d.main.part, opc.RelationID(reference)).Target; d.pkg.Has(part) {
					each.headers[at] = d.readHeader(part, at, each)
				}
			}
		}
		for at, shown := range each.headers {
			shown.sections++
			if at.pages == "default" || at.pages == "even" && facingPages || at.pages == "first" && isOn(opc.Child(each.element, "titlePg")) {
				shown.hidden = false
			}
		}
		inherited = each.headers
	}
}

func (d *document) readHeader(part string, at slot, of *annex) *annex {
	key := [2]string{at.kind, part}
	if d.stored[key] == nil {
		found := &annex{node: d.root(part), kind: at.kind, label: at.kind, hidden: true}
		if at.pages != "default" {
			found.label = at.pages + " page " + at.kind
		}
		if of != d.sections[0] {
			found.label += " of " + of.label
		}
		d.stored[key], d.annexes = found, append(d.annexes, found)
		first := len(d.annexes)
		found.stories = []*block{readStory(found.node, found)}
		for _, inner := range d.annexes[first:] {
			inner.parent = found
		}
	}
	return d.stored[key]
}

// isHidden is true for a header that no page shows, and for what is in one.
func (a *annex) isHidden() bool { return a.hidden || a.parent != nil && a.parent.hidden }

func (r *reader) drawing(here piece) piece {
	parts := map[string]*etree.Element{}
	found := &annex{node: here.node, kind: shape}
	var boxes []*etree.Element
	walkShell(here.element, func(element *etree.Element) {
		parts[element.Tag] = cmp.Or(parts[element.Tag], element)
		switch element.Tag {
		case "txbxContent":
			boxes = append(boxes, element)
		case "blip", "imagedata", "chart", "relIds":
			found.shows += r.doc.summary(r.doc.pkg.Relation(r.part, opc.RelationID(element)))
		}
	})
	switch {
	case parts["drawing"] == nil && parts["pict"] == nil && parts["object"] == nil:
		// Word stores an emoji in two ways, of which the second is text.
		here.kind, here.text = object, wordsIn(here.element)
		return here
	case parts["OLEObject"] != nil, parts["control"] != nil:
		found.kind = embedded
	case parts["chart"] != nil:
		found.kind = chart
	case parts["relIds"] != nil:
		found.kind = diagram
	case len(boxes) == 0 && found.shows != "":
		found.kind = picture
	}
	found.label, found.layout = found.kind, layoutOf(parts)
	r.doc.annexes = append(r.doc.annexes, found)
	for _, box := range boxes {
		found.label, found.stories = "text box", append(found.stories, readStory(here.at(box), found))
	}
	here.kind, here.annex, here.text = object, found, "["+found.label+"]"
	if parts["anchor"] != nil || parts["inline"] == nil && floats(here.element) {
		here.kind, here.text = mark, ""
	}
	return here
}

// walkShell visits the elements of a drawing, apart from its copy for old programs and what its text boxes hold.
func walkShell(element *etree.Element, visit func(*etree.Element)) {
	if element.Tag == "Fallback" {
		return
	}
	visit(element)
	if element.Tag != "txbxContent" {
		for _, child := range element.ChildElements() {
			walkShell(child, visit)
		}
	}
}

// floats is for a drawing in the old markup.
func floats(drawing *etree.Element) bool {
	return slices.ContainsFunc(drawing.ChildElements(), func(child *etree.Element) bool {
		return strings.Contains(opc.Attr(child, "style"), "position:absolute")
	})
}

// layoutOf is empty for a drawing in the old markup, which other programs convert.
func layoutOf(parts map[string]*etree.Element) string {
	if parts["extent"] == nil {
		return ""
	}
	offset := func(name string) string {
		if element := opc.Child(parts[name], "posOffset"); element != nil {
			return cmp.Or(element.Text(), "0")
		}
		return "0"
	}
	measures := []string{opc.Attr(parts["extent"], "cx"), opc.Attr(parts["extent"], "cy"), offset("positionH"), offset("positionV"), opc.Attr(parts["xfrm"], "rot")}
	for _, wrap := range []string{"wrapNone", "wrapTopAndBottom"} {
		measures = append(measures, fmt.Sprint(parts[wrap] != nil))
	}
	for _, edge := range []string{"l", "t", "r", "b"} {
		// A crop is in thousandths of a percent, so these zeros let one percent count.
		measures = append(measures, opc.Attr(parts["srcRect"], edge)+"00")
	}
	return strings.Join(append(measures, strings.Join(strings.Fields(opc.Attr(parts["docPr"], "descr")), " ")), "|")
}

// sameLayout allows for the rounding that comes of converting units.
func sameLayout(a, b string) bool {
	const twoPoints = 25400
	return a == "" || b == "" || slices.EqualFunc(strings.Split(a, "|"), strings.Split(b, "|"), func(x, y string) bool {
		first, err := strconv.Atoi(cmp.Or(x, "0"))
		second, otherErr := strconv.Atoi(cmp.Or(y, "0"))
		return x == y || err == nil && otherErr == nil && max(first-second, second-first) <= twoPoints
	})
}

// summary identifies an image by its bytes, and a chart or a diagram by its values.
func (d *document) summary(relation opc.Relation) string {
	if relation.External || !strings.HasSuffix(relation.Target, ".xml") {
		return d.digest(relation)
	}
	key := "values of " + relation.Target
	if d.digests[key] == "" {
		var values []string
		for _, each := range opc.Find(d.pkg.XML(relation.Target), "v", "t") {
			if number, err := strconv.ParseFloat(each.Text(), 64); err == nil {
				values = append(values, strconv.FormatFloat(number, 'g', 12, 64))
			} else if each.Tag == "v" || relation.Kind() != chart {
				values = append(values, each.Text())
			}
		}
		d.digests[key] = hashed(values...)
	}
	return d.digests[key]
}

func (d *document) digest(relation opc.Relation) string {
	if relation.External || relation.Target == "" {
		return relation.Target
	}
	if d.digests[relation.Target] == "" {
		d.digests[relation.Target] = d.pkg.Digest(relation.Target, "axId", "crossAx")
	}
	return d.digests[relation.Target]
}

// data sums up the parts that a drawing leads to.
func (a *annex) data() (sums string) {
	walkShell(a.element, func(element *etree.Element) {
		for _, attr := range element.Attr {
			if opc.IsRelationID(attr) {
				sums += a.doc.digest(a.doc.pkg.Relation(a.part, attr.Value))
			}
		}
	})
	return sums
}

func (a *annex) looksLike(other *annex) bool {
	return a.shows == other.shows && sameLayout(a.layout, other.layout)
}

// editedSince reports whether an annex is new, or has been changed or replied to.
func (a *annex) editedSince(base *document) bool {
	old := base.byID[a.id]
	if a.kind == section && old != nil {
		// What the next section has too is not lost with this one.
		isOwn := func(name string) bool { return a.next == nil || slices.Contains(a.next.format.changes(a.format), name) }
		return shows(old.format, a.format) && slices.ContainsFunc(old.format.changes(a.format), isOwn) || slices.ContainsFunc(allSlots(), func(at slot) bool {
			own := a.headers[at]
			return own != nil && own.edited && own.sections == 1 && own.headerSum() != ""
		})
	}
	return old == nil || !a.looksLike(old) || a.shown() != old.shown() ||
		slices.ContainsFunc(a.stories, func(story *block) bool { return slices.ContainsFunc(story.allPieces(), piece.isEdited) }) ||
		slices.ContainsFunc(a.replies, func(reply *annex) bool { return base.byID[reply.id] == nil })
}
