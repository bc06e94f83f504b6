package search

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"
)

// appendFolded gives all the characters that an expression takes for one letter the same form.
func appendFolded(out, text []byte) []byte {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for len(text) > 0 {
		// Eight ASCII bytes at a time: the sums set a byte's high bit from 'a' on, and past 'z'.
		if len(text) >= 8 {
			if eight := binary.LittleEndian.Uint64(text); eight&highs == 0 {
				lower := (eight + (0x80-'a')*ones) &^ (eight + (0x7f-'z')*ones) & highs
				out, text = binary.LittleEndian.AppendUint64(out, eight&^(lower>>2)), text[8:]
				continue
			}
		}
		r, size := utf8.DecodeRune(text)
		out, text = utf8.AppendRune(out, smallestCase(r)), text[size:]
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
