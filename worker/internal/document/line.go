package document

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"bothy.example/bothy/worker/internal/codepage"
)

const (
	strikeMark  = "~~"
	hiddenStart = "[hidden: "
	hiddenEnd   = "]"
)

// Line joins runs of text, and spells out the formatting that changes their meaning.
type Line struct {
	// Style is the style of the text that follows.
	Style Style
	text  []byte
	// written is the style of the last visible text, whose marks are still open.
	written Style
}

// Styled returns one run of text with its marks.
func Styled(style Style, text string) string {
	if style == (Style{}) {
		return text
	}
	line := Line{Style: style}
	line.Add(text)
	return line.Take()
}

// Len is the line's size so far.
func (l *Line) Len() int { return len(l.text) }

// Add continues the line.
func (l *Line) Add(text string) {
	if l.Style == (Style{}) && l.written == (Style{}) {
		l.text = append(l.text, text...)
		return
	}
	for part := range strings.Lines(l.Style.decode(text)) {
		visible := strings.TrimLeftFunc(part, isBlank)
		l.text = append(l.text, part[:len(part)-len(visible)]...)
		if visible != "" {
			l.restyle(visible)
			l.text = append(l.text, visible...)
		}
		if strings.HasSuffix(part, "\n") {
			l.closeMarks() // A search shows one line, so each line has marks of its own.
		}
	}
}

// Take returns the line and empties it.
func (l *Line) Take() string {
	l.closeMarks()
	text := string(l.text)
	l.text = l.text[:0]
	return text
}

func (s Style) decode(text string) string {
	if s.Font == "" && s.SymbolFont == "" {
		return text
	}
	return strings.Map(func(code rune) rune {
		if s.SymbolFont != "" && codepage.IsSymbolCode(code) {
			return s.SymbolFont.Shows(code)
		}
		return s.Font.Shows(code)
	}, text)
}

// restyle writes what belongs between the line so far and the visible text that comes next.
func (l *Line) restyle(next string) {
	if l.Style.Hidden != l.written.Hidden {
		l.closeMarks()
		if l.Style.Hidden {
			l.text = append(l.text, hiddenStart...)
		}
	}
	switch {
	case l.written.Struck && !l.Style.Struck:
		l.close(strikeMark)
	case l.Style.Struck && !l.written.Struck:
		l.text = append(l.text, strikeMark...)
	}
	// Otherwise 10 to the power 6 would read as 106, and 1,200 with footnote 3 as 1,2003.
	if l.Style.Shift != l.written.Shift && joinsNumber(l.text, next, l.Style.Shift != Level) {
		l.text = append(l.text, "_ ^"[l.Style.Shift-Lowered])
	}
	l.written = l.Style
}

func (l *Line) closeMarks() {
	if l.written.Struck {
		l.close(strikeMark)
	}
	if l.written.Hidden {
		l.close(hiddenEnd)
	}
	l.written = Style{}
}

// close puts a mark directly after the last visible character.
func (l *Line) close(mark string) {
	l.text = slices.Insert(l.text, len(bytes.TrimRightFunc(l.text, isBlank)), []byte(mark)...)
}

// joinsNumber reports whether next would read as more of the number that ends line. Shifted text
// would also do so after a full stop or a comma, or with a sign.
func joinsNumber(line []byte, next string, shifted bool) bool {
	if shifted && (bytes.HasSuffix(line, []byte(".")) || bytes.HasSuffix(line, []byte(","))) {
		line = line[:len(line)-1]
	}
	if len(line) == 0 || !isDigit(line[len(line)-1]) {
		return false
	}
	return isDigit(next[0]) || shifted && strings.IndexAny(next, "+-−–") == 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isBlank(r rune) bool { return unicode.IsSpace(r) || isInvisible(r) }
