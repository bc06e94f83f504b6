package tree

import (
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/linediff"
)

// mergeCode merges a block of code by Git's rules, under which changes that touch are a conflict.
func (m *merger) mergeCode(id content.ID, v versions) []*content.Unit {
	if v.base == nil {
		return v.theirs.Children
	}
	base, theirs, mine := v.base.Children, v.theirs.Children, v.mine.Children
	opensFence := func(unit *content.Unit) bool {
		return strings.HasPrefix(unit.Text, "```") || strings.HasPrefix(unit.Text, "~~~")
	}
	if opensFence(v.base) && opensFence(v.theirs) && opensFence(v.mine) {
		// The line that names the language is no part of the code.
		return append(m.mergeLines(id, base[:1], theirs[:1], mine[:1]), m.mergeLines(id, base[1:], theirs[1:], mine[1:])...)
	}
	return m.mergeLines(id, base, theirs, mine)
}

func (m *merger) mergeLines(id content.ID, base, theirs, mine []*content.Unit) (lines []*content.Unit) {
	for _, region := range linediff.Regions(valuesOf(base), valuesOf(theirs), valuesOf(mine)) {
		inBase, inTheirs, inMine := base[region.Base.Start:region.Base.End], theirs[region.Theirs.Start:region.Theirs.End], mine[region.Mine.Start:region.Mine.End]
		here := lineRegion{firstOf(inBase), firstOf(inTheirs), firstOf(inMine)}
		switch {
		case sameLines(inBase, inTheirs) && sameLines(inBase, inMine):
			for i := range inBase {
				lines = append(lines, changedIn(versions{inBase[i], inTheirs[i], inMine[i]}, textOf))
			}
		case sameLines(inBase, inTheirs):
			lines = append(lines, inMine...)
		case sameLines(inBase, inMine), sameLines(inTheirs, inMine):
			lines = append(lines, inTheirs...)
		case len(inBase) == 0 && m.KeepBoth && m.isFenced(id) && !slices.ContainsFunc(inMine, func(line *content.Unit) bool { return hasLine(inTheirs, line) }):
			lines, m.keptBoth = slices.Concat(lines, inTheirs, inMine), true
		case m.preferredAt(id) == m.mine, m.myLines[here]:
			lines = append(lines, inMine...)
		default:
			m.clashes = append(m.clashes, clash{within: id, base: inBase, theirs: inTheirs, mine: inMine, lines: here})
			lines = append(lines, inTheirs...)
		}
	}
	return lines
}

// lineRegion names some lines of a block of code by the first that each version has there.
type lineRegion struct{ base, theirs, mine *content.Unit }

func firstOf(lines []*content.Unit) *content.Unit {
	if len(lines) == 0 {
		return nil
	}
	return lines[0]
}

// isFenced is true for code in prose, and false for front matter and for a notebook's source.
func (m *merger) isFenced(id content.ID) bool { return m.theirs.unit(id).Key == "" }

// hasLine reports whether some lines repeat one, or set what it sets.
func hasLine(lines []*content.Unit, line *content.Unit) bool {
	// A longer insertion is not searched, and so does not merge.
	const longest = 100
	return len(lines) > longest || line.Value != "" && slices.ContainsFunc(lines, func(other *content.Unit) bool { return subjectOf(other) == subjectOf(line) })
}

// subjectOf returns the name that a line gives a value to, or else the whole line.
func subjectOf(line *content.Unit) string {
	name, _, _ := strings.Cut(line.Value, ": ")
	name, _, _ = strings.Cut(name, "=")
	if len(strings.Fields(name)) != 1 {
		return line.Value
	}
	return name
}

func valuesOf(lines []*content.Unit) [][]byte {
	values := make([][]byte, len(lines))
	for i, line := range lines {
		values[i] = []byte(line.Value)
	}
	return values
}

func sameLines(a, b []*content.Unit) bool {
	return slices.EqualFunc(a, b, func(x, y *content.Unit) bool { return x.Value == y.Value })
}
