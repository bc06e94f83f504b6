package merge

import (
	"bytes"
	"cmp"
	"strings"

	"bothy.example/bothy/internal/linediff"
)

const (
	openMarker   = "<<<<<<< "
	middleMarker = "======="
	closeMarker  = ">>>>>>> "
)

// markers writes conflicts as Git does, with mine first.
type markers struct{ mine, theirs, lineEnd string }

func newMarkers(opts Options, lineEnd string) markers {
	oneLine := func(label string) string { return strings.Join(strings.Fields(label), " ") }
	return markers{cmp.Or(oneLine(opts.MineLabel), "mine"), cmp.Or(oneLine(opts.TheirsLabel), "theirs"), lineEnd}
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
	out = m.appendMarker(out, openMarker+m.mine)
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

// everyDifference marks each place where the sides differ, for changes that cannot be trusted together.
func (m markers) everyDifference(theirs, mine []byte) []byte {
	a, b := linediff.Split(theirs), linediff.Split(mine)
	var out []byte
	at := 0
	for _, hunk := range linediff.Diff(a, b) {
		out = m.appendConflict(appendLines(out, a[at:hunk.AStart]), a[hunk.AStart:hunk.AEnd], b[hunk.BStart:hunk.BEnd])
		at = hunk.AEnd
	}
	return appendLines(out, a[at:])
}

// HasMarkers reports whether a line still opens or closes a conflict.
// A row of equals signs alone does not count: it also underlines a heading.
func HasMarkers(content []byte) bool {
	for line := range bytes.Lines(bytes.TrimPrefix(content, []byte(byteOrderMark))) {
		if bytes.HasPrefix(line, []byte(openMarker)) || bytes.HasPrefix(line, []byte(closeMarker)) {
			return true
		}
	}
	return false
}
