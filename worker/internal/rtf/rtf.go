// Package rtf reads Rich Text Format.
package rtf

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"unicode/utf16"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/html"
	"bothy.example/bothy/worker/internal/ole"
)

const (
	maxDepth         = 500
	maxFontNameBytes = 64
	// symbolPage is Windows' number for fonts that have an encoding of their own.
	symbolPage = 42
	// noFont is the number of no font in a file's table, so its text is in the file's code page.
	noFont = 1 << 30
)

type reader struct {
	scanner
	w        *document.Writer
	metadata artifact.Metadata
	err      error
	depth    int

	codePage, defaultFont int
	fontPages             map[int]int
	fonts                 map[int]codepage.Font
	commentAuthor         string
	editors               []string
	objects               []object
	fieldSymbol           string
	// unmarked is set while struck and hidden text gets no marks.
	unmarked bool
	// page collects the HTML of a mail that Outlook has wrapped in RTF, as [MS-OXRTFEX] specifies.
	page *bytes.Buffer

	flow *document.Flow
	row  document.Row
	// pendingBytes and pendingUnits hold text that is not decoded yet, since one character may take
	// several bytes or two \u escapes.
	pendingBytes []byte
	pendingUnits []uint16
	// fallback counts the characters still to skip after a \u.
	fallback int
}

// state is what a group inherits, and what its end restores.
type state struct {
	document.Style
	font, fallbackLength       int
	inTable, inserted, deleted bool
	insertedBy, deletedBy      int
	// notInPage is set for text that is there only for readers that do not unwrap HTML.
	notInPage bool
}

// Extract writes the document as it reads with every tracked change accepted.
func Extract(file io.Reader, w *document.Writer, embedded document.Embedded) (artifact.Metadata, error) {
	r := &reader{
		scanner: scanner{source: bufio.NewReaderSize(file, 64<<10)}, w: w, metadata: artifact.Metadata{Format: "rtf"},
		codePage: codepage.Western, fontPages: map[int]int{}, fonts: map[int]codepage.Font{},
	}
	for t := r.next(); t.kind != endOfFile; t = r.next() {
		if t.kind == groupStart {
			r.story(state{fallbackLength: 1, font: -1})
			break
		}
	}
	if r.page != nil && r.err == nil {
		_, r.err = html.ExtractUTF8(r.page.Bytes(), w)
	}
	for _, each := range r.objects {
		embedded(each.name, each.content)
	}
	return r.metadata, r.err
}

// story reads the rest of a group as a separate flow of paragraphs, such as a footnote.
func (r *reader) story(s state) {
	outerFlow := r.flow
	outerRow := r.row
	r.flow = r.w.Flow()
	s.inTable, s.Shift = false, document.Level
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
		r.text(r.decode(r.pendingBytes, s), s)
		r.pendingBytes = r.pendingBytes[:0]
	}
}

func (r *reader) fontOf(s state) int {
	if s.font < 0 {
		return r.defaultFont
	}
	return s.font
}

func (r *reader) decode(text []byte, s state) string {
	if textcode.IsASCII(text) {
		return string(text)
	}
	if r.fontPages[r.fontOf(s)] == symbolPage || r.fonts[r.fontOf(s)] != "" {
		return ole.Bytes(text).Text(false) // The font gives these codes their meaning.
	}
	return r.w.Decode(codepage.Numbered(cmp.Or(r.fontPages[r.fontOf(s)], r.codePage)), text)
}

func (r *reader) text(text string, s state) {
	s.Font = r.fonts[r.fontOf(s)]
	r.decoded(text, s)
}

// decoded writes text whose characters are those that are shown, unless the state has a Font.
func (r *reader) decoded(text string, s state) {
	if text == "" {
		return
	}
	r.noteChanges(s)
	if r.unmarked {
		s.Struck, s.Hidden = false, false
	}
	switch {
	case r.page != nil && !s.notInPage:
		r.page.WriteString(text)
	case r.page == nil && !s.deleted:
		r.flow.Style = s.Style
		r.flow.Text(text)
	}
}

func (r *reader) noteChanges(s state) {
	if s.inserted {
		r.noteChange(s.insertedBy)
	}
	if s.deleted {
		r.noteChange(s.deletedBy)
	}
}

func (r *reader) noteChange(editor int) {
	name := ""
	if 0 <= editor && editor < len(r.editors) {
		name = r.editors[editor]
	}
	r.w.TrackedChange(name)
}
