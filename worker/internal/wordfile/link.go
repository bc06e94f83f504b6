package wordfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"bothy.example/bothy/internal/content"
)

const (
	lastSection = "last section"
	// newAnnex starts the id of an annex that the base lacks.
	newAnnex = "new"
	// blankHeader is the id of a new header that has nothing in it, which is as good as none.
	blankHeader = "blank"
)

// openVersions reads a base and versions that follow it, and gives their annexes and lists ids that hold in all of them.
func openVersions(files ...[]byte) ([]*document, error) {
	docs := make([]*document, len(files))
	for i, file := range files {
		doc, err := open(file)
		if err != nil {
			return nil, err
		}
		docs[i] = doc
	}
	base := docs[0]
	base.sections[len(base.sections)-1].identify(lastSection)
	for i, each := range base.annexes {
		each.identify(cmp.Or(each.id, fmt.Sprint(i+1)))
	}
	for _, side := range docs[1:] {
		side.linkLists(base)
		side.linkAnnexes(base)
		// An annex comes before those in it.
		for _, each := range slices.Backward(side.annexes) {
			each.edited = each.editedSince(base)
		}
	}
	return docs, nil
}

// failure returns the first error that reading some versions has met.
func failure(docs ...*document) error {
	for _, doc := range docs {
		if err := doc.pkg.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (a *annex) identify(id string) {
	a.id = id
	a.doc.byID[id] = cmp.Or(a.doc.byID[id], a)
}

func hashed(texts ...string) string {
	hash := xxhash.New()
	for _, text := range texts {
		_, _ = hash.WriteString(text + "\x00")
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

// family is the same for annexes that may be versions of each other.
func (a *annex) family() string {
	if a.isDrawing() {
		return shape
	}
	return a.kind + a.author()
}

func (a *annex) substance() string { return a.shows + " " + a.shown() }

// written is when a comment was made, to the minute.
func (a *annex) written() string {
	if a.kind != comment {
		return ""
	}
	date := a.element.SelectAttrValue("date", "")
	return date[:min(len(date), len("2006-01-02T15:04"))]
}

// linkAnnexes works from the most certain evidence to the least.
func (d *document) linkAnnexes(base *document) {
	d.sections[len(d.sections)-1].identify(lastSection)
	d.linkBy(base, true, func(a *annex) string { return hashed(a.family(), a.substance(), a.anchor, fmt.Sprint(a.isHidden())) })
	d.linkBy(base, false, func(a *annex) string { return hashed(a.family(), a.substance(), a.ownAnchor) })
	d.linkBy(base, false, func(a *annex) string { return hashed(a.family(), a.substance()) })
	d.linkBy(base, false, func(a *annex) string { return hashed(a.kind, a.author(), a.written(), a.anchor) })
	for _, group := range d.unlinked(base, (*annex).family) {
		linkSimilar(group[0], group[1])
	}
	d.linkHeaders(base)
	counts := map[string]int{}
	for _, each := range d.annexes {
		if each.id != "" {
			continue
		}
		// What both sides added alike gets one id.
		id := hashed(each.family(), each.substance(), each.layout)
		if each.kind == comment || each.kind == section {
			id = hashed(id, each.anchor)
		} else if each.isDrawing() && each.kind != picture {
			id = hashed(id, each.canonical())
		}
		counts[id]++
		each.identify(fmt.Sprint(newAnnex, id, counts[id]))
	}
}

// unlinked groups by a key the base's and this version's annexes that have no counterpart yet, apart from headers.
func (d *document) unlinked(base *document, key func(*annex) string) map[string][2][]*annex {
	groups := map[string][2][]*annex{}
	for side, list := range [][]*annex{base.annexes, d.annexes} {
		for _, each := range list {
			if each.isHeader() || d.byID[each.id] != nil {
				continue
			}
			name := key(each)
			group := groups[name]
			group[side] = append(group[side], each)
			groups[name] = group
		}
	}
	return groups
}

// linkBy links the annexes that have the same key. Several with one key are linked in order, or not at all.
func (d *document) linkBy(base *document, inOrder bool, key func(*annex) string) {
	for _, group := range d.unlinked(base, key) {
		if inOrder || len(group[0]) == len(group[1]) && (len(group[0]) == 1 || group[0][0].kind == section) {
			for i := range min(len(group[0]), len(group[1])) {
				group[1][i].identify(group[0][i].id)
			}
		}
	}
}

func linkSimilar(old, added []*annex) {
	treeOf := func(list []*annex) *content.Unit {
		root := content.Unit{Kind: content.Document, Gaps: make([]string, len(list))}
		for _, each := range list {
			key := each.kind + each.written()
			root.Children = append(root.Children, content.Sealed(content.Unit{Kind: content.Scalar, Unique: true, Key: key, Value: each.anchor + " " + each.substance()}))
		}
		return content.Sealed(root)
	}
	earlier, _ := content.Inherit(nil, treeOf(old), baseVersion, content.Forward)
	later, _ := content.Inherit(earlier, treeOf(added), theirVersion, content.Forward)
	byID := map[content.ID]*annex{}
	for i, unit := range earlier.Children {
		byID[unit.ID] = old[i]
	}
	for i, unit := range later.Children {
		was, now := byID[unit.ID], added[i]
		// A program may draw an embedded object anew, so only its place says which it is.
		if was != nil && (was.kind == embedded || was.substance() == now.substance() || resemble(was.anchor, now.anchor) || resemble(was.shown(), now.shown())) {
			now.identify(was.id)
		}
	}
}

func resemble(a, b string) bool {
	const half = 0.5
	return content.Similarity(&content.Unit{Value: a}, &content.Unit{Value: b}) >= half
}

// linkHeaders knows a header by its text, or else by its place. A program may store one header as several equal parts, which share an id.
func (d *document) linkHeaders(base *document) {
	eachSlot := func(visit func(at slot, now, was *annex)) {
		for _, each := range d.sections {
			old := cmp.Or(base.byID[each.id], base.byID[lastSection])
			for _, at := range allSlots() {
				if now := each.headers[at]; now != nil && now.id == "" {
					visit(at, now, old.headers[at])
				}
			}
		}
	}
	eachSlot(func(_ slot, now, was *annex) {
		if was != nil && d.byID[was.id] == nil && was.headerSum() == now.headerSum() {
			now.identify(was.id)
		}
	})
	eachSlot(func(at slot, now, was *annex) {
		switch {
		case was != nil && (d.byID[was.id] == nil || d.byID[was.id].headerSum() == now.headerSum()):
			now.identify(was.id)
		case now.headerSum() == "":
			now.identify(blankHeader + at.kind)
		default:
			now.identify(newAnnex + hashed(at.kind, now.headerSum()))
		}
	})
}

// headerSum is empty for a header that has nothing in it.
func (a *annex) headerSum() string {
	sum := a.shown()
	for _, each := range a.stories[0].allPieces() {
		if each.annex != nil {
			sum += "[" + each.annex.substance() + "]"
		} else if each.opens {
			sum += "{}"
		}
	}
	if slices.ContainsFunc(a.stories[0].children, func(b *block) bool { return b.kind == tableBlock }) {
		sum += "[table]"
	}
	return sum
}
