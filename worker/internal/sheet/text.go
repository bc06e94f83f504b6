package sheet

import (
	"cmp"

	"bothy.example/bothy/worker/internal/document"
)

// Text is what a cell holds as text.
type Text struct {
	Plain string
	// Runs, if there are any, hold the text in place of Plain.
	Runs []Run
}

// Run is part of a cell's text. If Font is nil, it has the cell's font.
type Run struct {
	Text string
	Font *document.Style
}

// In returns the text with its marks, as it looks in a cell that has the given font.
func (t Text) In(font document.Style) string {
	if t.Runs == nil {
		return document.Styled(font, t.Plain)
	}
	var line document.Line
	for _, run := range t.Runs {
		line.Style = *cmp.Or(run.Font, &font)
		line.Add(run.Text)
	}
	return line.Take()
}
