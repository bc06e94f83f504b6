package slides

import (
	"slices"
	"strings"

	"bothy.example/bothy/internal/content"
)

// The versions that label the trees.
const (
	earlierVersion = iota + 1
	laterVersion
)

// match returns, for each later unit, the index of the same one among the earlier units, or -1.
func match(earlier, later []*content.Unit) []int {
	root := func(children []*content.Unit) *content.Unit {
		return content.Sealed(content.Unit{Kind: content.Document, Children: children, Gaps: make([]string, len(children))})
	}
	before, _ := content.Inherit(nil, root(earlier), earlierVersion, content.Forward)
	after, _ := content.Inherit(before, root(later), laterVersion, content.Forward)
	indexes := map[content.ID]int{}
	for i, unit := range before.Children {
		indexes[unit.ID] = i + 1
	}
	found := make([]int, len(later))
	for i, unit := range after.Children {
		found[i] = indexes[unit.ID] - 1
	}
	return found
}

func leaves(texts []string) (units []*content.Unit) {
	for _, text := range texts {
		units = append(units, content.Leaf(content.Sentence, text, text))
	}
	return units
}

// matchLines matches each of a slide's lines only with one that is in the same part of the slide.
func matchLines(earlier, later []line) []int {
	type group struct {
		indexes [2][]int
		texts   [2][]string
	}
	groups := map[string]*group{}
	for side, lines := range [][]line{earlier, later} {
		for i, each := range lines {
			if groups[each.where] == nil {
				groups[each.where] = &group{}
			}
			g := groups[each.where]
			g.indexes[side], g.texts[side] = append(g.indexes[side], i), append(g.texts[side], each.text())
		}
	}
	found := slices.Repeat([]int{-1}, len(later))
	for _, g := range groups {
		for j, i := range match(leaves(g.texts[0]), leaves(g.texts[1])) {
			if i >= 0 {
				found[g.indexes[1][j]] = g.indexes[0][i]
			}
		}
	}
	return found
}

func (s *slide) text() string {
	var texts []string
	for _, each := range s.lines {
		texts = append(texts, each.text())
	}
	return strings.Join(texts, "\n")
}

// matchSlides knows a slide by its content, then by a title that no other has, and then by its likeness and its place.
// Ids are no evidence, since some programs number the slides again and others use an id twice.
func matchSlides(earlier, later *deck) []int {
	keys := map[string][2]int{}
	for side, d := range []*deck{earlier, later} {
		for _, s := range d.slides {
			counts := keys[s.title]
			counts[side]++
			keys[s.title] = counts
		}
	}
	unitsOf := func(d *deck) (units []*content.Unit) {
		for _, s := range d.slides {
			unit := content.Unit{Kind: content.Scalar, Text: s.text(), Value: s.text()}
			if unit.Value == "" {
				unit.Value = strings.Join(s.pictures, " ")
			}
			if keys[s.title] == [2]int{1, 1} {
				unit.Key = s.title
			}
			units = append(units, content.Sealed(unit))
		}
		return units
	}
	return match(unitsOf(earlier), unitsOf(later))
}
