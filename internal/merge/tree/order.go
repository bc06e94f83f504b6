package tree

import (
	"cmp"
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format/prose"
)

// insertion is a unit that only one side has in a container.
type insertion struct {
	id   content.ID
	side *version
	// rank orders what must be ordered at one place. Then comes the position in the base of the unit before it.
	rank, basePosition int
}

// The ranks of units. Sections stand between body and footer, the deepest first, so that none falls into another.
const (
	rankTop    = -1
	rankBody   = 0
	rankFooter = 10
)

// order returns the children of a merged container.
func (m *merger) order(parent content.ID) []content.ID {
	base, theirs, mine := m.childrenIn(m.base, parent), m.childrenIn(m.theirs, parent), m.childrenIn(m.mine, parent)
	unordered := m.versionsOf(parent).any().Kind.Unordered()
	settle := theirOrder[content.ID]
	if m.Undo {
		settle = undoneOrder
	} else if m.preferredAt(parent) == m.mine {
		settle = func(_, _, mine []content.ID) []content.ID { return mine }
	}
	shared, agreed := mergeOrders(base, theirs, mine, settle)
	if !agreed && !unordered && !m.Undo || m.Undo && m.movesLinesBlindly(parent, base, mine) {
		m.clash(parent)
	}
	slots := make(map[content.ID]int, len(shared))
	for i, id := range shared {
		slots[id] = i + 1
	}
	placed := map[content.ID]bool{}
	inserted := map[int][]insertion{}
	m.addInsertions(inserted, m.theirs, parent, slots, placed)
	m.addInsertions(inserted, m.mine, parent, slots, placed)

	all := make([]content.ID, 0, len(shared)+len(placed))
	add := func(id content.ID) { all = append(append(append(all, m.before[id]...), id), m.after[id]...) }
	for slot := 0; slot <= len(shared); slot++ {
		if slot > 0 {
			add(shared[slot-1])
		}
		for _, each := range m.orderAtOnePlace(inserted[slot], parent, slot == 0 && len(shared) > 0) {
			add(each.id)
		}
	}
	return all
}

// isChild reports whether a unit is in a container of the tree being built.
func (m *merger) isChild(id, parent content.ID) bool {
	f := m.fates[id]
	if f.contested && !f.follows {
		return m.preferredAt(id).parent(id) == parent
	}
	return f.stays && !f.follows && f.parent == parent
}

func (m *merger) childrenIn(side *version, parent content.ID) (ids []content.ID) {
	for _, child := range side.children(parent) {
		if id := side.id(child); m.isChild(id, parent) {
			ids = append(ids, id)
		}
	}
	return ids
}

// mergeOrders orders what both sides have. If they moved the same things differently, settle orders those.
func mergeOrders[T comparable](base, theirs, mine []T, settle func(base, theirs, mine []T) []T) (order []T, agreed bool) {
	theirs, mine = among(theirs, mine), among(mine, theirs)
	if slices.Equal(theirs, mine) {
		return theirs, true
	}
	base = among(base, theirs)
	theirs, mine = among(theirs, base), among(mine, base)
	order = make([]T, 0, len(base))
	// The orders are compared stretch by stretch, where each stretch holds the same things in all three.
	open, start := map[T]int{}, 0
	agreed = true
	for i := range base {
		for _, thing := range []T{base[i], theirs[i], mine[i]} {
			if open[thing]++; open[thing] == 3 {
				delete(open, thing)
			}
		}
		if len(open) > 0 {
			continue
		}
		b, t, m := base[start:i+1], theirs[start:i+1], mine[start:i+1]
		clash := !slices.Equal(b, t) && !slices.Equal(b, m) && !slices.Equal(t, m)
		if clash {
			t = settle(b, t, m)
		} else if slices.Equal(b, t) {
			t = m
		}
		order, start, agreed = append(order, t...), i+1, agreed && !clash
	}
	return order, agreed
}

func theirOrder[T any](_, theirs, _ []T) []T { return theirs }

// among returns the things of a list that another has too.
func among[T comparable](list, other []T) []T {
	has := make(map[T]bool, len(other))
	for _, thing := range other {
		has[thing] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(thing T) bool { return !has[thing] })
}

