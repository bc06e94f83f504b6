package content

const (
	// similar is the share of their words that two units must have in common to be one unit, edited.
	similar = 0.5
	// clearLead is how much better than the next candidate the best one must be.
	clearLead = 0.1
	// longList is the number of children from which a container is recognised by its first or last one.
	longList = 20
)

// pairSimilar pairs the units of a hunk that are clearly edits of each other, and keeps the rest for later.
func (m *matcher) pairSimilar(h *hunk) {
	if len(h.old) == 0 && len(h.new) == 0 {
		return
	}
	newOf := m.bestMatches(h)
	// What is left between two pairs is a hunk of its own.
	parts := make([]*hunk, len(newOf)+1)
	for i := range parts {
		parts[i] = &hunk{parent: h.parent}
	}
	oldOf, part := map[int]int{}, 0
	for i, old := range h.old {
		j, paired := newOf[i]
		if !paired {
			parts[part].old = append(parts[part].old, old)
			continue
		}
		oldOf[j] = i
		both := [2]*Unit{old, *h.new[j]}
		parts[part].edited, parts[part+1].edited = append(parts[part].edited, both), append(parts[part+1].edited, both)
		part++
	}
	part = 0
	for j, at := range h.new {
		i, paired := oldOf[j]
		switch {
		case !paired:
			parts[part].new = append(parts[part].new, at)
			continue
		case m.mayBeAnotherRecord(h.parent, h.old[i], *at):
			m.pairAsRewritten(h.old[i], at)
		default:
			m.pair(h.old[i], at)
		}
		part++
	}
	for _, rest := range parts {
		if len(rest.old) > 0 || len(rest.new) > 0 {
			m.hunks = append(m.hunks, rest)
		}
	}
}

// candidate is the best partner that has been seen for a unit.
type candidate struct {
	index           int
	score, runnerUp float64
}

func (c *candidate) consider(index int, score float64) {
	if score > c.score {
		c.index, c.score, c.runnerUp = index, score, c.score
	} else {
		c.runnerUp = max(c.runnerUp, score)
	}
}

func (c *candidate) isClear() bool { return c.score >= similar && c.score-c.runnerUp >= clearLead }

// bestMatches maps the index of each old unit to that of its edited form, if each is clearly the other's best match.
func (m *matcher) bestMatches(h *hunk) map[int]int {
	if len(h.old) == 0 || len(h.new) == 0 {
		return nil
	}
	if len(h.old) == 1 && len(h.new) == 1 && sharesAnEnd(h.old[0], *h.new[0]) {
		return map[int]int{0: 0}
	}
	forOld, forNew := make([]candidate, len(h.old)), make([]candidate, len(h.new))
	for i, old := range h.old {
		if m.leavesForMove(old) {
			continue
		}
		for j, at := range h.new {
			m.compared++
			if m.compared > maxComparedWords {
				return nil
			}
			if mayBeSame(old, *at) && !m.leavesForMove(*at) {
				score := m.similarity(old, *at)
				forOld[i].consider(j, score)
				forNew[j].consider(i, score)
			}
		}
	}
	matches := map[int]int{}
	for i, best := range forOld {
		if best.isClear() && forNew[best.index].isClear() && forNew[best.index].index == i {
			matches[i] = best.index
		}
	}
	return matches
}

func sharesAnEnd(old, unit *Unit) bool {
	a, b := old.Children, unit.Children
	return mayBeSame(old, unit) && min(len(a), len(b)) >= longList && (equal(a[0], b[0]) || equal(a[len(a)-1], b[len(b)-1]))
}

// leavesForMove reports whether this reading takes a unit to have moved, although it may have been edited.
func (m *matcher) leavesForMove(unit *Unit) bool {
	elsewhere := m.isElsewhere(unit)
	m.ambiguous = m.ambiguous || elsewhere
	return elsewhere && m.reading == Backward
}

// isElsewhere reports whether both versions have a changed unit's content equally often, so that the unit may have moved.
func (m *matcher) isElsewhere(unit *Unit) bool {
	if !unit.Kind.movable() {
		return false
	}
	counts := m.count(unit.Sum)
	return counts[0] == counts[1]
}

// count returns how many units that can move have a Sum, in the earlier version and in the later.
func (m *matcher) count(sum uint64) [2]int {
	if m.counts == nil {
		m.counts = map[uint64][2]int{}
		for side, root := range []*Unit{m.earlier, m.later} {
			root.Walk(func(unit *Unit, _ int) bool {
				counts := m.counts[unit.Sum]
				counts[side]++
				m.counts[unit.Sum] = counts
				return unit.Kind.movable() || unit.Kind == Document
			})
		}
	}
	return m.counts[sum]
}
