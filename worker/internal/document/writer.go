package document

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"bothy.example/bothy/internal/artifact"
)

// Limits say where text is cut.
type Limits struct {
	Bytes int64
	Time  time.Duration
}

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
	line   []byte
	prefix string
	// flat is set in a table cell or the like, where a break is only a space.
	flat bool
	// aside is set while lines go to Writer.asides.
	aside bool
}

// Summary describes what was written.
type Summary struct {
	Size int64
	// HasText is false when there were only page markers.
	HasText bool
	// Omission says why the text is incomplete, if it is.
	Omission string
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
	w.line = append(w.line, text...)
	if int64(len(w.line)+w.asideBytes) > w.limits.Bytes {
		w.flat, w.aside = false, false
		w.Break()
		w.cutAtSize()
	}
}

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
		if w.aside {
			w.asides, w.asideBytes = append(w.asides, line), w.asideBytes+len(line)
		} else {
			w.writeText(line)
		}
	}
	if w.line = w.line[:0]; w.aside {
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
	outer, first := w.draft, len(w.asides)
	w.draft = draft{aside: true}
	write()
	w.Break()
	w.draft = outer
	if first < len(w.asides) {
		label = "[" + Clean(label) + "] "
		w.asides[first] = label + strings.TrimSpace(w.asides[first])
		w.asideBytes += len(label)
	}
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
	if w.embedded || w.flat || w.aside {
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

// Omit records that some of the document could not be read. The first reason is kept.
func (w *Writer) Omit(reason string) {
	if w.omission == "" {
		w.omission = reason
	}
}

// HasText reports whether anything but page markers has been written.
func (w *Writer) HasText() bool { return w.hasText }

// Full reports whether a limit has been reached.
func (w *Writer) Full() bool {
	if !w.full && time.Now().After(w.deadline) {
		w.full, w.omission = true, fmt.Sprintf("the text was cut after %s of parsing", w.limits.Time)
	}
	return w.full
}

// Close ends the text, with a last line that says so if it is incomplete.
func (w *Writer) Close() (Summary, error) {
	w.Break()
	if w.omission != "" {
		written, _ := fmt.Fprintf(w.out, "[truncated: %s]\n", Clean(w.omission))
		w.size += int64(written)
	}
	return Summary{Size: w.size, HasText: w.hasText, Omission: w.omission}, w.out.Flush()
}

func (w *Writer) writeText(line string) {
	if w.Full() {
		return
	}
	if strings.HasPrefix(line, "--- ") {
		// A line about to be cut could come to look like a marker too.
		if _, isMarker := artifact.PageNumber([]byte(line)); isMarker || w.size+int64(len(line)) >= w.limits.Bytes {
			line = `\` + line
		}
	}
	w.hasText = true
	if w.record != nil {
		w.record.WriteString(line + "\n")
	}
	if room := max(w.limits.Bytes-w.size-1, 0); int64(len(line)) > room {
		for room > 0 && !utf8.RuneStart(line[room]) {
			room--
		}
		w.write(line[:room])
		w.cutAtSize()
		return
	}
	w.write(line)
}

// write leaves errors to Close: the buffer remembers them.
func (w *Writer) write(line string) {
	if w.size+int64(len(line)) >= w.limits.Bytes {
		w.cutAtSize()
	}
	if w.full || line == "" {
		return
	}
	_, _ = w.out.WriteString(line)
	_ = w.out.WriteByte('\n')
	w.size += int64(len(line)) + 1
}

func (w *Writer) cutAtSize() {
	if !w.full {
		w.full, w.omission = true, "the text was cut at "+humanize.IBytes(uint64(w.limits.Bytes))
	}
}
