package layout

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// box is the place of some text on one baseline.
type box struct{ left, right, base, size float64 }

func (b box) width() float64  { return b.right - b.left }
func (b box) top() float64    { return b.base - 0.8*b.size }
func (b box) bottom() float64 { return b.base + 0.2*b.size }

func (b box) overlaps(other box) bool { return b.left < other.right && other.left < b.right }

// isLevel reports whether two boxes are on the same line.
func (b box) isLevel(other box) bool { return near(b.base, other.base, 0.3*min(b.size, other.size)) }

// span is a stretch of one axis.
type span struct{ from, to float64 }

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

// quantile returns the measure that the given fraction of items is below, or 0 if there are none.
func quantile[T any](items []T, fraction float64, measure func(T) float64) float64 {
	if len(items) == 0 {
		return 0
	}
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = measure(item)
	}
	slices.Sort(values)
	return values[min(int(fraction*float64(len(values))), len(values)-1)]
}

func itself(value float64) float64 { return value }

func count[T any](items []T, matches func(T) bool) (total int) {
	for _, item := range items {
		if matches(item) {
			total++
		}
	}
	return total
}

// stroke is a horizontal or vertical rule. It lies at one position, and spans the other axis.
type stroke struct {
	at float64
	span
}

// rules holds a frame's strokes, sorted by position.
type rules struct{ horizontal, vertical []stroke }

func (f *frame) rules(drawn []Rule) (found rules) {
	for _, rule := range drawn {
		x1, y1 := f.turn(rule.X1, rule.Y1)
		x2, y2 := f.turn(rule.X2, rule.Y2)
		switch width, height := math.Abs(x2-x1), math.Abs(y2-y1); {
		case width > 20*height:
			found.horizontal = append(found.horizontal, stroke{(y1 + y2) / 2, span{min(x1, x2), max(x1, x2)}})
		case height > 20*width:
			found.vertical = append(found.vertical, stroke{(x1 + x2) / 2, span{min(y1, y2), max(y1, y2)}})
		}
	}
	tolerance := 0.1 * usualSize(f.words)
	return rules{joinStrokes(found.horizontal, tolerance), withoutBackground(joinStrokes(found.vertical, tolerance), f.words)}
}

// withoutBackground leaves out the vertical strokes that text is written over, as on squared paper.
func withoutBackground(strokes []stroke, words []word) (borders []stroke) {
	crossed, beside := make([]int, len(strokes)), make([]int, len(strokes))
	for _, w := range words {
		from := sort.Search(len(strokes), func(i int) bool { return strokes[i].at >= w.left-w.size/2 })
		for i := from; i < min(len(strokes), from+maxStrokesSearched) && strokes[i].at <= w.right+w.size/2; i++ {
			switch s := strokes[i]; {
			case s.from > w.base || s.to < w.base:
			case s.at > w.left+0.1*w.size && s.at < w.right-0.1*w.size:
				crossed[i]++
			default:
				beside[i]++
			}
		}
	}
	for i, s := range strokes {
		if crossed[i] < 2 || 3*crossed[i] <= beside[i] {
			borders = append(borders, s)
		}
	}
	return borders
}

// joinStrokes sorts strokes, and joins those that continue one another, as the borders of cells do.
func joinStrokes(strokes []stroke, tolerance float64) (joined []stroke) {
	slices.SortFunc(strokes, func(a, b stroke) int {
		return cmp.Or(cmp.Compare(math.Round(a.at/tolerance), math.Round(b.at/tolerance)), cmp.Compare(a.from, b.from))
	})
	for _, s := range strokes {
		if last := len(joined) - 1; last >= 0 && near(joined[last].at, s.at, tolerance) && s.from >= joined[last].from && s.from <= joined[last].to+tolerance {
			joined[last].to = max(joined[last].to, s.to)
		} else {
			joined = append(joined, s)
		}
	}
	slices.SortStableFunc(joined, func(a, b stroke) int { return cmp.Compare(a.at, b.at) })
	return joined
}

func usualSize(words []word) float64 {
	return quantile(words, 0.5, func(w word) float64 { return w.size })
}

// maxStrokesSearched keeps a drawing made of countless lines from taking quadratic time.
const maxStrokesSearched = 500

func hasStroke(strokes []stroke, within, covers span) bool {
	_, found := findStroke(strokes, within, covers)
	return found
}

// findStroke returns a stroke that lies within one span and covers all of the other.
func findStroke(strokes []stroke, within, covers span) (stroke, bool) {
	strokes = strokes[sort.Search(len(strokes), func(i int) bool { return strokes[i].at >= within.from }):]
	for _, s := range strokes[:min(len(strokes), maxStrokesSearched)] {
		if s.at > within.to {
			break
		}
		if s.from <= covers.from && s.to >= covers.to {
			return s, true
		}
	}
	return stroke{}, false
}

// divide reports whether a vertical rule runs between two boxes on one line.
func (r rules) divide(a, b box) bool {
	slack := 0.05 * a.size
	return hasStroke(r.vertical, span{min(a.right, b.left) - slack, b.left + slack}, span{a.base - 0.6*a.size, a.base})
}

// separate reports whether a horizontal rule passes x between two lines.
func (r rules) separate(above, below box, x span) bool {
	return hasStroke(r.horizontal, span{above.base, below.base - 0.5*below.size}, x)
}
