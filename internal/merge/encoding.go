package merge

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"bothy.example/bothy/internal/textcode"
)

// mixesEncodings reports whether a merge put bytes of an older encoding among UTF-8 letters.
func mixesEncodings(all sides, merged []byte) bool {
	isUTF8 := func(side []byte) bool { return !textcode.IsASCII(side) && utf8.Valid(side) }
	return !utf8.Valid(merged) && (isUTF8(all.theirs) || isUTF8(all.mine))
}

// mergeUTF16 merges the letters of files that are all in one kind of UTF-16, as Excel's "Unicode text" is.
func mergeUTF16(path string, all sides, opts Options) Result {
	order := unicode.LittleEndian
	if textcode.Of(all.theirs) == textcode.UTF16BE {
		order = unicode.BigEndian
	}
	encode := func(text []byte) []byte {
		// Any UTF-8 can be written as UTF-16.
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(text)
		return encoded
	}
	var texts [3][]byte
	for i, side := range [][]byte{all.base, all.theirs, all.mine} {
		if texts[i], _ = textcode.Decode(side); len(side) > 0 && !bytes.Equal(encode(texts[i]), side) {
			return Result{Conflict: Binary}
		}
	}
	result := Text(path, texts[0], texts[1], texts[2], opts)
	if result.Conflict != "" {
		// Tools find no markers in UTF-16, so the choice is between the whole files.
		return Result{Conflict: Binary}
	}
	result.Content = encode(result.Content)
	return result
}
