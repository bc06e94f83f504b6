package layout

import (
	"cmp"
	"math"
	"slices"
)

const (
	// maxDepth and maxEdges bound the search for gutters.
	maxDepth = 24
	maxEdges = 16
	// minGutter is the narrowest gap between columns of prose.
	minGutter = 0.5
)

// gutter is an empty strip between two columns, in the rows from start to end.
type gutter struct {
	span
	start, end int
	// score counts the lines that show the two sides to be separate texts.
	score int
}

// region reads rows, one column after the other where they have columns.
func (r *reader) region(rows []row, depth int) []line {
	var best gutter
	if depth < maxDepth {
		best = r.bestGutter(rows)
	}
	if best.score == 0 {
		return r.blocks(rows)
	}
	first, second := divide(rows[best.start:best.end], best.from)
	balance := 0
	for _, p := range slices.Concat(first, second) {
		balance += rightToLeftBalance(p.text)
	}
	if balance > 0 {
		first, second = second, first
	}
	return slices.Concat(r.region(rows[:best.start], depth+1), r.region(rowsOf(first), depth+1),
		r.region(rowsOf(second), depth+1), r.region(rows[best.end:], depth+1))
}

func divide(rows []row, x float64) (left, right []*phrase) {
	for _, r := range rows {
		for _, p := range r.phrases {
			if p.left <= x {
				left = append(left, p)
			} else {
				right = append(right, p)
			}
		}
	}
	return left, right
}

func (r *reader) bestGutter(rows []row) (best gutter) {
	for _, x := range gutterPlaces(rows) {
		for start := 0; start < len(rows); start++ {
			end := start
			for end < len(rows) && !slices.ContainsFunc(rows[end].phrases, func(p *phrase) bool { return p.left <= x && x <= p.right }) {
				end++
			}
			for _, g := range r.guttersIn(rows[start:end], x) {
				g.start, g.end = g.start+start, g.end+start
				if cmp.Or(cmp.Compare(g.score, best.score), cmp.Compare(g.to-g.from, best.to-best.from)) > 0 {
					best = g
				}
			}
			start = end
		}
	}
	return best
}

// gutterPlaces returns the places just outside the edges that most lines of words share.
func gutterPlaces(rows []row) (places []float64) {
	var edges []float64
	leftmost, size := math.Inf(1), quantile(rows, 0.5, func(r row) float64 { return r.size })
	for _, r := range rows {
		leftmost = min(leftmost, r.left)
		for _, p := range r.phrases {
			switch {
			case !hasLetter(p.text) && !isMarker(p.text):
			case readsRightToLeft(p.text):
				edges = append(edges, p.right+minGutter*size)
			default:
				edges = append(edges, p.left-minGutter*size)
			}
		}
	}
	slices.Sort(edges)
	var groups [][]float64
	for start := 0; start < len(edges); {
		end := start + 1
		for end < len(edges) && edges[end]-edges[start] < 0.3*size {
			end++
		}
		if edges[start] > leftmost+5*size {
			groups = append(groups, edges[start:end])
		}
		start = end
	}
	slices.SortStableFunc(groups, func(a, b []float64) int { return cmp.Compare(len(b), len(a)) })
	for _, group := range groups[:min(len(groups), maxEdges)] {
		places = append(places, group[0])
	}
	return places
}

// guttersIn returns the stretches of rows, none of which crosses x, in which x divides two texts.
func (r *reader) guttersIn(rows []row, x float64) (found []gutter) {
	whole, ok := r.sidesOf(rows, x)
	if !ok || whole.isTable() {
		return nil
	}
	for _, g := range whole.stretches(rows) {
		part := whole
		if g.end-g.start < len(rows) {
			part, ok = r.sidesOf(rows[g.start:g.end], x)
			if !ok || part.isTable() {
				continue
			}
		}
		g.span, g.score = part.gap, part.score()
		if g.score > 0 && !areNumbered(rows[g.start:g.end], x) {
			found = append(found, g)
		}
	}
	return found
}

