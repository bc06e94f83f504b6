package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

const (
	// touchingGap is the widest gap inside a word.
	touchingGap = 0.12
	// maxOverlap is how far a word may reach back over the one before.
	maxOverlap = 0.45
	// chainGap is the widest gap inside a phrase.
	chainGap = 2.0
	// wordsInLine is the room that a chain gets once it is more than a cell.
	wordsInLine = 14
	// maxBandsSearched and maxChainsSearched keep a page of absurd sizes or of piled-up text from
	// taking quadratic time.
	maxBandsSearched  = 64
	maxChainsSearched = 32
)

// shift says where a word stands in relation to the baseline of its line.
type shift int8

const (
	level shift = iota
	raised
	lowered
)

type word struct {
	box
	text string
	// parts holds the pieces that the word was put together from, from left to right.
	parts []string
	joins bool
	shift shift
	// followsLeader is set if a row of dots leads to the word.
	followsLeader bool
	// isCell is set if the word is known to be a whole cell.
	isCell bool
}

// chain is words that follow one another on a line. Its box has the baseline and size of its last
// word that is neither raised nor lowered.
type chain struct {
	box
	words []word
	// levelRight is where that word ends.
	levelRight float64
}

// bands divides a page into horizontal strips, to find what is near a baseline.
type bands[T any] struct {
	height float64
	strips map[int][]T
}

func newBands[T any](words []word) bands[T] {
	return bands[T]{height: usualSize(words), strips: map[int][]T{}}
}

func (b bands[T]) index(y float64) int { return int(math.Floor(max(min(y/b.height, 1e9), -1e9))) }

func (b bands[T]) add(y float64, item T) { b.strips[b.index(y)] = append(b.strips[b.index(y)], item) }

// chainsOf links each word to the nearest one on its left that is on the same line.
func chainsOf(words []word) (chains []*chain) {
	slices.SortFunc(words, func(a, b word) int {
		if a.left != b.left {
			return cmp.Compare(a.left, b.left)
		}
		return cmp.Or(cmp.Compare(a.base, b.base), cmp.Compare(b.right, a.right), strings.Compare(a.text, b.text))
	})
	open := newBands[*chain](words)
	raiseDropCaps(words, open.height)
	for _, w := range words {
		best, isCopy := nearestChain(open, w)
		switch {
		case isCopy:
		case best == nil:
			best = &chain{box: w.box, words: []word{w}, levelRight: w.right}
			chains = append(chains, best)
			open.add(w.base, best)
		default:
			strip := open.index(best.base)
			best.add(w)
			if open.index(best.base) != strip {
				open.strips[strip] = slices.DeleteFunc(open.strips[strip], func(c *chain) bool { return c == best })
				open.add(best.base, best)
			}
		}
	}
	return chains
}

func nearestChain(open bands[*chain], w word) (best *chain, isCopy bool) {
	bestDistance := math.Inf(1)
	reach := min(w.size, maxBandsSearched*open.height)
	for strip := open.index(w.base - reach); strip <= open.index(w.base+1.5*reach); strip++ {
		chains := open.strips[strip]
		for _, c := range chains[max(len(chains)-maxChainsSearched, 0):] {
			gap := w.left - c.right
			if gap > chainGap*max(c.size, w.size) {
				continue
			}
			if gap <= 0 && c.words[len(c.words)-1].isOverprintedBy(w) {
				return nil, true
			}
			distance := math.Abs(gap) + math.Abs(w.base-c.base)
			if distance < bestDistance && c.accepts(w) {
				best, bestDistance = c, distance
			}
		}
	}
	return best, false
}

// isOverprintedBy reports whether other is a copy that makes w look bold, or gives it a shadow.
func (w word) isOverprintedBy(other word) bool {
	return w.text == other.text && near(w.base, other.base, 0.2*w.size) && near(w.left, other.left, min(0.2*w.size, w.width()/2))
}

func (c *chain) accepts(w word) bool {
	if w.left < c.levelRight-maxOverlap*c.size {
		return false
	}
	if c.shiftOf(w) != level || c.isMarkBefore(w) {
		return true
	}
	return c.isLevel(w.box) && w.left > c.right-maxOverlap*c.size
}

func (c *chain) shiftOf(w word) shift {
	gap, rise := (w.left-c.right)/c.size, (c.base-w.base)/c.size
	isSmaller := w.size < 0.9*c.size && w.size > 0.3*c.size
	switch {
	case gap < -0.25 && w.left < c.levelRight-0.25*c.size && unicode.IsUpper(firstRune(w.text)):
		// A capital that is tucked into the one before is part of a logo, such as LaTeX's.
	case isSmaller && gap < 0.5 && rise > 0.15 && rise < 0.7:
		return raised
	case isSmaller && gap < 0.3 && rise < -0.08 && rise > -0.45:
		return lowered
	case near(w.size, c.size, 0.1*c.size) && near(gap, 0, touchingGap) && rise > 0.22 && rise < 0.6:
		return raised
	}
	return level
}

// isMarkBefore reports whether the chain is only a raised mark at the start of the line that w is on.
func (c *chain) isMarkBefore(w word) bool {
	rise := (w.base - c.base) / w.size
	return c.size < 0.9*w.size && c.size > 0.3*w.size && c.width() < 2*w.size && w.left-c.right < 0.6*w.size && rise > 0.15 && rise < 0.7
}

func (c *chain) add(w word) {
	w.shift = c.shiftOf(w)
	if len(w.text) > 4 && w.shift != level && !strings.ContainsFunc(w.text, func(r rune) bool { return !unicode.IsUpper(r) }) {
		w.shift = level // This is a word after a large ornament.
	}
	if w.shift == level && c.isMarkBefore(w) {
		for i := range c.words {
			c.words[i].shift, c.words[i].base, c.words[i].size = raised, w.base, w.size
		}
	}
	if w.shift == level {
		c.base, c.size, c.levelRight = w.base, w.size, w.right
	} else {
		w.base, w.size = c.base, c.size
	}
	c.right = max(c.right, w.right)
	if len(c.words) == 2 {
		c.words = slices.Grow(c.words, wordsInLine)
	}
	c.words = append(c.words, w)
}

// raiseDropCaps moves a capital that is several lines tall to the first of those lines.
func raiseDropCaps(words []word, usualSize float64) {
	const maxWordsSearched = 200
	for i := range words {
		capital := &words[i]
		if capital.size < 2*usualSize || len(capital.text) > 2 || !unicode.IsUpper(firstRune(capital.text)) {
			continue
		}
		var beside []word
		for _, w := range words[i+1 : min(i+maxWordsSearched, len(words))] {
			if near(w.left, capital.right, w.size) && w.size < capital.size/2 && w.base > capital.top() && w.base < capital.bottom() {
				beside = append(beside, w)
			}
		}
		if len(beside) > 1 {
			first := slices.MinFunc(beside, func(a, b word) int { return cmp.Compare(a.base, b.base) })
			capital.base, capital.size, capital.right = first.base, first.size, first.left
			capital.joins = true
		}
	}
}
