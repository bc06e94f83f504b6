package search

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// These are the characters that people and programs use for one another.
const (
	apostrophes = "'’‘ʼ`´′‚‛"
	quotes      = "\"“”„‟«»″"
	dashes      = "-‐‑‒–—―−"
	// closeSigns are written with a space beside them in some countries, and without in others.
	closeSigns = "%$€£:;!?«»"

	blank = `[\t\p{Zs}]`
	// gap is the space between words: it may hold Markdown's emphasis, the bars between a row's cells, and one line end with the marks of a quoted block.
	gap = `(?:\**(?:[\t\p{Zs}|]+(?:\n[\t\p{Zs}>]*)?|\n[\t\p{Zs}>]*)\**)`
	// footnoteMark is raised text, as the parsers write it.
	footnoteMark = `(?:\^\S+)?`
	optionalGap  = blank + `*\n?` + blank + `*`
)

// phraseExpression matches a typed phrase as a reader would see it: over a line's end, and whatever its quotes, dashes and spacing.
func phraseExpression(phrase string) string {
	inner := strings.TrimFunc(phrase, unicode.IsSpace)
	if inner == "" {
		return regexp.QuoteMeta(phrase)
	}
	var out strings.Builder
	// A space at either end asks for the edge of a word.
	if !strings.HasPrefix(phrase, inner) {
		out.WriteString(blank)
	}
	var previous rune
	for rest := inner; rest != ""; {
		text := strings.TrimLeftFunc(rest, unicode.IsSpace)
		r, _ := utf8.DecodeRuneInString(text)
		expression, size := characterExpression(text, previous != 0)
		if previous != 0 {
			isLast, opensPhrase := size == len(text), len(inner)-len(rest) == utf8.RuneLen(previous)
			out.WriteString(between(previous, r, len(text) < len(rest), isLast, opensPhrase))
		}
		out.WriteString(expression)
		previous, rest = r, text[size:]
	}
	if !strings.HasSuffix(phrase, inner) {
		out.WriteString(blank)
	}
	return out.String()
}

// characterExpression matches the character that text starts with, and returns how many bytes that takes.
func characterExpression(text string, isInside bool) (expression string, size int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case strings.HasPrefix(text, "...") || r == '…':
		return `(?:\.\.\.|…)`, len("...")
	case strings.HasPrefix(text, "--") && isInside:
		return `(?:--|[–—―])`, len("--")
	case r == '—' || r == '–':
		return `(?:--|[` + dashes + `])`, size
	}
	for _, set := range []string{apostrophes, quotes, dashes} {
		if strings.ContainsRune(set, r) {
			return "[" + set + "]", size
		}
	}
	return regexp.QuoteMeta(string(r)), size
}

// between matches what may stand between two characters. A dash at either end of the phrase
// is a sign or a prefix, as in "-250", so no space may part it from the rest.
func between(before, after rune, spaced, endsPhrase, opensPhrase bool) string {
	isDash := func(r rune) bool { return strings.ContainsRune(dashes, r) }
	switch {
	case after == '-' && !spaced && !endsPhrase && !isDash(before):
		// At the start of a line, a hyphen opens a list's item.
		return blank + "*"
	case isDash(before) && !opensPhrase && !isDash(after), isDash(after) && !endsPhrase && !isDash(before) && !spaced, unspaced(before) || unspaced(after):
		return optionalGap
	case spaced && (isDash(after) || strings.ContainsRune(closeSigns, before) || strings.ContainsRune(closeSigns, after)):
		return gap + "?"
	case spaced && !unicode.IsDigit(before):
		return footnoteMark + gap
	case spaced:
		return gap
	case after == '%' || strings.ContainsRune("$€£", before):
		return blank + "?"
	}
	return ""
}

// FindQuote returns where a text has a quotation, as a search for it would find it in any letter case. It passes
// over a match that is only a part of a word or a number, such as "250" in "-250" or "1,250".
func FindQuote(text, quote string) (start, end int, ok bool) {
	quote = strings.Join(strings.Fields(strings.ReplaceAll(norm.NFC.String(quote), "|", " ")), " ")
	// Unlike a phrase, a quotation may go on into the next paragraph or row.
	expression, err := regexp.Compile("(?i)" + strings.NewReplacer(gap, `[\s\p{Zs}|]+(?:\n[> ]+)?`, optionalGap, `[\s\p{Zs}]*`).Replace(phraseExpression(quote)))
	if err != nil || quote == "" {
		return 0, 0, false
	}
	for _, match := range expression.FindAllStringIndex(text, -1) {
		if start, end = match[0], match[1]; !cutsWord(text[:start], text[start:]) && !cutsWord(text[:end], text[end:]) {
			return start, end, true
		}
	}
	return 0, 0, false
}

func cutsWord(before, after string) bool {
	last, size := utf8.DecodeLastRuneInString(before)
	first, width := utf8.DecodeRuneInString(after)
	earlier, _ := utf8.DecodeLastRuneInString(before[:len(before)-size])
	later, _ := utf8.DecodeRuneInString(after[width:])
	inWord := func(r rune) bool {
		return unicode.IsDigit(r) || (unicode.IsLetter(r) || unicode.IsMark(r)) && !unspaced(r)
	}
	// Some countries group digits with an apostrophe, or with a space that does not break.
	isPoint := func(r rune) bool { return strings.ContainsRune(".,'’\u00a0\u202f\u2009", r) }
	startsAmount := unicode.IsDigit(first) || unicode.Is(unicode.Sc, first) && unicode.IsDigit(later)
	isSign := strings.ContainsRune("-‐‑‒–−", last) && !inWord(earlier)
	return inWord(last) && inWord(first) || isSign && startsAmount ||
		unicode.IsDigit(first) && isPoint(last) && unicode.IsDigit(earlier) ||
		unicode.IsDigit(last) && isPoint(first) && unicode.IsDigit(later)
}
