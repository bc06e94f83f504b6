package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// row is the phrases that are level with one another, from left to right.
type row struct {
	box
	phrases []*phrase
}

func rowsOf(phrases []*phrase) (rows []row) {
	slices.SortStableFunc(phrases, func(a, b *phrase) int { return cmp.Compare(a.base, b.base) })
	for start := 0; start < len(phrases); {
		first := phrases[start]
		end := start + 1
		for end < len(phrases) && phrases[end].base-first.base <= 0.4*min(first.size, phrases[end].size) {
			end++
		}
		rows = append(rows, newRow(phrases[start:end:end]))
		start = end
	}
	return rows
}

func newRow(phrases []*phrase) row {
	slices.SortStableFunc(phrases, func(a, b *phrase) int { return cmp.Compare(a.left, b.left) })
	r := row{box: phrases[0].box, phrases: phrases}
	for _, p := range phrases {
		r.right = max(r.right, p.right)
	}
	return r
}

// blocks reads a part of the page that has no columns of prose.
func (r *reader) blocks(rows []row) (lines []line) {
	for i := range rows {
		if isJustifiedLine(rows, i) {
			rows[i].phrases = []*phrase{joined(rows[i].phrases...)}
		}
		rows[i].phrases = attachMarker(rows[i].phrases)
	}
	done := 0
	for i := 0; i < len(rows); i++ {
		if len(rows[i].phrases) < 2 {
			continue
		}
		end := endOfTable(rows, i)
		if count(rows[i:end], func(r row) bool { return len(r.phrases) > 1 }) < 2 {
			continue
		}
		start, end := widenTable(rows, done, i, end)
		lines = append(appendPlain(lines, rows[done:start]), r.table(rows[start:end])...)
		done, i = end, end-1
	}
	return appendPlain(lines, rows[done:])
}

// appendPlain adds rows that are in no table.
func appendPlain(lines []line, rows []row) []line {
	for _, r := range rows {
		var cells []string
		for i, p := range r.phrases {
			if i > 0 && belongTogether(r.phrases[i-1], p, i == 1) {
				cells[len(cells)-1] += " " + p.text
			} else {
				cells = append(cells, p.text)
			}
		}
		if len(cells) > 1 && readsRightToLeft(strings.Join(cells, "")) {
			slices.Reverse(cells)
		}
		lines = append(lines, line{text: strings.Join(cells, " | "), top: r.top(), bottom: r.bottom(), isRow: len(cells) > 1})
	}
	return lines
}

// belongTogether reports whether two phrases outside a table are a heading and its number, a label
// and its value, or the parts of a loosely set line.
func belongTogether(a, b *phrase, opensRow bool) bool {
	gap := (b.left - a.right) / a.size
	isNumber := sectionNumber.MatchString(a.text) || len(a.words) == 2 && strings.HasSuffix(a.text, ".")
	return !strings.ContainsFunc(b.text, IsRightToLeft) &&
		(strings.HasSuffix(a.text, ":") || !isFigure(b.text) && (gap < 0.9 || opensRow && gap < 6 && isNumber))
}

// attachMarker joins the bullet or number of a list's item to its text.
func attachMarker(phrases []*phrase) []*phrase {
	if len(phrases) < 2 {
		return phrases
	}
	a, b := phrases[0], phrases[1]
	if b.left-a.right < 5*a.size && !isFigure(b.text) && (isBullet(a.text) || len(phrases) == 2 && isMarker(a.text)) {
		return append([]*phrase{joined(a, b)}, phrases[2:]...)
	}
	return phrases
}

// attachSigns joins a number to the currency sign, percent sign or bracket that accounts set apart
// from it. A currency sign is often nearer to the number before it than to its own.
func attachSigns(phrases []*phrase) []*phrase {
	if len(phrases) < 2 {
		return phrases
	}
	// In some countries the sign follows the number.
	last := phrases[len(phrases)-1]
	signsFollow := isCurrencySign(last.words[len(last.words)-1].text)
	attached := make([]*phrase, 0, len(phrases))
	for _, p := range phrases {
		if len(attached) == 0 {
			attached = append(attached, p)
			continue
		}
		before := attached[len(attached)-1]
		end := len(before.words) - 1
		switch {
		case !signsFollow && isCurrencySign(before.words[end].text) && isFigure(p.words[0].text) &&
			(end == 0 || isFigure(before.words[end-1].text) || gapBefore(before.words, end) > 0.35 || p.left-before.right < 4*p.size && hasSigns(phrases)):
			attached = attached[:len(attached)-1]
			if end > 0 {
				attached = append(attached, newPhrase(before.words[:end]))
			}
			attached = append(attached, newPhrase(slices.Concat(before.words[end:], p.words)))
		case strings.HasPrefix(p.text, ")") && strings.Trim(p.text, ")% ") == "" && unicode.IsDigit(lastRune(before.text)):
			words := slices.Clone(before.words)
			words[end].text, words[end].parts = words[end].text+p.text, nil
			attached[len(attached)-1] = newPhrase(words)
		case p.left-before.right < p.size && unicode.IsDigit(lastRune(strings.TrimSuffix(before.text, ")"))) &&
			(p.text == "%" || signsFollow && isCurrencySign(p.text)):
			attached[len(attached)-1] = joined(before, p)
		default:
			attached = append(attached, p)
		}
	}
	return attached
}

func hasSigns(phrases []*phrase) bool {
	return count(phrases, func(p *phrase) bool {
		return strings.ContainsFunc(p.text, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
	}) > 1
}

// isJustifiedLine reports whether a row is a line of a paragraph whose spaces are stretched so far
// that they look like gaps.
func isJustifiedLine(rows []row, i int) bool {
	r := rows[i]
	if len(r.phrases) < 2 || !slices.ContainsFunc(r.phrases, func(p *phrase) bool { return startsLower(p.text) }) {
		return false
	}
	hasSameMargins := func(j int) bool {
		return 0 <= j && j < len(rows) && len(rows[j].phrases) == 1 && near(rows[j].base, r.base, 2.2*r.size) &&
			near(rows[j].right, r.right, 0.2*r.size) && near(rows[j].left, r.left, 3*r.size)
	}
	if !hasSameMargins(i-1) && !hasSameMargins(i+1) {
		return false
	}
	words := joined(r.phrases...).words
	narrowest, widest := math.Inf(1), 0.0
	for j := 1; j < len(words); j++ {
		narrowest, widest = min(narrowest, gapBefore(words, j)), max(widest, gapBefore(words, j))
	}
	return widest < 1.15*narrowest && (widest < 2 || !slices.ContainsFunc(r.phrases, func(p *phrase) bool { return isFigure(p.text) })) ||
		widest < min(2, 3*narrowest)
}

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
