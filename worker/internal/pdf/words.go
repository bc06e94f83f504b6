package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"bothy.example/bothy/worker/internal/layout"
)

// Distances here are in ems. The drawing order is used only inside a word, where it keeps apart
// texts that are drawn over each other.
const (
	// maxKerning and maxTracking are the widest gaps between the letters of a word. The second holds
	// where the gaps are all alike.
	maxKerning  = 0.18
	maxTracking = 0.6
	// maxOverlap is how far a letter may reach back over the one before.
	maxOverlap = 0.4
)

// words groups glyphs into words, or parts of words, on the page as it is shown.
func (p *textPage) words(glyphs []glyph, display matrix) (words []layout.Word) {
	glyphs = p.attachAccents(withoutOverprints(glyphs))
	words = make([]layout.Word, 0, len(glyphs)/4)
	// PDFium's guess at the order of right-to-left text depends on the program that made the file,
	// so such a page is laid out glyph by glyph.
	singly := slices.ContainsFunc(glyphs, func(g glyph) bool { return layout.IsRightToLeft(first(g.text)) })
	for start := 0; start < len(glyphs); {
		end := endOfVertical(glyphs, start)
		if end > start+1 {
			words = append(words, verticalWord(glyphs[start:end], display))
			start = end
			continue
		}
		for !singly && end < len(glyphs) && glyphs[end].style == glyphs[start].style && p.continues(glyphs, end) && !bordersLeader(glyphs, end) {
			end++
		}
		words = append(words, p.word(glyphs, start, end, display))
		start = end
	}
	return words
}

