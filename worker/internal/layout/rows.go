package layout

import (
	"cmp"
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
		rows[i].phrases = attachMarker(attachSigns(rows[i].phrases))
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

// belongTogether reports whether two phrases outside a table are a heading and its number, or the
// parts of a loosely set line.
func belongTogether(a, b *phrase, opensRow bool) bool {
	gap := (b.left - a.right) / a.size
	return !isFigure(b.text) && !strings.ContainsFunc(b.text, IsRightToLeft) &&
		(gap < 0.9 || opensRow && gap < 4 && sectionNumber.MatchString(a.text))
}

// attachMarker joins the bullet or number of a list's item to its text.
func attachMarker(phrases []*phrase) []*phrase {
	if len(phrases) < 2 {
		return phrases
	}
	a, b := phrases[0], phrases[1]
	if b.left-a.right < 5*a.size && !isFigure(b.text) && (isBullet(a.text) || len(phrases) == 2 && isMarker(a.text)) {
		return append([]*phrase{a.followedBy(b)}, phrases[2:]...)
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
		case !signsFollow && isCurrencySign(before.words[end].text) && isFigure(p.words[0].text) && (end == 0 || isFigure(before.text)):
			attached = attached[:len(attached)-1]
			if end > 0 {
				attached = append(attached, newPhrase(before.words[:end]))
			}
			attached = append(attached, newPhrase(slices.Concat(before.words[end:], p.words)))
		case p.left-before.right < p.size && unicode.IsDigit(lastRune(strings.TrimSuffix(before.text, ")"))) &&
			(strings.Trim(p.text, ")%") == "" || signsFollow && isCurrencySign(p.text)):
			attached[len(attached)-1] = before.followedBy(p)
		default:
			attached = append(attached, p)
		}
	}
	return attached
}

// endOfTable returns the index after the last row of several phrases in the table that starts at start.
func endOfTable(rows []row, start int) (end int) {
	const maxSingles, maxProse = 12, 2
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
		if (isInterrupted || prose > 0) && !continuesColumns(rows[max(start, end-8):end], current, prose > 0 || pitch > 5) {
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
	matched := count(r.phrases[1:], func(p *phrase) bool {
		if len(r.phrases) == 2 && !isFigure(p.text) && bridges(p.box, above[len(above)-1]) {
			return false
		}
		return slices.ContainsFunc(above, func(other row) bool {
			return len(other.phrases) > 1 && slices.ContainsFunc(other.phrases, func(q *phrase) bool {
				if exactly {
					return near(p.left, q.left, p.size/2) || near(p.right, q.right, p.size/2) || near(p.left+p.right, q.left+q.right, p.size/2)
				}
				return p.left < q.right+2*p.size && q.left < p.right+2*p.size && !bridges(q.box, r)
			})
		})
	})
	return matched == len(r.phrases)-1 || !exactly && 2*matched >= len(r.phrases)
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
		reach := min(max(1.1*widestPitch, 1.4*r.size), 2.6*r.size)
		return len(r.phrases) == 1 && near(r.base, neighbour.base, reach) && near(r.size, neighbour.size, 0.15*r.size) &&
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