// stripe is rows that have no blank line across the page between them.
type stripe struct {
	start, end int
	// blank is the empty height above, in ems.
	blank float64
	// isRuledOff is set if a rule crosses the gutter above.
	isRuledOff bool
	// flows is set if a paragraph runs through the stripe.
	flows bool
	// paired counts the rows that have text on both sides of the gutter.
	paired   int
	hasRight bool
}

func (s sides) stripes(rows []row) (stripes []stripe) {
	bottom := math.Inf(-1)
	for i, r := range rows {
		blank := (r.top() - bottom) / r.size
		isRuledOff := i > 0 && s.isCrossed(rows[i-1].box, r.box)
		if blank > 0.6 || isRuledOff {
			stripes = append(stripes, stripe{start: i, blank: blank, isRuledOff: isRuledOff})
		}
		last := &stripes[len(stripes)-1]
		last.end = i + 1
		last.flows = last.flows || s.left.flowsAt(r.box) || s.right.flowsAt(r.box)
		if r.right > s.gap.to {
			last.hasRight = true
			if r.left < s.gap.from {
				last.paired++
			}
		}
		bottom = max(bottom, r.bottom())
	}
	for i, each := range stripes {
		stripes[i].flows = each.flows && !s.haveValuesAcross(rows[each.start:each.end])
	}
	return stripes
}

// stretches leaves out of rows what spans both columns and only happens to have a gap at the
// gutter: a table, a running header or footer, or the next heading.
func (s sides) stretches(rows []row) (stretches []gutter) {
	stripes := s.stripes(rows)
	if !slices.ContainsFunc(stripes, func(s stripe) bool { return s.flows }) {
		return []gutter{{end: len(rows)}}
	}
	var open []stripe
	finish := func() {
		if open = withoutMargins(open); len(open) > 0 {
			stretches = append(stretches, gutter{start: open[0].start, end: open[len(open)-1].end})
		}
		open = nil
	}
	for i := 0; i < len(stripes); {
		end, paired := i, 0
		for ; end < len(stripes) && !stripes[end].flows && (end == i || stripes[end].blank < 2.5); end++ {
			paired += stripes[end].paired
		}
		if paired >= 3 || paired == 2 && end-i == 1 {
			finish()
			i = end
			continue
		}
		for _, next := range stripes[i:max(end, i+1)] {
			if next.isRuledOff {
				finish()
			}
			open = append(open, next)
		}
		i = max(end, i+1)
	}
	finish()
	return stretches
}

func withoutMargins(stripes []stripe) []stripe {
	isLine := func(s stripe) bool { return !s.flows && s.end-s.start <= 2 }
	if len(stripes) > 1 && isLine(stripes[0]) && stripes[1].blank > 1.2 {
		stripes = stripes[1:]
	}
	for len(stripes) > 1 {
		last := stripes[len(stripes)-1]
		if !isLine(last) || last.blank < 1.2 && last.hasRight {
			break
		}
		stripes = stripes[:len(stripes)-1]
	}
	return stripes
}

// haveValuesAcross reports whether rows have labels left of the gutter, and their values right of it.
// Labels that wrap look like prose.
func (s sides) haveValuesAcross(rows []row) bool {
	values, others := 0, 0
	for _, r := range rows {
		at := slices.IndexFunc(r.phrases, func(p *phrase) bool { return p.left > s.gap.from })
		if at > 0 && isFigure(r.phrases[at].text) && near(r.phrases[at].base, r.phrases[at-1].base, 0.1*r.size) {
			values++
		} else if at >= 0 {
			others++
		}
	}
	return values > others && 3*values >= len(rows)
}

// areNumbered reports whether the figures that stand left of x number the entries on its right.
func areNumbered(rows []row, x float64) bool {
	numbers, others := 0, 0
	for _, r := range rows {
		at := slices.IndexFunc(r.phrases, func(p *phrase) bool { return p.left > x })
		if at <= 0 {
			continue
		}
		a, b := r.phrases[at-1], r.phrases[at]
		if (isMarker(a.text) || sectionNumber.MatchString(a.text)) && b.left-a.right < 3*r.size && !startsLower(b.text) {
			numbers++
		} else if !startsLower(b.text) {
			others++
		}
	}
	return numbers >= 2 && numbers > 2*others
}
