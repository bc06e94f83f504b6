package layout

import (
	"math"
	"slices"
	"strings"
)

// tableLine is one line of a table's text. A row with wrapped cells has several.
type tableLine struct {
	box
	// cells has a phrase or nil for each column.
	cells []*phrase
	// spans is set if a cell reaches over several columns.
	spans bool
}

// headed returns the place of the columns that a phrase is the heading of. A heading of several
// columns is centred over them or set to the right. A rule under it, or the borders beside it, show
// how far they reach.
func headed(p *phrase, r row, drawn rules) box {
	under, _ := findStroke(drawn.horizontal, span{p.base, p.base + p.size}, span{p.left, p.right})
	line := span{p.base - p.size/2, p.base - p.size/2}
	after, _ := findStroke(drawn.vertical, span{p.right, math.Inf(1)}, line)
	mirrored := p.left + p.right - after.at
	before, isBoxed := findStroke(drawn.vertical, span{mirrored - p.size, min(mirrored+p.size, p.left)}, line)
	reach := box{left: under.from, right: under.to, size: p.size}
	switch {
	case isValue(p):
	case under.to > under.from && !bridges(reach, r) && (near(under.from+under.to, p.left+p.right, 2*p.size) || near(under.to, p.right, p.size)):
		return reach
	case isBoxed && after.at >= p.right && !bridges(box{left: before.at, right: after.at}, r):
		return box{left: before.at, right: after.at, size: p.size}
	}
	return p.box
}

func (cs columns) place(r row, drawn rules) tableLine {
	placed := tableLine{box: r.box, cells: make([]*phrase, len(cs))}
	next := 0
	for i, whole := range r.phrases {
		parts := []*phrase{whole}
		if i+1 == len(r.phrases) || !whole.overlaps(r.phrases[i+1].box) {
			parts = cs.split(whole)
		}
		for _, p := range parts {
			place := headed(p, r, drawn)
			if from, to := cs.under(place); from == 0 || to-from < 2 {
				place = p.box
			}
			at := max(cs.indexOf(place), next)
			if at == len(placed.cells) {
				placed.cells = append(placed.cells, nil)
			}
			placed.cells[at] = p
			next = at + 1
			from, to := cs.under(place)
			placed.spans = placed.spans || to-from > 1 || at >= len(cs)
		}
	}
	return placed
}

// table reads rows whose phrases stand in columns.
func (r *reader) table(rows []row) (lines []line) {
	cs := columnsOf(rows).withinBorders(rows[len(rows)/2].box, r.rules)
	if len(cs) < 2 {
		return appendPlain(nil, rows)
	}
	cs = cs.continuing(r.latest)
	r.latest, r.isAtTop = cs, false
	g := grid{columns: cs, rules: r.rules}
	balance := 0
	for _, current := range rows {
		g.lines = append(g.lines, cs.place(current, r.rules))
		for _, p := range current.phrases {
			balance += rightToLeftBalance(p.text)
		}
	}
	for _, wrapped := range g.rows() {
		cells := r.cellsOf(wrapped)
		if balance > 0 {
			slices.Reverse(cells)
		}
		text := rowText(cells)
		lines = append(lines, line{text: text, top: wrapped[0].top(), bottom: wrapped[len(wrapped)-1].bottom(), isRow: strings.Contains(text, "|")})
	}
	return lines
}

// cellsOf joins the lines of each cell in a row.
func (r *reader) cellsOf(lines []tableLine) (cells []string) {
	for _, l := range lines {
		cells = append(cells, make([]string, max(len(l.cells)-len(cells), 0))...)
		for i, p := range l.cells {
			if p != nil {
				cells[i] = r.hyphens.continued(cells[i], p.text)
			}
		}
	}
	return cells
}

// rowText writes cells as the other formats do: empty ones are kept, unless they end the row.
func rowText(cells []string) string {
	for len(cells) > 1 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	var text strings.Builder
	text.WriteString(cells[0])
	for _, cell := range cells[1:] {
		text.WriteString(" |")
		if cell != "" {
			text.WriteString(" " + cell)
		}
	}
	return strings.TrimPrefix(text.String(), " ")
}

// room returns how wide a cell of a column may be, judging by the widest that it has.
func (g *grid) room(column int) (widest float64) {
	for _, l := range g.lines {
		if p := l.cells[column]; p != nil && !l.spans {
			widest = math.Max(widest, p.width())
		}
	}
	return widest
}
