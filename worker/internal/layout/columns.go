package layout

import (
	"cmp"
	"math/big"
	"slices"
	"sort"
	"strings"
)

// maxColumns is more than a table has. Text in more columns is scattered, like the labels of a map.
const maxColumns = 200

// column is the stretch of the page that one column's cells take up.
type column struct {
	box
	// rows has a bit for each row that has a cell in the column.
	rows                            big.Int
	hasFigures, hasValues, hasWords bool
	// isHeaded is set if the table starts with words in this column.
	isHeaded bool
	cells    int
}

func (c *column) sharesRowWith(other *column) bool {
	return new(big.Int).And(&c.rows, &other.rows).Sign() != 0
}

func (c *column) absorb(other *column) {
	c.left, c.right = min(c.left, other.left), max(c.right, other.right)
	c.rows.Or(&c.rows, &other.rows)
	c.hasFigures = c.hasFigures || other.hasFigures
	c.hasValues = c.hasValues || other.hasValues
	c.isHeaded = c.isHeaded || other.isHeaded
	c.hasWords = c.hasWords || other.hasWords
	c.cells += other.cells
}

// columns are sorted from left to right, and do not overlap.
type columns []*column

// under returns the range of the columns that b overlaps.
func (cs columns) under(b box) (from, to int) {
	from = sort.Search(len(cs), func(i int) bool { return cs[i].right > b.left })
	to = sort.Search(len(cs), func(i int) bool { return cs[i].left >= b.right })
	return from, max(from, to)
}

// columnsOf finds a table's columns. It starts with the narrowest phrases, so that the columns are
// known by the time that a header or a cell spans several of them.
func columnsOf(rows []row) (cs columns) {
	type placed struct {
		*phrase
		row int
	}
	var cells []placed
	for i, r := range rows {
		for _, p := range r.phrases {
			if len(r.phrases) > 1 || isFigure(p.text) {
				cells = append(cells, placed{p, i})
			}
		}
	}
	slices.SortStableFunc(cells, func(a, b placed) int { return cmp.Compare(a.width(), b.width()) })
	for _, cell := range cells {
		c := &column{box: cell.box, hasFigures: isFigure(cell.text), hasValues: isValue(cell.phrase), cells: 1}
		c.hasWords, c.isHeaded = !c.hasValues, !c.hasValues && cell.row == 0
		c.rows.SetBit(&c.rows, cell.row, 1)
		from, to := cs.under(cell.box)
		if !areOneColumn(append(columns{c}, cs[from:to]...)) {
			continue
		}
		for _, other := range cs[from:to] {
			c.absorb(other)
		}
		if cs = slices.Replace(cs, from, to, c); len(cs) > maxColumns {
			return nil
		}
	}
	return cs.withHeadersAttached()
}

// areOneColumn reports whether a cell, which comes first, and the columns under it can be one column.
func areOneColumn(cs columns) bool {
	if count(cs[1:], func(c *column) bool { return c.hasFigures }) > 1 && !cs[0].hasFigures {
		return false
	}
	var all column
	for _, c := range cs {
		if all.sharesRowWith(c) {
			return false
		}
		all.rows.Or(&all.rows, &c.rows)
	}
	return true
}

