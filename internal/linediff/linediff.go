// Package linediff compares files line by line, as bytes. The result depends on
// the input alone, and the work grows no faster than its size.
package linediff

import (
	"bytes"
	"slices"
)

// Hunk replaces the lines a[AStart:AEnd] with b[BStart:BEnd].
type Hunk struct{ AStart, AEnd, BStart, BEnd int }

// Split returns the lines of content, each with its line end. They share content's memory.
func Split(content []byte) [][]byte {
	lines := make([][]byte, 0, bytes.Count(content, []byte("\n"))+1)
	return slices.AppendSeq(lines, bytes.Lines(content))
}

// Diff returns the hunks that turn a into b, in order, with at least one
// unchanged line between two of them. They are as small as can be, unless
// finding that out would pass the work limit.
func Diff(a, b [][]byte) []Hunk {
	from, to := side{a, make([]bool, len(a))}, side{b, make([]bool, len(b))}
	start, aEnd, bEnd := 0, len(a), len(b)
	for start < aEnd && start < bEnd && bytes.Equal(a[start], b[start]) {
		start++
	}
	for start < aEnd && start < bEnd && bytes.Equal(a[aEnd-1], b[bEnd-1]) {
		aEnd, bEnd = aEnd-1, bEnd-1
	}
	markChanges(from.slice(start, aEnd), to.slice(start, bEnd))
	from.settle(to)
	to.settle(from)

	var hunks []Hunk
	for i, j := 0, 0; i < len(a) || j < len(b); i, j = i+1, j+1 {
		hunk := Hunk{i, from.runEnd(i), j, to.runEnd(j)}
		if hunk.AEnd > i || hunk.BEnd > j {
			hunks = append(hunks, hunk)
		}
		i, j = hunk.AEnd, hunk.BEnd
	}
	return hunks
}

// side is one file, with a mark on each line that the other lacks.
type side struct {
	lines   [][]byte
	changed []bool
}

func (s side) slice(start, end int) side { return side{s.lines[start:end], s.changed[start:end]} }

// markChanges marks every line outside a longest common subsequence. A line that
// only one side has cannot be in it, so the search never sees it.
func markChanges(a, b side) {
	for _, s := range []side{a, b} {
		for i := range s.changed {
			s.changed[i] = true
		}
	}
	if len(a.lines) == 0 || len(b.lines) == 0 {
		return
	}
	ids := map[string]int32{}
	inA := make([]int32, len(a.lines))
	for i, line := range a.lines {
		id, known := ids[string(line)]
		if !known {
			id = int32(len(ids))
			ids[string(line)] = id
		}
		inA[i] = id
	}
	shared := make([]bool, len(ids))
	var x, y, xLines, yLines []int32
	for i, line := range b.lines {
		if id, known := ids[string(line)]; known {
			shared[id] = true
			y, yLines = append(y, id), append(yLines, int32(i))
		}
	}
	for i, id := range inA {
		if shared[id] {
			x, xLines = append(x, id), append(xLines, int32(i))
		}
	}
	commonSubsequence(x, y, len(ids), func(i, j int) {
		a.changed[xLines[i]], b.changed[yLines[j]] = false, false
	})
}
