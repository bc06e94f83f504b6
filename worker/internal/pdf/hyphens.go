package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// lineEndHyphen is the character with which PDFium replaces a hyphen at the end of a line,
	// together with the line break.
	lineEndHyphen = '\ufffe'
	maxVocabulary = 200_000
)

// hyphenation decides whether a hyphen at the end of a line belongs to the word ("long-/term") or
// only splits it ("inter-/national"), by how the document spells its words elsewhere.
type hyphenation struct {
	vocabulary map[string]bool
	// balance is the number of hyphens found to belong to their word, minus those found only to
	// split one. It decides the unclear cases.
	balance int
}

// resolve keeps or removes each of a page's line-end hyphens.
func (h *hyphenation) resolve(lines []string) []string {
	for _, line := range lines {
		h.learn(line)
	}
	var resolved []string
	for _, line := range lines {
		parts := strings.Split(line, string(lineEndHyphen))
		current := parts[0]
		for _, part := range parts[1:] {
			before := current[len(strings.TrimRightFunc(current, unicode.IsLetter)):]
			after := part[:len(part)-len(strings.TrimLeftFunc(part, unicode.IsLetter))]
			if h.keepsHyphen(before, after) {
				current += "-"
			}
			if len(current) > maxJoinedBytes {
				word, rest, _ := strings.Cut(part, " ")
				resolved = append(resolved, current+word)
				current = ""
				part = rest
			}
			current += part
		}
		resolved = append(resolved, current)
	}
	return resolved
}

// maxJoinedBytes is how long a line may grow from being joined at hyphens.
const maxJoinedBytes = 1 << 10

func (h *hyphenation) learn(line string) {
	if h.vocabulary == nil {
		h.vocabulary = map[string]bool{}
	}
	isBoundary := func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != lineEndHyphen }
	for word := range strings.FieldsFuncSeq(strings.ToLower(line), isBoundary) {
		if len(h.vocabulary) < maxVocabulary && !h.vocabulary[word] {
			h.vocabulary[strings.Clone(word)] = true
		}
	}
}

func (h *hyphenation) keepsHyphen(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	if before == "" || after == "" || unicode.IsUpper(last) != unicode.IsUpper(next) {
		return true
	}
	before = strings.ToLower(before)
	after = strings.ToLower(after)
	switch {
	case h.vocabulary[before+after]:
		h.balance--
		return false
	case h.vocabulary[before+"-"+after]:
		h.balance++
		return true
	}
	return h.balance > 0 || len(before) > 3 && h.vocabulary[before] && h.vocabulary[after]
}
