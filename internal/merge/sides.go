package merge

import (
	"bytes"
	"slices"

	"bothy.example/bothy/internal/textcode"
)

const (
	// tailMargin leaves a change among repeated lines room to settle where Git puts it.
	tailMargin = 1024
	// stride is how many bytes are compared at once.
	stride = 512
	// maxLines bounds memory, since a line of one byte takes dozens to compare.
	maxLines = 2_000_000
)

// sides is the same stretch of the three versions.
type sides struct{ base, theirs, mine []byte }

// trim cuts off the whole lines that all three start and end with, so that
// the cost of a merge follows the changes and not the file.
func (s sides) trim() (head []byte, window sides, tail []byte) {
	same := CommonPrefix(s.base[:CommonPrefix(s.base, s.theirs)], s.mine)
	start := bytes.LastIndexByte(s.base[:same], '\n') + 1
	if start == 0 && bytes.HasPrefix(s.base[:same], []byte(textcode.ByteOrderMark)) {
		start = len(textcode.ByteOrderMark)
	}
	base, theirs, mine := s.base[start:], s.theirs[start:], s.mine[start:]
	if same := min(CommonSuffix(base, theirs), CommonSuffix(base, mine)); same > tailMargin {
		_, tail, _ = bytes.Cut(base[len(base)-same+tailMargin:], []byte("\n"))
	}
	cut := func(content []byte) []byte { return content[:len(content)-len(tail)] }
	return s.base[:start], sides{cut(base), cut(theirs), cut(mine)}, tail
}

func (s sides) hasTooManyLines() bool {
	return slices.ContainsFunc([][]byte{s.base, s.theirs, s.mine}, func(text []byte) bool {
		return len(text) > maxLines && bytes.Count(text, []byte("\n")) > maxLines
	})
}

// spanTooManyLines reports whether there are more than maxLines from the first change to the last.
func (s sides) spanTooManyLines() bool {
	if !s.hasTooManyLines() {
		return false
	}
	_, window, _ := s.trim()
	return window.hasTooManyLines()
}

// CommonPrefix counts the bytes that two texts start with alike.
func CommonPrefix(a, b []byte) int {
	n, limit := 0, min(len(a), len(b))
	for n+stride <= limit && bytes.Equal(a[n:n+stride], b[n:n+stride]) {
		n += stride
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

// CommonSuffix counts the bytes that two texts end with alike.
func CommonSuffix(a, b []byte) int {
	i, j := len(a), len(b)
	for min(i, j) >= stride && bytes.Equal(a[i-stride:i], b[j-stride:j]) {
		i, j = i-stride, j-stride
	}
	for min(i, j) > 0 && a[i-1] == b[j-1] {
		i, j = i-1, j-1
	}
	return len(a) - i
}

// lineEnd is that of the first line that has one.
func (s sides) lineEnd() string {
	for _, content := range [][]byte{s.mine, s.theirs, s.base} {
		if line, _, found := bytes.Cut(content, []byte("\n")); found {
			if bytes.HasSuffix(line, []byte("\r")) {
				return "\r\n"
			}
			break
		}
	}
	return "\n"
}

// terminated ends every last line, and reports whether the merged file should lose its final line end again.
func (s sides) terminated(lineEnd string) (ended sides, unterminated bool) {
	last := s.mine
	if bytes.Equal(lastLine(s.mine), lastLine(s.base)) {
		last = s.theirs
	}
	// An appender may have ended the base's last line in another way than the file's.
	if isOpen(s.base) {
		for _, content := range [][]byte{s.mine, s.theirs} {
			if added, ok := bytes.CutPrefix(content, s.base); ok && bytes.HasPrefix(added, []byte("\n")) {
				lineEnd = "\n"
			}
		}
	}
	end := func(content []byte) []byte {
		if isOpen(content) {
			return slices.Concat(content, []byte(lineEnd))
		}
		return content
	}
	return sides{end(s.base), end(s.theirs), end(s.mine)}, isOpen(last)
}

// isOpen reports whether the last line has no line end.
func isOpen(content []byte) bool { return len(content) > 0 && content[len(content)-1] != '\n' }

func lastLine(content []byte) []byte {
	return content[bytes.LastIndexByte(trimLineEnd(content), '\n')+1:]
}

func trimLineEnd(content []byte) []byte {
	if rest, ok := bytes.CutSuffix(content, []byte("\n")); ok {
		return bytes.TrimSuffix(rest, []byte("\r"))
	}
	return content
}
