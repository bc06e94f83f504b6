package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Clean returns text as a person would type it to search for it: on one line,
// with single plain spaces, ligatures spelled out, nothing invisible, and in NFC.
func Clean(text string) string {
	if isClean(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	gap := false
	for _, r := range text {
		if unicode.IsSpace(r) {
			gap = out.Len() > 0
			continue
		}
		if isInvisible(r) {
			continue
		}
		if gap {
			out.WriteByte(' ')
			gap = false
		}
		switch {
		case r < 0x2010:
			out.WriteRune(r)
		case r == '\u2010', r == '\u2011':
			out.WriteByte('-')
		case r == '\uf0b7', r == '\uf0a7': // Bullets in the Symbol and Wingdings fonts.
			out.WriteRune('•')
		case isPresentationForm(r):
			out.WriteString(strings.TrimSpace(norm.NFKC.String(string(r))))
		default:
			out.WriteRune(r)
		}
	}
	return norm.NFC.String(out.String())
}

func isClean(text string) bool {
	previous := byte(' ')
	for i := range len(text) {
		c := text[i]
		if c < ' ' || c > '~' || c == ' ' && previous == ' ' {
			return false
		}
		previous = c
	}
	return previous != ' '
}

// isInvisible reports whether Clean drops r. It keeps the zero-width joiner and non-joiner, which
// are part of the spelling in Persian and Indic scripts.
func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	switch r {
	case '\u00ad', '\u200b', '\u2060', '\ufeff', '\ufffc', '\ufffe', '\uffff':
		return true
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// isPresentationForm reports whether r is a glyph that stands for other letters: a ligature, shaped
// Arabic, or a radical that fonts use in place of an ideograph.
func isPresentationForm(r rune) bool {
	return 0xfb00 <= r && r <= 0xfdff || 0xfe70 <= r && r <= 0xfefc || 0x2e80 <= r && r <= 0x2fdf
}
