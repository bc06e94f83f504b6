package document

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"
)

// Writer turns a reader's runs, breaks and cells into clean lines. Past a limit
// it drops what it is given; a reader with much left to do asks Full and stops.
type Writer struct {
	out      *bufio.Writer
	limits   Limits
	deadline time.Time

	draft
	// asides wait for the end of the line that they interrupted.
	asides     []string
	asideBytes int
	margins    map[string]bool
	record     *strings.Builder
	embedded   bool

	size     int64
	hasText  bool
	full     bool
	omission string
}

// draft is the line being written.
type draft struct {
	line     []byte
	prefix   string
	baseline Baseline
	// flat is set in a table cell or the like, where a break is only a space.
	flat bool
	// aside, if set, takes the finished lines.
	aside *[]string
}

// NewWriter starts the clock of limits.Time.
func NewWriter(out io.Writer, limits Limits) *Writer {
	return &Writer{
		out: bufio.NewWriterSize(out, 64<<10), limits: limits, deadline: time.Now().Add(limits.Time),
		margins: map[string]bool{},
	}
}

// Text continues the current line. Any white space in it is one space.
func (w *Writer) Text(text string) {
	if w.full {
		return
	}
	w.line = w.baseline.Append(w.line, text)
	if int64(len(w.line)+w.asideBytes) > w.limits.Bytes {
		w.flat, w.aside = false, nil
		w.Break()
		w.cutAtSize()
	}
}

// Raise says whether the text that follows is superscript.
func (w *Writer) Raise(raised bool) { w.baseline.Raised = raised }

// Prefix opens the current line, if it gets any text, with indentation and a list marker.
func (w *Writer) Prefix(indent int, marker string) {
	if marker = Clean(marker); marker != "" {
		marker += " "
	}
	if w.flat {
		w.Text(" " + marker)
		return
	}
	w.prefix = strings.Repeat(" ", min(max(indent, 0), 64)) + marker
}

// Break ends the current line. Empty lines are never written.
func (w *Writer) Break() {
	if w.flat {
		w.line = append(w.line, ' ')
		return
	}
	if line := Clean(string(w.line)); line != "" {
		line, w.prefix = w.prefix+line, ""
		if w.aside != nil {
			*w.aside, w.asideBytes = append(*w.aside, line), w.asideBytes+len(line)
		} else {
			w.writeText(line)
		}
	}
	if w.line = w.line[:0]; w.aside != nil {
		*w.aside, w.asides = append(*w.aside, w.asides...), w.asides[:0]
		return
	}
	for _, aside := range w.asides {
		w.writeText(aside)
	}
	w.asides, w.asideBytes = w.asides[:0], 0
}

// Paragraph ends the current line and forgets a prefix that found no text.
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

// Capture returns, as one clean line, what write would have written.
func (w *Writer) Capture(write func()) string {
	outer := w.draft
	w.draft = draft{flat: true}
	write()
	captured := Clean(string(w.line))
	w.draft = outer
	return captured
}

// Record lets write write as usual, and returns a copy of its lines.
func (w *Writer) Record(write func()) string {
	outer, record := w.record, &strings.Builder{}
	w.record = record
	write()
	w.Break()
	if w.record = outer; outer != nil {
		outer.WriteString(record.String())
	}
	return record.String()
}

// Aside puts what write writes after the current line, under "[label]", so that a
// footnote, comment or text box never splits the sentence or row that it is anchored in.
func (w *Writer) Aside(label string, write func()) {
	var lines []string
	outer, waiting := w.draft, w.asides
	w.draft, w.asides = draft{aside: &lines}, nil
	write()
	w.Break()
	if len(lines) > 0 {
		label = "[" + Clean(label) + "] "
		lines[0] = label + strings.TrimSpace(lines[0])
		w.asideBytes += len(label)
	}
	w.draft, w.asides = outer, append(waiting, lines...)
}

// Note is an Aside of one line.
func (w *Writer) Note(label, text string) { w.Aside(label, func() { w.Text(text) }) }

// Margin is a Note for a header or footer, which is written once however often it is repeated.
func (w *Writer) Margin(label, text string) {
	if text = Clean(text); !w.margins[text] {
		w.margins[text] = true
		w.Note(label, text)
	}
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
}

// Embed writes a document within this one, whose pages are not this one's.
func (w *Writer) Embed(write func()) {
	outer := w.embedded
	w.embedded = true
	write()
	w.Paragraph()
	w.embedded = outer
}
