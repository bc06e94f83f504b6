package tree

import "bothy.example/bothy/internal/content"

// version is one of the three trees, with its units found by their IDs.
type version struct {
	root  *content.Unit
	nodes map[content.ID]node
	// twins maps a new unit of mine to the one of theirs that is the same, whose ID it then goes by.
	twins map[content.ID]content.ID
}

type node struct {
	unit, parent *content.Unit
	position     int
}

func newVersion(root *content.Unit) *version {
	return &version{root: root, nodes: map[content.ID]node{root.ID: {unit: root}}, twins: map[content.ID]content.ID{}}
}

func (v *version) id(unit *content.Unit) content.ID {
	if unit == nil {
		return 0
	}
	if twin, found := v.twins[unit.ID]; found {
		return twin
	}
	return unit.ID
}

func (v *version) unit(id content.ID) *content.Unit { return v.nodes[id].unit }
func (v *version) has(id content.ID) bool           { return v.nodes[id].unit != nil }
func (v *version) parent(id content.ID) content.ID  { return v.id(v.nodes[id].parent) }

// home is the nearest unit around another that says something about it, as a section does and a list does not.
func (v *version) home(id content.ID) content.ID {
	for id = v.parent(id); id != 0 && v.unit(id).Kind.Anonymous(); {
		id = v.parent(id)
	}
	return id
}

func (v *version) children(id content.ID) []*content.Unit {
	if unit := v.unit(id); unit != nil {
		return unit.Children
	}
	return nil
}

func (v *version) addChildren(parent *content.Unit) {
	for i, child := range parent.Children {
		v.nodes[child.ID] = node{child, parent, i}
	}
}

func (v *version) addAll(unit *content.Unit) {
	unit.Walk(func(part *content.Unit, _ int) bool {
		v.addChildren(part)
		return true
	})
}

// index adds what is in a unit that all three versions have. It does not enter a unit that no side changed.
func (m *merger) index(base, theirs, mine *content.Unit) {
	if base == theirs && base == mine {
		return
	}
	m.base.addChildren(base)
	m.theirs.addChildren(theirs)
	m.mine.addChildren(mine)
	isInAll := func(id content.ID) bool {
		return m.base.nodes[id].parent == base && m.theirs.nodes[id].parent == theirs && m.mine.nodes[id].parent == mine
	}
	for side, parent := range map[*version]*content.Unit{m.base: base, m.theirs: theirs, m.mine: mine} {
		for _, child := range parent.Children {
			if !isInAll(child.ID) {
				side.addAll(child)
			} else if side == m.base {
				m.index(child, m.theirs.unit(child.ID), m.mine.unit(child.ID))
			}
		}
	}
}

// walk visits the IDs of a unit and of the indexed units in it.
func (v *version) walk(id content.ID, visit func(content.ID)) {
	if !v.has(id) {
		return
	}
	visit(id)
	for _, child := range v.children(id) {
		v.walk(v.id(child), visit)
	}
}
