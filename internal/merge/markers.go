package merge

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"bothy.example/bothy/internal/linediff"
	"bothy.example/bothy/internal/textcode"
)

const (
	openMarker   = "<<<<<<< "
	middleMarker = "======="
	closeMarker  = ">>>>>>> "
)

// markers writes conflicts as Git does, with mine first.
type markers struct{ theirs, lineEnd string }

func newMarkers(opts Options, lineEnd string) markers {
	label := strings.Join(strings.Fields(opts.TheirsLabel), " ")
	return markers{cmp.Or(label, "theirs"), lineEnd}
}

// appendConflict leaves the lines that both sides start and end with outside the markers.
func (m markers) appendConflict(out []byte, theirs, mine [][]byte) []byte {
	for len(theirs) > 0 && len(mine) > 0 && bytes.Equal(theirs[0], mine[0]) {
		out = append(out, mine[0]...)
		theirs, mine = theirs[1:], mine[1:]
	}
	t, n := len(theirs), len(mine)
	for t > 0 && n > 0 && bytes.Equal(theirs[t-1], mine[n-1]) {
		t, n = t-1, n-1
	}
	out = m.appendMarker(out, openMarker+"mine")
	out = m.appendMarker(appendLines(out, mine[:n]), middleMarker)
	out = m.appendMarker(appendLines(out, theirs[:t]), closeMarker+m.theirs)
	return appendLines(out, mine[n:])
}

func (m markers) appendMarker(out []byte, marker string) []byte {
	if isOpen(out) {
		out = append(out, m.lineEnd...)
	}
	return append(out, marker+m.lineEnd...)
}

// wholeFiles is a conflict between changes that cannot be trusted together anywhere.
func (m markers) wholeFiles(all sides, reason string) Result {
	marked, places := m.everyDifference(all.theirs, all.mine)
	return Result{Content: marked, Conflict: reason, Theirs: all.theirs, Mine: all.mine, Places: places}
}

// everyDifference marks each run of lines in which two texts differ.
func (m markers) everyDifference(theirs, mine []byte) (marked []byte, places []Place) {
	mark := []byte(textcode.ByteOrderMark)
	if bytes.HasPrefix(theirs, mark) && bytes.HasPrefix(mine, mark) {
		marked, theirs, mine = mark, theirs[len(mark):], mine[len(mark):]
	}
	var head, tail []byte
	if both := (sides{theirs, theirs, mine}); both.hasTooManyLines() {
		head, both, tail = both.trim()
		theirs, mine = both.theirs, both.mine
	}
	a, b := linediff.Split(theirs), linediff.Split(mine)
	var out []byte
	at, firstLine := 0, 1+bytes.Count(head, []byte("\n"))
	for _, hunk := range linediff.Diff(a, b) {
		inTheirs, inMine := a[hunk.AStart:hunk.AEnd], b[hunk.BStart:hunk.BEnd]
		out, at = m.appendConflict(appendLines(out, a[at:hunk.AStart]), inTheirs, inMine), hunk.AEnd
		places = append(places, placeOfLines(hunk.AStart+firstLine, nil, inTheirs, inMine))
	}
	return slices.Concat(marked, head, appendLines(out, a[at:]), tail), places
}

// HasMarkers reports whether a line still opens or closes a conflict.
// A row of equals signs alone does not count: it also underlines a heading.
func HasMarkers(content []byte) bool {
	for line := range bytes.Lines(bytes.TrimPrefix(content, []byte(textcode.ByteOrderMark))) {
		if bytes.HasPrefix(line, []byte(openMarker)) || bytes.HasPrefix(line, []byte(closeMarker)) {
			return true
		}
	}
	return false
}
