package content

import "slices"

// leftover is an unmatched unit, which may be inside another.
type leftover struct {
	at   slot
	hunk *hunk
	// inEntry means that a section, an item or an entry around it is unmatched too, and inParagraph that its paragraph is.
	inEntry, inParagraph bool
}

// leftovers lists the unmatched units of both versions, each before the units in it.
func (m *matcher) leftovers() (gone, come []leftover) {
	var collect func(list []leftover, found leftover, matched func(*Unit) bool) []leftover
	collect = func(list []leftover, found leftover, matched func(*Unit) bool) []leftover {
		unit := *found.at
		if matched(unit) {
			return list
		}
		list = append(list, found)
		if unit.Kind == Row || unit.Kind == Code {
			return list
		}
		inner := leftover{hunk: found.hunk, inEntry: found.inEntry || !unit.Kind.Anonymous(), inParagraph: unit.Kind == Paragraph}
		for i := range unit.Children {
			inner.at = &unit.Children[i]
			list = collect(list, inner, matched)
		}
		return list
	}
	for _, h := range m.hunks {
		for i := range h.old {
			gone = collect(gone, leftover{at: &h.old[i], hunk: h}, func(unit *Unit) bool { return m.taken[unit] })
		}
	}
	if len(gone) == 0 {
		return nil, nil
	}
	for _, h := range m.hunks {
		for _, at := range h.new {
			come = collect(come, leftover{at: at, hunk: h}, func(unit *Unit) bool { return unit.ID != 0 })
		}
	}
	return gone, come
}

// pairSole pairs the leftovers that alone have a token in each version. A token of zero is no token.
func (m *matcher) pairSole(token func(*Unit) uint64, isMove func(from, to leftover) bool) {
	gone, come := m.leftovers()
	from, arrivals := map[uint64][]leftover{}, map[uint64]int{}
	for _, found := range gone {
		from[token(*found.at)] = append(from[token(*found.at)], found)
	}
	for _, found := range come {
		arrivals[token(*found.at)]++
	}
	// Pairing two units also settles all that is in them.
	settled := map[*Unit]bool{}
	for _, to := range come {
		unit, key := *to.at, token(*to.at)
		if key == 0 || len(from[key]) != 1 || arrivals[key] != 1 {
			continue
		}
		old := *from[key][0].at
		if settled[unit] || settled[old] || m.holdsTaken(old) || !isMove(from[key][0], to) {
			continue
		}
		m.pairAcross(old, to.at, settled)
	}
}

func (m *matcher) pairAcross(old *Unit, at slot, settled map[*Unit]bool) {
	for _, side := range []*Unit{old, *at} {
		side.Walk(func(part *Unit, _ int) bool {
			settled[part] = true
			return true
		})
	}
	m.taken[old] = true
	m.pair(old, at)
}

func (m *matcher) holdsTaken(old *Unit) bool {
	return m.taken[old] || slices.ContainsFunc(old.Children, m.holdsTaken)
}

// pairMovedSections follows a section to another parent by its heading, if no other section has that heading.
func (m *matcher) pairMovedSections() {
	var headings map[string]int
	m.pairSole(func(unit *Unit) uint64 {
		if unit.Kind != Section {
			return 0
		}
		return unit.Children[0].bodySum(nil)
	}, func(from, to leftover) bool {
		if headings == nil {
			headings = countHeadings(m.earlier, m.later)
		}
		// Entries have the same subheadings, so one that goes and one that comes must also say the same.
		return headings[(*to.at).Key] == 2 && (!from.inEntry || !to.inEntry) && m.similarity(*from.at, *to.at) >= similar
	})
}

func countHeadings(roots ...*Unit) map[string]int {
	counts := map[string]int{}
	for _, root := range roots {
		root.Walk(func(unit *Unit, _ int) bool {
			if unit.Kind == Section {
				counts[unit.Key]++
			}
			return unit.Kind == Section || unit.Kind == Document
		})
	}
	return counts
}

// pairMovedGroups follows an item that has a list under it by its own text.
func (m *matcher) pairMovedGroups() {
	m.pairSole(func(unit *Unit) uint64 {
		if unit.Kind != Item || len(unit.Children) < 2 || unit.Children[len(unit.Children)-1].Kind != List {
			return 0
		}
		return unit.bodySum(func(child *Unit) bool { return child.Kind == List })
	}, func(from, to leftover) bool {
		old, unit := *from.at, *to.at
		return m.count(old.Children[0].Sum) == [2]int{1, 1} && m.similarity(old, unit) >= similar
	})
}

// pairMoved follows unchanged units to other parents. A unit that went with one entry and
// came with another has not moved: entries often have short parts in common.
func (m *matcher) pairMoved() {
	const long = 120
	m.pairSole(func(unit *Unit) uint64 {
		if !unit.Kind.movable() {
			return 0
		}
		return unit.Sum
	}, func(from, to leftover) bool {
		if unit := *to.at; len(unit.Text) >= long && m.count(unit.Sum) == [2]int{1, 1} {
			return true
		}
		return (!from.inEntry || !to.inEntry) && (!from.inParagraph || !to.inParagraph || from.hunk == to.hunk)
	})
}

// pairMovedAndEdited follows a block that has changed on its way, if nothing else in either version is much like it.
func (m *matcher) pairMovedAndEdited() {
	const enoughWords, alike = 8, 0.6
	gone, come := m.leftovers()
	settled := map[*Unit]bool{}
	for _, to := range come {
		unit := *to.at
		if settled[unit] || !unit.Kind.movable() || unit.Kind == Sentence || unit.Kind == List || len(m.wordsOf(unit)) < enoughWords || holdsLabelled(unit) {
			continue
		}
		for _, from := range gone {
			old := *from.at
			if m.compared++; m.compared > maxComparedWords {
				return
			}
			if settled[old] || old.Kind != unit.Kind || from.hunk == to.hunk && !from.inEntry && !to.inEntry {
				continue
			}
			if score := m.similarity(old, unit); score >= alike && !m.holdsTaken(old) && !m.hasRival(m.earlier, old, unit, score) && !m.hasRival(m.later, unit, old, score) {
				m.pairAcross(old, to.at, settled)
				break
			}
		}
	}
}

func holdsLabelled(unit *Unit) bool {
	return unit.ID != 0 || slices.ContainsFunc(unit.Children, holdsLabelled)
}

// hasRival reports whether a version has another unit than the candidate that is nearly as much like the wanted one.
func (m *matcher) hasRival(root, candidate, wanted *Unit, score float64) (found bool) {
	const lead = 0.2
	root.Walk(func(unit *Unit, _ int) bool {
		m.compared++
		if found || unit == candidate {
			return false
		}
		isAround := unit.Kind == Section && wanted.Kind == Section && unit.Level < candidate.Level
		found = m.compared > maxComparedWords || unit.Kind == wanted.Kind && !isAround && m.similarity(unit, wanted) > score-lead
		return unit.Kind != Table && unit.Kind != Code
	})
	return found
}