// addInsertions gives each unit that has no slot the slot after its neighbour. What a side
// put at the end stays at the end, however the other side sorted the rest.
func (m *merger) addInsertions(inserted map[int][]insertion, side *version, parent content.ID, slots map[content.ID]int, placed map[content.ID]bool) {
	children := side.children(parent)
	var waiting []insertion
	slot, basePosition := 0, -1
	for i, child := range children {
		id := side.id(child)
		if next := slots[id]; next > 0 {
			if len(waiting) > 0 && side.unit(waiting[len(waiting)-1].id).Kind == content.Comment {
				slot = next - 1
			}
			if len(waiting) > 0 {
				inserted[slot] = append(inserted[slot], waiting...)
			}
			slot, waiting = next, nil
		} else if m.isChild(id, parent) && !placed[id] {
			placed[id], waiting = true, append(waiting, insertion{id, side, rankOf(children[i:]), basePosition})
		}
		if m.base.parent(id) == parent {
			basePosition = m.base.nodes[id].position
		}
	}
	inserted[len(slots)] = append(inserted[len(slots)], waiting...)
}

// rankOf ranks the first of some siblings.
func rankOf(rest []*content.Unit) int {
	unit := rest[0]
	switch {
	case unit.Kind == content.Comment && len(rest) > 1 && rest[1].Kind != content.Comment:
		return rankOf(rest[1:])
	case unit.Kind == content.Heading, unit.Header, unit.Key == prose.FrontMatter && unit.Unique:
		return rankTop
	case len(rest) == 1 && (unit.Kind == content.Comment || isTotal(unit)):
		return rankFooter
	case unit.Level > 0:
		return rankFooter - unit.Level
	}
	return rankBody
}

func isTotal(unit *content.Unit) bool {
	if unit.Kind != content.Row || len(unit.Children) == 0 {
		return false
	}
	label := strings.ToLower(strings.Trim(unit.Children[0].Value, "*_: "))
	return strings.HasSuffix(label, "total") || slices.Contains(strings.Fields("totals sum summe gesamt totale totaal suma razem итого всего 合计 总计 合計 합계"), label)
}

// opensPart reports whether an insertion starts a new part of a file without a heading, so that what came after it would fall into that part.
func opensPart(all []insertion) bool {
	first := slices.IndexFunc(all, isDivider)
	// A rule with nothing after it only ends an entry.
	return first >= 0 && (first < len(all)-1 || all[first].side.unit(all[first].id).Kind != content.Sentence)
}

// isDivider is true for a rule, a line in bold, a tag that opens a block, and a table's footer.
func isDivider(each insertion) bool {
	unit := each.side.unit(each.id)
	if unit.Kind == content.Paragraph {
		line, _, _ := strings.Cut(unit.Text, "\n")
		line = strings.TrimRight(line, ": \r")
		return strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**") || strings.HasPrefix(line, "<details")
	}
	return unit.Kind == content.Sentence && unit.Value == "---" || isFooterRow(each)
}

func isFooterRow(each insertion) bool {
	at := each.side.nodes[each.id]
	return isTotal(at.unit) || at.unit.Kind == content.Row && len(at.unit.Children) == 1 && len(at.parent.Columns) > 1
}

// orderAtOnePlace orders the insertions between two shared units. They come with theirs first.
func (m *merger) orderAtOnePlace(all []insertion, parent content.ID, atStart bool) []insertion {
	split := slices.IndexFunc(all, func(each insertion) bool { return each.side == m.mine })
	if split <= 0 {
		return all
	}
	theirs, mine := all[:split], all[split:]
	if !m.Undo && theirs[0].basePosition == mine[0].basePosition && !m.fates[theirs[0].id].contested {
		if !m.mayKeepBoth(parent, theirs, mine) {
			m.clash(slices.Concat(idsOf(theirs), idsOf(mine))...)
			return slices.DeleteFunc(all, func(each insertion) bool { return each.side != m.preferredAt(each.id) })
		}
		m.keptBoth = m.keptBoth || !m.versionsOf(parent).any().Kind.Unordered()
	}
	theirsFirst := theirs[0].basePosition <= mine[0].basePosition
	if m.Undo && theirs[0].basePosition == mine[0].basePosition {
		// What comes back is older than what has been added since, at either end.
		theirsFirst = atStart
	}
	if !m.Undo && theirs[0].basePosition == mine[0].basePosition && opensPart(theirs) && !slices.ContainsFunc(mine, isDivider) {
		theirsFirst = false
	}
	if all = slices.Concat(theirs, mine); !theirsFirst {
		all = slices.Concat(mine, theirs)
	}
	slices.SortStableFunc(all, func(a, b insertion) int { return cmp.Compare(a.rank, b.rank) })
	return all
}

func idsOf(all []insertion) []content.ID {
	ids := make([]content.ID, len(all))
	for i, each := range all {
		ids[i] = each.id
	}
	return ids
}
