package wordfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bothy.example/bothy/worker/internal/opc"
)

// notes collects the changes that have no text, each with the places where it was seen.
type notes struct {
	order  []string
	places map[string][]string
}

func (n *notes) add(clause string, at *block) {
	if n.places == nil {
		n.places = map[string][]string{}
	}
	if _, known := n.places[clause]; !known {
		n.order, n.places[clause] = append(n.order, clause), nil
	}
	if at == nil {
		return
	}
	place := fmt.Sprint("paragraph ", at.line)
	if at.within != "" && !strings.HasPrefix(at.within, "row ") {
		place, _, _ = strings.Cut(at.within, ", row ")
	} else if at.table > 0 {
		place = fmt.Sprint("the table at paragraph ", at.table)
	}
	if seen := n.places[clause]; len(seen) == 0 || seen[len(seen)-1] != place {
		n.places[clause] = append(seen, place)
	}
}

func (n *notes) clauses() (all []string) {
	const most = 4
	for _, clause := range n.order {
		places := n.places[clause]
		if len(places) > most {
			places = append(places[:most-1:most-1], fmt.Sprint(len(places)-most+1, " other places"))
		}
		if last := len(places) - 1; last > 0 {
			places = []string{strings.Join(places[:last], ", ") + " and " + places[last]}
		}
		all = append(all, joined(" in ", clause, strings.Join(places, "")))
	}
	return all
}

// restated are the properties that a program works out again when it saves another program's file.
const restated = "tblW tcW tblInd tblLayout tblCellMar tcMar tblBorders tcBorders tblCellSpacing tblpPr tblOverlap noWrap gridSpan gridBefore gridAfter " +
	"wBefore wAfter framePr tabs footnotePr endnotePr paperSrc"

// shows reports whether the differences between two formats are worth telling.
func shows(was, now *format) bool {
	return slices.ContainsFunc(was.changes(now), func(name string) bool { return now.doc.spellsLike(was.doc) || !listed(restated, name) })
}

// reformatted reports whether any of the words that two texts share has another format.
func reformatted(was, now []piece) bool {
	if isCutAlike := slices.EqualFunc(was, now, func(a, b piece) bool { return a.text == b.text && !shows(a.format, b.format) }); isCutAlike || len(was) == 0 || len(now) == 0 {
		return false
	}
	before, after := glyphsOf(was), glyphsOf(now)
	for i, j := range align(after.visible, before.visible).same {
		if glyph := after.visible[i]; j >= 0 && glyph.kind == letters && strings.TrimSpace(glyph.text) != "" && shows(before.visible[j].format, glyph.format) {
			return true
		}
	}
	return false
}

func (c *comparer) formatting(was, now *block) {
	if !c.isExact && strings.HasPrefix(now.within, comment) {
		// Each program has its own look for comments.
		return
	}
	if now.kind != breakBlock && shows(was.format, now.format) || reformatted(was.pieces, now.pieces) {
		c.notes.add("the formatting changed", now)
	}
	if c.isExact && !c.after.byLibreOffice && was.says() == now.says() &&
		(wrapsPrint(was.wraps) != wrapsPrint(now.wraps) || structure(was.pieces) != structure(now.pieces)) {
		c.notes.add("a field, a link or an object changed", now)
	}
	if !slices.Equal(bookmarksIn(was.pieces), bookmarksIn(now.pieces)) {
		c.notes.add("bookmarks changed", now)
	}
}

// bookmarksIn leaves out those that programs make for themselves.
func bookmarksIn(pieces []piece) (names []string) {
	for _, each := range pieces {
		if each.kind == mark && each.element.Tag == "bookmarkStart" && (!strings.HasPrefix(each.name, "_") || strings.HasPrefix(each.name, "_Ref")) {
			names = append(names, each.name)
		}
	}
	slices.Sort(names)
	return names
}

func (c *comparer) annexNotes(was, now *annex) {
	switch {
	case now.kind == section && shows(was.format, now.format):
		c.notes.add("the page setup of "+now.label+" changed", nil)
	case now.resolved && !was.resolved:
		c.notes.add("a "+now.label+" was resolved", now.paragraph)
	case was.resolved && !now.resolved:
		c.notes.add("a "+now.label+" was reopened", now.paragraph)
	case now.isDrawing() && (!now.looksLike(was) || !c.after.byLibreOffice && now.redrawnSince(was) || c.isExact && now.data() != was.data()):
		c.notes.add(withArticle(now.kind)+" changed", now.paragraph)
	}
}

func withArticle(kind string) string {
	if kind == embedded {
		return "an " + kind
	}
	return "a " + kind
}

// redrawnSince compares drawings exactly if one program saved both.
func (a *annex) redrawnSince(was *annex) bool {
	return !a.looksLike(was) || a.doc.spellsLike(was.doc) && a.canonical() != was.canonical()
}

func (c *comparer) styles() {
	inUse := c.before.usedStyles()
	for _, name := range slices.Sorted(maps.Keys(c.after.usedStyles())) {
		was, now := c.before.styles.byName[name], c.after.styles.byName[name]
		if !inUse[name] {
			continue
		}
		if slices.ContainsFunc([]string{"pPr", "rPr"}, func(tag string) bool {
			return shows(c.before.styles.definition(was, tag), c.after.styles.definition(now, tag))
		}) && (opc.Attr(now, "type") != "table" || c.isExact) {
			c.notes.add(fmt.Sprintf("the style %q changed", value(now, "name")), nil)
		}
	}
	for number, old := range c.after.lists.inBase {
		if c.after.lists.redefines(number, &c.before.lists, old) && !c.after.byLibreOffice {
			c.notes.add("the look of a list changed", nil)
		}
	}
	if c.isExact && slices.ContainsFunc([]string{"pPr", "rPr"}, func(tag string) bool {
		return shows(c.before.styles.defaultFormat(tag).formatOf(tag, styleContext{}), c.after.styles.defaultFormat(tag).formatOf(tag, styleContext{}))
	}) {
		c.notes.add("the default formatting changed", nil)
	}
}

func (c *comparer) parts() {
	if was, now := c.before.tracksChanges(), c.after.tracksChanges(); now && !was {
		c.notes.add("track changes was switched on", nil)
	} else if was && !now {
		c.notes.add("track changes was switched off", nil)
	}
	if c.before.pkg.IsSigned() != c.after.pkg.IsSigned() {
		c.notes.add("the digital signature changed", nil)
	}
	was, now := c.before.otherParts(), c.after.otherParts()
	for _, kind := range keysOf(was, now) {
		if (kind == macros || c.isExact) && was[kind].sum != now[kind].sum {
			c.notes.add(partName(kind)+" changed", nil)
		}
	}
	old, properties := c.before.properties(), c.after.properties()
	for _, name := range keysOf(old, properties) {
		if old[name].text() != properties[name].text() {
			c.notes.add(fmt.Sprintf("the document's property %q changed", name), nil)
		}
	}
}

func (d *document) tracksChanges() bool {
	return isOn(opc.Child(d.related("settings").element, "trackRevisions"))
}

// keysOf returns the keys of some maps, in order.
func keysOf[V any](all ...map[string]V) (keys []string) {
	for _, each := range all {
		keys = slices.AppendSeq(keys, maps.Keys(each))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
