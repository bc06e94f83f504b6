package tree

import (
	"strings"

	"bothy.example/bothy/internal/content"
)

func (m *merger) buildTree(preferred *version) *content.Unit {
	m.preferred, m.built = preferred, map[content.ID]bool{}
	return m.build(m.base.root.ID)
}

// build returns a merged unit, or nil for a container that nothing is left of.
func (m *merger) build(id content.ID) *content.Unit {
	if m.built[id] {
		return nil
	}
	m.built[id] = true
	v := m.versionsOf(id)
	if v.theirs == v.base && v.mine == v.base {
		return v.base
	} else if m.fates[id].contested {
		v = versions{theirs: m.preferredAt(id).unit(id)}
	}
	switch {
	case v.any() == nil:
		return nil
	case v.theirs != nil && v.mine != nil && v.base != nil && (v.theirs.Kind != v.base.Kind || v.mine.Kind != v.base.Kind) && (rewrote(v.base, v.theirs) || rewrote(v.base, v.mine)) && !m.bothFilled(v):
		return withID(changedIn(v, originOf), id)
	case v.any().Kind.IsLeaf():
		return withID(mergedLeaf(v), id)
	}
	var children []*content.Unit
	if v.any().Kind == content.Code && !m.Undo && v.theirs != nil && v.mine != nil {
		children = m.mergeCode(id, v)
	} else {
		for _, childID := range m.order(id) {
			if child := m.build(childID); child != nil {
				children = append(children, child)
			}
		}
	}
	return m.container(id, v, children)
}

func originOf(unit *content.Unit) int64 { return unit.Origin }
func textOf(unit *content.Unit) string  { return unit.Text }

func withID(unit *content.Unit, id content.ID) *content.Unit {
	if unit.ID == id {
		return unit
	}
	twin := *unit
	twin.ID = id
	return &twin
}

// mergedLeaf takes the side that edited a leaf, or else the one that laid it out anew.
func mergedLeaf(v versions) *content.Unit {
	if v.base != nil && v.theirs != nil && v.mine != nil {
		if rewrote(v.base, v.theirs) {
			return rewrapped(v.base, v.theirs, v.mine)
		} else if rewrote(v.base, v.mine) {
			return rewrapped(v.base, v.mine, v.theirs)
		}
	}
	return changedIn(v, textOf)
}

func (m *merger) container(id content.ID, v versions, children []*content.Unit) *content.Unit {
	unit := *changedIn(v, sayingOf)
	unit.ID, unit.Origin, unit.Replaces, unit.Children = id, changedIn(v, originOf).Origin, v.any().Replaces, children
	switch {
	case unit.Kind == content.Section && len(children) > 0:
		unit.Key, unit.Level = children[0].Value, children[0].Level
	case unit.Kind == content.Row:
		keyed := changedIn(v, func(row *content.Unit) string { return row.Key })
		unit.Key, unit.Unique = keyed.Key, keyed.Unique
	case unit.Kind == content.Table:
		unit.Columns, unit.Children = m.alignColumns(v, children)
	case unit.Kind == content.NotebookCell:
		unit.Children = withFittingOutputs(v, children)
	}
	unit.Open, unit.Close = m.edges(v, &unit)
	emptied := len(children) == 0 && (v.theirs == nil || len(v.theirs.Children) > 0) && (v.mine == nil || len(v.mine.Children) > 0)
	if emptied && id != m.base.root.ID && (unit.Kind.Anonymous() || unit.Kind == content.Item || strings.TrimSpace(unit.Open+unit.Close) == "") {
		return nil
	}
	unit.Gaps = m.gaps(id, &unit)
	return content.Joined(unit)
}
