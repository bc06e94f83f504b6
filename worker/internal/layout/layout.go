// Package layout turns the positioned words of a page into lines in reading order. It uses only
// where the words stand, and never the order in which they are given.
//
// Words that share a direction are chained along their baselines, and the chains are cut into
// phrases at wide gaps. The page is then divided at the gutters between columns of prose. In each
// part, phrases that are level form a row, and rows of several phrases form tables.
//
// Distances in this package are in ems, which are multiples of the text's size.
package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Word is a word, or a part of one. Positions are in any one unit, with y growing down the page.
type Word struct {
	// Text is in logical (typing) order.
	Text string
	// X and Y are the left end of the baseline, as seen with the word upright.
	X, Y  float64
	Width float64
	// Size is the font's size, which is about the distance from the top of a "b" to the foot of a "p".
	Size float64
	// Angle is how far the word is turned clockwise, in degrees. Vertical East Asian text has 90.
	Angle float64
	// Joins is set if the word may go on in another Word that touches its right end.
	Joins bool
}

// Rule is a straight line that is drawn on the page, such as the border of a cell.
type Rule struct{ X1, Y1, X2, Y2 float64 }

// Page is what stands on one page. Rules are optional.
type Page struct {
	Words []Word
	Rules []Rule
}

// Document lays out the pages of one document. It remembers how they spell their words, to tell
// what a hyphen at the end of a line means, and the columns of a table that may go on over the page.
// The zero value is ready to use.
type Document struct {
	hyphens hyphenation
	columns columns
}

// Lines returns a page's lines in reading order. A row of a table is one line, with " | " between
// its cells.
func (d *Document) Lines(page Page) []string {
	var lines []line
	frames := standHeadersUp(framesOf(page))
	for i, f := range frames {
		r := reader{rules: f.rules(page.Rules), hyphens: &d.hyphens}
		if i == 0 {
			r.latest, r.isAtTop = d.columns, true
		}
		rows := rowsOf(phrasesOf(f.words, r.rules))
		for i := range rows {
			rows[i].phrases = attachSigns(rows[i].phrases)
		}
		read := r.region(rows, 0)
		if i == 0 {
			lines, d.columns = read, r.latest
			if r.isAtTop {
				d.columns = nil
			}
		} else {
			lines = insertTurned(lines, read, f.extentIn(frames[0]))
		}
	}
	return d.hyphens.join(lines)
}

// reader reads the text of one frame.
type reader struct {
	rules   rules
	hyphens *hyphenation
	// latest holds the columns of the latest table. While isAtTop is set, that is the last page's.
	latest  columns
	isAtTop bool
}

// line is a line of the result.
type line struct {
	text        string
	top, bottom float64
	// isRow is set for a row of a table, which never runs on into the next line.
	isRow bool
}

// frame holds the words that run in one direction, turned so that they run from left to right.
type frame struct {
	sin, cos float64
	words    []word
}

// angleTolerance is how many degrees a word may differ from the others in its frame.
const angleTolerance = 3

// framesOf groups words by their direction. The direction nearest to upright comes first.
func framesOf(page Page) (frames []frame) {
	var byDegree [360][]*Word
	for i := range page.Words {
		if w := &page.Words[i]; w.isPlaced() {
			degree := (int(math.Round(math.Mod(w.Angle, 360))) + 360) % 360
			byDegree[degree] = append(byDegree[degree], w)
		}
	}
	for {
		commonest := 0
		for degree := range byDegree {
			if len(byDegree[degree]) > len(byDegree[commonest]) {
				commonest = degree
			}
		}
		if len(byDegree[commonest]) == 0 {
			slices.SortStableFunc(frames, func(a, b frame) int { return cmp.Compare(math.Round(b.cos), math.Round(a.cos)) })
			return frames
		}
		var f frame
		angle := quantile(byDegree[commonest], 0.5, func(w *Word) float64 { return w.Angle })
		f.sin, f.cos = math.Sincos(angle * math.Pi / 180)
		for degree := commonest + 360 - angleTolerance; degree <= commonest+360+angleTolerance; degree++ {
			f.add(byDegree[degree%360])
			byDegree[degree%360] = nil
		}
		frames = append(frames, f)
	}
}

func (w *Word) isPlaced() bool {
	sum := w.X + w.Y + w.Width + w.Size + w.Angle
	return !math.IsNaN(sum) && !math.IsInf(sum, 0) && strings.TrimSpace(w.Text) != ""
}

func (f *frame) add(words []*Word) {
	const minSize = 0.01
	f.words = slices.Grow(f.words, len(words))
	for _, w := range words {
		left, base := f.turn(w.X, w.Y)
		f.words = append(f.words, word{
			box:  box{left: left, right: left + max(w.Width, 0), base: base, size: max(w.Size, minSize)},
			text: w.Text, joins: w.Joins,
		})
	}
}

func (f *frame) turn(x, y float64) (along, across float64) {
	return x*f.cos + y*f.sin, y*f.cos - x*f.sin
}

func (f *frame) onPage(along, across float64) (x, y float64) {
	return along*f.cos - across*f.sin, along*f.sin + across*f.cos
}

// extentIn returns how far down another frame this one's words start and end.
func (f *frame) extentIn(other frame) span {
	extent := span{math.Inf(1), math.Inf(-1)}
	for _, w := range f.words {
		for _, along := range []float64{w.left, w.right} {
			_, y := other.turn(f.onPage(along, w.base))
			extent = span{min(extent.from, y), max(extent.to, y)}
		}
	}
	return extent
}

// insertTurned puts the lines of another direction where they stand between the lines of the page.
// If they stand beside those, they come last, so that they interrupt nothing.
func insertTurned(lines, turned []line, extent span) []line {
	at := slices.IndexFunc(lines, func(l line) bool { return l.bottom > extent.from })
	if at < 0 || slices.ContainsFunc(lines[at:], func(l line) bool { return l.top < extent.to }) {
		at = len(lines)
	}
	for i := range turned {
		turned[i].top, turned[i].bottom = extent.from, extent.to
	}
	return slices.Insert(lines, at, turned...)
}
