// Package lines is the adapter for files whose only structure is their lines.
package lines

import (
	"strings"

	"bothy.example/bothy/internal/content"
)

// Line is the offsets of a line, without its line end.
type Line struct{ Start, End int }

// Ending returns the line end of a text's first line, or "\n" if it has none.
func Ending(text string) string {
	at := strings.IndexByte(text, '\n')
	switch {
	case at > 0 && text[at-1] == '\r':
		return "\r\n"
	case at < 0 && strings.Contains(text, "\r"):
		return "\r"
	}
	return "\n"
}

// Split finds the lines of a text. A CR alone ends a line only in a text that has no LF.
func Split(text string) ([]Line, error) {
	ending := Ending(text)
	last := ending[len(ending)-1:]
	count := strings.Count(text, last) + 1
	if count > content.MaxUnits {
		return nil, content.ErrTooComplex
	}
	found := make([]Line, 0, count)
	for start := 0; start < len(text); {
		line, _, _ := strings.Cut(text[start:], last)
		found = append(found, Line{start, start + len(strings.TrimSuffix(line, "\r"))})
		start += len(line) + 1
	}
	return found, nil
}

// Parse makes each line a unit of a kind. Blank lines between records are only layout.
func Parse(text string, kind content.Kind) (*content.Unit, error) {
	all, err := Split(text)
	if err != nil {
		return nil, err
	}
	children := make([]content.Span, 0, len(all))
	for _, line := range all {
		if value := text[line.Start:line.End]; kind != content.Record || value != "" {
			children = append(children, content.Span{Start: line.Start, Unit: content.Leaf(kind, value, value)})
		}
	}
	return content.Container(content.Unit{Kind: content.Document, Joint: Ending(text)}, text, 0, len(text), children).Unit, nil
}
