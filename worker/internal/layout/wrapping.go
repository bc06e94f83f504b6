package layout

import (
	"slices"
	"strings"
)

const (
	maxHeaderLines = 6
	maxCellLines   = 40
)

// grid tells which of a table's lines are one row. Two rows that are taken for one would pair
// values with the wrong label, so lines stay apart unless something shows that a cell has wrapped.
type grid struct {
	columns columns
	lines   []tableLine
	rules   rules
	// widths holds the room in each column.
	widths []float64
	// rowPitch is the usual distance from one row's last line to the next row's first.
	rowPitch float64
	// isRuled is set if every row has a border.
	isRuled bool
}

func (g *grid) rows() (rows [][]tableLine) {
	g.measure()
	header := g.headerLines()
	start := 0
	for i := 1; i <= len(g.lines); i++ {
		if i == len(g.lines) || !g.continues(g.lines[start:i], g.lines[i], i < header) {
			rows = append(rows, g.lines[start:i])
			if slices.ContainsFunc(g.lines[start:i], tableLine.hasLabel) && slices.ContainsFunc(g.lines[start:i], tableLine.hasHeadings) && !g.lines[i-1].spans {
				header = 0
			}
			start = i
		}
	}
	return rows
}

func (g *grid) measure() {
	for i := range g.columns {
		g.widths = append(g.widths, g.room(i))
	}
	var pitches, valuePitches []float64
	borders := 0
	for i := 1; i < len(g.lines); i++ {
		above, l := g.lines[i-1], g.lines[i]
		if l.filled() > 1 && l.cells[0] != nil && !startsLower(l.cells[0].text) {
			pitches = append(pitches, l.base-above.base)
		}
		if above.hasValues() && l.hasValues() {
			valuePitches = append(valuePitches, l.base-above.base)
		}
		if g.hasBorder(above, l) {
			borders++
		}
	}
	g.rowPitch = quantile(pitches, 0.5, itself)
	if len(valuePitches) > 0 {
		g.rowPitch = quantile(valuePitches, 0.25, itself)
	}
	g.isRuled = borders >= 2 && 3*borders >= 2*len(pitches) || borders == 1 && len(pitches) <= 1
}

func (l tableLine) filled() int { return count(l.cells, func(p *phrase) bool { return p != nil }) }

// hasBorder reports whether a rule runs between two lines, in each cell of the lower one. An
// underline is no longer than its text, and so is not a border.
func (g *grid) hasBorder(above, below tableLine) bool {
	for i, p := range below.cells[:len(g.columns)] {
		if p != nil && !g.rules.separate(above.box, below.box, span{g.columns[i].left + p.size/4, g.columns[i].right - p.size/4}) {
			return false
		}
	}
	return true
}

// headerLines counts the lines above the first that has a value, in a table of figures.
func (g *grid) headerLines() int {
	first := slices.IndexFunc(g.lines, tableLine.hasValues)
	if first > maxHeaderLines+2 {
		return 0
	}
	return first
}

func isValue(p *phrase) bool {
	return p != nil && isFigure(p.text) && !hasYear(p.text)
}

// continues reports whether a line belongs to the row above it.
func (g *grid) continues(row []tableLine, l tableLine, inHeader bool) bool {
	above := row[len(row)-1]
	pitch := l.base - above.base
	if pitch > 1.7*l.size || len(row) >= maxCellLines || l.spans || above.spans || g.isRuledOff(above, l) {
		return false
	}
	isClose := pitch < min(0.85*g.rowPitch, 1.45*l.size)
	wraps, conflict := g.wrapsOf(row, l)
	switch {
	case conflict:
		return false
	case pitch < 0.8*l.size:
		// Cells of different heights are centred in their row.
		return !sharesColumn(above, l)
	case inHeader && continuesHeader(row, l):
		return true
	case len(wraps) == 0:
		return g.isRuled || isClose
	case g.isRuled || isClose:
		return !slices.ContainsFunc(wraps, wrap.endsLabel) && (g.isRuled || len(wraps) < len(g.columns) || slices.ContainsFunc(wraps, wrap.isCertain))
	}
	return g.continuesByWords(row, l, wraps)
}

