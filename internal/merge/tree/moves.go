package tree

import (
	"slices"

	"bothy.example/bothy/internal/content"
)

// lostAny reports whether a unit that stays is missing from the tree that was just built,
// as when each side moved a unit into the other's.
func (m *merger) lostAny() bool {
	return slices.ContainsFunc(m.ids, func(id content.ID) bool {
		f := m.fates[id]
		return f.stays && !m.built[id] && m.theirs.has(id) && m.mine.has(id) && f.parent != m.base.parent(id)
	})
}

// scrambled reports whether a merge changed the order of sentences that neither side changed, which
// it can when the sides split or joined the same paragraphs in different ways.
func (m *merger) scrambled(merged *content.Unit) bool {
	theirs, mine, result := m.sentences(m.theirs.root, m.theirs), m.sentences(m.mine.root, m.mine), m.sentences(merged, m.theirs)
	if len(result) == 0 || !slices.Equal(among(theirs, mine), among(mine, theirs)) {
		return false
	}
	return !slices.Equal(among(theirs, result), among(result, theirs)) || !slices.Equal(among(mine, result), among(result, mine))
}

// sentences lists a tree's sentences and headings, apart from those in blocks that no side changed.
func (m *merger) sentences(root *content.Unit, side *version) (ids []content.ID) {
	root.Walk(func(unit *content.Unit, _ int) bool {
		id := side.id(unit)
		// A twin may stand elsewhere in mine.
		isTwin := !m.base.has(id) && m.theirs.has(id) && m.mine.has(id)
		if (unit.Kind == content.Sentence || unit.Kind == content.Heading) && m.fates[id] != nil && !isTwin {
			ids = append(ids, id)
		}
		return m.fates[id] != nil && (!isTwin || unit.Kind == content.List)
	})
	return ids
}
