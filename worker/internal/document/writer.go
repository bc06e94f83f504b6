package document

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"
)

// Writer turns a reader's runs, breaks and cells into clean lines. Once a limit is reached it drops
// further text. A reader with much left to do should check Full and stop early.
type Writer struct {
	out      *bufio.Writer
	limits   Limits
	deadline time.Time

	draft
	// asides holds the lines of footnotes, comments and the like, until the line that refers to
	// them ends.
	asides     []string
	asideBytes int
	margins    map[string]bool
	record     *strings.Builder
	embedded   bool
	// editors are the authors of tracked changes.
	editors []string

	size     int64
	hasText  bool
	full     bool
	omission string

	doubts []*doubt
	// place names the current page, slide or sheet. A document without those is cited by its lines.
	place string
	lines int
}

// draft is the line being written.
type draft struct {
	line   Line
	prefix string
	// flat is set in a table cell or the like, where a line break becomes a space.
	flat bool
	// aside, if set, collects the finished lines instead of the output.
	aside *[]string
}

// NewWriter returns a writer to out. The time limit starts now.
func NewWriter(out io.Writer, limits Limits) *Writer {
	return &Writer{
		out: bufio.NewWriterSize(out, 64<<10), limits: limits, deadline: time.Now().Add(limits.Time),
		margins: map[string]bool{},
	}
}

// Text appends to the current line. Each run of white space becomes one space.
func (w *Writer) Text(text string) {
	if w.full {
		return
	}
	w.line.Add(text)
	if int64(w.line.Len()+w.asideBytes) > w.limits.Bytes {
		w.flat = false
		w.aside = nil
		w.Break()
		w.cutAtSize()
	}
}

// Style is the style of the text that follows.
func (w *Writer) Style() Style { return w.line.Style }

// SetStyle sets the style of the text that follows.
func (w *Writer) SetStyle(style Style) { w.line.Style = style }

// Styled calls write with a change of style.
func (w *Writer) Styled(change Format, write func()) {
	outer := w.line.Style
	w.line.Style = outer.With(change)
	write()
	w.line.Style = outer
}

// unstyled appends text that is not the document's own, or whose style is marked already.
func (w *Writer) unstyled(text string) {
	outer := w.line.Style
	w.line.Style = Style{}
	w.Text(text)
	w.line.Style = outer
}

// Prefix sets the indentation and list marker of the current line. They are written only if the
// line gets text.
func (w *Writer) Prefix(indent int, marker string) {
	marker = Clean(marker)
	if marker != "" {
		marker += " "
	}
	if w.flat {
		w.unstyled(" " + marker)
		return
	}
	w.prefix = strings.Repeat(" ", min(max(indent, 0), 64)) + marker
}

// Break ends the current line. Empty lines are never written.
func (w *Writer) Break() {
	if w.flat {
		w.line.Add(" ")
		return
	}
	line := Clean(w.line.Take())
	w.asides = withoutShownLinks(w.asides, line)
	if line != "" {
		line = w.prefix + line
		w.prefix = ""
		if w.aside != nil {
			*w.aside = append(*w.aside, line)
			w.asideBytes = w.asideBytes + len(line)
		} else {
			w.writeText(line)
		}
	}
	if w.aside != nil {
		*w.aside = append(*w.aside, w.asides...)
		w.asides = w.asides[:0]
		return
	}
	for _, aside := range w.asides {
		w.writeText(aside)
	}
	w.asides = w.asides[:0]
	w.asideBytes = 0
}

// Paragraph ends the current line, and drops a prefix that was not used.
func (w *Writer) Paragraph() {
	w.Break()
	w.prefix = ""
}

// Line writes text on a line of its own.
func (w *Writer) Line(text string) {
	w.Break()
	w.Text(text)
	w.Break()
}

// Lines writes plain text, keeping its line breaks and indentation.
func (w *Writer) Lines(text string) {
	w.Break()
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		body := strings.TrimLeft(line, " \t")
		indent := line[:len(line)-len(body)]
		w.Prefix(len(indent)+3*strings.Count(indent, "\t"), "")
		w.Text(body)
		w.Paragraph()
	}
}

// Capture calls write, and returns its text as one clean line instead of writing it.
func (w *Writer) Capture(write func()) string {
	outer := w.draft
	w.draft = draft{flat: true}
	w.line.Style = outer.line.Style
	write()
	captured := Clean(w.line.Take())
	w.draft = outer
	return captured
}

// Record calls write, whose text is written as usual, and returns a copy of those lines.
func (w *Writer) Record(write func()) string {
	outer := w.record
	record := &strings.Builder{}
	w.record = record
	write()
	w.Break()
	w.record = outer
	if outer != nil {
		outer.WriteString(record.String())
	}
	return record.String()
}

// Page opens a page of a PDF.
func (w *Writer) Page(number int) { w.marker(fmt.Sprintf("page %d", number)) }

// Slide opens a slide.
func (w *Writer) Slide(number int) { w.marker(fmt.Sprintf("slide %d", number)) }

// Sheet opens a sheet.
func (w *Writer) Sheet(number int, name string) {
	w.marker(fmt.Sprintf("sheet %d: %s", number, Clean(name)))
}

func (w *Writer) marker(name string) {
	if w.embedded || w.flat || w.aside != nil {
		w.Line("[" + name + "]")
		return
	}
	w.Paragraph()
	w.write("--- " + name + " ---")
	w.place, _, _ = strings.Cut(name, ":")
}

// Embed calls write for a nested document, such as an attachment. Its pages are marked in brackets,
// so that they do not count as pages of the outer document.
func (w *Writer) Embed(write func()) {
	embedded, editors, margins := w.embedded, w.editors, w.margins
	w.embedded, w.editors, w.margins = true, nil, map[string]bool{}
	write()
	w.writeEditors()
	w.embedded, w.editors, w.margins = embedded, editors, margins
}
