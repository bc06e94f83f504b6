package pdf

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"unicode"

	"bothy.example/bothy/worker/internal/layout"
)

const (
	strikeMark = "~~"
	// maxRulesSearched keeps a drawing made of countless lines from taking quadratic time.
	maxRulesSearched = 64
)

// markStruck puts marks around the glyphs that are struck out, as the other formats do. Otherwise a
// fee that was changed from 500 to 650 would read as 500650.
func markStruck(glyphs []glyph, rules []layout.Rule, display matrix) {
	rules = slices.DeleteFunc(slices.Clone(rules), func(r layout.Rule) bool { return math.Abs(r.Y1-r.Y2) > 0.01 })
	if len(rules) == 0 {
		return
	}
	slices.SortFunc(rules, func(a, b layout.Rule) int { return cmp.Compare(a.Y1, b.Y1) })
	struck := make([]bool, len(glyphs))
	for start := 0; start < len(glyphs); start++ {
		rule, found := ruleThrough(glyphs[start], rules, display)
		if !found {
			continue
		}
		end := start + 1
		for end < len(glyphs) && passesThrough(rule, glyphs[end], display) {
			end++
		}
		// A line that goes on past the text is a border or a part of a chart.
		head, tail := glyphs[start], glyphs[end-1]
		length := math.Hypot(tail.x-head.x, tail.y-head.y) + tail.width
		fits := math.Abs(math.Abs(rule.X2-rule.X1)-length) < min(0.7*head.style.size, length/2)
		isStruck := fits && slices.ContainsFunc(glyphs[start:end], isAlphanumeric)
		for i := start; i < end; i++ {
			struck[i] = isStruck
		}
		start = end - 1
	}
	continues := func(i int) bool {
		if i == 0 || i == len(glyphs) || !struck[i-1] || !struck[i] {
			return false
		}
		gap, isLevel := gapBetween(glyphs[i-1], glyphs[i])
		return isLevel && math.Abs(gap) < 2
	}
	for i := range glyphs {
		if struck[i] && !continues(i) {
			glyphs[i].text = strikeMark + glyphs[i].text
		}
		if struck[i] && !continues(i+1) {
			glyphs[i].text += strikeMark
		}
	}
}

func isAlphanumeric(g glyph) bool {
	return unicode.IsLetter(first(g.text)) || unicode.IsDigit(first(g.text))
}

// middle returns the place on the displayed page where a stroke would cross a glyph.
func (g glyph) middle(display matrix) point {
	along, up := g.width/2, 0.3*g.style.size
	return display.point(g.x+along*g.style.cos-up*g.style.sin, g.y+along*g.style.sin+up*g.style.cos)
}

func ruleThrough(g glyph, rules []layout.Rule, display matrix) (layout.Rule, bool) {
	y := g.middle(display).y
	from := sort.Search(len(rules), func(i int) bool { return rules[i].Y1 > y-g.style.size/2 })
	for _, rule := range rules[from:min(from+maxRulesSearched, len(rules))] {
		if rule.Y1 > y+g.style.size/2 {
			break
		}
		if passesThrough(rule, g, display) {
			return rule, true
		}
	}
	return layout.Rule{}, false
}

func passesThrough(rule layout.Rule, g glyph, display matrix) bool {
	middle := g.middle(display)
	_, lean := display.apply(g.style.cos, g.style.sin)
	return math.Abs(lean) < 0.01 && math.Abs(rule.Y1-middle.y) < 0.14*g.style.size && (rule.X1 < middle.x) != (rule.X2 < middle.x)
}
