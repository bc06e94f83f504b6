package search

import (
	"bytes"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// class is a character's category, for splitting text into words. A word is a run of characters of one class.
type class uint8

const (
	separator class = iota
	letter
	digit
	// ideograph stands for the scripts that put no spaces between words.
	ideograph
)

func unspaced(r rune) bool {
	return r >= 0x4e00 && r <= 0x9fff ||
		r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Han, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func classAt(text []byte, at int) (class, int) {
	switch c := text[at]; {
	case c|0x20 >= 'a' && c|0x20 <= 'z':
		return letter, 1
	case c >= '0' && c <= '9':
		return digit, 1
	case c < utf8.RuneSelf:
		return separator, 1
	}
	switch r, size := utf8.DecodeRune(text[at:]); {
	case unspaced(r):
		return ideograph, size
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return letter, size
	case unicode.IsDigit(r):
		return digit, size
	default:
		return separator, size
	}
}

// token is a word's place in a text.
type token struct {
	start, end int
	class      class
}

// tokens splits text at separators and between letters and digits, so that
// "FY22" and "FY 22" are alike. Unspaced scripts give each pair of neighbouring characters.
func tokens(text []byte) iter.Seq[token] {
	return func(yield func(token) bool) {
		paired := 0
		for at := 0; at < len(text); {
			kind, size := classAt(text, at)
			end := at + size
			for kind != separator && end < len(text) && (kind != ideograph || end == at+size) {
				next, width := classAt(text, end)
				if next != kind {
					break
				}
				end += width
			}
			if kind != separator && end > paired && !yield(token{at, end, kind}) {
				return
			}
			if kind == ideograph {
				paired = end
				end = at + size
			}
			at = end
		}
	}
}

// These are the first bytes, in UTF-8, of Russian letters and of the usual Chinese characters.
const (
	cyrillicLow, cyrillicHigh = 0xd0, 0xd1
	hanLow, hanHigh           = 0xe4, 0xe9
)

// appendPlain appends a word in lower case, without Latin accents, ligatures or wide forms.
func appendPlain(out, word []byte) []byte {
	start := len(out)
	for _, c := range word {
		if c >= hanLow && c <= hanHigh && len(out) == start {
			return append(out, word...)
		} else if c == cyrillicLow || c == cyrillicHigh {
			// The marks of Cyrillic make other letters, which the stemmer needs.
			return append(out[:start], bytes.ReplaceAll(bytes.ToLower(word), []byte("ё"), []byte("е"))...)
		} else if c >= utf8.RuneSelf {
			return append(out[:start], bytes.Map(plainRune, norm.NFKD.Bytes(word))...)
		}
		out = append(out, c|0x20) // digits have this bit already
	}
	return out
}

func plainRune(r rune) rune {
	if r >= 0x300 && r <= 0x36f {
		return -1
	}
	return unicode.ToLower(r)
}

// hash is FNV-1a, without the allocation of hash/fnv.
func hash[Text string | []byte](text Text) term {
	sum := term(2166136261)
	for i := range len(text) {
		sum = (sum ^ term(text[i])) * 16777619
	}
	return sum
}

// word is a token of a short text, with the details that are needed to read it as part of a name or a date.
type word struct {
	// raw is the word as written, and plain its normalised form. gap is the text between it and the word before.
	raw, plain, gap string
	class           class
	// dated is set for a part of a date.
	dated bool
	// possessive is set if "'s" follows.
	possessive bool
}

func (w word) capitalized() bool {
	first, _ := utf8.DecodeRuneInString(w.raw)
	return unicode.IsUpper(first)
}

// wordsOf returns the first words of a text, without possessive endings.
func wordsOf(text string, limit int) []word {
	source := []byte(text)
	words, end := make([]word, 0, min(limit, len(text)/4)), 0
	for t := range tokens(source) {
		w := word{raw: text[t.start:t.end], plain: string(appendPlain(nil, source[t.start:t.end])), gap: text[min(end, t.start):t.start], class: t.class}
		end = t.end
		if w.plain == "s" && (w.gap == "'" || w.gap == "’") {
			if len(words) > 0 {
				words[len(words)-1].possessive = true
			}
			continue
		}
		words = append(words, w)
		if len(words) == limit {
			break
		}
	}
	return words
}

// spaceCamelCase turns "AcmeCorp" into "Acme Corp", and "ABCBank" into "ABC Bank".
func spaceCamelCase(text string) string {
	runes := []rune(text)
	var spaced strings.Builder
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) &&
			(unicode.IsLower(runes[i-1]) || unicode.IsUpper(runes[i-1]) && i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
	}
	return spaced.String()
}
