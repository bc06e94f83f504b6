// Package shellword writes text into the commands that hints suggest.
package shellword

import (
	"strings"
	"unicode"
)

// Quote returns word as a POSIX shell must be given it.
func Quote(word string) string {
	if word != "" && !strings.ContainsFunc(word, isSpecial) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func isSpecial(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("_-./:@+,", r)
}
