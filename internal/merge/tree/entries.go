package tree

import (
	"slices"
	"strings"
	"unicode"

	"bothy.example/bothy/internal/content"
)

const (
	// entryLines is how far above a line the name of its entry may stand.
	entryLines = 8
	// maxNamesakes bounds the entries of one name that are looked at.
	maxNamesakes = 16
	// Two lines are of one sort if they share alike of their words, and of two sorts if they share at most unlike.
	alike, unlike = 0.5, 0.3
)

// contestOtherEntries is for a change to text that the other side may now have in another entry. If
// that side closes "Order 17 / status: open" and adds "Order 18 / status: open", the line that looks unchanged is the new order's.
func (m *merger) contestOtherEntries(changer, keeper *version) {
	var base, kept *lineup
	for _, id := range m.ids {
		unit, there := m.base.unit(id), keeper.unit(id)
		if unit == nil || there == nil || changer.has(id) && changer.unit(id).Sum == unit.Sum {
			continue
		}
		if unit.Kind == content.Section && !m.Undo && namesAnother(unit.Key, there.Key) && changer.has(id) && changer.unit(id).Key == unit.Key {
			m.contest(id)
		}
		if unit.Kind != content.Sentence || there.Sum != unit.Sum {
			continue
		}
		if base == nil {
			base, kept = newLineup(m.base.root), newLineup(keeper.root)
		}
		if isInOtherEntry(base, kept, id) {
			m.contest(id)
		}
	}
}

// namesAnother reports whether two headings have different numbers, apart from those that number the sections.
func namesAnother(old, heading string) bool {
	numbers := func(text string) []string {
		if first, rest, found := strings.Cut(text, " "); found && (strings.Contains(first, ".") || strings.Trim(first, "0123456789)") == "") {
			text = rest
		}
		return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	was := numbers(old)
	now := numbers(heading)
	return len(now) > 0 && slices.ContainsFunc(was, func(number string) bool { return !slices.Contains(now, number) })
}

func isLineOfText(unit *content.Unit) bool {
	return unit.Kind == content.Sentence || unit.Kind == content.Heading
}

// lineup is a tree's sentences and headings in order.
type lineup struct {
	units []*content.Unit
	byID  map[content.ID]int
	bySum map[uint64][]int
}

func newLineup(root *content.Unit) *lineup {
	l := &lineup{byID: map[content.ID]int{}, bySum: map[uint64][]int{}}
	root.Walk(func(unit *content.Unit, _ int) bool {
		if isLineOfText(unit) {
			if len(l.bySum[unit.Sum]) < maxNamesakes {
				l.bySum[unit.Sum] = append(l.bySum[unit.Sum], len(l.units))
			}
			l.byID[unit.ID], l.units = len(l.units), append(l.units, unit)
		}
		return unit.Kind != content.Table
	})
	return l
}

// isInOtherEntry reports whether a line now stands under a name that is only like its old one, while a new line like it stands under the old name.
func isInOtherEntry(base, side *lineup, id content.ID) bool {
	was, now := base.byID[id], side.byID[id]
	line := base.units[was]
	distance := 1
	// An entry's name is the line above its fields or, if it has only fields, the first of them.
	for distance < min(entryLines, was, now) && isField(line) && isField(base.units[was-distance]) && base.units[was-distance-1].Key != line.Key {
		distance++
	}
	if distance > min(was, now) {
		return false
	}
	name, newName := base.units[was-distance], side.units[now-distance]
	if name.Sum == newName.Sum || isField(name) && !isField(line) || !resembles(name, newName) || content.Similarity(name, line) > unlike {
		return false
	}
	return slices.ContainsFunc(side.bySum[name.Sum], func(at int) bool {
		if at+distance >= len(side.units) {
			return false
		}
		under := side.units[at+distance]
		_, isOld := base.byID[under.ID]
		return !isOld && under.Sum != line.Sum && resembles(line, under)
	})
}

func isField(unit *content.Unit) bool { return unit.Kind == content.Sentence && unit.Key != "" }

func resembles(a, b *content.Unit) bool {
	// Comparing the lengths first keeps one huge sentence from being read for every short one.
	const longer = 4
	return isField(a) && a.Key == b.Key || max(len(a.Value), len(b.Value)) <= longer*min(len(a.Value), len(b.Value)) && content.Similarity(a, b) >= alike
}
