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
		if count(rows[i:end], func(r row) bool { return len(r.phrases) > 1 }) < 2 && !r.endsLastPagesTable(rows, i) {
			continue
		}
		start, end := widenTable(rows, done, i, end)
		lines = append(appendPlain(lines, rows[done:start]), r.table(rows[start:end])...)
		done, i = end, end-1
	}
	return appendPlain(lines, rows[done:])
}

// endsLastPagesTable reports whether a row on its own is the last of a table from the page before.
func (r *reader) endsLastPagesTable(rows []row, i int) bool {
	const runningHeaderRows = 2
	if !r.isAtTop || i > runningHeaderRows {
		return false
	}
	own := columnsOf(rows[i : i+1])
	// A number that stands far above the next line is the page's.
	isHeader := i == 0 && len(rows) > 1 && rows[1].base-rows[0].base > 2.6*rows[0].size && len(rows[0].phrases[1].text) < 3
	return len(own) > 1 && !isHeader && len(own.continuing(r.latest)) > len(own)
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
