package layout

import (
	"slices"
	"strings"
	"unicode"

	"github.com/trustelem/zxcvbn/frequency"
)

const (
	maxVocabulary = 200_000
	// maxJoinedBytes is how long a line may grow from being joined at hyphens.
	maxJoinedBytes = 1 << 10
)

// hyphenation decides whether a hyphen at the end of a line belongs to the word ("long-/term") or
// only splits it ("inter-/national"). It goes by how the document spells its words elsewhere, and
// then by a list of English words.
type hyphenation struct {
	vocabulary map[string]bool
	// balance is the number of hyphens found to belong to their word, minus those found only to
	// split one. It decides the unclear cases.
	balance int
}

func isHyphen(r rune) bool { return r == '-' || r == '\u2010' || r == '\u2011' }

func endsInHyphen(text string) bool {
	stem := strings.TrimRightFunc(text, isHyphen)
	last := lastRune(stem)
	return len(stem) < len(text) && !strings.HasSuffix(text, "--") && (unicode.IsLetter(last) || unicode.IsDigit(last))
}

// learn adds a page's words to the vocabulary, apart from the halves of those that may be split.
func (h *hyphenation) learn(lines []line) {
	if h.vocabulary == nil {
		h.vocabulary = map[string]bool{}
	}
	isSplit := false
	for _, l := range lines {
		words := strings.FieldsFunc(strings.ToLower(l.text), func(r rune) bool { return !unicode.IsLetter(r) && r != '-' })
		if isSplit && len(words) > 0 {
			words = words[1:]
		}
		isSplit = endsInHyphen(l.text)
		for _, word := range words {
			if len(h.vocabulary) < maxVocabulary && !h.vocabulary[word] {
				h.vocabulary[strings.Clone(word)] = true
			}
		}
	}
}

// join joins each line that ends in a hyphen to the next.
func (h *hyphenation) join(lines []line) (texts []string) {
	h.learn(lines)
	for i, l := range lines {
		if i == 0 || !runsOnAtHyphen(lines[i-1], l) {
			texts = append(texts, l.text)
			continue
		}
		last := &texts[len(texts)-1]
		word, rest, hasRest := strings.Cut(l.text, " ")
		if len(*last) > maxJoinedBytes && hasRest {
			*last = h.continued(*last, word)
			texts = append(texts, rest)
		} else if len(*last) > 2*maxJoinedBytes {
			texts = append(texts, l.text)
		} else {
			*last = h.continued(*last, l.text)
		}
	}
	return texts
}

func runsOnAtHyphen(above, l line) bool {
	if above.isRow || l.isRow || !endsInHyphen(above.text) {
		return false
	}
	next := firstRune(l.text)
	if isNext := l.top > above.top && l.top-above.bottom < 1.5*(l.bottom-l.top); !isNext {
		return unicode.IsLower(next) && l.top < above.top
	}
	// A hyphen after a number may be a minus sign, so two numbers are joined only inside a sentence.
	isAmongWords := func(text string) bool { return strings.Count(text, " ") > 2 && !isFigure(text) }
	return unicode.IsLetter(lastRune(strings.TrimRightFunc(above.text, isHyphen))) && (unicode.IsLetter(next) || unicode.IsDigit(next)) ||
		unicode.IsLower(next) || unicode.IsDigit(next) && isAmongWords(above.text) && !isMarker(strings.Fields(l.text)[0])
}

// continued returns text followed by its next line.
func (h *hyphenation) continued(text, next string) string {
	if text == "" || IsUnspaced(lastRune(text)) && IsUnspaced(firstRune(next)) {
		return text + next
	}
	if !endsInHyphen(text) {
		return text + " " + next
	}
	stem := strings.TrimRightFunc(text, isHyphen)
	start := strings.TrimRightFunc(stem, unicode.IsLetter)
	rest := strings.TrimLeftFunc(next, unicode.IsLetter)
	before, after := stem[len(start):], next[:len(next)-len(rest)]
	if before == "" || after == "" || unicode.IsUpper(lastRune(before)) != unicode.IsUpper(firstRune(after)) {
		return text + next
	}
	before, after = strings.ToLower(before), strings.ToLower(after)
	switch {
	case h.isKnown(before+after) && !h.vocabulary[before+"-"+after]:
		h.balance--
		return stem + next
	case strings.HasPrefix(rest, " ") && slices.Contains([]string{"and", "or", "und", "oder"}, after):
		return text + " " + next // As in "short- and long-term".
	case h.vocabulary[before+"-"+after], h.isKnown(before) && h.isKnown(after) && !isAffix(before, after):
		h.balance++
		return text + next
	case h.balance > 0:
		return text + next
	}
	return stem + next
}

// shortWords are those that often stand in compounds, and that the lists of English words lack.
const shortWords = " add age aid air all arm art bad bar bed big box buy cap car cut day dry due end eye far fee few fit gas hot ice job key " +
	"law low man mid net new non off oil old one opt out own pay per raw red run sea set six sun tax ten tie top two up use war way web win "

func (h *hyphenation) isKnown(word string) bool {
	if len(word) <= 3 {
		return strings.Contains(shortWords, " "+word+" ") || len(word) == 1
	}
	if h.vocabulary[word] {
		return true
	}
	// The lists are searched in place, since a page has only a few hyphens to decide.
	for _, list := range []string{"english_wikipedia", "us_tv_and_film", "surnames"} {
		if slices.Contains(frequency.FrequencyLists[list], word) {
			return true
		}
	}
	return false
}

// isAffix reports whether either half is a word that more often starts or ends a longer one.
func isAffix(before, after string) bool {
	return slices.Contains([]string{"inter", "over", "under", "out", "trans", "super", "micro", "hyper", "counter", "fore"}, before) ||
		slices.Contains([]string{"able", "ability", "age", "hood", "less", "ness", "ship", "ships", "ward", "wise", "ting", "ling"}, after)
}
