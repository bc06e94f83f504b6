package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// glue puts the pieces of each word together, and marks what is raised or lowered.
func glue(pieces []word, drawn rules) []word {
	glued := pieces[:0]
	for i := 0; i < len(pieces); {
		whole := pieces[i]
		end := i + 1
		for ; end < len(pieces) && touch(whole, pieces[end], drawn); end++ {
			next := pieces[end]
			whole.right, whole.size = max(whole.right, next.right), max(whole.size, next.size)
			whole.text, whole.joins, whole.shift = next.text, next.joins, next.shift
		}
		if end > i+1 || whole.shift != level {
			whole.parts = spell(pieces[i:end], len(glued) > 0 || end < len(pieces) && !hasLetter(pieces[end].text))
			whole.text = strings.Join(whole.parts, "")
		}
		glued = append(glued, whole)
		i = end
	}
	return glued
}

func touch(a, b word, drawn rules) bool {
	gap := (b.left - a.right) / max(a.size, b.size)
	limit := touchingGap
	switch {
	case b.shift == raised && isWord(b.text):
		return false
	case strings.HasPrefix(b.text, ")") && unicode.IsDigit(lastRune(a.text)):
		limit = 0.6 // Accounts give the bracket of a negative number a cell of its own.
	case a.shift == level && b.shift != level:
		limit = 0.2
	case !a.joins:
		return false
	case IsUnspaced(lastRune(a.text)) && IsUnspaced(firstRune(b.text)):
		limit = 0.35
	case unicode.IsDigit(lastRune(a.text)) && unicode.IsDigit(firstRune(b.text)) && a.shift == b.shift && gap < -0.2:
		return false
	}
	return gap <= limit && !drawn.divide(a.box, b.box)
}

// spell returns the pieces of one word, with the signs that keep raised and lowered text apart from
// its neighbours. A raised mark that opens a line of words needs no sign.
func spell(pieces []word, markStart bool) (parts []string) {
	for i := 0; i < len(pieces); i++ {
		piece := pieces[i]
		text := piece.text
		if piece.shift == level {
			if i > 0 && pieces[i-1].shift != level && needsSpaceAfter(parts, pieces[i-1].shift, text) {
				parts = append(parts, " ")
			}
			parts = append(parts, text)
			continue
		}
		first := i
		var run strings.Builder
		for ; i < len(pieces) && pieces[i].shift == piece.shift; i++ {
			run.WriteString(pieces[i].text)
		}
		i--
		text = run.String()
		switch {
		case piece.shift == lowered:
			if first > 0 && unicode.IsDigit(lastRune(pieces[first-1].text)) && unicode.IsDigit(firstRune(text)) {
				text = "_" + text
			}
		case !isRaisedByCustom(text) && !isWord(text) && (first > 0 || markStart || i+1 < len(pieces) && !isLeftToRight(firstRune(pieces[i+1].text))):
			text = "^" + text
		}
		parts = append(parts, text)
	}
	return parts
}

func needsSpaceAfter(before []string, was shift, text string) bool {
	mark, next := before[len(before)-1], firstRune(text)
	if was == lowered {
		return unicode.IsDigit(lastRune(mark)) && unicode.IsDigit(next)
	}
	return !isRaisedByCustom(mark) && (unicode.IsDigit(next) || unicode.IsLetter(next) && !isCaseless(next))
}

// isRaisedByCustom reports whether raised text reads the same on the baseline, as in "1st" or "Acme®".
func isRaisedByCustom(text string) bool {
	switch strings.TrimRight(text, ".,") {
	case "st", "nd", "rd", "th", "er", "re", "ème":
		return true
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsDigit(r) || unicode.IsLetter(r) || r == '-' || r == '−' })
}

// isWord reports whether raised text is a word and no mark. The words of a scan are often uneven.
func isWord(text string) bool {
	return utf8.RuneCountInString(text) > 1 && strings.TrimFunc(text, unicode.IsLower) == "" && !isRaisedByCustom(text)
}
