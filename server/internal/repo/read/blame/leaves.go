package blame

import (
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
)

// The versions that label the two trees of a change.
const (
	earlierVersion = iota + 1
	laterVersion
)

// fragment is some text and where it stands in its file.
type fragment struct {
	span
	text string
}

// leaf is a unit's own text, and the gaps between it and its neighbours.
type leaf struct {
	unit *content.Unit
	fragment
	above, below fragment
}

// unitLinks are those of the leaves, and of the gaps between them. There are none if a version does not parse.
type unitLinks struct {
	leaves, gaps []link
	parsed       bool
}

// linkWindow returns no links if the change only appends.
func (c *change) linkWindow() unitLinks {
	if c.start == c.earlierEnd {
		return unitLinks{}
	}
	around, found := c.excerpt()
	if !found {
		return c.wholeLinks()
	}
	text := func(window []byte) string { return string(around.before) + string(window) + string(around.after) }
	links := linkUnits(c.format, text(c.earlier[c.start:c.earlierEnd]), text(c.later[c.start:c.laterEnd]), c.start-len(around.before))
	if !links.parsed && c.mayCutValues() {
		return c.wholeLinks()
	}
	return links
}

// mayCutValues reports whether the window may start or end inside a value that has several lines.
func (c *change) mayCutValues() bool {
	return (c.format == format.JSON || c.format == format.YAML) && (c.start > 0 || c.earlierEnd < len(c.earlier))
}

// linkUnits compares two texts. Adding shift to an offset in one gives that in its file.
func linkUnits(f format.Format, earlierText, laterText string, shift int) unitLinks {
	earlierTree := parse(f, earlierText, nil)
	if earlierTree == nil {
		return unitLinks{}
	}
	earlierTree, _ = content.Inherit(nil, earlierTree, earlierVersion, content.Forward)
	laterTree := parse(f, laterText, earlierTree)
	if laterTree == nil {
		return unitLinks{}
	}
	laterTree, _ = content.Inherit(earlierTree, laterTree, laterVersion, content.Forward)

	earlier, later := leavesOf(earlierTree, earlierText, shift), leavesOf(laterTree, laterText, shift)
	byID := make(map[content.ID]*leaf, len(earlier))
	for i, old := range earlier {
		byID[old.unit.ID] = &earlier[i]
	}
	links := unitLinks{leaves: make([]link, 0, len(later)), parsed: true}
	var previous *leaf
	for _, each := range later {
		old := byID[each.unit.ID]
		if each.unit != laterTree {
			l := link{later: each.span}
			if old != nil && isUnchanged(old.unit, each.unit) {
				l.earlier, l.sameBytes = old.span, old.text == each.text
			}
			links.leaves = append(links.leaves, l)
		}
		if l, found := linkGap(each.above, previous, old); found {
			links.gaps = append(links.gaps, l)
		}
		previous = old
	}
	return links
}

// linkGap lets blank lines and brackets go with a leaf beside them. It is given those two leaves
// as they were, or nil for one that is new.
func linkGap(gap fragment, before, after *leaf) (l link, found bool) {
	switch {
	case !strings.Contains(gap.text, "\n"):
		return l, false
	case after != nil && after.above.text == gap.text:
		return link{after.above.span, gap.span, true}, true
	case before != nil && before.below.text == gap.text:
		return link{before.below.span, gap.span, true}, true
	}
	return link{later: gap.span}, (before == nil || after == nil) && strings.TrimSpace(gap.text) == ""
}

// leavesOf lists the leaves of a text. The root comes last, and stands for the text's end.
func leavesOf(root *content.Unit, text string, shift int) (leaves []leaf) {
	at := 0
	add := func(unit *content.Unit, offset int, words string) {
		gap := fragment{span{at, offset}.shifted(shift), text[min(at, offset):offset]}
		if len(leaves) > 0 {
			leaves[len(leaves)-1].below = gap
		}
		// An empty cell has the separator after it, as its piece does.
		at = offset + max(len(words), 1)
		leaves = append(leaves, leaf{unit: unit, fragment: fragment{span{offset, at}.shifted(shift), words}, above: gap})
	}
	visitLeaves(root, add)
	add(root, len(text), "")
	return leaves
}

func isUnchanged(old, unit *content.Unit) bool {
	if unit.Kind.IsLeaf() {
		return unit.Origin == earlierVersion
	}
	return old.Key == unit.Key && old.Value == unit.Value
}

// parse returns nil for a text that goes by lines.
func parse(f format.Format, text string, earlier *content.Unit) *content.Unit {
	if f == format.Lines {
		return nil
	}
	root, err := f.Parse(text, earlier)
	if err != nil {
		return nil
	}
	return root
}

// visitLeaves visits, in order, all that says something: the leaves, and the key that opens a map or
// a list. It leaves out a notebook's outputs, because the matcher does not see changes to them.
func visitLeaves(root *content.Unit, visit func(unit *content.Unit, offset int, words string)) {
	root.Walk(func(unit *content.Unit, offset int) bool {
		switch kind := unit.Kind; {
		case kind == content.Output:
		case kind.IsLeaf():
			visit(unit, offset, unit.Text)
		case unit != root && (kind == content.Map || kind == content.Code || kind.IsArray()) && content.HasWords(unit.Open):
			// What follows the key's line may be the indentation of the first child.
			visit(unit, offset, strings.TrimRight(unit.Open, " \t\r\n-{["))
		}
		return true
	})
}
