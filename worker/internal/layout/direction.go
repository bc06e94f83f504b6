package layout

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

// IsRightToLeft reports whether r is a letter of a script that is read from right to left. Text
// that has such letters may be given one glyph to a Word, and is then put in logical order.
func IsRightToLeft(r rune) bool {
	if r < 0x0590 {
		return false
	}
	properties, _ := bidi.LookupRune(r)
	return (properties.Class() == bidi.R || properties.Class() == bidi.AL) && unicode.IsLetter(r)
}

func isLeftToRight(r rune) bool { return unicode.IsLetter(r) && !IsRightToLeft(r) }

// readsRightToLeft guesses a line's direction from the majority of its letters.
func readsRightToLeft(text string) bool { return rightToLeftBalance(text) > 0 }

func rightToLeftBalance(text string) (balance int) {
	for _, r := range text {
		if IsRightToLeft(r) {
			balance += 2 // Count these double, since these scripts leave out vowels.
		} else if unicode.IsLetter(r) {
			balance--
		}
	}
	return balance
}

// textOf returns the text of words that stand from left to right, as it would be typed.
func textOf(words []word) string {
	if len(words) == 1 && words[0].parts == nil {
		return words[0].text
	}
	var joined strings.Builder
	for i, w := range words {
		if i > 0 {
			joined.WriteByte(' ')
		}
		joined.WriteString(w.text)
	}
	text := joined.String()
	if !strings.ContainsFunc(text, IsRightToLeft) {
		return text
	}
	var visual [][]rune
	for i, w := range words {
		if i > 0 {
			visual = append(visual, []rune{' '})
		}
		if w.parts == nil {
			visual = append(visual, []rune(w.text))
		}
		for _, part := range w.parts {
			visual = append(visual, []rune(part))
		}
	}
	if readsRightToLeft(text) {
		return reverseAroundLatin(visual)
	}
	return reverseQuotations(visual)
}

// reverseQuotations reads from left to right, and turns only the right-to-left phrases around.
func reverseQuotations(visual [][]rune) string {
	var text strings.Builder
	for i := 0; i < len(visual); i++ {
		end := i
		for j := i; IsRightToLeft(visual[i][0]) && j < len(visual) && !isLeftToRight(visual[j][0]); j++ {
			if IsRightToLeft(visual[j][0]) {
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
	for i := end; i < len(visual) && !IsRightToLeft(visual[i][0]); i++ {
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
