package tree

import (
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
)

// fate is what becomes of a unit.
type fate struct {
	stays  bool
	parent content.ID
	// contested means that the unit is part of a conflict, and is as the preferred side has it.
	contested bool
	// follows means that the unit is listed in before or after, and not by its parent.
	follows bool
}

func (m *merger) decideFates() {
	for _, side := range []*version{m.theirs, m.mine, m.base} {
		side.walk(side.root.ID, func(id content.ID) {
			if m.fates[id] == nil {
				m.fates[id], m.ids = &fate{}, append(m.ids, id)
			}
		})
	}
	replacers := [2]map[content.ID]*replacement{m.replacements(m.theirs), m.replacements(m.mine)}
	for _, id := range m.ids {
		m.decide(id, replacers[0][id], replacers[1][id])
	}
	m.contestFenced(m.mine, replacers[0])
	m.contestFenced(m.theirs, replacers[1])
	m.contestOtherEntries(m.mine, m.theirs)
	m.contestRenamedEntries(m.mine, m.theirs)
	if m.Undo {
		m.contestReturns()
	} else {
		m.contestOtherEntries(m.theirs, m.mine)
		m.contestRenamedEntries(m.theirs, m.mine)
		m.contestRivals()
		m.contestSplitSentences()
	}
	for _, id := range m.ids {
		for _, side := range m.sides() {
			m.followNeighbours(side, id)
		}
	}
	for _, id := range m.ids {
		m.keepParents(id)
	}
}

func (m *merger) decide(id content.ID, byTheirs, byMine *replacement) {
	v, f := m.versionsOf(id), m.fates[id]
	switch {
	case v.theirs != nil && v.mine != nil:
		f.stays, f.parent = true, m.theirs.parent(id)
		if v.base != nil && f.parent == m.base.parent(id) {
			f.parent = m.mine.parent(id)
		} else if to := m.mine.parent(id); to != f.parent && to != m.base.parent(id) && !m.Undo {
			m.contest(id)
		}
		if m.bothRewrote(id, v) {
			m.contest(id)
		}
	case v.base == nil:
		f.stays, f.parent = true, m.theirs.parent(id)+m.mine.parent(id)
	case v.theirs != nil:
		m.decideRemoved(id, m.theirs, byMine)
	case v.mine != nil:
		m.decideRemoved(id, m.mine, byTheirs)
	case byTheirs.isOneSided() || byMine.isOneSided():
		m.contest(slices.Concat([]content.ID{id}, byTheirs.take(), byMine.take())...)
	}
}

// rewrote reports whether a side changed a leaf, or made a container into something else.
func rewrote(base, side *content.Unit) bool {
	if base.Kind == content.Output {
		return false
	}
	return side.Origin != base.Origin || side.Kind.IsLeaf() && side.Sum != base.Sum
}

// bothRewrote reports whether the sides' changes to a unit cannot be merged part by part.
func (m *merger) bothRewrote(id content.ID, v versions) bool {
	switch {
	case v.theirs.Sum == v.mine.Sum, m.bothFilled(v):
		return false
	case v.base == nil:
		// Two new values of one key, or two new entries with one id, are no parts of one thing.
		parent := m.theirs.nodes[id].parent
		// A TOML array of tables has a level. It is written one element at a time, and so is no one value.
		return v.theirs.Kind.IsLeaf() || v.theirs.Kind != v.mine.Kind || v.theirs.Value != v.mine.Value || parent.Kind.IsArray() ||
			v.theirs.Kind.IsArray() && v.theirs.Level == 0 && parent.Kind != content.Document || v.theirs.Kind == content.Code
	case !v.base.Kind.IsLeaf() && sayingOf(v.theirs) != sayingOf(v.base) && sayingOf(v.mine) != sayingOf(v.base) && sayingOf(v.theirs) != sayingOf(v.mine):
		return true
	}
	byTheirs, byMine := rewrote(v.base, v.theirs), rewrote(v.base, v.mine)
	return byTheirs && (byMine || v.mine.Sum != v.base.Sum) || byMine && v.theirs.Sum != v.base.Sum
}

