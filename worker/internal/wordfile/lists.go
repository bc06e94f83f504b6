package wordfile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/beevik/etree"

	"bothy.example/bothy/worker/internal/opc"
)

// listSheet is a version's numbered and bulleted lists, by their numbers in the file.
type listSheet struct {
	node
	lists, definitions map[string]*etree.Element
	// inBase has each list's number in the base. It is nil for the base itself.
	inBase map[string]string
	sums   map[string]string
}

func (d *document) readLists() {
	l := listSheet{node: d.related("numbering"), lists: map[string]*etree.Element{}, definitions: map[string]*etree.Element{}, sums: map[string]string{}}
	for _, list := range opc.Children(l.element, "num") {
		l.lists[opc.Attr(list, "numId")] = list
	}
	for _, definition := range opc.Children(l.element, "abstractNum") {
		l.definitions[opc.Attr(definition, "abstractNumId")] = definition
	}
	d.lists = l
}

func (l *listSheet) definitionOf(number string) *etree.Element {
	return l.definitions[value(l.lists[number], "abstractNumId")]
}

// idOf is the same for a list in all the versions that have been linked, and empty for no list.
func (l *listSheet) idOf(number string) string {
	switch {
	case l.lists[number] == nil, listed("none", l.marker(number, "0")) && listed("none", l.marker(number, "1")):
		return ""
	case l.inBase == nil:
		return number
	}
	return cmp.Or(l.inBase[number], "new "+number+" "+l.marker(number, "0"))
}

// marker says how the items at one level of a list are marked.
func (l *listSheet) marker(number, level string) string {
	var found *etree.Element
	start := ""
	for _, each := range slices.Concat(opc.Children(l.definitionOf(number), "lvl"), opc.Children(l.lists[number], "lvlOverride")) {
		if opc.Attr(each, "ilvl") != level {
			continue
		} else if each.Tag == "lvl" {
			found = each
		} else {
			found, start = cmp.Or(opc.Child(each, "lvl"), found), value(each, "startOverride")
		}
	}
	if kind := value(found, "numFmt"); kind == "bullet" || kind == "none" {
		return kind
	}
	return joined(" ", value(found, "numFmt"), value(found, "lvlText"), "from", cmp.Or(start, value(found, "start"), "0"))
}

// sum is the same for lists that are defined in exactly the same way.
func (l *listSheet) sum(number string) string {
	if l.sums[number] == "" {
		var parts []string
		for _, level := range slices.Concat(opc.Children(l.definitionOf(number), "lvl"), opc.Children(l.lists[number], "lvlOverride")) {
			parts = append(parts, l.at(level).canonical())
		}
		l.sums[number] = hashed(parts...)
	}
	return l.sums[number]
}

// redefines reports whether a list looks different from its earlier version.
func (l *listSheet) redefines(number string, earlier *listSheet, old string) bool {
	if l.doc.spellsLike(earlier.doc) {
		return l.sum(number) != earlier.sum(old)
	}
	return slices.ContainsFunc(opc.Children(earlier.definitionOf(old), "lvl"), func(level *etree.Element) bool {
		return l.marker(number, opc.Attr(level, "ilvl")) != earlier.marker(old, opc.Attr(level, "ilvl"))
	})
}

// listItem is the list and the level of a paragraph or a style.
type listItem struct{ number, level string }

// listItems has the items whose text occurs once, and the styles that make items.
func (d *document) listItems() map[string]listItem {
	items := map[string]listItem{}
	add := func(key string, numbering *etree.Element) {
		if _, repeated := items[key]; repeated {
			items[key] = listItem{}
		} else {
			items[key] = listItem{value(numbering, "numId"), cmp.Or(value(numbering, "ilvl"), "0")}
		}
	}
	for _, story := range d.stories() {
		for each := range story.walk() {
			if each.kind == paragraphBlock && each.format.item("numPr") != nil {
				add(each.shown(), each.format.item("numPr"))
			}
		}
	}
	for name, style := range d.styles.byName {
		add("\x00"+name, opc.Child(style, "pPr", "numPr"))
	}
	return items
}

// linkLists knows a list by its number and definition or, since programs renumber lists, by its items.
func (d *document) linkLists(base *document) {
	l := &d.lists
	votes := map[[2]string]int{}
	was := base.listItems()
	for text, now := range d.listItems() {
		old := was[text]
		if l.lists[now.number] != nil && base.lists.lists[old.number] != nil && l.marker(now.number, now.level) == base.lists.marker(old.number, now.level) {
			votes[[2]string{now.number, old.number}]++
		}
	}
	for number := range l.lists {
		pair := [2]string{number, number}
		if base.lists.lists[number] == nil || l.marker(number, "0") != base.lists.marker(number, "0") {
			continue
		}
		bonus := 0
		if votes[pair] > 0 && d.spellsLike(base) && !d.byLibreOffice {
			bonus = len(was)
		}
		votes[pair] += bonus
	}
	l.inBase = map[string]string{}
	taken := map[string]bool{}
	for _, pair := range slices.SortedFunc(maps.Keys(votes), func(a, b [2]string) int {
		return cmp.Or(votes[b]-votes[a], slices.Compare(a[:], b[:]))
	}) {
		if l.inBase[pair[0]] == "" && !taken[pair[1]] {
			l.inBase[pair[0]], taken[pair[1]] = pair[1], true
		}
	}
}
