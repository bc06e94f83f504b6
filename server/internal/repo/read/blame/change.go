package blame

import (
	"bytes"
	"sync"

	"bothy.example/bothy/internal/content/format"
	"bothy.example/bothy/internal/content/format/prose"
	"bothy.example/bothy/internal/merge"
)

// margin is how much unchanged text is compared on each side of a change, so that the matcher sees the entries beside it.
const margin = 1 << 10

// change is two versions of a text. Only a window of them is compared: they are the same before
// its start, and after its end in each.
type change struct {
	format                      format.Format
	earlier, later              []byte
	start, earlierEnd, laterEnd int

	// windowLinks come from as little of each version as will parse, and wholeLinks from all of it.
	windowLinks, wholeLinks func() unitLinks
	lineLinks               func() []link
}

func newChange(f format.Format, earlier, later []byte) *change {
	c := &change{format: f, earlier: earlier, later: later}
	c.windowLinks, c.lineLinks = sync.OnceValue(c.linkWindow), sync.OnceValue(c.linkLines)
	c.wholeLinks = sync.OnceValue(func() unitLinks { return linkUnits(f, string(earlier), string(later), 0) })
	same := merge.CommonPrefix(earlier, later)
	tail := len(earlier) - same
	if c.appendsAt(same) {
		c.start = same
	} else {
		// Among repeated entries, a change may be anywhere from where the common end starts to where the common start ends.
		ending, shorter := merge.CommonSuffix(earlier, later), min(len(earlier), len(later))
		c.start = c.cutBefore(min(same, shorter-ending) - margin)
		tail = len(earlier) - c.cutAfter(len(earlier)-min(ending, shorter-same)+margin)
	}
	c.earlierEnd, c.laterEnd = len(earlier)-tail, len(later)-tail
	return c
}

// appendsAt reports whether the change only adds to the end of the file, or of the last list in a JSON file.
func (c *change) appendsAt(at int) bool {
	closers := c.earlier[at:]
	if len(closers) == 0 {
		return true
	}
	return c.format == format.JSON && len(c.later) > len(c.earlier) && c.later[at] == ',' &&
		len(bytes.TrimLeft(closers, "]} \t\r\n")) == 0 && bytes.HasSuffix(c.later, closers)
}

// cutBefore returns the start of a line, at or before an offset, from which the text parses as it does in the whole.
func (c *change) cutBefore(at int) int {
	start := bytes.LastIndexByte(c.earlier[:max(at, 0)], '\n') + 1
	if c.format.IsProse() {
		return prose.LastCut(c.earlier[:start])
	}
	return start
}

// cutAfter returns the end of a line of the earlier text, after an offset.
func (c *change) cutAfter(at int) int {
	_, rest, _ := bytes.Cut(c.earlier[min(at, len(c.earlier)):], []byte("\n"))
	for c.format.IsProse() && len(rest) > 0 {
		line, below, _ := bytes.Cut(rest, []byte("\n"))
		if prose.StartsBlock(line) {
			break
		}
		rest = below
	}
	return len(c.earlier) - len(rest)
}
