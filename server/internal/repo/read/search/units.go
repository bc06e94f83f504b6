package search

import (
	"bytes"
	"context"
	"slices"

	"github.com/clipperhouse/uax29/v2/sentences"

	"bothy.example/bothy/internal/artifact"
)

// maxUnitBytes is the size of the pieces into which a longer sentence or row is cut.
const maxUnitBytes = 400

// stretch is the text of passages that follow each other on one page.
type stretch struct {
	document *document
	page     int
	text     []byte
	units    []unit
}

// unit is a sentence, a heading or a row of a table. An excerpt has it whole or not at all.
type unit struct {
	// start and end are offsets in the stretch's text.
	start, end int
	line       int
	kind       lineKind
	// opens is set for the first unit of a paragraph or a table.
	opens   bool
	setting setting
	passage int
	// places are those of the question's terms that the unit has, and own is its score for how it has them.
	places    []int
	own       float64
	spellsOut bool
	score     float64
	// shown is set once an excerpt has the unit.
	shown bool
}

func (s *stretch) textOf(u *unit) []byte { return s.text[u.start:u.end] }

// stretches reads some passages of a document, whose numbers must be in order.
func (r *request) stretches(ctx context.Context, d *document, wanted []int) ([]*stretch, error) {
	c := cutter{document: d, wanted: wanted, line: 1, outline: newOutline(d.file)}
	err := r.read(ctx, d.file, true, c.block)
	c.endParagraph()
	return c.found, err
}

// cutter cuts the wanted passages of a document into units.
type cutter struct {
	document *document
	wanted   []int
	found    []*stretch

	offset, line, page int
	outline            outline
	// open is the stretch that the line before belongs to, if any.
	open *stretch
	// paragraph is the prose that has been copied, but not yet cut into sentences.
	paragraph *unit
	// paragraphEnds has, for each line of the paragraph, where it ends and the number of its passage.
	paragraphEnds [][2]int
	lastKind      lineKind
}

func (c *cutter) block(b block) bool {
	for rest := b.text; len(rest) > 0 && len(c.wanted) > 0; {
		next := c.document.passages[c.wanted[0]]
		line := firstLine(rest)
		// A passage may begin or end inside a long line.
		for _, edge := range []int{int(next.start), int(next.end)} {
			if edge > c.offset {
				line = line[:min(len(line), edge-c.offset)]
			}
		}
		rest = rest[len(line):]
		c.read(line, rest, next)
		c.offset += len(line)
		if line[len(line)-1] == '\n' {
			c.line++
		}
		if c.offset >= int(next.end) {
			c.wanted = c.wanted[1:]
		}
	}
	return len(c.wanted) > 0
}

func (c *cutter) read(line, following []byte, next passage) {
	text := textLine{bytes.TrimRight(line, "\n "), c.line}
	page, isMarker := artifact.PageNumber(line)
	isMarker = isMarker && c.outline.parsed
	if isMarker {
		c.endParagraph()
		c.page, c.open = page, nil
		c.outline.openPage(text)
	}
	if c.page != int(next.page) {
		return
	}
	kind, above := headingLine, setting{}
	if !isMarker {
		kind, above = c.outline.read(text, following)
	}
	if c.offset < int(next.start) {
		c.endParagraph()
		c.open = nil
		return
	}
	if c.open == nil {
		c.open, c.lastKind = &stretch{document: c.document, page: c.page}, blankLine
		c.found = append(c.found, c.open)
	}
	c.add(line, kind, above)
}

func (c *cutter) add(line []byte, kind lineKind, above setting) {
	if kind != proseLine || startsItem(line) {
		c.endParagraph()
	}
	s := c.open
	u := unit{start: len(s.text), line: c.line, kind: kind, opens: kind != c.lastKind, setting: above, passage: c.wanted[0]}
	s.text = append(s.text, line...)
	u.end = len(s.text)
	c.lastKind = kind
	switch {
	case kind == blankLine:
	case kind != proseLine:
		c.addPieces(u)
	case c.paragraph == nil:
		c.paragraph, c.paragraphEnds = &u, nil
	default:
		c.paragraph.end = u.end
	}
	if kind == proseLine {
		c.paragraphEnds = append(c.paragraphEnds, [2]int{u.end, u.passage})
	}
}

// startsItem knows the first line of a list's item, and of a log's record.
func startsItem(line []byte) bool {
	marker, _, _ := bytes.Cut(bytes.TrimLeft(line[:min(len(line), 40)], " "), []byte(" "))
	isNumber := len(marker) > 1 && isDigit(marker[0]) && bytes.ContainsAny(marker[1:], ".)-:") && len(bytes.Trim(marker, "0123456789.)-:TZ")) == 0
	return isNumber || len(marker) > 0 && len(bytes.Trim(marker, "-*+•")) == 0 || bytes.HasPrefix(marker, []byte("{"))
}

func (c *cutter) endParagraph() {
	if c.paragraph == nil {
		return
	}
	u := *c.paragraph
	c.paragraph = nil
	// A line end inside a paragraph ends no sentence.
	joined := bytes.ReplaceAll(c.open.textOf(&u), []byte("\n"), []byte(" "))
	for found := sentences.FromBytes(joined); found.Next(); {
		u.end = u.start + len(found.Value())
		u.passage = c.paragraphEnds[slices.IndexFunc(c.paragraphEnds, func(end [2]int) bool { return end[0] > u.start })][1]
		c.addPieces(u)
		u.line += bytes.Count(c.open.textOf(&u), []byte("\n"))
		u.start, u.opens = u.end, false
	}
}

func (c *cutter) addPieces(u unit) {
	for end := u.end; u.start < end; u.start, u.opens = u.end, false {
		u.end = end
		if end-u.start > maxUnitBytes {
			u.end = u.start + pieceEnd(c.open.text[u.start:end])
		}
		c.open.units = append(c.open.units, u)
		u.line += bytes.Count(c.open.textOf(&u), []byte("\n"))
	}
}

// pieceEnd finds where to cut a long text: after a clause or a line if it can, and otherwise after a word.
func pieceEnd(text []byte) int {
	for _, mark := range []string{"; ", "；", ", ", "，", "\n"} {
		if at := bytes.LastIndex(text[:maxUnitBytes], []byte(mark)); at > maxUnitBytes/2 {
			return at + len(mark)
		}
	}
	return wordStart(text, maxUnitBytes)
}
