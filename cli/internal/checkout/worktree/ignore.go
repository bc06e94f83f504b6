package worktree

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	ignoreFile = ".gitignore"
	// maxIgnoreBytes is far above any real file's size.
	maxIgnoreBytes = 1 << 20
)

// ignoreRules holds the lines of the .gitignore files from the top down to a folder.
// go-git's matcher will not do: it lets "!*/" bring back every file in a folder.
type ignoreRules []ignoreRule

type ignoreRule struct {
	glob string
	// prefix is the length of the path of the rule's folder, with its slash.
	prefix                        int
	anchored, negated, folderOnly bool
}

// with returns the rules and, after them, those of a .gitignore in dir.
func (r ignoreRules) with(dir string, text []byte) ignoreRules {
	r = slices.Clip(r)
	// To Git, braces are ordinary characters.
	braces := strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, `{`, `\{`, `}`, `\}`)
	// PowerShell writes UTF-16. Rules that went unread would send the secrets that they name.
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	// Beside line feeds, a lone carriage return is part of a name, as in macOS's "Icon\r".
	lineEnd := "\n"
	if !slices.Contains(text, '\n') {
		lineEnd = "\r"
	}
	for line := range strings.SplitSeq(string(text), lineEnd) {
		line = strings.TrimSuffix(line, "\r")
		if trimmed := strings.TrimRight(line, " "); trimmed != line && strings.HasSuffix(trimmed, `\`) {
			line = trimmed + " "
		} else {
			line = trimmed
		}
		if line == "" || line[0] == '#' {
			continue
		}
		var rule ignoreRule
		if dir != "" {
			rule.prefix = len(dir) + 1
		}
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.folderOnly = strings.CutSuffix(line, "/")
		rule.anchored = strings.Contains(line, "/")
		rule.glob = braces.Replace(strings.TrimPrefix(line, "/"))
		if strings.HasSuffix(rule.glob, "/**") {
			rule.glob += "/*" // What is inside, and not the folder itself.
		}
		if doublestar.ValidatePattern(rule.glob) {
			r = append(r, rule)
		}
	}
	return r
}

// ignores judges a path whose folders are not ignored. The last rule that matches decides.
func (r ignoreRules) ignores(file string, isFolder bool) bool {
	name := file[strings.LastIndexByte(file, '/')+1:]
	for _, rule := range slices.Backward(r) {
		subject := name
		if rule.anchored {
			subject = file[rule.prefix:]
		}
		if (isFolder || !rule.folderOnly) && doublestar.MatchUnvalidated(rule.glob, subject) {
			return !rule.negated
		}
	}
	return false
}
