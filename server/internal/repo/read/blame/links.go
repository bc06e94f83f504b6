package blame

import "bothy.example/bothy/internal/linediff"

// link leads from some bytes of a text to where they were in the version before.
type link struct {
	// earlier is empty if the bytes are new.
	earlier, later span
	// sameBytes is false for a leaf that is wrapped or quoted in another way.
	sameBytes bool
}

func (l link) isNew() bool { return l.earlier == span{} }

// source returns where the link's share of a span was.
func (l link) source(s span) span {
	if !l.sameBytes {
		return l.earlier
	}
	return span{max(s.start, l.later.start), min(s.end, l.later.end)}.shifted(l.earlier.start - l.later.start)
}

// linksOver returns the links of the leaves in a span. If it has none, it returns those of the gap
// between leaves that the span is in, or else those of its lines.
func (c *change) linksOver(s span) []link {
	later := func(l link) span { return l.later }
	linked := c.windowLinks
	if c.mayCutValues() && c.start < c.earlierEnd && (s.start < c.start || s.end > c.laterEnd) {
		linked = c.wholeLinks
	}
	for _, links := range [][]link{linked().leaves, linked().gaps} {
		if found := overlapping(links, later, s); len(found) > 0 {
			return found
		}
	}
	return overlapping(c.lineLinks(), later, s)
}

// linkLines covers every byte of the later text.
func (c *change) linkLines() []link {
	earlier, later := linediff.Split(c.earlier[c.start:c.earlierEnd]), linediff.Split(c.later[c.start:c.laterEnd])
	earlierAt, laterAt := offsetsOf(earlier, c.start), offsetsOf(later, c.start)
	var links []link
	add := func(from, to span) {
		if to.end > to.start {
			links = append(links, link{from, to, true})
		}
	}
	a, b := 0, 0
	for _, hunk := range linediff.Diff(earlier, later) {
		add(span{a, earlierAt[hunk.AStart]}, span{b, laterAt[hunk.BStart]})
		a, b = earlierAt[hunk.AEnd], laterAt[hunk.BEnd]
		add(span{}, span{laterAt[hunk.BStart], b})
	}
	add(span{a, len(c.earlier)}, span{b, len(c.later)})
	return links
}

// offsetsOf returns where each line starts, and where the last one ends.
func offsetsOf(lines [][]byte, start int) []int {
	offsets := append(make([]int, 0, len(lines)+1), start)
	for i, line := range lines {
		offsets = append(offsets, offsets[i]+len(line))
	}
	return offsets
}
