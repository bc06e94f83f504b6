// Package shellword quotes text for use in the shell commands that hints suggest.
package shellword

import (
	"strings"
	"unicode"
)

// Quote returns word, quoted if a POSIX shell would otherwise split or expand it.
func Quote(word string) string {
	if word != "" && !strings.ContainsFunc(word, isSpecial) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func isSpecial(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("_-./:@+,", r)
}
