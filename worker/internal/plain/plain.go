// Package plain copies plain text, so that a file which a checkout has only as a pointer can still
// be searched there. Each line keeps its number and its spacing.
package plain

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/internal/textcode"
	"bothy.example/bothy/worker/internal/document"
)

const bufferBytes = 64 << 10

// Extract holds only one line at a time.
func Extract(file io.Reader, w *document.Writer) (artifact.Metadata, error) {
	metadata := artifact.Metadata{Format: artifact.PlainText}
	// Reading on a little past the limit lets the writer say that it cut the text.
	limited := &io.LimitedReader{R: textcode.NewReader(file), N: 2*w.Room() + bufferBytes}
	source := bufio.NewReaderSize(limited, bufferBytes)
	lineEnd := byte('\n')
	if start, _ := source.Peek(bufferBytes); bytes.Count(start, []byte("\r")) > 1 && !bytes.Contains(start, []byte("\n")) {
		lineEnd = '\r' // Excel for the Mac still saves such files.
	}
	w.Paragraph()
	for !w.Full() {
		line, err := source.ReadBytes(lineEnd)
		if err != nil && !errors.Is(err, io.EOF) {
			return metadata, fmt.Errorf("%w: %w", document.ErrMachine, err)
		}
		if len(line) == 0 {
			break
		}
		if err != nil && limited.N == 0 {
			line = withoutLastCharacter(line)
			w.Omit("the rest of the file is past the limit on text")
		}
		text, certain := textcode.DecodeLines(bytes.TrimRight(line, "\r\n"))
		if !certain {
			w.Doubt(textcode.Guess)
		}
		w.Copy(string(text))
	}
	return metadata, nil
}

// withoutLastCharacter drops a character that may be incomplete, and would make the line look like another encoding.
func withoutLastCharacter(line []byte) []byte {
	end := len(line) - 1
	for end > 0 && !utf8.RuneStart(line[end]) {
		end--
	}
	return line[:end]
}