// bothFilled reports whether both sides gave a list, or both a map, to a YAML key that had no value. It then merges as an empty one would.
func (m *merger) bothFilled(v versions) bool {
	return !m.Undo && v.base != nil && v.base.Kind == content.Scalar && v.base.Unique && strings.HasSuffix(strings.TrimSpace(v.base.Text), ":") &&
		strings.Count(v.base.Text, ":") == 1 && (v.theirs.Kind == content.Array || v.theirs.Kind == content.Map) &&
		v.theirs.Kind == v.mine.Kind && v.theirs.Open == v.mine.Open && v.theirs.Value == v.mine.Value
}

// saying is what a container itself says. A section and a row take their keys from their children.
type saying struct{ key, value string }

func sayingOf(unit *content.Unit) saying {
	if unit.Kind == content.Section || unit.Kind == content.Row || unit.Kind == content.Item {
		return saying{value: unit.Value}
	}
	return saying{unit.Key, unit.Value}
}

// decideRemoved is for a unit that only the keeper still has.
func (m *merger) decideRemoved(id content.ID, keeper *version, replaced *replacement) {
	base, kept := m.base.unit(id), keeper.unit(id)
	edited := rewrote(base, kept) || !kept.Kind.IsLeaf() && kept.Value != base.Value
	switch {
	case m.Undo && keeper == m.mine && !m.isReplaced(id, replaced):
		// There is nothing to take back in what has since been removed.
	case edited, !m.Undo && m.wasFiled(keeper, id):
		m.contest(append([]content.ID{id}, replaced.take()...)...)
	}
}

// wasFiled reports whether a side moved a unit between two sections or items, which says something about it, as "Done" does.
func (m *merger) wasFiled(side *version, id content.ID) bool {
	from, to := m.base.home(id), side.home(id)
	isBlock := side.unit(id).Kind != content.Sentence && !side.unit(id).Kind.Anonymous()
	return from != to && side.has(from) && (m.base.has(to) || isBlock && side.parent(id) != m.base.parent(id) && side.parent(to) != from)
}

func (m *merger) isReplaced(id content.ID, replaced *replacement) bool {
	return replaced != nil || m.replacedAround[id]
}

// replacement is the units that a side put in the place of some others.
type replacement struct {
	units []content.ID
	// shared means that the other side put one of them there too.
	shared bool
}

func (r *replacement) isOneSided() bool { return r != nil && !r.shared }

// take returns the units once, for the first conflict that they are part of.
func (r *replacement) take() (units []content.ID) {
	if r != nil {
		units, r.units = r.units, nil
	}
	return units
}

// replacements finds what a side put in the place of each unit that it removed.
func (m *merger) replacements(side *version) map[content.ID]*replacement {
	byRemoved := map[content.ID]*replacement{}
	// Many units share one long list, which is read only once.
	type list struct {
		first  *content.ID
		length int
	}
	byList := map[list]*replacement{}
	side.walk(side.root.ID, func(id content.ID) {
		unit := side.unit(id)
		if len(unit.Replaces) == 0 || unit == m.base.unit(id) {
			return
		}
		key := list{&unit.Replaces[0], len(unit.Replaces)}
		other := m.other(side).unit(id)
		shared := other != nil && (other.Sum == unit.Sum || !m.base.has(id))
		if byList[key] == nil {
			byList[key] = &replacement{}
			for _, removed := range unit.Replaces {
				if known := byRemoved[removed]; known != nil {
					known.units, known.shared = append(known.units, id), known.shared || shared
				} else if m.base.has(removed) && !side.has(removed) {
					byRemoved[removed] = byList[key]
				}
			}
		}
		byList[key].units, byList[key].shared = append(byList[key].units, id), byList[key].shared || shared
	})
	if side == m.theirs {
		for removed := range byRemoved {
			m.base.walk(removed, func(id content.ID) { m.replacedAround[id] = true })
		}
	}
	return byRemoved
}

// contest makes one conflict of some units and of all that is in them.
func (m *merger) contest(ids ...content.ID) {
	seen := map[content.ID]bool{}
	ids = slices.DeleteFunc(ids, func(id content.ID) bool {
		repeated := seen[id]
		seen[id] = true
		return repeated || m.fates[id].contested
	})
	if len(ids) == 0 {
		return
	}
	m.clash(ids...)
	for _, id := range ids {
		for _, side := range []*version{m.base, m.theirs, m.mine} {
			side.walk(id, func(part content.ID) { m.fates[part].contested = true })
		}
	}
}

