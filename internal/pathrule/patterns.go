package pathrule

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const maxPatternBytes = 256

// MatchesAny reports whether a file matches one of the patterns of a contract's field, in any letter
// case. A pattern without a slash matches the file's name; one with a slash matches its whole path.
func MatchesAny(patterns []string, file string) bool {
	if len(patterns) == 0 {
		return false
	}
	file = lowerNFC(file)
	for _, pattern := range patterns {
		if NewGlob(lowerNFC(pattern)).Match(file) {
			return true
		}
	}
	return false
}

func lowerNFC(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// CheckPattern says why a contract's pattern cannot be used.
func CheckPattern(pattern string) error {
	switch {
	case strings.TrimSpace(pattern) == "":
		return errors.New("a pattern is empty: write one such as *.md")
	case len(pattern) > maxPatternBytes:
		return fmt.Errorf("a pattern is longer than %d bytes: split it into several", maxPatternBytes)
	case strings.HasSuffix(pattern, "/"):
		return fmt.Errorf("pattern %q names a folder: write %q for the files in it", pattern, pattern+"**")
	case strings.ContainsAny(pattern, "{}"):
		return fmt.Errorf("pattern %q has braces: write one pattern for each choice", pattern)
	case !NewGlob(pattern).Valid():
		return fmt.Errorf("pattern %q is malformed: close each [ and put a character after each backslash", pattern)
	}
	return nil
}
