package layout

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// phrase is words with only ordinary spaces between them: a line of one column, or of one cell.
type phrase struct {
	box
	words []word
	text  string
}

func newPhrase(words []word) *phrase {
	widest := slices.MaxFunc(words, func(a, b word) int { return cmp.Compare(a.width(), b.width()) })
	p := &phrase{box: widest.box, words: words, text: textOf(words)}
	p.left, p.right = words[0].left, words[len(words)-1].right
	return p
}

func joined(phrases ...*phrase) *phrase {
	var words []word
	for _, p := range phrases {
		words = append(words, p.words...)
	}
	return newPhrase(words)
}

// gaps tells the spaces between words from the gaps between cells and columns.
type gaps struct {
	rules rules
	// words holds each strip's words from left to right.
	words bands[*word]
	// space is the widest gap that is certainly a space.
	space float64
}

func phrasesOf(words []word, drawn rules) (phrases []*phrase) {
	g := gaps{rules: drawn, words: newBands[*word](words)}
	var chains [][]word
	for _, c := range chainsOf(words) {
		for _, pieces := range splitAtLeaders(c.words) {
			chains = append(chains, glue(pieces, drawn))
		}
	}
	var spaces []float64
	for _, words := range chains {
		for i := range words {
			g.words.add(words[i].base, &words[i])
			if i > 0 && startsLower(words[i].text) && gapBefore(words, i) < 0.8 {
				spaces = append(spaces, gapBefore(words, i))
			}
		}
	}
	for _, strip := range g.words.strips {
		slices.SortFunc(strip, func(a, b *word) int { return cmp.Compare(a.left, b.left) })
	}
	g.space = 0.4
	if len(spaces) >= 10 {
		g.space = min(max(1.3*quantile(spaces, 0.3, itself), g.space), 0.7)
	}
	for _, words := range chains {
		start := 0
		for i := 1; i <= len(words); i++ {
			if i == len(words) || g.breaksBefore(words, i) {
				phrases = append(phrases, newPhrase(words[start:i]))
				start = i
			}
		}
	}
	return phrases
}

func gapBefore(words []word, i int) float64 {
	return (words[i].left - words[i-1].right) / max(words[i].size, words[i-1].size)
}

// splitAtLeaders leaves out the rows of dots that lead the eye from one cell to the next.
func splitAtLeaders(words []word) (chains [][]word) {
	const minDots = 5
	start := 0
	for i := 0; i < len(words); i++ {
		end, dots := i, 0
		for ; end < len(words) && isDots(words[end].text); end++ {
			dots += utf8.RuneCountInString(words[end].text) + 2*strings.Count(words[end].text, "…")
		}
		if dots >= minDots {
			if i > start {
				chains = append(chains, words[start:i])
			}
			start = end
			if end < len(words) {
				words[end].followsLeader = true
			}
		}
		i = max(i, end-1)
	}
	if start < len(words) {
		chains = append(chains, words[start:])
	}
	return chains
}

func isDots(text string) bool { return strings.Trim(text, ".…· ") == "" }

func (g gaps) breaksBefore(words []word, i int) bool {
	a, b := words[i-1], words[i]
	gap := gapBefore(words, i)
	switch {
	case a.isCell, b.isCell, g.rules.divide(a.box, b.box):
		return true
	case gap <= g.space, isTypedSpace(a, b), isBullet(a.text) && hasLetter(b.text):
		return false
	}
	// A justified line stretches all its spaces alike.
	isStretched := i > 1 && near(gapBefore(words, i-1), gap, 0.1*gap) || i+1 < len(words) && near(gapBefore(words, i+1), gap, 0.1*gap)
	areFigures := isFigure(a.text) && isFigure(b.text)
	// A gap that is twice the line's own spaces is as good as a wide one, unless it ends a sentence.
	isWide := gap > 0.9 || i > 1 && gap > 0.55 && gap > 2*gapBefore(words, i-1) && !unicode.IsPunct(lastRune(a.text)) && !startsLower(b.text)
	needed := 2
	switch {
	case areFigures && (gap > 0.9 || gap > 0.6 && !isStretched && !strings.HasSuffix(a.text, ",")):
		return true
	case isStretched && startsLower(b.text):
		needed = 4
	case isWide:
		needed = 1
	}
	return g.alignedLines(a, b, -1, isWide)+g.alignedLines(a, b, 1, isWide) >= needed
}

// isTypedSpace reports whether one space of a fixed-width font lies between two words.
func isTypedSpace(a, b word) bool {
	pitch := a.width() / float64(utf8.RuneCountInString(a.text))
	gap := b.left - a.right
	if strings.HasSuffix(a.text, ".") && startsLower(a.text) && hasLetter(b.text) && gap > 1.5*pitch {
		gap -= pitch // Typists put two spaces after a sentence.
	}
	return near(b.width()/float64(utf8.RuneCountInString(b.text)), pitch, 0.03*pitch) && near(gap, pitch, 0.05*pitch) &&
		pitch < 0.65*a.size && (pitch > 0.59*a.size || hasLetter(a.text) || hasLetter(b.text))
}

// alignedLines follows the gap between two words up or down the page, for as long as it stays open.
// It counts the lines that have a gap in the same place.
func (g gaps) alignedLines(a, b word, step int, isWide bool) (aligned int) {
	const reach = 9
	open := span{a.right, b.left}
	start := g.words.index(a.base)
	for strip := start; strip != start+step*min(int(reach*a.size/g.words.height)+1, maxBandsSearched) && aligned < 4; strip += step {
		before, after := span{math.Inf(-1), math.Inf(-1)}, span{math.Inf(1), math.Inf(1)}
		for _, w := range g.wordsAround(strip, span{a.right - a.size, b.left + a.size}) {
			if (w.base-a.base)*float64(step) < 0.5*a.size {
				continue
			}
			if w.left-open.from < open.to-w.right {
				before = span{w.left, max(before.to, w.right)}
				open.from = max(open.from, w.right)
			} else if w.left < after.from {
				after = span{w.left, w.right}
				open.to = min(open.to, w.left)
			}
		}
		if open.to-open.from < 0.9*g.space*a.size {
			break
		}
		isAligned := func(own word, other span) bool {
			tolerance := 0.12 * a.size
			return near(own.left, other.from, tolerance) || near(own.right, other.to, tolerance) ||
				near(own.left+own.right, other.from+other.to, tolerance)
		}
		hasBothSides := !math.IsInf(after.from-before.to, 0)
		if (isWide || hasBothSides) && (isAligned(b, after) || near(a.right, before.to, 0.12*a.size)) ||
			isWide && hasBothSides && after.from-before.to > a.size {
			aligned++
		}
	}
	return aligned
}

// wordsAround returns the words of a strip that may reach into a span.
func (g gaps) wordsAround(strip int, x span) []*word {
	words := g.words.strips[strip]
	from := sort.Search(len(words), func(i int) bool { return words[i].left >= x.from })
	to := sort.Search(len(words), func(i int) bool { return words[i].left > x.to })
	// A strip can hold two lines, and so two words that reach in from the left.
	return words[max(from-2, 0):min(to+1, from+maxChainsSearched, len(words))]
}
