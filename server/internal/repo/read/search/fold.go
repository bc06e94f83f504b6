package search

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"
)

// appendFolded appends text with its case folded, so that all characters which a
// case-insensitive expression treats as one letter have the same form.
func appendFolded(out, text []byte) []byte {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for len(text) > 0 {
		// Fold eight ASCII bytes at a time. The first sum sets the high bit of each byte
		// from 'a' up, and the second that of each byte above 'z'.
		if len(text) >= 8 {
			if eight := binary.LittleEndian.Uint64(text); eight&highs == 0 {
				lower := (eight + (0x80-'a')*ones) &^ (eight + (0x7f-'z')*ones) & highs
				out = binary.LittleEndian.AppendUint64(out, eight&^(lower>>2))
				text = text[8:]
				continue
			}
		}
		r, size := utf8.DecodeRune(text)
		out = utf8.AppendRune(out, smallestCase(r))
		text = text[size:]
	}
	return out
}

func smallestCase(r rune) rune {
	if r < utf8.RuneSelf || unspaced(r) {
		return unicode.ToUpper(r)
	}
	for unicode.SimpleFold(r) > r {
		r = unicode.SimpleFold(r)
	}
	return unicode.SimpleFold(r)
}
