package codepage

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Font is the encoding of a font that shows symbols in place of letters. An ordinary font is "".
type Font string

// FontNamed returns the encoding of a font, or of the first in a list such as CSS has.
func FontNamed(name string) Font {
	if end := strings.IndexAny(name, ",;"); end >= 0 {
		name = name[:end]
	}
	switch strings.ReplaceAll(strings.ToLower(strings.Trim(name, `"' `)), " ", "") {
	case "symbol", "symbolmt", "symbolps", "standardsymbolsl", "standardsymbolsps":
		return symbolTable
	case "wingdings", "wingdings-regular":
		return wingdingsTable
	case "wingdings2":
		return wingdings2Table
	case "wingdings3":
		return wingdings3Table
	case "webdings":
		return webdingsTable
	case "zapfdingbats", "itczapfdingbats", "dingbats", "monotypesorts":
		return dingbatsTable
	case "mtextra", "marlett", "msoutlook", "bookshelfsymbol7", "msreferencespecialty":
		return " " // These have no table, so all but a space is undecoded.
	}
	return ""
}

// IsSymbolCode reports whether r is in the part of the private use area where Windows puts the
// characters of symbol fonts.
func IsSymbolCode(r rune) bool { return r&^0xff == 0xf000 }

// Shows returns the character that the font shows for a code. Without this, "5 μg" would read as
// "5 mg". A character that is no code of the font is Unicode already, and is kept.
func (f Font) Shows(code rune) rune {
	index := code
	if IsSymbolCode(code) {
		index &= 0xff
	} else if stored, ok := charmap.Windows1252.EncodeRune(code); ok && f != symbolTable {
		index = rune(stored) // Symbol has no characters at the codes where Windows-1252 differs from Unicode.
	}
	if f == "" || index < ' ' || index > 0xff || code == '\u00a0' {
		return code
	}
	for _, shown := range f {
		if index == ' ' {
			return shown
		}
		index--
	}
	return utf8.RuneError
}

// Symbol returns the character that the named font shows for a code.
func Symbol(font string, code rune) rune { return FontNamed(font).Shows(code) }
