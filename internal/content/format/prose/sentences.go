package prose

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/textcode"
)

// piece is the part of a sentence that lies on one line.
type piece struct {
	line
	// of is the whole line, without its outer spaces.
	of line
	// ended means that punctuation ends the piece, and joined that the next piece goes on with its sentence.
	ended, joined bool
}

// sentences splits a paragraph.
func (p *parser) sentences(all []line, in nesting) []content.Span {
	pieces := p.pieces(all)
	p.joinWrapped(pieces, in)
	var found []content.Span
	for first, last := 0, 0; last < len(pieces); last++ {
		if pieces[last].joined {
			continue
		}
		value := p.value(pieces[first : last+1])
		unit := content.Unit{Kind: content.Sentence, OwnLine: !pieces[last].ended, Key: labelOf(value), Text: p.source[pieces[first].Start:pieces[last].End], Value: value}
		found, first = append(found, content.Span{Start: pieces[first].Start, Unit: content.Sealed(unit)}), last+1
	}
	return found
}

// pieces cuts each line after every sentence that ends on it.
func (p *parser) pieces(all []line) []piece {
	pieces := make([]piece, 0, len(all))
	// opening is the start of the sentence that is being read.
	opening := ""
	var open enclosure
	for i, raw := range all {
		whole, _ := p.trimmed(raw)
		below := ""
		if i+1 < len(all) {
			below = p.body(all[i+1])
		}
		for rest := whole; rest.Start < rest.End && (p.err == nil || len(pieces) == 0); {
			if opening == "" {
				opening, open = p.text(rest), enclosure{}
			}
			length, ended := sentenceEnd(p.text(rest), below, opening, &open)
			pieces = append(pieces, piece{line: line{Start: rest.Start, End: rest.Start + length}, of: whole, ended: ended})
			rest, _ = p.trimmed(line{Start: rest.Start + length, End: rest.End})
			if ended {
				opening = ""
			}
			p.count(1)
		}
	}
	return pieces
}

// value is a sentence's words with one space between them, however it is wrapped.
func (p *parser) value(pieces []piece) string {
	if text := p.text(pieces[0].line); len(pieces) == 1 && !strings.Contains(text, "  ") && !strings.Contains(text, "\t") && textcode.IsASCII(text) {
		return text
	}
	var value strings.Builder
	for _, each := range pieces {
		for word := range strings.FieldsFuncSeq(p.text(each.line), func(r rune) bool { return r == ' ' || r == '\t' }) {
			last, _ := utf8.DecodeLastRuneInString(value.String())
			first, _ := utf8.DecodeRuneInString(word)
			if value.Len() > 0 && !content.IsUnspaced(last) && !content.IsUnspaced(first) {
				value.WriteByte(' ')
			}
			value.WriteString(word)
		}
	}
	return value.String()
}

// closers may follow the punctuation that ends a sentence.
const closers = `"')]*_”’»“」』）】`

func isTerminal(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '.' || r == '!' || r == '?'
	}
	const greekQuestionMark, tibetanShad = '\u037e', '།'
	return r == greekQuestionMark || r == tibetanShad || r == '…' || unicode.Is(unicode.Sentence_Terminal, r)
}

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, closers))
	return isTerminal(last)
}

// sentenceEnd returns the length of the first sentence in the rest of a line, and whether it ends on that line.
// Below is the next line, and opening is the text from the sentence's start.
func sentenceEnd(text, below, opening string, open *enclosure) (length int, ended bool) {
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !isTerminal(r) {
			open.read(r)
			at += size + protected(text[at:])
			continue
		}
		rest := strings.TrimLeftFunc(text[at:], func(next rune) bool {
			// This mark closes a quotation in German, but opens one in Chinese.
			return isTerminal(next) || strings.ContainsRune(closers, next) && (next != '“' || r == '.')
		})
		marks := text[at : len(text)-len(rest)]
		for _, closer := range marks {
			open.read(closer)
		}
		rest = afterFootnote(rest)
		end := len(text) - len(rest)
		isLast := rest == "" && below == ""
		if isLast || !open.holds(r) && !runsOn(marks, cmp.Or(strings.TrimLeft(rest, " \t"), below)) && endsHere(r, text[:at], rest, below, opening) {
			return end, true
		}
		at = end
	}
	return len(text), false
}

// protected is the length, after its first byte, of the code span or link text that starts a text. No sentence ends in those.
func protected(text string) int {
	const longest = 300
	closing := text[0]
	if closing == '[' {
		closing = ']'
	} else if closing != '`' {
		return 0
	}
	return strings.IndexByte(text[1:min(len(text), longest)], closing) + 1
}

// afterFootnote skips the footnotes and citations that start a text.
func afterFootnote(text string) string {
	for strings.HasPrefix(text, "[") {
		note := text[:protected(text)+1]
		if !strings.HasPrefix(note, "[^") && (len(note) < len("[1]") || strings.Trim(note, "[]0123456789,") != "") {
			break
		}
		text = text[len(note):]
	}
	return text
}

