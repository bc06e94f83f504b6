package document

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/internal/artifact"
)

// Limits are the size and the time at which the text is cut off.
type Limits struct {
	Bytes int64
	Time  time.Duration
}

// Summary describes what was written.
type Summary struct {
	Size int64
	// HasText is false when there were only page markers.
	HasText bool
	// Omission says why the text is incomplete, if it is.
	Omission string
	// Reason is the omission, followed by every doubt about the text that is there.
	Reason string
}

// Omit records that some of the document could not be read. The first reason is kept.
func (w *Writer) Omit(reason string) {
	if w.omission == "" {
		w.omission = reason
	}
}

// NotRead writes a placeholder for an attachment or another part that cannot be read, and marks the
// text as incomplete.
func (w *Writer) NotRead(reason string) {
	w.Line("[not read] " + reason)
	w.Omit("a part is not read: " + reason)
}

// Remark writes a line of Bothy's own, which does not count as the document's text.
func (w *Writer) Remark(line string) {
	w.Break()
	hadText := w.hasText
	w.Line(line)
	w.hasText = hadText
}

// HasText reports whether anything but page markers has been written.
func (w *Writer) HasText() bool { return w.hasText }

// Room is how many more bytes of text can be written.
func (w *Writer) Room() int64 { return w.limits.Bytes - w.size }

// Copy writes a line of a plain text file with its spacing, even if it is empty.
func (w *Writer) Copy(line string) {
	// Search tools take a file with a NUL for binary, and a terminal overwrites a line at a carriage return.
	line = norm.NFC.String(strings.ReplaceAll(strings.ReplaceAll(line, "\x00", " "), "\r", " "))
	switch {
	case w.flat || w.aside != nil:
		w.Line(line)
	case strings.TrimSpace(line) == "":
		w.write(line)
	default:
		w.writeText(line)
	}
}

// Full reports whether a limit has been reached.
func (w *Writer) Full() bool {
	if !w.full && time.Now().After(w.deadline) {
		w.full = true
		w.omission = fmt.Sprintf("the text was cut after %s of parsing", w.limits.Time)
	}
	return w.full
}

// Close ends the text. If the text is incomplete, it adds a last line that says why.
func (w *Writer) Close() (Summary, error) {
	w.writeEditors()
	if w.omission != "" {
		written, _ := fmt.Fprintf(w.out, "[truncated: %s]\n", Clean(w.omission))
		w.size += int64(written)
	}
	var reasons []string
	if w.omission != "" {
		reasons = append(reasons, w.omission)
	}
	for _, d := range w.doubts {
		reasons = append(reasons, d.String())
	}
	return Summary{Size: w.size, HasText: w.hasText, Omission: w.omission, Reason: strings.Join(reasons, "; ")}, w.out.Flush()
}

func (w *Writer) writeText(line string) {
	if w.Full() {
		return
	}
	if strings.HasPrefix(line, "--- ") {
		// Escape text that looks like a page marker, or that could look like one once it is cut at
		// the limit.
		if _, isMarker := artifact.PageNumber([]byte(line)); isMarker || w.size+int64(len(line)) >= w.limits.Bytes {
			line = `\` + line
		}
	}
	w.hasText = true
	if strings.ContainsFunc(line, isUndecoded) {
		w.Undecoded()
	}
	if w.record != nil {
		w.record.WriteString(line + "\n")
	}
	if room := max(w.limits.Bytes-w.size-1, 0); int64(len(line)) > room {
		for room > 0 && !utf8.RuneStart(line[room]) {
			room--
		}
		if room > 0 {
			w.write(line[:room])
		}
		w.cutAtSize()
		return
	}
	w.write(line)
}

// write adds a line to the output. It ignores errors, since the buffer keeps them and Close returns
// them.
func (w *Writer) write(line string) {
	if w.size+int64(len(line)) >= w.limits.Bytes {
		w.cutAtSize()
	}
	if w.full {
		return
	}
	_, _ = w.out.WriteString(line)
	_ = w.out.WriteByte('\n')
	w.size += int64(len(line)) + 1
	w.lines++
}

func (w *Writer) cutAtSize() {
	if !w.full {
		w.full = true
		w.omission = "the text was cut at " + humanize.IBytes(uint64(w.limits.Bytes))
	}
}
