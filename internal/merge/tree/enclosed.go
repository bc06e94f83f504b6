package tree

import (
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format/prose"
)

// enclosure is what stands around a unit and changes how it is read.
type enclosure struct {
	commented bool
	quotes    int
}

// contestEnclosed is for text that the merge would put into a comment or a quote that its writer
// did not see, or take out of one. It reports whether there is any.
func (m *merger) contestEnclosed(merged *content.Unit) bool {
	if !strings.Contains(m.theirs.root.Text, ">") && !strings.Contains(m.mine.root.Text, ">") && !strings.Contains(merged.Text, "<!--") {
		return false
	}
	inMerged := map[content.ID]enclosure{}
	walkEnclosures(merged, func(unit *content.Unit, around enclosure) { inMerged[unit.ID] = around })
	for _, side := range m.sides() {
		walkEnclosures(side.root, func(unit *content.Unit, around enclosure) {
			id := side.id(unit)
			now, stays := inMerged[id]
			if !stays || now == around || !side.has(id) || unit.Kind.Anonymous() || sumOf(m.other(side).unit(id)) == unit.Sum {
				return
			}
			if base := m.base.unit(id); base == nil || unit.Kind.IsLeaf() && unit.Sum != base.Sum && now.commented != around.commented {
				m.contest(id)
			}
		})
	}
	return len(m.clashes) > 0
}

// contestFenced is for an item that one side added to a list which the other made into a block of code.
func (m *merger) contestFenced(adder *version, byOther map[content.ID]*replacement) {
	other := m.other(adder)
	for _, id := range m.ids {
		list := m.base.unit(id)
		if m.Undo || list == nil || list.Kind != content.List || other.has(id) || len(m.newRuns(adder, id)) == 0 {
			continue
		}
		replaced := byOther[list.Children[0].ID]
		if replaced != nil && slices.ContainsFunc(replaced.units, func(unit content.ID) bool { return other.unit(unit).Kind == content.Code }) {
			m.contest(append([]content.ID{id}, replaced.take()...)...)
		}
	}
}

func sumOf(unit *content.Unit) uint64 {
	if unit == nil {
		return 0
	}
	return unit.Sum
}

func walkEnclosures(root *content.Unit, visit func(*content.Unit, enclosure)) {
	comments := prose.Comments(root.Text)
	var quoteEnds []int
	root.Walk(func(unit *content.Unit, offset int) bool {
		for len(comments) > 0 && comments[0].End <= offset {
			comments = comments[1:]
		}
		for len(quoteEnds) > 0 && quoteEnds[len(quoteEnds)-1] <= offset {
			quoteEnds = quoteEnds[:len(quoteEnds)-1]
		}
		visit(unit, enclosure{len(comments) > 0 && comments[0].Start < offset, len(quoteEnds)})
		if unit.Kind == content.Quote {
			quoteEnds = append(quoteEnds, offset+len(unit.Text))
		}
		return true
	})
}
