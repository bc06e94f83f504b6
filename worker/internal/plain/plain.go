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
	source := bufio.NewReaderSize(textcode.NewReader(file), bufferBytes)
	lineEnd := byte('\n')
	if start, _ := source.Peek(bufferBytes); bytes.Count(start, []byte("\r")) > 1 && !bytes.Contains(start, []byte("\n")) {
		lineEnd = '\r' // Excel for the Mac still saves such files.
	}
	w.Paragraph()
	for !w.Full() {
		line, err := readLine(source, lineEnd, w.Room())
		if err != nil && !errors.Is(err, io.EOF) {
			return metadata, fmt.Errorf("%w: %w", document.ErrMachine, err)
		}
		if len(line) == 0 {
			break
		}
		text, certain := textcode.DecodeLines(bytes.TrimRight(line, "\r\n"))
		if !certain {
			w.Doubt(textcode.Guess)
		}
		w.Copy(string(text))
	}
	return metadata, nil
}

// readLine stops soon after a line has passed the limit, but not inside a character, which would
// make the line look like another encoding.
func readLine(source *bufio.Reader, end byte, limit int64) (line []byte, err error) {
	for int64(len(line)) <= limit {
		part, err := source.ReadSlice(end)
		line = append(line, part...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
	ahead, _ := source.Peek(utf8.UTFMax - 1) // An error comes again with the next read.
	for len(ahead) > 0 && !utf8.RuneStart(ahead[0]) {
		line, ahead = append(line, ahead[0]), ahead[1:]
		_, _ = source.Discard(1) // It is in the buffer.
	}
	return line, nil
}
