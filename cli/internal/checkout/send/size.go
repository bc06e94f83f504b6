package send

import (
	"strings"
	"unicode/utf8"
)

// encodedSize is an upper bound on the operation's size as JSON. It counts the bytes that a put keeps too, since the server must hold them.
func (o operation) encodedSize() int {
	size := changeOverhead + escapedSize(o.Path) + escapedSize(o.To)
	if o.Keep != nil {
		size += int(o.Keep.Start + o.Keep.End)
	}
	if o.Text != nil {
		size += escapedSize(*o.Text)
	}
	if o.Base64 != nil {
		size += len(*o.Base64) * 4 / 3
	}
	return size
}

// asciiGrowth has, as a digit for each ASCII character, how many bytes JSON's escape adds to it.
const asciiGrowth = "55555555511551555555555555555555" + // The control characters.
	"00100050000000000000000000005050" + // From the space to "?".
	"00000000000000000000000000001000" + // From "@" to "_".
	"00000000000000000000000000000000"

func escapedSize(text string) int {
	size := len(text) + len(`u0000`)*(strings.Count(text, "\u2028")+strings.Count(text, "\u2029"))
	for i := range len(text) {
		if c := text[i]; c < utf8.RuneSelf {
			size += int(asciiGrowth[c] - '0')
		}
	}
	return size
}
