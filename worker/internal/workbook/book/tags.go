package book

import (
	"fmt"
	"html"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// tags reads the XML of cells and shared texts. Those are nearly all of a large workbook, and encoding/xml takes ten times as long.
type tags struct {
	source string
	// start is where the current tag begins, and end where it ends.
	start, end       int
	name, attributes string
	closes, isEmpty  bool
	damaged          bool
}

// next moves to the following tag, and reports whether there is one. Names lose their prefixes.
func (t *tags) next() bool {
	at := strings.IndexByte(t.source[t.end:], '<')
	if at < 0 {
		return false
	}
	t.start = t.end + at
	nameEnd, quote := 0, byte(0)
	for i := t.start + 1; i < len(t.source); i++ {
		switch c := t.source[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c <= ' ' && nameEnd == 0:
			nameEnd = i
		case c == '>':
			t.end = i + 1
			t.split(nameEnd)
			return true
		}
	}
	t.damaged, t.end = true, len(t.source)
	return false
}

func (t *tags) split(nameEnd int) {
	end := t.end - 1
	t.closes, t.isEmpty = t.source[t.start+1] == '/', t.source[end-1] == '/'
	if t.isEmpty {
		end--
	}
	if nameEnd == 0 {
		nameEnd = end
	}
	t.name, t.attributes = t.source[t.start+1:nameEnd], t.source[nameEnd:end]
	t.name = t.name[strings.LastIndexAny(t.name, "/:")+1:]
}

// content returns all that is inside the current element, and moves to its end.
func (t *tags) content() string {
	if t.isEmpty {
		return ""
	}
	from := t.end
	for depth := 1; t.next(); {
		if t.closes {
			depth--
		} else if !t.isEmpty {
			depth++
		}
		if depth == 0 {
			return t.source[from:t.start]
		}
	}
	t.damaged = true
	return ""
}

// child moves to the next child of the element that is being read, and reports false at that element's end.
func (t *tags) child() bool {
	if !t.next() {
		t.damaged = true
		return false
	}
	return !t.closes
}

// attributesIn yields names and values as they are written.
func attributesIn(text string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for {
			name, rest, _ := strings.Cut(text, "=")
			if rest = strings.TrimLeft(rest, " \t\r\n"); rest == "" {
				return
			}
			var value string
			value, text, _ = strings.Cut(rest[1:], rest[:1])
			if !yield(strings.TrimSpace(name), value) {
				return
			}
		}
	}
}

func attribute(name, writtenValue string) string {
	return " " + name + `="` + strings.ReplaceAll(writtenValue, `"`, "&quot;") + `"`
}

// decodeMarkup returns the text that XML stands for.
func decodeMarkup(written string) string {
	return html.UnescapeString(strings.ReplaceAll(written, "\r\n", "\n"))
}

var escapedUnits = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)

// decodeText resolves the escapes that workbooks have for characters which XML forbids, and gives line ends one form.
func decodeText(text string) string {
	if strings.Contains(text, "_x") {
		text = escapedUnits.ReplaceAllStringFunc(text, func(escapes string) string {
			var units []uint16
			for ; escapes != ""; escapes = escapes[len("_x0000_"):] {
				unit, _ := strconv.ParseUint(escapes[2:6], 16, 16) // The pattern allows only digits.
				units = append(units, uint16(unit))
			}
			return string(utf16.Decode(units))
		})
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// encodeText is the reverse of decodeText.
func encodeText(text string) string {
	text = escapedUnits.ReplaceAllStringFunc(text, func(escapes string) string { return strings.ReplaceAll(escapes, "_x", "_x005F_x") })
	var out strings.Builder
	for _, r := range text {
		if r < ' ' && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF {
			fmt.Fprintf(&out, "_x%04X_", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func appendEscaped(out []byte, text string) []byte {
	for i := range len(text) {
		switch c := text[i]; c {
		case '&':
			out = append(out, "&amp;"...)
		case '<':
			out = append(out, "&lt;"...)
		case '>':
			out = append(out, "&gt;"...)
		default:
			out = append(out, c)
		}
	}
	return out
}
