package pathrule

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Glob is a pattern in the syntax that .gitignore and .gitattributes share. The zero Glob matches no path.
type Glob struct {
	// pattern is in doublestar's syntax.
	pattern string
	// anchored patterns match the whole path, and the others only its last name.
	anchored bool
}

// NewGlob reads a pattern. The caller has removed what belongs to the file's own syntax: quotes, a leading "!",
// and the trailing slash of a folder. As in Git, a malformed pattern is no error, and matches nothing.
func NewGlob(pattern string) Glob {
	// To Git, braces are ordinary characters. What is escaped already is passed over.
	translated := strings.NewReplacer(
		`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, `{`, `\{`, `}`, `\}`,
		// Git's named classes are ASCII only. They leave out control characters here, since no path has any.
		"[:space:]", " ", "[:blank:]", " ", "[:digit:]", "0-9", "[:xdigit:]", "0-9A-Fa-f",
		"[:lower:]", "a-z", "[:upper:]", "A-Z", "[:alpha:]", "A-Za-z", "[:alnum:]", "0-9A-Za-z",
		"[:punct:]", ":-@!-.[-`{-~", "[:graph:]", "0-~!-.", "[:print:]", " -.0-~", "[:cntrl:]", "\x7f",
	).Replace(pattern)
	if strings.HasSuffix(translated, "/**") {
		translated += "/*" // Git matches what is inside the folder, and not the folder itself.
	}
	if !doublestar.ValidatePattern(translated) {
		return Glob{}
	}
	return Glob{pattern: strings.TrimPrefix(translated, "/"), anchored: strings.Contains(pattern, "/")}
}

// NewSearchGlob reads a pattern as ripgrep does, where "*.{md,csv}" is either of two.
func NewSearchGlob(pattern string) Glob {
	if !doublestar.ValidatePattern(pattern) {
		return Glob{}
	}
	return Glob{pattern: strings.TrimPrefix(pattern, "/"), anchored: strings.Contains(pattern, "/")}
}

// Match reports whether the pattern matches a path, which is relative to the folder of the pattern's file.
func (g Glob) Match(filePath string) bool {
	if !g.anchored {
		filePath = filePath[strings.LastIndexByte(filePath, '/')+1:]
	}
	return g.Valid() && doublestar.MatchUnvalidated(g.pattern, filePath)
}

// Valid reports whether the pattern was well formed and not empty.
func (g Glob) Valid() bool { return g.pattern != "" }