// continuesByWords is continues for a table in which nothing but the words shows where rows end.
func (g *grid) continuesByWords(row []tableLine, l tableLine, wraps []wrap) bool {
	bringsValues := l.filled() > len(wraps)
	if bringsValues && slices.ContainsFunc(row, func(l tableLine) bool { return l.filled() > len(wraps) }) {
		return false
	}
	certain := count(wraps, wrap.isCertain)
	return certain == len(wraps) && (len(wraps) < len(g.columns) || slices.ContainsFunc(wraps, wrap.changesCase)) ||
		certain > 0 && len(wraps) < len(g.columns) && !l.hasLabel() ||
		count(wraps, wrap.isInParagraph) == len(wraps) && (!l.hasLabel() || slices.ContainsFunc(wraps, wrap.changesCase))
}

func (g *grid) isRuledOff(above, l tableLine) bool {
	for i, p := range l.cells[:len(g.columns)] {
		if p == nil {
			continue
		}
		middle := (p.left + p.right) / 2
		if up := above.cells[i]; up != nil && g.isUnderlined(up, l.box) {
			continue
		}
		if g.rules.separate(above.box, l.box, span{middle, middle}) {
			return true
		}
	}
	return false
}

func (g *grid) isUnderlined(p *phrase, below box) bool {
	return !isFigure(p.text) && hasStroke(g.rules.horizontal, span{p.base, min(p.base+0.17*p.size, below.top())}, span{p.left + p.size, p.left + p.size})
}

func sharesColumn(a, b tableLine) bool {
	for i, p := range a.cells[:min(len(a.cells), len(b.cells))] {
		if p != nil && b.cells[i] != nil {
			return true
		}
	}
	return false
}

func (l tableLine) hasValues() bool { return slices.ContainsFunc(l.cells[1:], isValue) }

func (l tableLine) hasLabel() bool { return l.cells[0] != nil }

func (l tableLine) hasHeadings() bool {
	return slices.ContainsFunc(l.cells[1:], func(p *phrase) bool { return p != nil })
}

// continuesHeader reports whether a line above the table's values goes on with the column headings.
func continuesHeader(row []tableLine, l tableLine) bool {
	if !l.hasHeadings() || !slices.ContainsFunc(row, tableLine.hasHeadings) {
		return false
	}
	// Two labels in the first column may be a heading and a row that has only words.
	labelled := slices.IndexFunc(row, tableLine.hasLabel)
	return !l.hasLabel() || labelled < 0 || startsLower(l.cells[0].text) && !startsLower(row[labelled].cells[0].text) && l.filled() == count(l.cells, startsInLowerCase)
}

func startsInLowerCase(p *phrase) bool { return p != nil && startsLower(p.text) }

// wrap is two lines that would follow each other in one cell.
type wrap struct {
	first, above, below *phrase
	room                float64
}

// wrapsOf pairs a line's cells with the text above them. It reports a conflict if that would put
// two values in one cell.
func (g *grid) wrapsOf(row []tableLine, l tableLine) (wraps []wrap, conflict bool) {
	for i, p := range l.cells[:len(g.columns)] {
		w := wrap{below: p, room: g.widths[i]}
		for _, earlier := range row {
			if up := earlier.cells[i]; up != nil && p != nil {
				w.above = up
				if w.first == nil {
					w.first = up
				}
			}
		}
		if w.above == nil {
			continue
		}
		if isFigure(w.above.text) && isFigure(p.text) && !endsOpen(w.above.text) || p.base-w.above.base > 1.7*p.size {
			return nil, true
		}
		wraps = append(wraps, w)
	}
	return wraps, false
}

// isCertain reports whether the upper line is full, and the words run on from it.
func (w wrap) isCertain() bool {
	isFull := w.above.width()+w.below.words[0].width()+w.above.size >= 0.85*w.room
	if endsOpen(w.above.text) {
		return isFull || startsLower(w.below.text)
	}
	if IsUnspaced(lastRune(w.above.text)) {
		return w.above.width() > max(w.room-w.above.size, 10*w.above.size)
	}
	return isFull && !w.endsLabel() && startsLower(w.below.text) && (w.changesCase() || len(w.above.words) > 3)
}

// isInParagraph reports whether the upper line is long, and had no room for the next word.
func (w wrap) isInParagraph() bool {
	return w.isCertain() || len(w.above.words) > 4 && w.above.width()+w.below.words[0].width()+w.above.size/2 > w.room
}

func (w wrap) changesCase() bool { return !startsLower(w.first.text) && startsLower(w.below.text) }

// endsLabel reports whether the upper line introduces the rows under it.
func (w wrap) endsLabel() bool {
	return strings.HasSuffix(w.above.text, ":") && !startsLower(w.below.text)
}
