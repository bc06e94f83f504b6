// Package worddiff finds the words that changed within the lines of a patch.
package worddiff

import (
	"bytes"
	"slices"
	"strings"

	"bothy.example/bothy/gen/models"
	"bothy.example/bothy/internal/linediff"
)

// The limits for one patch. Past any of them, the rest of it has no marks.
const (
	maxBytes  = 1 << 20
	maxRanges = 20_000
	// maxWork counts the comparisons that the changes could need at worst, and workPerWord is the most for one word.
	maxWork, workPerWord = 100_000_000, 512
)

// Find returns the changed words of a patch in UTF-8, in order, and whether it got through all of the patch.
// It compares each run of removed lines with the run that replaces it, so re-wrapping changes no word.
func Find(patch []byte) (ranges []models.WordRange, whole bool) {
	lines := linediff.Split(patch)
	size, work := 0, 0
	for at := 0; at < len(lines); {
		middle := runEnd(lines, at, '-')
		end := runEnd(lines, middle, '+')
		if at < middle && middle < end {
			for _, line := range lines[at:end] {
				size += len(line)
			}
			if size > maxBytes {
				return ranges, false
			}
			before, after := sideOf(lines, at, middle), sideOf(lines, middle, end)
			words := len(before.words) + len(after.words)
			work += words * min(words, workPerWord)
			if work > maxWork {
				return ranges, false
			}
			ranges = append(ranges, compare(before, after)...)
			if len(ranges) > maxRanges {
				return ranges[:maxRanges], false
			}
		}
		at = max(end, at+1)
	}
	return ranges, true
}

// runEnd returns where a run of lines with one sign ends. It includes the remark that the last has no line end.
func runEnd(lines [][]byte, start int, sign byte) int {
	at := start
	for at < len(lines) && (lines[at][0] == sign || lines[at][0] == '\\' && at > start) {
		at++
	}
	return at
}

func sideOf(lines [][]byte, start, end int) *side {
	s := &side{ends: map[int][]byte{}}
	for at := start; at < end; at++ {
		if lines[at][0] != '\\' {
			s.add(at, bytes.TrimRight(lines[at], "\r\n"))
		}
	}
	return s
}

// hunks compares the rows of a table cell by cell, since its repeated values would match across cells.
func hunks(before, after *side) (found []linediff.Hunk) {
	if !slices.Equal(before.widths, after.widths) || slices.Contains(before.widths, 1) {
		return linediff.Diff(before.words, after.words)
	}
	a, b := slices.Concat(before.cells, []int{len(before.words)}), slices.Concat(after.cells, []int{len(after.words)})
	for cell := range before.cells {
		i, j := a[cell], b[cell]
		for _, hunk := range linediff.Diff(before.words[i:a[cell+1]], after.words[j:b[cell+1]]) {
			found = append(found, linediff.Hunk{AStart: i + hunk.AStart, AEnd: i + hunk.AEnd, BStart: j + hunk.BStart, BEnd: j + hunk.BEnd})
		}
	}
	return found
}

func compare(before, after *side) []models.WordRange {
	var removed, added marks
	i, j := 0, 0
	last := linediff.Hunk{AStart: len(before.words), AEnd: len(before.words), BStart: len(after.words), BEnd: len(after.words)}
	for _, hunk := range append(hunks(before, after), last) {
		for first := i; i < hunk.AStart; i, j = i+1, j+1 {
			// White space is marked only where it is all that changed, and no line break took its place.
			startsLine := before.startsLine(i)
			if startsLine == after.startsLine(j) && (i > first || startsLine) && !bytes.Equal(before.gaps[i], after.gaps[j]) {
				removed.addGap(before, i)
				added.addGap(after, j)
			}
			if before.ends[i] != nil && after.ends[j] != nil && !bytes.Equal(before.ends[i], after.ends[j]) {
				removed.addEnd(before, i)
				added.addEnd(after, j)
			}
		}
		removed.addWords(before, hunk.AStart, hunk.AEnd)
		added.addWords(after, hunk.BStart, hunk.BEnd)
		i, j = hunk.AEnd, hunk.BEnd
	}
	return slices.Concat(removed, added)
}

// marks is the ranges of one side.
type marks []models.WordRange

// addWords adds one range for each line that the words are on.
func (m *marks) addWords(s *side, start, end int) {
	for i := start; i < end; i++ {
		if i == start || s.startsLine(i) {
			*m = append(*m, s.places[i])
		} else {
			(*m)[len(*m)-1].End = s.places[i].End
		}
	}
}

func (m *marks) addGap(s *side, word int) {
	if place, size := s.places[word], len(s.gaps[word]); size > 0 {
		*m = append(*m, models.WordRange{Line: place.Line, Start: place.Start - size, End: place.Start})
	}
}

func (m *marks) addEnd(s *side, word int) {
	if place, size := s.places[word], len(s.ends[word]); size > 0 {
		*m = append(*m, models.WordRange{Line: place.Line, Start: place.End, End: place.End + size})
	}
}

// Render returns the lines of a patch, after passing each part of each line through show.
// It ignores a range that is out of order or outside its line.
func Render(patch string, ranges []models.WordRange, show func(sign byte, text string, changed bool) string) (lines []string) {
	for line := range strings.Lines(patch) {
		var shown strings.Builder
		rest, column := strings.TrimSuffix(line, "\n"), 0
		for ; len(ranges) > 0 && ranges[0].Line <= len(lines); ranges = ranges[1:] {
			word := ranges[0]
			if word.Line < len(lines) || word.Start < column || word.End <= word.Start {
				continue
			}
			same, tail := cut(rest, word.Start-column)
			changed, tail := cut(tail, word.End-word.Start)
			shown.WriteString(show(line[0], same, false))
			if changed != "" {
				shown.WriteString(show(line[0], changed, true))
			}
			rest, column = tail, word.End
		}
		lines = append(lines, shown.String()+show(line[0], rest, false)+"\n")
	}
	return lines
}

// cut splits text after a number of code points.
func cut(text string, count int) (head, tail string) {
	for at := range text {
		if count == 0 {
			return text[:at], text[at:]
		}
		count--
	}
	return text, ""
}

// Brackets is for Render. It shows [-removed-] and {+added+} words.
func Brackets(sign byte, text string, changed bool) string {
	switch {
	case !changed:
		return text
	case sign == '-':
		return "[-" + text + "-]"
	}
	return "{+" + text + "+}"
}
