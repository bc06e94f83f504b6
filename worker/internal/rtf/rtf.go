// Package rtf reads Rich Text Format.
package rtf

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
)

const maxDepth = 500

type reader struct {
	scanner
	w        *document.Writer
	metadata artifact.Metadata
	err      error
	depth    int

	codePage, defaultFont int
	fontPages             map[int]int
	commentAuthor         string

	flow *document.Flow
	row  rowDefinition
	// pending holds text not yet decoded: a character may be several bytes, or two \u escapes.
	pendingBytes []byte
	pendingUnits []uint16
	// fallback counts the characters still to skip after a \u.
	fallback int
}

// state is what a group inherits, and what its end restores.
type state struct {
	font, fallbackLength int
	inTable, deleted     bool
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
		codePage: codepage.Western, fontPages: map[int]int{},
	}
	for t := r.next(); t.kind != endOfFile; t = r.next() {
		if t.kind == groupStart {
			r.story(state{fallbackLength: 1, font: -1})
			break
		}
	}
	return r.metadata, r.err
}

// story reads the rest of a group as paragraphs of their own.
func (r *reader) story(s state) {
	outerFlow, outerRow := r.flow, r.row
	r.flow, s.inTable = r.w.Flow(), false
	r.group(s)
	r.flow.Close()
	r.flow, r.row = outerFlow, outerRow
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

// character takes a token that is, or stands in for, text.
func (r *reader) character(t token, s state) bool {
	switch {
	case t.kind == controlWord && t.word == "u":
		if len(r.pendingBytes) > 0 {
			r.flush(s)
		}
		r.pendingUnits, r.fallback = append(r.pendingUnits, uint16(t.value)), s.fallbackLength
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
	units, held := r.pendingUnits, 0
	if last := len(units) - 1; last >= 0 && units[last]&0xfc00 == 0xd800 {
		held = 1
	}
	if len(units) > held {
		r.text(string(utf16.Decode(units[:len(units)-held])), s)
		r.pendingUnits = slices.Delete(units, 0, len(units)-held)
	}
	if slices.ContainsFunc(r.pendingBytes, func(c byte) bool { return c >= utf8.RuneSelf }) {
		font := s.font
		if font < 0 {
			font = r.defaultFont
		}
		r.text(codepage.Decode(cmp.Or(r.fontPages[font], r.codePage), r.pendingBytes), s)
	} else {
		r.text(string(r.pendingBytes), s)
	}
	r.pendingBytes = r.pendingBytes[:0]
}

func (r *reader) text(text string, s state) {
	if !s.deleted {
		r.flow.Text(text)
	}
}

func (r *reader) control(t token, s *state) {
	switch t.word {
	case "f":
		s.font = t.value
	case "plain":
		s.font, s.deleted = -1, false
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
	case "nestcell":
		return " | "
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