// endsHere judges one mark, by the text before it and the text after it and its closers.
func endsHere(mark rune, before, after, below, opening string) bool {
	if mark >= utf8.RuneSelf && mark != '…' && mark != '．' {
		return true
	}
	next := strings.TrimLeft(after, " \t"+noBreakSpace)
	if after == "" {
		next = below
	} else if first, _ := utf8.DecodeRuneInString(after); next == after {
		return content.IsUnspaced(first) && !unicode.IsDigit(first)
	}
	if next == "" {
		return true
	}
	// A name such as iPhone may start a sentence.
	if word := firstWord(next); after != "" && startsLower(next) && !startsLower(opening) && (len(word) < 2 || !unicode.IsUpper(rune(word[1])) || word[0] >= utf8.RuneSelf) {
		return false
	}
	return mark != '.' || !isOrdinal(before) && !isAbbreviation(lastWord(before), firstWord(next), firstWord(opening))
}

const noBreakSpace = "\u00a0"

// maxWord bounds the search for a word's end.
const maxWord = 40

func lastWord(text string) string {
	text = strings.ReplaceAll(text[max(0, len(text)-maxWord):], noBreakSpace, " ")
	return strings.TrimLeft(text[strings.LastIndexAny(text, " \t")+1:], `("'[*_`)
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text[:min(len(text), maxWord)], " ")
	return word
}

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

func startsUpper(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, `"'*_(“`))
	return unicode.IsUpper(first)
}

// starters are words that hardly ever have a capital inside a sentence.
const starters = " The This That These Those It Its We They He She I You There In On But However Then A An Our "

func listed(list, item string) bool { return item != "" && strings.Contains(list, " "+item+" ") }

// isAbbreviation reports whether the full stop after a word may leave the sentence open. When in doubt
// it says yes: a sentence that is too long causes a conflict, and one that is too short a wrong merge.
func isAbbreviation(word, next, opening string) bool {
	const (
		abbreviations = " mr mrs ms dr prof st mt jr sr gen gov sen rev hon capt lt col sgt vs cf etc al approx ca est inc ltd co corp bros dept univ ave rd " +
			"fig eq ref vol ch sec pp incl excl resp jan feb apr aug sep sept oct nov dec bzw ggf inkl zzgl vgl usw evtl mio mrd hr fr nr abs mme mlle sra dra тыс млн млрд руб ул им см стр "
		beforeNumbers = " no nos art mar jun jul min max avg tel ext op para pt ver "
		months        = " Januar Februar März Mai Juni Juli Oktober Dezember Quartal Jahrhundert "
	)
	if listed(starters, next) || next == opening && word != opening[:max(len(opening)-1, 0)] {
		return false
	}
	first, size := utf8.DecodeRuneInString(word)
	if !unicode.IsLetter(first) {
		return unicode.IsDigit(first) && listed(months, strings.TrimRight(next, ".,"))
	}
	hasCase := unicode.IsUpper(first) || unicode.IsLower(first)
	dotted := len(word) <= len("U.S.A") && strings.Contains(word, ".") && !strings.ContainsAny(word, "0123456789") && len(word)-strings.LastIndexByte(word, '.') <= 3 && word[size] == '.'
	lower := strings.ToLower(word)
	mayName := listed(beforeNumbers, lower) || unicode.IsUpper(first) && len(word) <= len("Sect")
	return size == len(word) && hasCase || dotted || lower == "ph.d" || listed(abbreviations, lower) || mayName && strings.IndexAny(next, "0123456789$€£") == 0
}

// isOrdinal reports whether a text ends in a German article and a number, as in "im 2. Halbjahr".
func isOrdinal(text string) bool {
	number := lastWord(text)
	if number == "" || len(number) > len("100") || strings.Trim(number, "0123456789") != "" {
		return false
	}
	article := strings.ToLower(lastWord(strings.TrimRight(strings.TrimSuffix(text, number), " ")))
	return article != "" && strings.Contains(" im am zum zur vom beim der die das den dem des ", " "+article+" ")
}

// SentenceStarts returns the offset of each sentence of a text but the first. A line break always ends a sentence.
func SentenceStarts(text string) (starts []int) {
	for at, lineEnd := 0, -1; ; {
		if at > lineEnd {
			line, _, _ := strings.Cut(text[at:], "\n")
			lineEnd = at + len(line)
		}
		length, _ := sentenceEnd(text[at:lineEnd], "", text[at:lineEnd], &enclosure{})
		rest := strings.TrimLeft(text[at+length:], " \t\n"+noBreakSpace)
		if rest == "" {
			return starts
		}
		at = len(text) - len(rest)
		if length > 0 {
			starts = append(starts, at)
		}
	}
}
