package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

// A PDF stores where glyphs are, not the order in which they are read. PDFium's guess at that order
// splits ligatures and reverses words, depending on the program that made the file. Lines with
// Arabic or Hebrew are therefore rebuilt from their glyphs' positions.

// wordGap is the smallest space between words, as a fraction of the text's height.
const wordGap = 0.11

// glyph is one shape on the page, which may stand for several characters.
type glyph struct {
	text []rune
	box
	// index is the glyph's position in PDFium's order, and afterSpace is whether PDFium put a space
	// before it.
	index      int
	afterSpace bool
}

func isRightToLeft(r rune) bool {
	if r < 0x0590 {
		return false
	}
	properties, _ := bidi.LookupRune(r)
	return (properties.Class() == bidi.R || properties.Class() == bidi.AL) && unicode.IsLetter(r)
}

func isLeftToRight(r rune) bool { return unicode.IsLetter(r) && !isRightToLeft(r) }

// readsRightToLeft guesses a line's direction from the majority of its letters, since the PDF does
// not record it.
func readsRightToLeft(text string) bool {
	balance := 0
	for _, r := range text {
		if isRightToLeft(r) {
			balance += 2 // Count these double, since these scripts leave out vowels.
		} else if unicode.IsLetter(r) {
			balance--
		}
	}
	return balance > 0
}

// logicalOrder returns a line's text as it would be typed. It sorts glyphs from left to right.
func logicalOrder(glyphs []glyph, rightToLeft bool) string {
	slices.SortStableFunc(glyphs, func(a, b glyph) int { return cmp.Compare(a.anchor(), b.anchor()) })
	visual := withSpaces(glyphs)
	if rightToLeft {
		return reverseAroundLatin(visual)
	}
	var text strings.Builder
	for i := 0; i < len(visual); i++ {
		end := i
		for j := i; isRightToLeft(visual[i][0]) && j < len(visual) && !isLeftToRight(visual[j][0]); j++ {
			if isRightToLeft(visual[j][0]) {
				end = j
			}
		}
		if end > i {
			text.WriteString(reverseAroundLatin(visual[i : end+1]))
		} else {
			text.WriteString(string(visual[i]))
		}
		i = end
	}
	return text.String()
}

// anchor returns the x position to sort a glyph by. A vowel mark uses its left edge, so that from
// right to left it comes after its letter.
func (g glyph) anchor() float64 {
	if unicode.Is(unicode.Mn, g.text[0]) {
		return g.left
	}
	return (g.left + g.right) / 2
}

func withSpaces(glyphs []glyph) (visual [][]rune) {
	heights := make([]float64, len(glyphs))
	for i, g := range glyphs {
		heights[i] = g.height()
	}
	slices.Sort(heights)
	gap := wordGap * heights[len(heights)*3/4]

	previous := glyphs[0]
	reached := previous.right
	for _, g := range glyphs {
		if g.left-reached > gap || hasSpaceBetween(previous, g) {
			visual = append(visual, []rune{' '})
		}
		visual = append(visual, g.spelling())
		previous = g
		reached = max(reached, g.right)
	}
	return visual
}

// hasSpaceBetween reports whether PDFium put a space between two letters. Measuring alone can miss
// the gap, since a letter may overhang it.
func hasSpaceBetween(a, b glyph) bool {
	return unicode.IsLetter(a.text[0]) && unicode.IsLetter(b.text[0]) &&
		(b.index == a.index+1 && b.afterSpace || a.index == b.index+1 && a.afterSpace)
}

// spelling returns a glyph's letters in logical order. PDFium reverses the letters within a
// ligature, such as lam-alef, which occurs in most Arabic lines.
func (g glyph) spelling() []rune {
	isLamAlef := len(g.text) == 2 && g.text[0] == 'ل' && strings.ContainsRune("اأإآ", g.text[1])
	if isRightToLeft(g.text[0]) && !isLamAlef {
		slices.Reverse(g.text)
	}
	return g.text
}

// reverseAroundLatin reads the glyphs from right to left, but keeps numbers and left-to-right
// phrases in their own order.
func reverseAroundLatin(visual [][]rune) string {
	var runs []string
	for i := 0; i < len(visual); {
		end := endOfLatin(visual, i)
		runs = append(runs, string(slices.Concat(visual[i:end]...)))
		i = end
	}
	slices.Reverse(runs)
	faceBrackets(runs)
	return strings.Join(runs, "")
}

// faceBrackets makes each bracket open or close according to the words that it touches. The stored
// character is unreliable: files store some by shape and some by meaning, and PDFium mirrors some
// of each.
func faceBrackets(runs []string) {
	const openers, closers = "([{", ")]}"
	open := false
	for i, run := range runs {
		kind := max(strings.Index(openers, run), strings.Index(closers, run))
		if len(run) != 1 || kind < 0 {
			continue
		}
		startsWord := i == 0 || runs[i-1] == " "
		endsWord := i == len(runs)-1 || strings.Contains(" .,:;!?،؛؟", runs[i+1])
		open = startsWord && !endsWord || startsWord == endsWord && !open
		if open {
			runs[i] = openers[kind : kind+1]
		} else {
			runs[i] = closers[kind : kind+1]
		}
	}
}

// endOfLatin returns where the number or left-to-right phrase at start ends, or start+1 if there is none.
func endOfLatin(visual [][]rune, start int) int {
	first := visual[start][0]
	end := start + 1
	isPhrase := isLeftToRight(first)
	bracketed := false
	if !isPhrase && !unicode.IsDigit(first) && !unicode.Is(unicode.Sc, first) {
		return end
	}
	for i := end; i < len(visual) && !isRightToLeft(visual[i][0]); i++ {
		switch r := visual[i][0]; {
		case isLeftToRight(r):
			isPhrase = true
			end = i + 1
		case unicode.IsDigit(r), r == '%' && i == end, r == ')' && bracketed:
			end = i + 1
		case r == '(' && isPhrase:
			bracketed = true
		case !isPhrase && (i > end || !strings.ContainsRune(".,:/-٫٬", r)):
			return end
		}
	}
	return end
}
