package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// enclosure is the brackets and quotations that have opened in the middle of a sentence, and have not closed.
type enclosure struct {
	started, quoted bool
	brackets        int
	previous        rune
}

func (e *enclosure) read(r rune) {
	switch r {
	case '(', '（', '「', '『':
		if e.started {
			e.brackets++
		}
	case ')', '）', '」', '』':
		e.brackets = max(e.brackets-1, 0)
	case '"', '“', '”', '„', '«', '»':
		e.quoted = !e.quoted && e.started && !unicode.IsLetter(e.previous) && !unicode.IsDigit(e.previous) && !isTerminal(e.previous)
	default:
		e.started = e.started || unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	e.previous = r
}

// holds reports whether a mark ends only a remark or a title inside the sentence. A quotation of several sentences is split at its full stops.
func (e *enclosure) holds(mark rune) bool {
	return e.brackets > 0 || e.quoted && (mark == '?' || mark == '!')
}

// runsOn reports whether the next text goes on with a sentence, after marks that could have ended it.
func runsOn(marks, next string) bool {
	first, _ := utf8.DecodeRuneInString(next)
	isPause := strings.HasPrefix(marks, "..") || strings.HasPrefix(marks, "…")
	// Japanese joins a quotation to its verb with a particle.
	isQuoted := strings.ContainsAny(marks, "」』）") && unicode.Is(unicode.Hiragana, first) && strings.ContainsRune("とっをがはのにも", first)
	return isPause && unicode.IsDigit(first) || isQuoted
}
