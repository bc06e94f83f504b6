package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/worker/internal/codepage"
)

type font struct {
	isNamed bool
	symbols codepage.Font
	// glyphs counts the page's glyphs in this font, and ems adds up their widths.
	glyphs int
	ems    float64
}

func newFont(name string) *font {
	// A name such as ABCDEF+Wingdings-Regular has the tag of a subset, a family and a style.
	family, _, _ := strings.Cut(name[strings.IndexByte(name, '+')+1:], "-")
	return &font{isNamed: name != "", symbols: codepage.FontNamed(family)}
}

// character returns what a glyph shows, given what PDFium says that it means. It returns 0 for a
// glyph that shows nothing, and U+FFFD for one that cannot be told.
func (p *textPage) character(g glyph, r rune) rune {
	switch symbols := g.style.font.symbols; {
	case g.isUnmapped:
	case symbols != "" && isSymbolCode(symbols, r):
		return symbols.Shows(r)
	case ' ' < r && r < 0x7f:
		return r
	case r == 2 && p.call(p.isHyphen, p.handle, g.index) == 1:
		return '-' // This is how PDFium marks a hyphen that it takes to end a line.
	case 0x80 <= r && r <= 0x9f && r != 0x85:
		return charmap.Windows1252.DecodeByte(byte(r))
	case 0xfe10 <= r && r <= 0xfe19, 0xfe30 <= r && r <= 0xfe48:
		return uprightForm(r)
	case unicode.Is(unicode.Co, r) && adobeVariant(r) != r:
		return adobeVariant(r)
	case !unicode.IsSpace(r) && !showsNothing(r):
		return r
	}
	return p.byShape(g, r)
}

// byShape judges a glyph whose meaning is missing or invisible. Many fonts map the hyphen that they
// draw to a soft hyphen, and dropping it would make a negative number positive.
func (p *textPage) byShape(g glyph, r rune) rune {
	ink, size := p.ink(g), g.style.size
	width, height := (ink.right-ink.left)/size, (ink.top-ink.bottom)/size
	isBlank := height < 0.01 || width < 0.01
	switch {
	case !isBlank && height < 0.16 && width > 1.6*height && ink.bottom > 0.12*size && ink.top < 0.5*size:
		return '-'
	case r == ' ' && !isBlank && (p.isMark(g.index-1) || p.isMark(g.index+1)):
		return 0 // PDFium spells the lone form of an Arabic vowel as a space and a mark.
	case unicode.IsSpace(r) && (!g.isUnmapped || isBlank):
		return ' '
	case g.isUnmapped && isBlank:
		// Fonts have their space among the first glyphs. Any other is a letter that the file does not include.
		p.place(&g)
		if g.width > 0 && r > 3 {
			return utf8.RuneError
		}
		return ' '
	case isBlank && !unicode.Is(unicode.Co, r) && r != utf8.RuneError:
		return 0
	case r == '\u00ad' && !g.isUnmapped:
		return '-'
	case g.isUnmapped && r != ' ' && r != 0:
		return r
	case unicode.Is(unicode.Cf, r):
		return 0
	}
	return utf8.RuneError
}

func (p *textPage) isMark(index uint64) bool {
	return unicode.Is(unicode.Mn, rune(p.call(p.unicode, p.handle, index)))
}

func showsNothing(r rune) bool {
	switch r {
	case '\u00ad', '\u200b', '\u2060', '\ufeff', '\ufffd', '\ufffe', '\uffff':
		return true
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Co, r) || r > unicode.MaxRune
}

// isSymbolCode reports whether r is a position in a symbolic font, and not yet the symbol itself.
func isSymbolCode(font codepage.Font, r rune) bool {
	// Symbol has signs such as ° and × that are already right, but no Latin letters.
	if font.Shows('a') == 'α' {
		return codepage.IsSymbolCode(r) || r < utf8.RuneSelf && unicode.IsLetter(r)
	}
	return codepage.IsSymbolCode(r) || ' ' < r && r <= 0xff && r != '\u00a0'
}

// adobeVariant decodes the private codes that Adobe's glyph list gives to small capitals, old-style
// figures and the like.
func adobeVariant(r rune) rune {
	switch {
	case 0xf721 <= r && r <= 0xf7ff:
		return r - 0xf700
	case r == 0xf6d9, r == 0xf8e9:
		return '©'
	case r == 0xf6da, r == 0xf8e8:
		return '®'
	case r == 0xf6db, r == 0xf8ea:
		return '™'
	case 0xf8eb <= r && r <= 0xf8fe:
		return []rune("⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭")[r-0xf8eb]
	case r == 0xf0b7, r == 0xf0a7:
		return '•' // Word's bullets, in a font whose name was lost.
	}
	return r
}

// uprightForm returns the usual form of a punctuation mark that is shaped for vertical text.
func uprightForm(r rune) rune {
	if r == '\ufe19' {
		return '…'
	}
	usual, _ := utf8.DecodeRuneInString(norm.NFKC.String(string(r)))
	if usual < utf8.RuneSelf {
		return usual + '！' - '!'
	}
	return usual
}

// unmapped decides what becomes of glyphs whose font does not say what they mean. Old versions of
// TeX use ASCII without saying so, and so codes are kept while they read as words.
type unmapped struct{ readAsWords bool }

// settle gives a page's unmapped glyphs their text, and counts all that could not be decoded.
func (u *unmapped) settle(glyphs []glyph) (undecoded int) {
	letters, lower, common := 0, 0, 0
	for _, g := range glyphs {
		if r := first(g.text); g.isUnmapped && (r < '(' || r > '9') {
			letters++
			if 'a' <= r && r <= 'z' {
				lower++
			}
			if strings.ContainsRune("etaoinsr", r) {
				common++
			}
		}
	}
	if letters >= 20 {
		u.readAsWords = 2*lower > letters && 2*common > lower
	}
	for i := range glyphs {
		g := &glyphs[i]
		if g.isUnmapped {
			g.text = u.guess(first(g.text))
		}
		if g.isUnmapped || len(g.text) > 1 && strings.ContainsRune(g.text, utf8.RuneError) {
			undecoded++
		}
	}
	return undecoded
}

func (u *unmapped) guess(code rune) string {
	ligatures := []string{"ff", "fi", "fl", "ffi", "ffl"}
	switch {
	case !u.readAsWords:
	case ' ' < code && code < 0x7f, 0xc0 <= code && code < 0xff:
		return textOf(code)
	case 0x0b <= code && code <= 0x0f:
		return ligatures[code-0x0b]
	case 0x1b <= code && code <= 0x1f:
		return ligatures[code-0x1b]
	}
	return string(utf8.RuneError)
}
