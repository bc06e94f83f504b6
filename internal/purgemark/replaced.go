package purgemark

import (
	"bytes"

	"bothy.example/bothy/internal/linediff"
)

const (
	// minText is the length of the shortest text that can be purged.
	minText = 4
	// contextBytes is how much of the text beside a mark is used to find its place in the earlier version.
	contextBytes = 16
)

// Replaced returns what an earlier version of a file has where a later one has new marks. Of a text with several lines, it may return only one.
func Replaced(earlier, later []byte) (texts []string) {
	mark := []byte(Mark)
	if !bytes.Contains(later, mark) {
		return nil
	}
	before, after := linediff.Split(earlier), linediff.Split(later)
	for _, hunk := range linediff.Diff(before, after) {
		old := bytes.Join(before[hunk.AStart:hunk.AEnd], nil)
		parts := bytes.Split(bytes.Join(after[hunk.BStart:hunk.BEnd], nil), mark)
		for i := 1; i < len(parts); i++ {
			text, rest, found := between(old, parts[i-1], parts[i])
			if !found {
				break
			}
			if old = rest; !bytes.Contains(text, mark) {
				texts = append(texts, string(bytes.TrimSpace(text)))
			}
		}
	}
	return texts
}

// between finds the text that follows the end of left and precedes the start of right.
func between(content, left, right []byte) (text, rest []byte, found bool) {
	if rest, found = bytes.CutPrefix(content, left); !found {
		// Someone has edited the lines around the mark since.
		_, rest, found = bytes.Cut(content, left[max(0, len(left)-contextBytes):])
	}
	if !found || len(rest) < minText {
		return nil, nil, false
	}
	end := len(rest)
	if len(right) > 0 {
		if line, _, hasEnd := bytes.Cut(right, []byte("\n")); hasEnd {
			right = right[:len(line)+1]
		}
		end = minText + bytes.Index(rest[minText:], right[:min(len(right), contextBytes)])
	}
	if end < minText || len(bytes.TrimSpace(rest[:end])) < minText {
		return nil, nil, false
	}
	return rest[:end], rest[end:], true
}
