package linediff

import (
	"bytes"
	"fmt"
	"strconv"
)

const contextLines = 3

// Unified returns the hunks of a unified diff from a to b, without file headers,
// and the number of lines added and removed.
func Unified(a, b []byte) (hunks []byte, added, removed int) {
	from, to := Split(a), Split(b)
	for rest := Diff(from, to); len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].AStart-rest[count-1].AEnd <= 2*contextLines {
			count++
		}
		first, last := rest[0], rest[count-1]
		before, after := min(contextLines, first.AStart), min(contextLines, len(from)-last.AEnd)
		hunks = fmt.Appendf(hunks, "@@ -%s +%s @@\n",
			lineRange(first.AStart-before, last.AEnd+after), lineRange(first.BStart-before, last.BEnd+after))
		at := first.AStart - before
		for _, hunk := range rest[:count] {
			hunks = appendLines(hunks, ' ', from[at:hunk.AStart])
			hunks = appendLines(hunks, '-', from[hunk.AStart:hunk.AEnd])
			hunks = appendLines(hunks, '+', to[hunk.BStart:hunk.BEnd])
			removed += hunk.AEnd - hunk.AStart
			added += hunk.BEnd - hunk.BStart
			at = hunk.AEnd
		}
		hunks = appendLines(hunks, ' ', from[at:at+after])
		rest = rest[count:]
	}
	return hunks, added, removed
}

func lineRange(start, end int) string {
	switch end - start {
	case 0:
		return strconv.Itoa(start) + ",0"
	case 1:
		return strconv.Itoa(end)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}

func appendLines(out []byte, sign byte, lines [][]byte) []byte {
	for _, line := range lines {
		out = append(append(out, sign), line...)
		if !bytes.HasSuffix(line, []byte("\n")) {
			out = append(out, "\n\\ No newline at end of file\n"...)
		}
	}
	return out
}
