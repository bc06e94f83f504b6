// Package rtf reads Rich Text Format.
package rtf

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
)

const (
	maxDepth         = 500
	maxFontNameBytes = 64
	// symbolPage is Windows' number for fonts that have an encoding of their own.
	symbolPage = 42
)

type reader struct {
	scanner
	w        *document.Writer
	metadata artifact.Metadata
	err      error
	depth    int

	codePage, defaultFont int
	fontPages             map[int]int
	fontNames             map[int]string
	commentAuthor         string

	flow *document.Flow
	row  rowDefinition
	// pendingBytes and pendingUnits hold text that is not decoded yet, since one character may take
	// several bytes or two \u escapes.
	pendingBytes []byte
	pendingUnits []uint16
	// fallback counts the characters still to skip after a \u.
	fallback int
}

// state is what a group inherits, and what its end restores.
type state struct {
	font, fallbackLength     int
	inTable, deleted, raised bool
}

// rowDefinition counts a row's cells as they are defined, and notes those merged with the one above.
type rowDefinition struct {
	cells     int
	continued []int
}

// Extract writes the document as it reads with every tracked change accepted.
func Extract(file io.Reader, w *document.Writer) (artifact.Metadata, error) {
	r := &reader{
		scanner: scanner{bufio.NewReaderSize(file, 64<<10)}, w: w, metadata: artifact.Metadata{Format: "rtf"},
		codePage: codepage.Western, fontPages: map[int]int{}, fontNames: map[int]string{},
	}
	for t := r.next(); t.kind != endOfFile; t = r.next() {
		if t.kind == groupStart {
			r.story(state{fallbackLength: 1, font: -1})
			break
		}
	}
	return r.metadata, r.err
}

// story reads the rest of a group as a separate flow of paragraphs, such as a footnote.
func (r *reader) story(s state) {
	outerFlow := r.flow
	outerRow := r.row
	r.flow = r.w.Flow()
	s.inTable = false
	r.group(s)
	r.flow.Close()
	r.flow = outerFlow
	r.row = outerRow
}

// group reads up to the brace that ends the current group.
func (r *reader) group(s state) {
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > maxDepth {
		r.err = fmt.Errorf("groups are nested more than %d deep", maxDepth)
	}
	for optional := false; r.err == nil; {
		t := r.next()
		if r.character(t, s) {
			continue
		}
		r.flush(s)
		switch t.kind {
		case endOfFile:
			r.err = document.ErrCutOff
		case groupStart:
			r.group(s)
		case groupEnd:
			return
		default:
			if r.destination(t.word, s, optional) {
				return
			}
			optional = t.word == "*"
			r.control(t, &s)
		}
	}
}

// character consumes a token if it is text, a \u escape or that escape's fallback, and reports
// whether it did.
func (r *reader) character(t token, s state) bool {
	switch {
	case t.kind == controlWord && t.word == "u":
		if len(r.pendingBytes) > 0 {
			r.flush(s)
		}
		r.pendingUnits = append(r.pendingUnits, uint16(t.value))
		r.fallback = s.fallbackLength
	case t.kind != textByte && (t.kind != controlWord || r.fallback <= 0):
		r.fallback = 0
		return false
	case r.fallback > 0:
		r.fallback--
	default:
		if len(r.pendingUnits) > 0 {
			r.flush(s)
		}
		r.pendingBytes = append(r.pendingBytes, byte(t.value))
	}
	return true
}

func (r *reader) flush(s state) {
	// Word may put the halves of a surrogate pair in separate groups.
	units := r.pendingUnits
	held := 0
	if last := len(units) - 1; last >= 0 && units[last]&0xfc00 == 0xd800 {
		held = 1
	}
	if len(units) > held {
		r.text(string(utf16.Decode(units[:len(units)-held])), s)
		r.pendingUnits = slices.Delete(units, 0, len(units)-held)
	}
	if len(r.pendingBytes) > 0 {
		r.text(r.decode(r.pendingBytes, s.font), s)
		r.pendingBytes = r.pendingBytes[:0]
	}
}

func (r *reader) decode(text []byte, font int) string {
	if font < 0 {
		font = r.defaultFont
	}
	if r.fontPages[font] == symbolPage {
		// The font's name may be preceded by its classification in hex.
		name := strings.TrimLeft(strings.TrimRight(r.fontNames[font], "; "), "0123456789abcdef ")
		symbols := make([]rune, len(text))
		for i, c := range text {
			symbols[i] = codepage.Symbol(name, rune(c))
		}
		return string(symbols)
	}
	if !slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf }) {
		return string(text)
	}
	return codepage.Decode(cmp.Or(r.fontPages[font], r.codePage), text)
}

func (r *reader) text(text string, s state) {
	if !s.deleted {
		r.flow.Raised = s.raised
		r.flow.Text(text)
	}
}

func (r *reader) control(t token, s *state) {
	switch t.word {
	case "f":
		s.font = t.value
	case "plain":
		s.font = -1
		s.deleted = false
		s.raised = false
	case "super", "sub", "nosupersub":
		s.raised = t.word == "super" && t.value != 0
	case "deleted":
		s.deleted = t.value != 0
	case "uc":
		s.fallbackLength = t.value
	case "pard":
		s.inTable = false
	case "intbl":
		s.inTable = true
	case "par", "sect", "page", "column":
		if !s.deleted {
			r.flow.EndParagraph(s.inTable)
		}
	case "cell":
		r.flow.EndCell()
	case "nestcell":
		r.flow.EndInnerCell()
	case "row":
		r.flow.EndRow(r.row.continued)
	case "trowd":
		r.row = rowDefinition{}
	case "clvmrg":
		r.row.continued = append(r.row.continued, r.row.cells)
	case "cellx":
		r.row.cells++
	case "deff":
		r.defaultFont = t.value
	case "ansicpg":
		r.codePage = t.value
	case "mac", "pc", "pca":
		r.codePage = map[string]int{"mac": 10000, "pc": 437, "pca": 850}[t.word]
	case "nofpages":
		r.metadata.Pages = max(t.value, 0)
	default:
		r.text(specialCharacter(t.word), *s)
	}
}

func specialCharacter(word string) string {
	switch word {
	case "line":
		return "\n"
	case "tab", "~", "emspace", "enspace", "qmspace":
		return " "
	case "_":
		return "-"
	case "emdash":
		return "—"
	case "endash":
		return "–"
	case "bullet":
		return "•"
	case "lquote":
		return "‘"
	case "rquote":
		return "’"
	case "ldblquote":
		return "“"
	case "rdblquote":
		return "”"
	case "zwj":
		return "\u200d"
	case "zwnj":
		return "\u200c"
	}
	return ""
}
