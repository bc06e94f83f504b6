package tree

import (
	"strings"

	"bothy.example/bothy/internal/content"
)

// edges returns the text before and after a merged container's children.
func (m *merger) edges(v versions, merged *content.Unit) (open, closing string) {
	fits := func(unit *content.Unit) *content.Unit {
		if unit == nil || (len(unit.Children) == 0) != (len(merged.Children) == 0) {
			return nil
		}
		return unit
	}
	fitting := versions{fits(v.base), fits(v.theirs), fits(v.mine)}
	if fitting.any() == nil {
		if len(merged.Children) == 0 && merged.Kind == content.Document {
			return strings.TrimSpace(merged.Open), ""
		}
		return merged.Open, merged.Close
	}
	if v.base != nil && sayingOf(merged) != sayingOf(v.base) && fits(changedIn(v, sayingOf)) != nil {
		return merged.Open, merged.Close
	}
	opener := changedIn(fitting, func(unit *content.Unit) string { return unit.Open })
	closer := changedIn(fitting, func(unit *content.Unit) string { return unit.Close })
	if merged.Kind == content.Document && fitting.theirs != nil && fitting.mine != nil && len(merged.Children) > 0 {
		// A file ends as the side ends that wrote its last unit.
		last := lastLeaf(merged).ID
		if theirs, mine := lastLeaf(v.theirs).ID == last, m.mine.id(lastLeaf(v.mine)) == last; theirs && !mine {
			closer = v.theirs
		} else if mine && !theirs {
			closer = v.mine
		}
	}
	return opener.Open, closer.Close
}

// lastLeaf returns the unit that ends a tree. That is a container if it ends in a bracket.
func lastLeaf(unit *content.Unit) *content.Unit {
	for len(unit.Children) > 0 && (unit.Kind == content.Document || !strings.ContainsAny(unit.Close, "]}")) {
		unit = unit.Children[len(unit.Children)-1]
	}
	return unit
}

// shape is what decides the gaps around a unit.
type shape struct {
	kind  content.Kind
	level int
}

func shapeOf(unit *content.Unit) shape {
	switch unit.Kind {
	case content.Map, content.Array, content.Tuple, content.NotebookCell, content.Output, content.Row:
		return shape{content.Scalar, unit.Level}
	default:
		return shape{kind: unit.Kind}
	}
}

// neighbours is a gap in one version, and the units on its two sides.
type neighbours struct {
	left, right *content.Unit
	gap         string
}

// around returns the gap before a child of a container, or with a step of one the gap after it.
func (v *version) around(id, parent content.ID, step int) (found neighbours) {
	at := v.nodes[id]
	if i := at.position + step; at.parent != nil && v.parent(id) == parent && i > 0 && i < len(at.parent.Children) {
		return neighbours{at.parent.Children[i-1], at.parent.Children[i], at.parent.Gaps[i-1]}
	}
	return found
}

func (m *merger) gaps(id content.ID, merged *content.Unit) []string {
	if len(merged.Children) == 0 {
		return nil
	}
	gaps := make([]string, len(merged.Children)-1)
	for i := range gaps {
		left, right := merged.Children[i], merged.Children[i+1]
		gap, found := m.gapBetween(id, left.ID, right.ID)
		if !found || !separates(gap, left) {
			gap = m.gapLike(id, left, right, merged.Joint)
		}
		gaps[i] = gap
	}
	return gaps
}

// separates is false for a gap that would run a line on into the next one.
func separates(gap string, left *content.Unit) bool {
	return !left.OwnLine || strings.ContainsAny(gap, "\r\n")
}

// gapBetween returns the gap of a side in which two units are neighbours.
func (m *merger) gapBetween(parent, left, right content.ID) (gap string, found bool) {
	in := func(side *version) (string, bool) {
		pair := side.around(right, parent, 0)
		if m.fates[left] != nil && m.fates[right] != nil && (m.fates[left].follows || m.fates[right].follows) {
			pair = side.around(right, side.parent(right), 0)
		}
		return pair.gap, pair.left != nil && side.id(pair.left) == left
	}
	base, inBase := in(m.base)
	theirs, inTheirs := in(m.theirs)
	mine, inMine := in(m.mine)
	if inMine && (!inTheirs || inBase && theirs == base) {
		return mine, true
	}
	return theirs, inTheirs
}

// gapLike returns a gap for two units that meet for the first time, from beside one of them.
func (m *merger) gapLike(parent content.ID, left, right *content.Unit, joint string) string {
	known := []neighbours{
		m.theirs.around(right.ID, parent, 0), m.mine.around(right.ID, parent, 0),
		m.theirs.around(left.ID, parent, 1), m.mine.around(left.ID, parent, 1),
	}
	for _, pair := range known {
		if pair.left != nil && shapeOf(pair.left) == shapeOf(left) && shapeOf(pair.right) == shapeOf(right) && separates(pair.gap, left) {
			return pair.gap
		}
	}
	for _, pair := range known[:2] {
		if pair.left != nil && right.Level > 0 {
			return pair.gap
		}
	}
	switch {
	case left.Kind == content.Sentence && right.Kind == content.Sentence && !left.OwnLine && !right.OwnLine && m.runsOn(parent):
		return " "
	case left.Kind == content.Heading && known[2].left != nil:
		return known[2].gap
	case m.versionsOf(parent).any().Kind == content.Item && right.Kind == content.Paragraph:
		return strings.TrimRight(joint, " \t") + joint
	}
	return joint
}

// runsOn reports whether a side writes the sentences of a container on one line.
func (m *merger) runsOn(parent content.ID) bool {
	for _, side := range m.sides() {
		if unit := side.unit(parent); unit != nil && len(unit.Gaps) > 0 && unit.Gaps[0] == " " {
			return true
		}
	}
	return false
}
