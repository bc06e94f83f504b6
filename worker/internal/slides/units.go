package slides

import (
	"fmt"
	"slices"

	"bothy.example/bothy/internal/content/format/prose"
	"bothy.example/bothy/internal/office"
)

// Units lists a presentation's text. Each slide starts with a line that gives its number, and then has a line for each
// paragraph or table row. The units of a line, put end to end, are its text.
func Units(file []byte) ([]office.Unit, error) {
	d, err := open(file)
	if err != nil {
		return nil, err
	}
	var units []office.Unit
	for _, s := range d.slides {
		units = append(units, office.Unit{Text: fmt.Sprintf("[slide %d]", s.number)})
		for _, each := range s.lines {
			for i, text := range each.parts() {
				switch {
				case i > 0 && each.isRow:
					text = " | " + text
				case i == 0 && each.where != "" && !each.isRow:
					text = each.where + ": " + text
				}
				units = append(units, office.Unit{Text: text, Continues: i > 0})
			}
		}
	}
	return units, nil
}

// parts returns a row's cells, or a paragraph's sentences.
func (l line) parts() (parts []string) {
	if l.isRow {
		return l.cells
	}
	text, start := l.text(), 0
	for _, next := range append(prose.SentenceStarts(text), len(text)) {
		parts, start = append(parts, text[start:next]), next
	}
	return parts
}

// Trace links the units of a version with those of the version before.
func Trace(before, after []byte) (office.Trace, error) {
	earlier, later, err := openBoth(before, after)
	if err != nil {
		return office.Trace{}, err
	}
	// firsts has the index of the first unit of each slide, and then of each of its lines.
	firsts, count := make([][]int, len(earlier.slides)), 0
	for i, s := range earlier.slides {
		firsts[i] = []int{count}
		count++
		for _, each := range s.lines {
			firsts[i], count = append(firsts[i], count), count+len(each.parts())
		}
	}
	var trace office.Trace
	for j, i := range matchSlides(earlier, later) {
		was, first := &slide{}, []int{-1}
		if i >= 0 {
			was, first = earlier.slides[i], firsts[i]
		}
		trace.Earlier = append(trace.Earlier, first[0])
		for k, from := range matchLines(was.lines, later.slides[j].lines) {
			now := later.slides[j].lines[k]
			if from < 0 {
				trace.Earlier = append(trace.Earlier, slices.Repeat([]int{-1}, len(now.parts()))...)
			} else {
				trace.Earlier = append(trace.Earlier, sameParts(was.lines[from], now, first[from+1])...)
			}
		}
	}
	return trace, nil
}

// sameParts returns the earlier index of each part of a line, or -1, given that of the earlier line's first part.
func sameParts(was, now line, first int) []int {
	old, parts := trimmed(was.parts()), trimmed(now.parts())
	from := match(leaves(old), leaves(parts))
	for j := range from {
		if now.isRow && len(old) == len(parts) {
			from[j] = j
		}
		if from[j] >= 0 && old[from[j]] == parts[j] {
			from[j] += first
		} else {
			from[j] = -1
		}
	}
	return from
}

func trimmed(texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, oneLine(text))
	}
	return all
}