// followNeighbours keeps a side's insertions beside their neighbours, if the other side split or joined their container.
func (m *merger) followNeighbours(side *version, parent content.ID) {
	children := side.children(parent)
	if m.fates[parent].contested || !m.base.has(parent) || side.unit(parent) == m.base.unit(parent) {
		return
	}
	var previous content.ID
	var waiting []content.ID
	for _, child := range children {
		switch id := side.id(child); {
		case !m.base.has(id) && !m.other(side).has(id):
			waiting = append(waiting, id)
		case m.fates[id].stays && child.Kind != content.Heading:
			m.follow(side, waiting, previous, id)
			previous, waiting = id, nil
		}
	}
	m.follow(side, waiting, previous, 0)
}

// follow moves new units that stood between two others, either of which may be zero.
func (m *merger) follow(side *version, ids []content.ID, previous, next content.ID) {
	anchor, beside := previous, m.after
	if previous == 0 {
		anchor, beside = next, m.before
	}
	if len(ids) == 0 || anchor == 0 || m.fates[anchor].contested {
		return
	}
	from, to, other := side.parent(anchor), m.fates[anchor].parent, m.other(side)
	between := previous != 0 && next != 0
	switch {
	case from == to, between && m.fates[next].parent == from:
		return
	case !m.fates[from].stays, between && m.fates[next].parent == to:
	case side.unit(from).Kind.Anonymous() && other.home(anchor) == side.home(anchor):
	case previous != 0 && !m.Undo && !m.base.has(other.home(anchor)) && side.unit(ids[0]).Kind != content.Section:
		// A new heading above the anchor may or may not be meant for what comes after it.
		m.contest(append(ids, other.home(anchor))...)
		return
	default:
		return
	}
	for _, id := range ids {
		m.fates[id].parent, m.fates[id].follows = to, true
	}
	beside[anchor] = append(beside[anchor], ids...)
}

// keepParents is for a unit that stays although a side removed what it is in.
func (m *merger) keepParents(id content.ID) {
	f, unit := m.fates[id], m.versionsOf(id).any()
	keeper := m.theirs
	if !keeper.has(id) || f.stays && keeper.parent(id) != f.parent {
		keeper = m.mine
	}
	if !f.stays && !f.contested || f.follows || unit.Sum == 0 || !keeper.has(id) {
		return
	}
	var removed []content.ID
	mayStay := true
	for parent := keeper.parent(id); parent != 0 && !m.fates[parent].stays && !m.fates[parent].contested; parent = keeper.parent(parent) {
		removed, mayStay = append(removed, parent), mayStay && m.mayOutliveRemoval(keeper, parent, unit)
	}
	if !mayStay {
		m.contest(removed[len(removed)-1])
		return
	}
	for _, parent := range removed {
		m.fates[parent].stays, m.fates[parent].parent = true, keeper.parent(parent)
		for _, child := range keeper.children(parent) {
			if child.Kind == content.Heading || child.Header {
				m.leftInPlace = append(m.leftInPlace, child.Text)
				keeper.walk(keeper.id(child), func(part content.ID) { m.fates[part].stays, m.fates[part].parent = true, keeper.parent(part) })
			}
		}
		if kept := keeper.unit(parent); kept.Unique && kept.Kind != content.Table {
			m.leftInPlace = append(m.leftInPlace, kept.Key)
		}
	}
}

// mayOutliveRemoval reports whether a removed container can stay to hold a unit, without the rest of what it held.
func (m *merger) mayOutliveRemoval(keeper *version, id content.ID, held *content.Unit) bool {
	at := keeper.nodes[id]
	switch at.unit.Kind {
	case content.List:
		return true
	case content.Paragraph, content.Quote:
		return m.Undo || held.OwnLine
	case content.Section, content.Table, content.Document:
		return m.Undo && keeper == m.theirs
	case content.Map, content.Array, content.Tuple:
		return m.Undo && keeper == m.theirs && !at.parent.Kind.IsArray()
	default:
		return false
	}
}
