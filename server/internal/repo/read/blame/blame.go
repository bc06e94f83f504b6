// Package blame finds the version that wrote each piece of a file: each sentence, cell, value or,
// where there are none, each line. It follows the pieces back through the file's versions, and
// stops when it has found them all.
package blame

import (
	"bytes"
	"cmp"
	"slices"

	"bothy.example/bothy/internal/content/format"
)

// Origin is the version that wrote something.
type Origin struct {
	Version uint32
	// OrEarlier means that the version is the oldest whose content is kept.
	OrEarlier bool
}

// Trace is the blame of one text, while it is being worked out.
type Trace struct {
	pieces Pieces
	// text is the version that the trace has reached, and open holds where the pieces are in it.
	text []byte
	open []stretch
	// size is that of text without any line end that was added to it.
	size int
	// sorted means that open is in the order of the stretches' ends.
	sorted bool
}

// stretch is where a piece, or a part of it, stands in some version.
type stretch struct {
	span
	piece int
}

// Start begins the blame of a text.
func Start(f format.Format, text []byte) *Trace {
	t := &Trace{text: withLastLineEnd(text), size: len(text)}
	t.pieces = piecesOf(f, string(t.text))
	t.open = make([]stretch, len(t.pieces))
	for i, piece := range t.pieces {
		t.open[i] = stretch{piece.span(), i}
	}
	return t
}

// Done reports whether every piece has its origin.
func (t *Trace) Done() bool { return len(t.open) == 0 }

// Pieces returns the result, once the trace is done.
func (t *Trace) Pieces() Pieces { return t.pieces }

// Recall takes origins from the finished blame of the version that the trace has reached.
func (t *Trace) Recall(known Pieces) {
	t.open = slices.DeleteFunc(t.open, func(s stretch) bool {
		found := known.overlapping(s.span)
		for _, piece := range found {
			t.credit(s, piece.origin)
		}
		return len(found) > 0
	})
}

// Back goes to the text as it was before the version that the trace has reached, and credits that
// version with what it wrote. Earlier is empty if the version created the file.
func (t *Trace) Back(f format.Format, earlier []byte, wrote Origin) {
	c := newChange(f, withLastLineEnd(earlier), t.text)
	untouched := t.open[:0]
	var carried []stretch
	for _, s := range t.open {
		switch {
		case s.end <= c.start:
			untouched = append(untouched, s)
		case s.start >= c.laterEnd:
			untouched = append(untouched, stretch{s.shifted(c.earlierEnd - c.laterEnd), s.piece})
		default:
			links := c.linksOver(s.span)
			if slices.ContainsFunc(links, link.isNew) {
				t.credit(s, wrote)
				continue
			}
			for _, l := range links {
				carried = append(carried, stretch{l.source(s.span), s.piece})
			}
		}
	}
	// Several parts of a piece may lead to one sentence.
	slices.SortFunc(carried, func(a, b stretch) int { return cmp.Or(a.piece-b.piece, a.start-b.start, a.end-b.end) })
	t.text, t.open = c.earlier, append(untouched, slices.Compact(carried)...)
	t.size, t.sorted = len(earlier), false
}

// BackOverAppend is Back for a version that only added some bytes to the end, and takes time only for those.
// It does nothing, and reports false, if they continued a line.
func (t *Trace) BackOverAppend(added int, wrote Origin) bool {
	size := t.size - added
	if size <= 0 {
		return false
	}
	end := size
	if t.text[size-1] != '\n' {
		rest, startsLine := bytes.CutPrefix(bytes.TrimPrefix(t.text[size:], []byte("\r")), []byte("\n"))
		if !startsLine {
			return false
		}
		end = len(t.text) - len(rest)
	}
	if !t.sorted {
		slices.SortFunc(t.open, func(a, b stretch) int { return a.end - b.end })
	}
	for last := len(t.open) - 1; last >= 0 && t.open[last].end > end; last-- {
		t.credit(t.open[last], wrote)
		t.open = t.open[:last]
	}
	t.text, t.size, t.sorted = t.text[:end], size, true
	return true
}

// credit keeps the newest origin, since a piece may once have been several.
func (t *Trace) credit(s stretch, by Origin) {
	if origin := &t.pieces[s.piece].origin; by.Version >= origin.Version {
		*origin = by
	}
}

// withLastLineEnd ends a text's last line, so that whoever appends to the file has not changed that line.
func withLastLineEnd(text []byte) []byte {
	switch {
	case len(text) == 0 || text[len(text)-1] == '\n':
		return text
	case bytes.Contains(text, []byte("\r\n")):
		return slices.Concat(text, []byte("\r\n"))
	}
	return slices.Concat(text, []byte("\n"))
}
