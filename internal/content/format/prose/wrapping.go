package prose

import (
	"strings"
	"unicode"
)

// A line of at least these many bytes may have been ended by an editor's wrapping.
const (
	narrowLine = 30
	fullLine   = 50
)

// joinWrapped decides, for each line that ends in no punctuation, whether it is wrapped
// prose or stands by itself, as the lines of a log or an address do.
func (p *parser) joinWrapped(pieces []piece, in nesting) {
	last := pieces[len(pieces)-1]
	// closed is whether the sentence that the next piece belongs to ends in punctuation.
	closed := last.ended || strings.HasSuffix(p.text(last.line), ":")
	isProse := !startsLower(p.text(pieces[0].line))
	for i := len(pieces) - 2; i >= 0; i-- {
		if !pieces[i].ended {
			pieces[i].joined = p.wraps(pieces[i], p.text(pieces[i+1].of), closed, isProse, in.inItem) && !p.wasWhole(pieces[i])
		}
		closed = pieces[i].ended || pieces[i].joined && closed
	}
}

func (p *parser) wraps(above piece, below string, closed, isProse, inItem bool) bool {
	text, width := p.text(above.of), above.of.End-above.of.Start
	switch {
	case strings.HasSuffix(text, `\`), strings.HasPrefix(p.source[above.End:], "  "):
		return false
	case width >= fullLine && endsInLink(text) && startsLower(below):
		return true
	case isRecord(below) && (isRecord(text) || width < narrowLine || !closed), isMarkup(text), isMarkup(below):
		return false
	case endsMidSentence(text):
		return true
	case !closed:
		return (isProse || inItem) && startsLower(below) && (width >= fullLine || inItem && width >= narrowLine || above.Start > above.of.Start)
	}
	return !startsUpper(below) || width >= narrowLine || above.Start > above.of.Start
}

// wasWhole reports whether the earlier version had a line as a unit, so that a line added below it must not join it.
func (p *parser) wasWhole(above piece) bool {
	p.recall()
	return p.wholeLines[p.text(above.line)] || above.Start == above.of.Start && p.wholeLines[p.text(above.of)]
}

func endsMidSentence(text string) bool {
	return strings.HasSuffix(text, ",") || strings.HasSuffix(text, "，") || endsInLink(text)
}

func endsInLink(text string) bool {
	const linkingWords = " the of from and or to in by for with an at on than that is are was were im der das und von mit "
	return strings.Contains(text, " ") && strings.Contains(linkingWords, " "+lastWord(text)+" ")
}

// isMarkup reports whether a line is only a tag or a template's directive.
func isMarkup(text string) bool {
	return text[0] == '<' && text[len(text)-1] == '>' && !strings.HasPrefix(text, "<http") || strings.HasPrefix(text, "{%") || strings.HasPrefix(text, ":::")
}

// isRecord reports whether a line starts as an entry does: with a label, a date or a time.
func isRecord(text string) bool {
	if labelOf(text) != "" || definedLabel(text) != "" {
		return true
	}
	word := strings.Trim(firstWord(text), "[]()*")
	return len(word) >= len("9:00") && strings.Trim(word, "0123456789-:/.TZ+") == "" && strings.ContainsAny(word, ":-/") && word[0] >= '0' && word[0] <= '9'
}

// labelOf returns the few words before a colon at the start of a text, as in "status: ok", or "".
func labelOf(text string) string {
	const maxSpaces = 2
	label, rest, found := strings.Cut(text[:min(len(text), maxWord)], ":")
	if rest = strings.TrimLeft(rest, "*"); !found || rest != "" && !isSpace(rest[0]) || strings.Count(label, " ") > maxSpaces {
		return ""
	}
	if !strings.ContainsFunc(label, unicode.IsLetter) || strings.ContainsAny(label, ".,;()[]") {
		return ""
	}
	return label
}
