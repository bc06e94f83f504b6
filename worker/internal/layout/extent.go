package layout

import (
	"cmp"
	"slices"
)

// endOfTable returns the index after the last row of several phrases in the table that starts at start.
func endOfTable(rows []row, start int) (end int) {
	const maxSingles, maxProse, maxRowsAbove = 12, 2, 60
	end = start + 1
	prose, isInterrupted := 0, false
	for i := end; i < len(rows) && i-end <= maxSingles && prose <= maxProse; i++ {
		current := rows[i]
		pitch := (current.base - rows[i-1].base) / min(current.size, rows[i-1].size)
		isInterrupted = isInterrupted || pitch > 2.6
		if len(current.phrases) == 1 {
			if bridges(current.box, rows[end-1]) && current.left < rows[end-1].phrases[0].right {
				prose++
			}
			continue
		}
		if (isInterrupted || prose > 0) && !continuesColumns(rows[max(start, end-maxRowsAbove):end], current, prose > 0 || pitch > 5) {
			break
		}
		end, prose, isInterrupted = i+1, 0, false
	}
	return end
}

// bridges reports whether b reaches across a gap between a row's phrases.
func bridges(b box, r row) bool {
	return count(r.phrases, func(p *phrase) bool { return p.overlaps(b) }) > 1
}

// continuesColumns reports whether a row's phrases stand under those of the rows above.
func continuesColumns(above []row, r row, exactly bool) bool {
	cells := r.phrases[1:]
	hasValues := slices.ContainsFunc(cells, isValue)
	// A row of words may as well be a numbered heading, or the header of another table.
	if exactly || !hasValues && (len(cells) == 1 || len(above) > 2) {
		return 3*count(cells, func(p *phrase) bool { return isAligned(p, above) }) > 2*len(cells)
	}
	// A value that is parted from its table loses its column, so values are kept in case of doubt.
	return hasValues && near(r.left, above[len(above)-1].left, 3*r.size) || 2*count(cells, func(p *phrase) bool {
		return hasCell(above, func(q *phrase) bool {
			return p.left < q.right+2*p.size && q.left < p.right+2*p.size && !bridges(q.box, r)
		})
	}) > len(cells)
}

// isAligned reports whether a phrase has the edge or the middle of one of a table's cells.
func isAligned(p *phrase, table []row) bool {
	return hasCell(table, func(q *phrase) bool {
		return near(p.left, q.left, p.size/2) || near(p.right, q.right, p.size/2) || near(p.left+p.right, q.left+q.right, p.size/2)
	})
}

func hasCell(table []row, matches func(*phrase) bool) bool {
	return slices.ContainsFunc(table, func(r row) bool { return len(r.phrases) > 1 && slices.ContainsFunc(r.phrases, matches) })
}

// widenTable takes in the rows of one phrase that are close above and below a table and fit its
// columns, such as the first line of a header and the last line of a cell.
func widenTable(rows []row, floor, start, end int) (int, int) {
	body := rows[start:end]
	widestPitch := 0.0
	for i := 1; i < len(body); i++ {
		widestPitch = max(widestPitch, body[i].base-body[i-1].base)
	}
	fits := func(r, neighbour, edge row) bool {
		reach := min(max(1.1*widestPitch, 1.55*r.size), 2.6*r.size)
		if isFigure(r.phrases[0].text) && !isAligned(r.phrases[0], body) {
			return false // It is the page's number.
		}
		return len(r.phrases) == 1 && (len(r.phrases[0].words) < 9 || !bridges(r.box, edge)) && near(r.base, neighbour.base, reach) && near(r.size, neighbour.size, 0.15*r.size) &&
			(!bridges(r.box, edge) || r.left > body[len(body)-1].phrases[0].right)
	}
	for start > floor && fits(rows[start-1], rows[start], body[0]) && !bridgesFromLeft(rows[start-1], body) {
		start--
	}
	for end < len(rows) && fits(rows[end], rows[end-1], body[len(body)-1]) && !bridgesFromLeft(rows[end], body) {
		end++
	}
	return start, end
}

// bridgesFromLeft reports whether a row starts in a table's first column and runs on into the next.
func bridgesFromLeft(r row, table []row) bool {
	left := slices.MinFunc(table, func(a, b row) int { return cmp.Compare(a.left, b.left) }).left
	return slices.ContainsFunc(table, func(other row) bool {
		return len(other.phrases) > 1 && other.left < left+3*r.size && r.left < other.phrases[0].right && r.right > other.phrases[1].left
	})
}