// withHeadersAttached joins a column that is only a header to a neighbour that has none. They come
// apart when, say, the header is set to the left and the numbers to the right.
func (cs columns) withHeadersAttached() columns {
	isAbove := func(header, body int) bool {
		return body > 0 && body < len(cs) && (cs[body].hasValues || cs[body].cells > 1) &&
			cs[header].rows.BitLen() <= int(cs[body].rows.TrailingZeroBits())
	}
	for i := 0; i < len(cs); i++ {
		if cs[i].rows.BitLen() > maxHeaderLines || cs[i].hasValues {
			continue
		}
		left, right := isAbove(i, i-1), isAbove(i, i+1)
		switch {
		case left && right && cs[i-1].hasWords && cs[i+1].hasWords && near(cs.gapBefore(i), cs.gapBefore(i+1), 3*cs[i].size):
			// It stands between the headers of two columns, and is the header of both.
			cs = slices.Delete(cs, i, i+1)
			i--
		case right && (!left || cs.gapBefore(i+1) < cs.gapBefore(i) && (i+2 == len(cs) || !isAbove(i+2, i+1))):
			cs[i].absorb(cs[i+1])
			cs = slices.Delete(cs, i+1, i+2)
		case left:
			cs[i-1].absorb(cs[i])
			cs = slices.Delete(cs, i, i+1)
			i--
		}
	}
	return cs
}

func (cs columns) gapBefore(i int) float64 { return cs[i].left - cs[i-1].right }

// withinBorders joins the columns that lie between the same two borders, as the cells of one column
// do when some are set to the left and some to the right.
func (cs columns) withinBorders(line box, drawn rules) columns {
	hasBorderBefore := func(i int) bool {
		return hasStroke(drawn.vertical, span{cs[i-1].right, cs[i].left}, span{line.base, line.base})
	}
	for i := 1; i < len(cs); i++ {
		isBordered := (i == 1 || hasBorderBefore(i-1)) && (i+1 == len(cs) || hasBorderBefore(i+1)) && len(cs) > 2
		if isBordered && !hasBorderBefore(i) && !cs[i-1].sharesRowWith(cs[i]) && (cs[i-1].isHeaded || cs[i].isHeaded) {
			cs[i-1].absorb(cs[i])
			cs = slices.Delete(cs, i, i+1)
		}
	}
	return cs
}

// indexOf returns the first column that a phrase covers, or else the nearest.
func (cs columns) indexOf(p box) int {
	from, to := cs.under(p)
	// A cell that only grazes a column on its left does not belong to it.
	if to-from > 1 && cs[from].right-p.left < min(cs[from].width()/4, p.size) {
		return from + 1
	}
	if from == len(cs) || from == to && from > 0 && p.left-cs[from-1].right < cs[from].left-p.right+3*p.size {
		return from - 1
	}
	return from
}

// split cuts a phrase that is really several cells, set so close that only spaces are between them.
func (cs columns) split(p *phrase) (cells []*phrase) {
	if from, to := cs.under(p.box); to-from < 2 {
		return []*phrase{p}
	}
	start := 0
	for i := 1; i < len(p.words); i++ {
		a, b := p.words[i-1], p.words[i]
		_, next := cs.under(a.box)
		if from, _ := cs.under(b.box); next == 0 || from != next || from == len(cs) {
			continue
		}
		tolerance := 0.1 * p.size
		endsColumn := near(b.right, cs[next].right, tolerance) && isFigure(b.text)
		if near(b.left, cs[next].left, tolerance) && !startsLower(b.text) || endsColumn ||
			isFigure(a.text) && isFigure(b.text) && !strings.HasSuffix(a.text, ",") && len(p.words) < 2*len(cs) && isFigure(p.text) {
			cells = append(cells, newPhrase(p.words[start:i]))
			start = i
		}
	}
	return append(cells, newPhrase(p.words[start:]))
}

// continuing adds the columns that an earlier part of the same table has, if this part has no header
// and leaves some of them empty. Otherwise a page of credits would read as debits.
func (cs columns) continuing(earlier columns) columns {
	if len(cs) >= len(earlier) || slices.ContainsFunc(cs[1:], func(c *column) bool { return c.isHeaded }) {
		return cs
	}
	all := slices.Clone(earlier)
	previous := -1
	for i, c := range cs {
		at, end := earlier.under(c.box)
		if end != at+1 || at == previous || (i == 0) != (at == 0) {
			return cs
		}
		both := &column{box: earlier[at].box}
		both.absorb(c)
		all[at], previous = both, at
	}
	return all
}
