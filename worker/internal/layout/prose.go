package layout

import (
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file tells two columns of prose from two columns of a table. Prose runs on from each full
// line to the next, and breaks its paragraphs whatever the other column does. The cells of a table
// start together.

// sideLine is a line of the column on one side of a gap.
type sideLine struct {
	box
	text  string
	words int
	// firstWord is the width of the word that did not fit on the line above.
	firstWord float64
	isSplit   bool
	// endsInPage is set for a term that is followed by what may be a page number.
	endsInPage bool
	// follows is set if the line above is full, and runsOn if a sentence also goes on from it.
	follows, runsOn bool
}

// side is the column next to a gap.
type side struct {
	lines []sideLine
	width float64
	// leading is the distance between the lines of a paragraph.
	leading float64
}

type sides struct {
	left, right side
	gap         span
	rules       rules
}

func (r *reader) sidesOf(rows []row, x float64) (s sides, ok bool) {
	left, right := divide(rows, x)
	if len(left) < 2 || len(right) < 2 {
		return s, false
	}
	s.rules = r.rules
	s.gap = span{math.Inf(-1), math.Inf(1)}
	for _, p := range left {
		s.gap.from = max(s.gap.from, p.right)
	}
	for _, p := range right {
		s.gap.to = min(s.gap.to, p.left)
	}
	s.left = sideOf(left, func(p *phrase) float64 { return s.gap.from - p.right })
	s.right = sideOf(right, func(p *phrase) float64 { return p.left - s.gap.to })
	return s, true
}

// sideOf measures the nearest column among the phrases on one side of a gap.
func sideOf(phrases []*phrase, distance func(*phrase) float64) (s side) {
	var wide []*phrase
	for _, p := range phrases {
		if p.width() > 6*p.size && distance(p) < p.width() {
			wide = append(wide, p)
		}
	}
	if len(wide) > 0 {
		s.width = quantile(wide, 0.75, (*phrase).width)
		reach := quantile(wide, 0.75, func(p *phrase) float64 { return distance(p) + p.width() })
		phrases = slices.DeleteFunc(phrases, func(p *phrase) bool { return distance(p) > reach })
	}
	for _, r := range rowsOf(phrases) {
		s.lines = append(s.lines, sideLineOf(r))
	}
	var pitches, paragraphPitches []float64
	for i := 1; i < len(s.lines); i++ {
		above, l := s.lines[i-1], &s.lines[i]
		l.follows = s.isFull(above, *l)
		l.runsOn = l.follows && s.runsOn(above, *l)
		pitches = append(pitches, l.base-above.base)
		if l.runsOn {
			paragraphPitches = append(paragraphPitches, l.base-above.base)
		}
	}
	s.leading = quantile(pitches, 0.25, itself)
	if len(paragraphPitches) > 0 {
		s.leading = quantile(paragraphPitches, 0.4, itself)
	}
	for i := range s.lines {
		if s.hasBlankAbove(i) {
			s.lines[i].follows, s.lines[i].runsOn = false, false
		}
	}
	return s
}

func sideLineOf(r row) sideLine {
	phrases := r.phrases
	if len(phrases) > 1 && isMarker(phrases[0].text) {
		phrases = phrases[1:]
	}
	p := phrases[0]
	l := sideLine{box: r.box, text: p.text, words: len(p.words), firstWord: p.words[0].width(), isSplit: len(phrases) > 1}
	last := phrases[len(phrases)-1]
	l.endsInPage = len(phrases) <= 2 && hasLetter(p.text) && unicode.IsDigit(lastRune(last.text)) && (len(phrases) == 2 && last.words[0].followsLeader || strings.Contains(p.text, ", "))
	if IsUnspaced(firstRune(p.text)) || IsUnspaced(lastRune(p.text)) {
		l.words, l.firstWord = max(l.words, utf8.RuneCountInString(p.text)/3), p.size
	}
	return l
}

func (s side) isFull(above, l sideLine) bool {
	return s.width > 0 && !above.isSplit && !l.isSplit && above.words >= 2 && above.width() > 6*above.size && !isFigure(above.text) &&
		near(above.size, l.size, 0.15*l.size) && l.base-above.base < 2.5*l.size && above.width()+l.firstWord+l.size >= 0.85*s.width
}

func (s side) runsOn(above, l sideLine) bool {
	if isCaseless(firstRune(l.text)) {
		return above.width() > 0.9*s.width && above.words >= 4
	}
	// A column in which every line starts in lower case says nothing by its case.
	return endsOpen(above.text) || startsLower(l.text) && s.hasSentences()
}

func (s side) hasSentences() bool {
	const sample = 20
	return slices.ContainsFunc(s.lines[:min(len(s.lines), sample)], func(l sideLine) bool {
		return !startsLower(l.text) && l.words > 2 || strings.Contains(l.text, ". ") || strings.HasSuffix(l.text, ".") || endsOpen(l.text)
	})
}

func (s side) hasBlankAbove(i int) bool {
	return i > 0 && s.lines[i].base-s.lines[i-1].base > 1.15*s.leading
}

// below returns the index of the first line that is level with b or under it.
func (s side) below(b box) int {
	return sort.Search(len(s.lines), func(i int) bool { return s.lines[i].base >= b.base-0.3*b.size })
}

// flowsAt reports whether a paragraph has a line that is level with b.
func (s side) flowsAt(b box) bool {
	i := s.below(b)
	return i < len(s.lines) && s.lines[i].isLevel(b) && (s.lines[i].follows || i+1 < len(s.lines) && s.lines[i+1].follows)
}

func (s side) runOns() int { return count(s.lines, func(l sideLine) bool { return l.runsOn }) }

func (s side) isProse() bool {
	return s.runOns() >= 4 || s.runOns() > 0 && 10*s.runOns() >= 3*(len(s.lines)-1)
}

// isEven reports whether the side looks like a paragraph, whatever its words are.
func (s side) isEven() bool {
	return len(s.lines) >= 3 && 4*count(s.lines, func(l sideLine) bool { return l.follows }) >= 3*(len(s.lines)-1) &&
		s.lines[1].follows && quantile(s.lines, 0.5, func(l sideLine) float64 { return float64(l.words) }) >= 5 && s.leading < 1.65*s.lines[0].size
}

func (s side) isMostlyWords() bool {
	return 2*count(s.lines, func(l sideLine) bool { return hasLetter(l.text) && !isFigure(l.text) }) > len(s.lines)
}

// levelWith counts the lines that have a line of the other side next to them.
func (s side) levelWith(other side) int {
	return count(s.lines, func(l sideLine) bool {
		i := other.below(l.box)
		return i < len(other.lines) && near(other.lines[i].base, l.base, 0.1*l.size)
	})
}

// isCrossed reports whether a rule runs across the gap between two lines.
func (s sides) isCrossed(above, below box) bool {
	return s.rules.separate(above, below, span{s.gap.from, s.gap.from}) && s.rules.separate(above, below, span{s.gap.to, s.gap.to})
}

// breaks counts the blank lines and rules on one side that the other side shares, and those that it
// runs past.
func (s sides) breaks(own, other side) (shared, passed int) {
	for i := 1; i < len(own.lines); i++ {
		above, l := own.lines[i-1], own.lines[i]
		isBlank := own.hasBlankAbove(i) || l.base-above.base > 1.6*other.leading && other.runOns() > 0
		if s.isCrossed(above.box, l.box) {
			shared++
			continue
		}
		from, to := other.below(box{base: above.base + 0.6*l.size, size: l.size}), other.below(box{base: l.base + 0.6*l.size, size: l.size})
		if !isBlank || from == len(other.lines) || to == 0 {
			continue
		}
		isShared := from == to && (to == 0 || other.hasBlankAbove(to))
		for j := from; j < to; j++ {
			isShared = isShared || other.hasBlankAbove(j) || !other.lines[j].runsOn && (other.lines[j].isLevel(l.box) || !own.isProse())
		}
		if isShared && !own.startsAnywhereIn(other, i) {
			shared++
		} else {
			passed++
		}
	}
	return shared, passed
}

// startsAnywhereIn reports whether a paragraph starts beside the middle of one on the other side,
// and is neither centred on it nor ends with it, as a cell would.
func (s side) startsAnywhereIn(other side, start int) bool {
	at := other.below(s.lines[start].box)
	if at == len(other.lines) || !other.lines[at].runsOn || start+1 == len(s.lines) || !s.lines[start+1].runsOn {
		return false
	}
	own, beside := s.paragraphAt(start), other.paragraphAt(at)
	return !near(own.to, beside.to, 0.3*s.leading) && !near(own.from+own.to, beside.from+beside.to, 0.6*s.leading)
}

// paragraphAt returns the first and last baseline of the lines around one, up to the next blanks.
func (s side) paragraphAt(i int) span {
	first, last := i, i
	for first > max(i-maxCellLines, 0) && !s.hasBlankAbove(first) {
		first--
	}
	for last+1 < min(i+maxCellLines, len(s.lines)) && !s.hasBlankAbove(last+1) {
		last++
	}
	return span{s.lines[first].base, s.lines[last].base}
}

// isTable reports whether the two sides are the cells of rows.
func (s sides) isTable() bool {
	if len(s.right.lines) >= 8 && s.left.isIndex() && s.right.isIndex() {
		return false
	}
	sharedLeft, passedLeft := s.breaks(s.left, s.right)
	sharedRight, passedRight := s.breaks(s.right, s.left)
	shared := max(sharedLeft, sharedRight)
	if 8*(passedLeft+passedRight) > sharedLeft+sharedRight || min(s.left.longestParagraphs(), s.right.longestParagraphs()) > 12 {
		return false
	}
	first := s.right.lines[0]
	if hasStroke(s.rules.vertical, s.gap, span{first.base, first.base}) && shared > 0 && len(s.right.lines) < 15*shared {
		return true
	}
	// Two columns of prose can break in the same places, but then neither has to wait for the other.
	hasHeader := len(s.left.lines) > 1 && !s.left.lines[1].follows && len(s.right.lines) > 1 && !s.right.lines[1].follows
	isInStep := s.left.levelWith(s.right) == min(len(s.left.lines), len(s.right.lines)) && !s.hasWaited()
	return shared >= 2 && (hasHeader || !isInStep || s.right.runOns() < 2*shared) && (shared >= 4 || !s.right.opensMidSentence())
}

// hasWaited reports whether one side has a gap where the other goes on.
func (s sides) hasWaited() bool {
	end := min(s.left.lines[len(s.left.lines)-1].base, s.right.lines[len(s.right.lines)-1].base)
	last := box{base: end, size: s.left.lines[0].size}
	return s.left.below(last) != s.right.below(last)
}

func (s side) opensMidSentence() bool {
	return startsLower(s.lines[0].text) && s.lines[0].words > 3 && s.hasSentences()
}

// longestParagraphs returns the most lines that follow one another with no blank between them.
func (s side) longestParagraphs() (longest int) {
	length := 0
	for i, l := range s.lines {
		if s.hasBlankAbove(i) {
			length = 0
		}
		if l.runsOn {
			length++
		}
		longest = max(longest, length)
	}
	return longest
}

// score returns how many lines show that the sides are separate texts, or 0 if they are not.
func (s sides) score() int {
	left, right := s.left, s.right
	areAlike := max(left.width, right.width) < 1.35*min(left.width, right.width)
	switch {
	case left.isProse() && right.isProse(),
		areAlike && (left.isProse() || left.isEven()) && (right.isProse() || right.isEven()),
		left.runsPast(right), right.runsPast(left):
		return 1 + count(slices.Concat(left.lines, right.lines), func(l sideLine) bool { return l.follows })
	case min(len(left.lines), len(right.lines)) >= 8 && left.isMostlyWords() && right.isMostlyWords() &&
		(3*left.levelWith(right) < min(len(left.lines), len(right.lines)) || left.isIndex() && right.isIndex()):
		return 1
	}
	return 0
}

// runsPast reports whether the side is prose that takes no notice of the list or table beside it.
func (s side) runsPast(other side) bool {
	if s.runOns() < 4 || 3*s.runOns() < len(s.lines) || !other.isMostlyWords() {
		return false
	}
	passed := count(other.lines, func(l sideLine) bool {
		i := s.below(l.box)
		return !l.runsOn && !startsLower(l.text) && i < len(s.lines) && s.lines[i].runsOn
	})
	return passed >= 3 && 5*passed >= 2*len(other.lines)
}

// isIndex reports whether the side lists terms in alphabetical order, each with its page numbers.
func (s side) isIndex() bool {
	entries, ascending, previous := 0, 0, ""
	for _, l := range s.lines {
		if l.endsInPage {
			entries++
			term := strings.ToLower(l.text)
			if term >= previous {
				ascending++
			}
			previous = term
		}
	}
	return 2*entries > len(s.lines) && 4*ascending >= 3*entries
}
