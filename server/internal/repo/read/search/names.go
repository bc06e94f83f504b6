package search

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const maxNameWords = 60

// label is a path, a title or an opening page. Its words are run together,
// since people disagree about where the spaces in a name go.
type label struct {
	text string
	// breaks marks the offsets in text at which a word starts or ends.
	breaks []bool
	period period
	kinds  kinds
}

func newLabel(words []word) label {
	size := 0
	for _, w := range words {
		size += len(w.plain)
	}
	l := label{period: periodOf(words), breaks: append(make([]bool, 0, size+1), true)}
	named, hinted := kindsIn(words[:min(len(words), headlineWords)])
	l.kinds = named | hinted
	text := make([]byte, 0, size)
	for _, w := range words {
		if !w.dated && w.plain != "and" && w.plain != "" {
			text = append(text, w.plain...)
			l.breaks = append(append(l.breaks, make([]bool, len(w.plain)-1)...), true)
		}
	}
	l.text = string(text)
	return l
}

func nameLabel(name string) label {
	return newLabel(wordsOf(spaceCamelCase(norm.NFC.String(name)), maxNameWords))
}

func pathLabel(file string) label {
	extension := path.Ext(file)
	l := nameLabel(strings.TrimSuffix(file, extension))
	l.kinds |= kindNamed(strings.ToLower(strings.TrimPrefix(extension, ".")))
	return l
}

// words returns up to limit of the label's words.
func (l label) words(limit int) []string {
	words := make([]string, 0, min(limit, len(l.text)/4))
	for start, end := 0, 1; end < len(l.breaks) && len(words) < limit; end++ {
		if l.breaks[end] {
			words = append(words, l.text[start:end])
			start = end
		}
	}
	return words
}

// learnBreaks splits a word such as "bluerivermills" as the opening page does.
func (l label) learnBreaks(opening *opening) {
	start := 0
	for _, w := range l.words(maxNameWords) {
		if at := opening.find(w); at >= 0 {
			copy(l.breaks[start:], opening.breaks[at:at+len(w)])
		}
		start += len(w)
	}
}

// fit says how well a text lines up with the word boundaries of a label.
type fit int

const (
	absent fit = iota
	insideWord
	startsWord
	wholeWords
)

// endsWord reports whether a word ends at an offset, perhaps after the "s" of a plural or a possessive.
func (l label) endsWord(at int) bool { return l.breaks[at] || l.text[at] == 's' && l.breaks[at+1] }

func (l label) locate(text string) (at int, best fit) {
	for from := 0; best < wholeWords; from++ {
		found := strings.Index(l.text[from:], text)
		if found < 0 {
			break
		}
		from += found
		own, end := insideWord, from+len(text)
		if l.breaks[from] {
			own = startsWord
			if l.endsWord(end) {
				own = wholeWords
			}
		}
		if own > best {
			at = from
			best = own
		}
	}
	return at, best
}

// mention is a run of a question's words that may be a name.
type mention struct {
	text string
	// terms holds the index of each of its words in the question's terms.
	terms []int
	// abbreviation is how much the mention looks like an abbreviation, from 0 to 1.
	abbreviation float64
	// initials are those of its words, if they are all capitalized.
	initials string
}

// creditInName says how surely, from 0 to 1, a mention refers to a path or title with these words.
func (m mention) creditInName(l label, words []string) float64 {
	switch _, fit := l.locate(m.text); {
	case fit == wholeWords:
		return 1
	case fit == startsWord && (len(m.text) >= 4 || len(m.text) == 3 && m.abbreviation > 0.7):
		return 0.7
	case len(m.terms) == 1 && slices.ContainsFunc(words, func(w string) bool { return w[0] == m.text[0] && termOf(w) == termOf(m.text) }):
		return 0.9
	case m.abbreviates(words):
		return m.abbreviation
	case m.initials != "" && slices.Contains(words, m.initials):
		return 0.7
	case len(m.terms) == 1 && slices.ContainsFunc(words, func(w string) bool { return len(w) >= 4 && strings.HasPrefix(m.text, w) }):
		return 0.5
	case fit == insideWord && len(m.text) >= 5:
		return 0.4
	}
	return 0
}

// creditInOpening is like creditInName, for a file's first words. It is
// stricter, since a page has many more words than a name.
func (m mention) creditInOpening(o *opening, first []string) float64 {
	at := o.find(m.text)
	if bare, cut := strings.CutSuffix(m.text, "s"); cut && at < 0 && len(bare) > 3 {
		at = o.find(bare)
	}
	switch {
	case at >= 0:
		return 1 - 0.5*min(1, float64(at)/600)
	case m.abbreviation > 0.7 && m.abbreviates(first):
		return m.abbreviation
	}
	return 0
}

func (m mention) abbreviates(words []string) bool {
	for i := 0; m.abbreviation > 0 && i < len(words); i++ {
		if words[i][0] == m.text[0] && spells(m.text, words[i:], 0) {
			return true
		}
	}
	return false
}

// spells reports whether letters are the beginnings of two or more words in a row, as in "BRM" or "BluRiv".
func spells(letters string, words []string, used int) bool {
	if letters == "" || len(words) == 0 {
		return letters == "" && used >= 2
	}
	for n := 1; n <= min(3, len(letters), len(words[0])) && letters[n-1] == words[0][n-1]; n++ {
		if spells(letters[n:], words[1:], used+1) {
			return true
		}
	}
	// An abbreviation may leave out "of", and write "and" as "n".
	return used > 0 && (isStopWord(words[0]) && spells(letters, words[1:], used) ||
		len(letters) > 1 && letters[0] == 'n' && spells(letters[1:], words, used))
}
