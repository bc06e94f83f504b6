package worktree

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/internal/pathrule"
	"bothy.example/bothy/internal/textcode"
)

const (
	// IgnoreFile is the name of the files that hold ignore rules.
	IgnoreFile = ".gitignore"
	// maxIgnoreBytes is what the server accepts, so no other writer can send one that stops every scan.
	maxIgnoreBytes = 16 << 20
)

// ignoreRules holds the lines of the .gitignore files from the top down to a folder.
// go-git's matcher is not used, because it wrongly lets "!*/" bring back every file in a folder.
type ignoreRules []ignoreRule

type ignoreRule struct {
	glob pathrule.Glob
	// prefix is the length of the path of the rule's folder in NFC, with its slash.
	prefix              int
	negated, folderOnly bool
}

// with returns the rules and, after them, those of a .gitignore in dir.
func (r ignoreRules) with(dir string, text []byte) ignoreRules {
	r, dir = slices.Clip(r), norm.NFC.String(dir)
	// PowerShell writes UTF-16. If those rules were not understood, the secrets that they hide would be sent.
	// A guess is no use here: one stray byte would change the rules that are in UTF-8.
	text, _ = io.ReadAll(textcode.NewReader(bytes.NewReader(text)))
	// In a file that has line feeds, a lone carriage return is part of a name, as in macOS's "Icon\r".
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
		rule.glob = pathrule.NewGlob(norm.NFC.String(line))
		if rule.glob.Valid() {
			r = append(r, rule)
		}
	}
	return r
}

// ignores reports whether a path is ignored, given that its folders are not. The last rule that matches decides.
func (r ignoreRules) ignores(file string, isFolder bool) bool {
	// A rule is typed in one normal form, and macOS may list the name in the other.
	file = norm.NFC.String(file)
	for _, rule := range slices.Backward(r) {
		if (isFolder || !rule.folderOnly) && rule.glob.Match(file[rule.prefix:]) {
			return !rule.negated
		}
	}
	return false
}
