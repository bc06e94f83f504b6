// Package purgemark has the mark that a purge leaves in place of a text, and recognises a file that has the text back.
package purgemark

import (
	"bytes"
	"slices"
)

// Mark replaces each purged text.
const Mark = "[purged]"

// maxLines bounds how many marked lines of one file are compared.
const maxLines = 100

// line is a line and the one before it, both without the space around them.
type line struct{ text, previous []byte }

// IsFilledIn reports whether a later version of a file has other text where an earlier one has the mark. Nothing
// remembers a purged text, so this is how a copy from before the purge is recognised.
func IsFilledIn(earlier, later []byte) bool {
	mark := []byte(Mark)
	if marks := bytes.Count(earlier, mark); marks == 0 || bytes.Count(later, mark) >= marks {
		return false
	}
	marked := slices.DeleteFunc(linesOnlyIn(earlier, later), func(l line) bool { return !bytes.Contains(l.text, mark) })
	added := linesOnlyIn(later, earlier)
	for _, old := range marked[:min(len(marked), maxLines)] {
		parts := bytes.Split(old.text, mark)
		start, end := parts[0], parts[len(parts)-1]
		fillsIn := func(now line) bool {
			if len(now.text) <= len(start)+len(end) || bytes.Count(now.text, mark) >= len(parts)-1 {
				return false
			}
			if len(start)+len(end) == 0 {
				return bytes.Equal(now.previous, old.previous)
			}
			return bytes.HasPrefix(now.text, start) && bytes.HasSuffix(now.text, end)
		}
		if slices.ContainsFunc(added, fillsIn) {
			return true
		}
	}
	return false
}

func linesOnlyIn(text, other []byte) (only []line) {
	counts := map[string]int{}
	for each := range bytes.Lines(other) {
		counts[string(bytes.TrimSpace(each))]++
	}
	var previous []byte
	for each := range bytes.Lines(text) {
		each = bytes.TrimSpace(each)
		counts[string(each)]--
		if counts[string(each)] < 0 {
			only = append(only, line{each, previous})
		}
		previous = each
	}
	return only
}
