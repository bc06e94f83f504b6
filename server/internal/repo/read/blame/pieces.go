package blame

import (
	"sort"
	"strings"

	"bothy.example/bothy/internal/content"
	"bothy.example/bothy/internal/content/format"
)

// span is some bytes of a text.
type span struct{ start, end int }

func (s span) shifted(by int) span { return span{s.start + by, s.end + by} }

// overlapping returns the items that share bytes with a span. The items are in order, and do not overlap each other.
func overlapping[T any](items []T, spanOf func(T) span, s span) []T {
	items = items[sort.Search(len(items), func(i int) bool { return spanOf(items[i]).end > s.start }):]
	return items[:sort.Search(len(items), func(i int) bool { return spanOf(items[i]).start >= s.end })]
}

// piece is the smallest part of a text that has an author.
type piece struct {
	start, end uint32
	origin     Origin
}

// span gives an empty cell the separator after it, so that there is something to follow.
func (p piece) span() span { return span{int(p.start), int(max(p.end, p.start+1))} }

// Pieces is the blame of a text. Every line has a piece, or a part of one.
type Pieces []piece

// Size is the memory that the pieces take, in bytes.
func (p Pieces) Size() int {
	const bytesPerPiece = 16
	return cap(p) * bytesPerPiece
}

func (p Pieces) overlapping(s span) Pieces { return overlapping(p, piece.span, s) }

// Part is some neighbouring pieces of one line, which have one origin. Its offsets are in the line.
type Part struct {
	Start, End int
	Origin
}

// Line returns the parts of the line that starts at an offset, and the newest of their origins.
func (p Pieces) Line(offset int, line []byte) (newest Origin, parts []Part) {
	// The line end is included even if the file's last line has none.
	end := offset + len(line)
	if line[len(line)-1] != '\n' {
		end++
	}
	for _, each := range p.overlapping(span{offset, end}) {
		part := Part{max(int(each.start)-offset, 0), min(int(each.end)-offset, len(line)), each.origin}
		if last := len(parts) - 1; last >= 0 && parts[last].Origin == part.Origin {
			parts[last].End = part.End
		} else {
			parts = append(parts, part)
		}
		if part.Version >= newest.Version {
			newest = part.Origin
		}
	}
	return newest, parts
}

// piecesOf cuts a text into its leaves, and the lines that have none.
func piecesOf(f format.Format, text string) (pieces Pieces) {
	// covered is the end of the last line that has a piece.
	covered := 0
	addLinesBefore := func(offset int) {
		for covered < offset {
			end := endOfLine(text, covered)
			if end > offset {
				return
			}
			pieces, covered = append(pieces, piece{start: uint32(covered), end: uint32(end)}), end
		}
	}
	add := func(start int, words string) {
		addLinesBefore(start)
		added := piece{start: uint32(start), end: uint32(start + len(words))}
		if last := added.span().end - 1; last >= covered {
			covered = endOfLine(text, last)
		}
		pieces = append(pieces, added)
	}
	if root := parse(f, text, nil); root != nil {
		visitLeaves(root, func(_ *content.Unit, offset int, words string) {
			// Two lines of a log may read as one wrapped sentence, so each is followed by itself.
			for f.IsProse() && endOfLine(words, 0) < len(words) {
				end := endOfLine(words, 0)
				add(offset, words[:end])
				offset, words = offset+end, words[end:]
			}
			add(offset, words)
		})
	}
	addLinesBefore(len(text))
	return pieces
}

// endOfLine returns the offset after the line that an offset is in.
func endOfLine(text string, at int) int {
	if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length + 1
	}
	return len(text)
}
