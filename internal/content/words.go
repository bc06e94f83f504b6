package content

import (
	"slices"
	"strings"
	"unicode"
)

// similarity is the share of their words that two units have in common.
func (m *matcher) similarity(a, b *Unit) float64 {
	first, second := m.wordsOf(a), m.wordsOf(b)
	m.compared += len(first) + len(second)
	if len(first) == 0 || len(second) == 0 {
		return 0
	}
	return 2 * float64(common(first, second)) / float64(len(first)+len(second))
}

// Similarity is the share of their words that two units have in common.
func Similarity(a, b *Unit) float64 {
	m := matcher{words: map[*Unit][]uint32{}}
	return m.similarity(a, b)
}

// common counts the values that two sorted lists share.
func common(a, b []uint32) (count int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, count = a[1:], b[1:], count+1
		}
	}
	return count
}

// wordsOf returns the sorted hashes of a unit's words.
func (m *matcher) wordsOf(unit *Unit) []uint32 {
	words, known := m.words[unit]
	if !known {
		unit.Walk(func(part *Unit, _ int) bool {
			if part.Kind != Output {
				words = appendWords(words, part.Value)
			}
			return true
		})
		slices.Sort(words)
		m.words[unit] = words
	}
	return words
}

// appendWords hashes each word of a text. In the scripts that have no spaces, each character counts as a word.
func appendWords(words []uint32, text string) []uint32 {
	var hash uint32
	for _, r := range text {
		inWord := unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
		if inWord {
			hash = (hash^uint32(unicode.ToLower(r)))*16777619 + 1
		}
		if hash != 0 && (!inWord || IsUnspaced(r)) {
			words, hash = append(words, hash), 0
		}
	}
	if hash != 0 {
		words = append(words, hash)
	}
	return words
}

// IsUnspaced reports whether a character belongs to a script that puts no spaces between words.
func IsUnspaced(r rune) bool {
	const firstThai, cjkPunctuation, kanaEnd, fullWidth, fullWidthEnd = 0x0e00, 0x3000, 0x30ff, 0xff00, 0xffef
	return r >= firstThai && (r >= cjkPunctuation && r <= kanaEnd || r >= fullWidth && r <= fullWidthEnd ||
		unicode.In(r, unicode.Han, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// HasWords reports whether a text has a letter or a digit.
func HasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}
