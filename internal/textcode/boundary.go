package textcode

import (
	"unicode"
	"unicode/utf8"
)

const (
	zeroWidthJoiner = '\u200d'
	// maxFlags bounds how far back IsBoundary looks in a row of flags.
	maxFlags = 64
)

// IsBoundary reports whether UTF-8 text can be cut at an offset without splitting what a reader sees
// as one character: a letter with its marks, a Hangul syllable, a joined emoji or a flag.
func IsBoundary(text []byte, at int) bool {
	if at == 0 || at == len(text) || text[at-1] == '\n' || text[at] < utf8.RuneSelf {
		return true
	}
	before, _ := utf8.DecodeLastRune(text[:at])
	after, _ := utf8.DecodeRune(text[at:])
	if isFlagLetter(after) {
		return flagLettersAtEnd(text[:at])%2 == 0
	}
	return utf8.RuneStart(text[at]) && before != zeroWidthJoiner && !extends(after)
}

func extends(r rune) bool {
	hangulVowelOrFinal := r >= 0x1160 && r <= 0x11ff
	skinTone := r >= 0x1f3fb && r <= 0x1f3ff
	emojiTag := r >= 0xe0020 && r <= 0xe007f
	return unicode.IsMark(r) || r == zeroWidthJoiner || hangulVowelOrFinal || skinTone || emojiTag
}

func isFlagLetter(r rune) bool { return r >= 0x1f1e6 && r <= 0x1f1ff }

func flagLettersAtEnd(text []byte) (count int) {
	for ; count < 2*maxFlags; count++ {
		r, size := utf8.DecodeLastRune(text)
		if !isFlagLetter(r) {
			break
		}
		text = text[:len(text)-size]
	}
	return count
}
