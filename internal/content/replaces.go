package content

import "slices"

// noteReplacements fills in Replaces. Without it, a unit that one side rewrote or moved beyond
// recognition, and that the other side deleted, would look as if both had deleted it.
func (m *matcher) noteReplacements() {
	var gone, come []*Unit
	for _, h := range m.hunks {
		m.dropMatched(h)
		var old, added []*Unit
		for _, unit := range h.old {
			old = appendPieces(old, unit, func(part *Unit) bool { return m.taken[part] })
		}
		for _, at := range h.new {
			added = appendPieces(added, *at, func(part *Unit) bool { return part.ID != 0 })
		}
		m.noteInPlace(old, added)
		m.noteAbsorbed(old, h.edited)
		gone, come = append(gone, old...), append(come, added...)
	}
	m.noteMovedAndEdited(gone, come)
	m.noteCopies()
}

// appendPieces adds an unmatched unit or, if it only groups others, those of them that are unmatched.
func appendPieces(pieces []*Unit, unit *Unit, matched func(*Unit) bool) []*Unit {
	switch {
	case matched(unit):
		return pieces
	case !unit.Kind.Anonymous():
		return append(pieces, unit)
	}
	for _, child := range unit.Children {
		pieces = appendPieces(pieces, child, matched)
	}
	return pieces
}

func lineage(old ...*Unit) []ID {
	var ids []ID
	for _, unit := range old {
		ids = append(append(ids, unit.ID), unit.Replaces...)
	}
	slices.Sort(ids)
	return slices.Clip(slices.Compact(ids))
}

// noteInPlace is for units that stand where others stood. A key says that a unit is a new one, wherever it stands.
func (m *matcher) noteInPlace(old, added []*Unit) {
	ids := lineage(slices.DeleteFunc(slices.Clone(old), func(unit *Unit) bool { return unit.Unique })...)
	for _, unit := range added {
		if !unit.Unique {
			unit.Replaces = ids
		}
	}
}

// noteAbsorbed is for a unit whose words went into its neighbour, as when two sentences are joined.
func (m *matcher) noteAbsorbed(old []*Unit, edited [][2]*Unit) {
	for _, neighbour := range edited {
		before, after := m.wordsOf(neighbour[0]), m.wordsOf(neighbour[1])
		for _, unit := range old {
			words := m.wordsOf(unit)
			m.compared += len(words) + len(before) + len(after)
			if m.compared > maxComparedWords || 2*common(words, after) > len(words) && common(words, after) > common(words, before) {
				neighbour[1].Replaces = append(slices.Clip(neighbour[1].Replaces), lineage(old...)...)
				break
			}
		}
	}
}

func (m *matcher) noteMovedAndEdited(gone, come []*Unit) {
	if len(gone) == 0 {
		return
	}
	var everything []ID
	for _, unit := range come {
		if m.compared > maxComparedWords {
			// Nothing is known about the rest, so it may replace anything.
			if everything == nil {
				everything = lineage(gone...)
			}
			unit.Replaces = everything
			continue
		}
		var alike []*Unit
		for _, old := range gone {
			m.compared++
			if old.Kind == unit.Kind && m.similarity(old, unit) > similar {
				alike = append(alike, old)
			}
		}
		if len(alike) > 0 {
			unit.Replaces = append(lineage(alike...), unit.Replaces...)
		}
	}
}

// noteCopies is for a unit that has gone from one place and come in another, and could not be paired.
func (m *matcher) noteCopies() {
	gone, come := m.leftovers()
	bySum := map[uint64][]ID{}
	for _, found := range gone {
		if old := *found.at; old.Sum != 0 && (!found.inEntry || !old.Unique) {
			bySum[old.Sum] = append(bySum[old.Sum], lineage(old)...)
		}
	}
	for _, found := range come {
		if unit := *found.at; len(unit.Replaces) == 0 {
			unit.Replaces = slices.Clip(bySum[unit.Sum])
		}
	}
}
