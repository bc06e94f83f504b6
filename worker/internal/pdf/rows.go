package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	// maxCellColumns is the width up to which a line may be a table cell instead of a line of
	// prose.
	maxCellColumns = 24
	// maxRowSearch keeps a page of countless fragments, such as a map, from taking quadratic time.
	maxRowSearch = 400
)

// joinRows rejoins lines that PDFium splits: at a superscript, and in a table that was drawn cell
// by cell or column by column.
func joinRows(lines []line) []string {
	lines = joinNeighbours(lines)
	var rows [][]line
	for i, current := range lines {
		row := -1
		if isCell(lines, i) {
			row = findRow(rows, current)
		}
		if row < 0 {
			rows = append(rows, []line{current})
		} else {
			rows[row] = append(rows[row], current)
		}
	}
	texts := make([]string, len(rows))
	for i, row := range rows {
		slices.SortStableFunc(row, func(a, b line) int { return cmp.Compare(a.first.left, b.first.left) })
		if slices.ContainsFunc(row, func(cell line) bool { return cell.rightToLeft }) {
			slices.Reverse(row)
		}
		cells := make([]string, len(row))
		for j, cell := range row {
			cells[j] = cell.text
		}
		texts[i] = strings.Join(cells, " ")
	}
	return texts
}

// joinNeighbours joins each line to the one before, if it carries on from where that stopped.
func joinNeighbours(lines []line) []line {
	var joined []line
	for i := 0; i < len(lines); {
		current := lines[i]
		var text strings.Builder
		text.WriteString(current.text)
		i++
		for ; i < len(lines); i++ {
			next := lines[i]
			gap := next.first.left - current.last.right
			height := max(next.first.height(), current.last.height())
			if current.turns < 0 || next.turns != current.turns || current.rightToLeft || next.rightToLeft ||
				overlap(current.last, next.first) < 0.4 || gap < -height/2 {
				break
			}
			if gap > height/8 {
				text.WriteByte(' ')
			}
			text.WriteString(next.text)
			current.last = next.last
		}
		current.text = text.String()
		joined = append(joined, current)
	}
	return joined
}

// isCell reports whether a line looks like a table cell: mostly digits, or short and among other
// short lines. The short last line of a paragraph is neither, so columns of prose stay apart.
func isCell(lines []line, i int) bool {
	short := func(i int) bool {
		return 0 <= i && i < len(lines) && columns(lines[i].text) <= maxCellColumns
	}
	return lines[i].turns >= 0 && (isFigures(lines[i].text) ||
		short(i) && (short(i-1) && short(i+1) || short(i+1) && short(i+2) || short(i-1) && short(i-2)))
}

func isFigures(text string) bool {
	digits, letters := 0, 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return digits > letters
}

// columns returns the display width of text, in which East Asian characters count as two.
func columns(text string) (count int) {
	for _, r := range text {
		count++
		if r >= 0x2e80 {
			count++
		}
	}
	return count
}

// findRow returns the latest row that a cell is level with and does not collide with, or -1.
func findRow(rows [][]line, cell line) int {
	for i := len(rows) - 1; i >= max(len(rows)-maxRowSearch, 0); i-- {
		label := rows[i][0]
		if label.turns != cell.turns || overlap(label.first, cell.first) < 0.7 || len(rows[i]) > maxRowSearch ||
			label.first.height() > 2*cell.first.height() || cell.first.height() > 2*label.first.height() {
			continue
		}
		if !slices.ContainsFunc(rows[i], cell.collides) {
			return i
		}
	}
	return -1
}

func (l line) collides(other line) bool {
	return min(l.first.left, l.last.left) < max(other.first.right, other.last.right) &&
		min(other.first.left, other.last.left) < max(l.first.right, l.last.right)
}

func (b box) height() float64 { return b.top - b.bottom }

// overlap returns the fraction of the shorter box's height that overlaps the other box vertically.
func overlap(a, b box) float64 {
	shorter := min(a.height(), b.height())
	if shorter <= 0 {
		return 0
	}
	return (min(a.top, b.top) - max(a.bottom, b.bottom)) / shorter
}
