package tree

import (
	"cmp"

	"bothy.example/bothy/internal/content"
)

// Settled is a merged tree in which each conflict has gone to one side.
type Settled struct {
	Root *content.Unit
	// TookMine has an entry for each unit of a conflict, which says whether it is as mine has it.
	TookMine map[content.ID]bool
	// Twins maps each new unit of mine that theirs also added to the ID that it has in Root.
	Twins    map[content.ID]content.ID
	KeptBoth bool
}

// Settle is Merge with a choice for each conflict.
func Settle(base, theirs, mine *content.Unit, rules Rules, takeMine func(Place) bool) Settled {
	m := newMerger(base, theirs, mine, rules)
	outcome := m.merge()
	settled := Settled{Root: outcome.Theirs, TookMine: map[content.ID]bool{}, Twins: m.mine.twins, KeptBoth: outcome.KeptBoth}
	m.chosen, m.myLines = map[content.ID]*version{}, map[lineRegion]bool{}
	forMine := 0
	for _, place := range outcome.Places {
		side := m.theirs
		if takeMine(place) {
			side, forMine = m.mine, forMine+1
			m.myLines[place.lines] = true
		}
		m.choose(place.Units, side)
	}
	// A conflict inside another has no place of its own.
	for _, inner := range m.clashes {
		if len(inner.ids) > 0 {
			m.choose(inner.ids, cmp.Or(m.chosen[inner.ids[0]], m.theirs))
		}
	}
	if forMine == len(outcome.Places) {
		settled.Root = outcome.Mine
	} else if forMine > 0 {
		settled.Root = m.buildTree(m.theirs)
	}
	for id, side := range m.chosen {
		settled.TookMine[id] = side == m.mine
	}
	return settled
}

func (m *merger) choose(ids []content.ID, side *version) {
	for _, id := range ids {
		m.chosen[id] = cmp.Or(m.chosen[id], side)
		if !m.fates[id].contested {
			continue
		}
		for _, holder := range []*version{m.base, m.theirs, m.mine} {
			holder.walk(id, func(part content.ID) { m.chosen[part] = cmp.Or(m.chosen[part], side) })
		}
	}
}

func (m *merger) preferredAt(id content.ID) *version { return cmp.Or(m.chosen[id], m.preferred) }
