package codepage

import (
	"strings"
	"unicode/utf8"
)

// IsSymbolic reports whether Symbol knows a font's encoding.
func IsSymbolic(font string) bool {
	return strings.EqualFold(font, "symbol") || strings.EqualFold(font, "wingdings")
}

// Symbols decodes text in a symbolic font. It keeps characters that have no known meaning, since
// they may be Unicode already.
func Symbols(font, text string) string {
	return strings.Map(func(code rune) rune {
		if meaning := Symbol(font, code); meaning != utf8.RuneError {
			return meaning
		}
		return code
	}, text)
}

// Symbol decodes a character of a font that has its own encoding. Without this, "5 μg" would read
// as "5 mg". The code may be in the private use area, from U+F000.
func Symbol(font string, code rune) rune {
	if code&0xff00 == 0xf000 {
		code &= 0xff
	}
	var codes, meanings string
	font = strings.ToLower(font)
	switch {
	case code > 0xff, code <= ' ':
		return code
	case font == "symbol":
		codes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ\"$@£¥«¬\u00ad®¯°±²³´¶·¸¹º»ÄÖÑÒÓÔÕÞÛåò¢"
		meanings = "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ∀∃≅≤∞↔←↑→↓°±″≥×∂•÷≠≡≈⊗√∇®©™∏⇒⇔∑∫′"
	case font == "wingdings":
		codes = "JLlnoqx§¨Øßàèûüýþ"
		meanings = "☺☹•▪☐☐☒•☐•←→→✗✓☒☑"
	case strings.HasPrefix(font, "wingdings"), font == "webdings":
		return utf8.RuneError
	default:
		return code
	}
	if at := strings.IndexRune(codes, code); at >= 0 {
		return []rune(meanings)[utf8.RuneCountInString(codes[:at])]
	} else if font == "symbol" && code < utf8.RuneSelf {
		return code
	}
	return utf8.RuneError
}
