package tree

import (
	"cmp"
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
)

// Place is one conflict.
type Place struct {
	// Offset is where the conflict is in theirs.
	Offset int
	// ID is the first unit that theirs has there, and Origin is the newest version that wrote any of them.
	ID     content.ID
	Origin int64
	// Within names the headings, keys, row and column around it, from the outside in.
	Within []string
	// Base, Theirs and Mine are the text that each version has there.
	Base, Theirs, Mine string
	// Units are the units in conflict, from any version.
	Units []content.ID
	// lines is set instead for a conflict in a block of code.
	lines lineRegion
}

// clash is the units of one conflict.
type clash struct {
	// within is the container, if the units do not tell it.
	within             content.ID
	ids                []content.ID
	base, theirs, mine []*content.Unit
	lines              lineRegion
}

// clash records a conflict, once although the tree is built twice.
func (m *merger) clash(ids ...content.ID) {
	if m.clashed[ids[0]] {
		return
	}
	found := clash{ids: ids}
	for _, id := range ids {
		m.clashed[id] = true
		v := m.versionsOf(id)
		found.base, found.theirs, found.mine = appendUnit(found.base, v.base), appendUnit(found.theirs, v.theirs), appendUnit(found.mine, v.mine)
	}
	m.clashes = append(m.clashes, found)
}

// tangle records a conflict that reaches beyond its unit.
func (m *merger) tangle(id content.ID) {
	m.tangled = true
	m.clash(id)
}

func appendUnit(units []*content.Unit, unit *content.Unit) []*content.Unit {
	if unit == nil {
		return units
	}
	return append(units, unit)
}

func (m *merger) places() (places []Place) {
	if len(m.clashes) == 0 {
		return nil
	}
	offsets := map[content.ID]int{}
	m.theirs.root.Walk(func(unit *content.Unit, offset int) bool {
		offsets[unit.ID] = offset
		return m.theirs.has(unit.ID)
	})
	// A block of code has conflicts of its own, which cover those of its lines.
	clashingBlocks := map[content.ID]bool{}
	for _, each := range m.clashes {
		clashingBlocks[each.within] = len(each.ids) == 0
	}
	for _, each := range m.clashes {
		at := each.within
		if len(each.ids) > 0 {
			if at = each.ids[0]; m.isInsideClash(at) || clashingBlocks[m.holder(at).parent(at)] {
				continue
			}
		}
		place := Place{Within: m.within(at), Base: joined(each.base), Theirs: joined(each.theirs), Mine: joined(each.mine), Units: each.ids, lines: each.lines}
		if len(each.theirs) > 0 {
			place.Offset, place.ID, place.Origin = offsets[each.theirs[0].ID], each.theirs[0].ID, newestOrigin(each.theirs)
		} else {
			place.Offset = m.offsetNear(at, offsets)
		}
		places = append(places, place)
	}
	if len(places) == 0 {
		m.tangled, places = true, []Place{{Base: m.base.root.Text, Theirs: m.theirs.root.Text, Mine: m.mine.root.Text}}
	}
	slices.SortStableFunc(places, func(a, b Place) int { return cmp.Compare(a.Offset, b.Offset) })
	return places
}

func newestOrigin(units []*content.Unit) (newest int64) {
	for _, unit := range units {
		newest = max(newest, unit.Origin, newestOrigin(unit.Children))
	}
	return newest
}

// holder is a version that has a unit.
func (m *merger) holder(id content.ID) *version {
	for _, side := range []*version{m.theirs, m.base} {
		if side.has(id) {
			return side
		}
	}
	return m.mine
}

func (m *merger) isInsideClash(id content.ID) bool {
	side := m.holder(id)
	for id = side.parent(id); id != 0; id = side.parent(id) {
		if m.clashed[id] && m.fates[id].contested {
			return true
		}
	}
	return false
}

// offsetNear returns where theirs would have a unit that it lacks.
func (m *merger) offsetNear(id content.ID, offsets map[content.ID]int) int {
	const nearby = 50
	side := m.holder(id)
	for ; !m.theirs.has(id); id = side.parent(id) {
		at := side.nodes[id]
		for _, sibling := range at.parent.Children[at.position:min(at.position+nearby, len(at.parent.Children))] {
			if m.theirs.has(side.id(sibling)) {
				return offsets[side.id(sibling)]
			}
		}
		if parent := m.theirs.unit(side.parent(id)); parent != nil {
			return offsets[parent.ID] + len(parent.Text) - len(parent.Close)
		}
	}
	return offsets[id]
}

func (m *merger) within(id content.ID) (names []string) {
	for side := m.holder(id); id != 0; id = side.parent(id) {
		switch unit := side.unit(id); unit.Kind {
		case content.Sentence, content.Heading, content.Item, content.Table, content.Document:
		default:
			if unit.Key != "" {
				names = append(names, unit.Key)
			}
		}
	}
	slices.Reverse(names)
	return names
}

func joined(units []*content.Unit) string {
	texts := make([]string, len(units))
	for i, unit := range units {
		texts[i] = unit.Text
	}
	return strings.Join(texts, "\n")
}