func first(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func (p *textPage) word(glyphs []glyph, start, end int, display matrix) layout.Word {
	head, tail := glyphs[start], glyphs[end-1]
	s := head.style
	w := layout.Word{Text: spelling(glyphs[start:end]), Size: s.size, Width: s.along(tail.x-head.x, tail.y-head.y) + tail.width, Joins: true}
	w.X, w.Y = display.apply(head.x, head.y)
	w.Angle = angle(display.apply(s.cos, s.sin))
	goesOn := end < len(glyphs) && p.continues(glyphs, end)
	if end > 1 && !goesOn {
		// The spacing of a word's letters follows its last one too.
		if gap, _ := gapBetween(glyphs[end-2], tail); gap > maxKerning && !isClustered(first(tail.text)) && p.continues(glyphs, end-1) {
			w.Width += gap * s.size
		}
	}
	if end < len(glyphs) {
		if gap, isLevel := gapBetween(tail, glyphs[end]); goesOn {
			w.Width += max(gap, 0) * s.size
		} else if (isLevel && gap > -maxOverlap && gap < maxTracking || s.isInvisible) && p.isSpaced(tail, glyphs[end]) {
			// Something that is drawn later may fill a gap, such as a hyphen from another font.
			w.Joins = glyphs[end].space == guessedSpace && gap > maxKerning
		}
	}
	// In right-to-left text, the glyph on the right is the one before.
	if start > 0 && head.space == typedSpace {
		if gap, isLevel := gapBetween(tail, glyphs[start-1]); isLevel && gap > -maxOverlap && gap < maxTracking && unicode.IsLetter(first(glyphs[start-1].text)) {
			w.Joins = w.Joins && !unicode.IsLetter(first(tail.text))
		}
	}
	return w
}

func angle(x, y float64) float64 { return math.Atan2(y, x) * 180 / math.Pi }

func spelling(glyphs []glyph) string {
	if len(glyphs) == 1 {
		return glyphs[0].text
	}
	var text strings.Builder
	text.Grow(len(glyphs))
	for _, g := range glyphs {
		text.WriteString(g.text)
	}
	return text.String()
}

// gapBetween measures from the end of a to the start of b, and reports whether they share a baseline.
func gapBetween(a, b glyph) (gap float64, isLevel bool) {
	s := a.style
	isLevel = math.Abs(s.across(b.x-a.x, b.y-a.y)) < 0.1*s.size && s.along(b.style.cos, b.style.sin) > 0.99
	return (s.along(b.x-a.x, b.y-a.y) - a.width) / s.size, isLevel
}

// continues reports whether a glyph goes on with the word of the one before.
func (p *textPage) continues(glyphs []glyph, i int) bool {
	a, b := glyphs[i-1], glyphs[i]
	gap, isLevel := gapBetween(a, b)
	switch {
	case isLevel && p.typesSpaces && b.space != typedSpace && math.Abs(gap) < 1.2 && isClustered(first(a.text)) && isClustered(first(b.text)):
		return true // PDFium gives a cluster only the width of its first glyph.
	case !isLevel, gap > maxTracking, gap < -maxOverlap, gap*a.style.size < -a.width:
		return false
	case p.isSpaced(a, b):
		return b.space == guessedSpace && p.typesSpaces && isTracked(glyphs, i, gap, 2)
	}
	return gap <= maxKerning || isTracked(glyphs, i, gap, 1)
}

// isClustered reports whether r is of an Indic script, in which several glyphs make up a syllable.
func isClustered(r rune) bool { return 0x0900 <= r && r <= 0x0dff }

// isTracked reports whether the gap before a glyph is the spacing of a word's letters, because as
// many gaps next to it are the same. Digits that stand apart are more likely the cells of a table.
func isTracked(glyphs []glyph, i int, gap float64, needed int) bool {
	a, b := glyphs[i-1], glyphs[i]
	if !unicode.IsLetter(first(a.text)) && !unicode.IsLetter(first(b.text)) && gap > 0.35 {
		return false
	}
	same := 0
	for _, step := range []int{-1, 1} {
		for j := i + step; max(i-j, j-i) <= 3 && j >= 1 && j < len(glyphs) && glyphs[j].space != typedSpace; j += step {
			other, isLevel := gapBetween(glyphs[j-1], glyphs[j])
			if isLevel && math.Abs(other) < gap/3 {
				return false // The gaps are the spaces around a word of one letter.
			}
			if !isLevel || math.Abs(other-gap) > min(0.13, gap/2) {
				break
			}
			same++
		}
	}
	return same >= needed
}

// isSpaced reports whether PDFium has a space between two glyphs that can be seen. Some programs
// use a squeezed space to move the pen.
func (p *textPage) isSpaced(a, b glyph) bool {
	// The text behind a scan is placed only roughly.
	if b.space == noSpace || b.style.isInvisible {
		return b.space != noSpace
	}
	// PDFium guesses badly in scripts that join their letters or have no spaces.
	if left, right := first(a.text), first(b.text); b.space == guessedSpace &&
		(layout.IsUnspaced(left) && layout.IsUnspaced(right) || layout.IsRightToLeft(left) && layout.IsRightToLeft(right)) {
		return false
	}
	gap, _ := gapBetween(a, b)
	// The width of a glyph that overhangs, such as an italic f, takes in some of the space.
	return gap > 0.06 || (gap > 0 || b.space == typedSpace) && p.ink(a).right > a.width-0.001*a.style.size && unicode.IsLetter(first(a.text))
}

// bordersLeader reports whether a row of dots starts or ends before a glyph.
func bordersLeader(glyphs []glyph, i int) bool {
	isDot := func(j int) bool {
		return 0 <= j && j < len(glyphs) && (glyphs[j].text == "." || glyphs[j].text == "…")
	}
	// Some files give a whole row of dots as the text of one glyph.
	if strings.Contains(glyphs[i].text, ". .") || strings.Contains(glyphs[i-1].text, ". .") {
		return true
	}
	return isDot(i) != isDot(i-1) && (isDot(i) && isDot(i+1) && isDot(i+2) || isDot(i-1) && isDot(i-2) && isDot(i-3))
}

// withoutOverprints leaves out each glyph that only repeats the one before, to make it look bold.
func withoutOverprints(glyphs []glyph) []glyph {
	return slices.CompactFunc(glyphs, func(a, b glyph) bool {
		return a.text == b.text && math.Hypot(a.x-b.x, a.y-b.y) < min(0.15*a.style.size, a.width/2)
	})
}

// attachAccents makes each accent or vowel mark part of the letter that it is drawn on.
func (p *textPage) attachAccents(glyphs []glyph) []glyph {
	for i := range glyphs {
		orderLigature(&glyphs[i])
	}
	for i := range glyphs {
		accent := &glyphs[i]
		mark := combiningForm(accent.text)
		if mark == "" {
			continue
		}
		ink := p.ink(*accent)
		for _, j := range []int{i - 1, i + 1, i - 2, i + 2, i - 3, i + 3} {
			if j < 0 || j >= len(glyphs) || !isUnder(glyphs[j], *accent, ink, mark == accent.text) {
				continue
			}
			if glyphs[j].text == "ı" {
				glyphs[j].text = "i"
			}
			glyphs[j].text += mark
			accent.text = ""
			if j == i+1 && !layout.IsRightToLeft(first(glyphs[j].text)) {
				glyphs[j].space = accent.space
			}
			break
		}
	}
	return slices.DeleteFunc(glyphs, func(g glyph) bool { return g.text == "" })
}

func isUnder(letter, accent glyph, ink extent, isCombining bool) bool {
	s := letter.style
	middle := s.along(accent.x-letter.x, accent.y-letter.y) + (ink.left+ink.right)/2
	slack := 0.0
	if isCombining {
		slack = 0.05 * s.size
	}
	return unicode.IsLetter(first(letter.text)) && letter.text != accent.text && middle > -slack && middle < letter.width+slack &&
		math.Abs(s.across(accent.x-letter.x, accent.y-letter.y)) < 0.7*s.size
}

// combiningForm returns the combining character for an accent, or nothing for other text.
func combiningForm(text string) string {
	const spacing, combining = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
	if len(text) < 2 && text != "`" {
		return ""
	}
	if at := strings.Index(spacing, text); at >= 0 {
		return string([]rune(combining)[utf8.RuneCountInString(spacing[:at])])
	}
	if strings.TrimFunc(text, func(r rune) bool { return unicode.Is(unicode.Mn, r) }) == "" {
		return text
	}
	return ""
}

// orderLigature puts a right-to-left glyph's letters in logical order. PDFium reverses the letters
// within a ligature, such as lam-alef, which occurs in most Arabic lines.
func orderLigature(g *glyph) {
	if len(g.text) < 4 || !strings.ContainsFunc(g.text, layout.IsRightToLeft) {
		return
	}
	letters := []rune(g.text)
	isLamAlef := len(letters) == 2 && letters[0] == 'ل' && strings.ContainsRune("اأإآ", letters[1])
	if !isLamAlef && !unicode.Is(unicode.Mn, letters[len(letters)-1]) {
		slices.Reverse(letters)
		g.text = string(letters)
	}
}
