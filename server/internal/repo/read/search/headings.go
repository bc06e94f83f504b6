package search

import (
	"bytes"
	"slices"

	"bothy.example/bothy/internal/artifact"
)

// A document's text does not say how deep its headings are. They all stand below the name of their sheet or slide.
const sheetLevel, documentLevel = 0, 1

// headings are those that a place stands under, outermost first.
type headings struct {
	lines  []textLine
	levels []int
}

// open starts a section, which ends those of its level and below.
func (h *headings) open(line textLine, level int) {
	h.close(level)
	h.lines, h.levels = append(slices.Clip(h.lines), line), append(h.levels, level)
}

func (h *headings) close(level int) {
	kept, _ := slices.BinarySearch(h.levels, level)
	h.lines, h.levels = h.lines[:kept], h.levels[:kept]
}

// openInDocument keeps a heading on the line just above, which is likely to be the wider one.
func (h *headings) openInDocument(line textLine) {
	if last := len(h.lines) - 1; last >= 0 && h.levels[last] != sheetLevel && h.lines[last].number == line.number-1 {
		h.open(h.lines[last], documentLevel)
		h.open(line, documentLevel+1)
		return
	}
	h.open(line, documentLevel)
}

// markedLevel returns the level of a Markdown heading, with # before it or a line under it, or 0 for any other line.
func markedLevel(text, following []byte) int {
	if len(text) > 2*maxHeadingBytes {
		return 0
	}
	if title := bytes.TrimLeft(text, "#"); bytes.HasPrefix(title, []byte(" ")) && len(title) < len(text) {
		return len(text) - len(title)
	}
	if len(following) == 0 || following[0] != '=' && following[0] != '-' || startsItem(text) || endsSentence(text) {
		return 0
	}
	return underlineLevel(bytes.TrimSpace(firstLine(following)))
}

func underlineLevel(text []byte) int {
	for i, mark := range []string{"=", "-"} {
		if len(text) >= 3 && len(bytes.Trim(text, mark)) == 0 {
			return i + 1
		}
	}
	return 0
}

// isFence knows the lines that open and close a block of code.
func isFence(trimmed []byte) bool {
	return bytes.HasPrefix(trimmed, []byte("```")) && bytes.Count(trimmed, []byte("```")) == 1 || bytes.HasPrefix(trimmed, []byte("~~~")) && bytes.Count(trimmed, []byte("~")) == 3
}

// SettingAt returns the headings and the table's header above an offset in a page of a file, as an excerpt would start with them.
func SettingAt(file File, page string, offset int) string {
	o, rest := newOutline(file), []byte(page)
	var above setting
	number := 0
	for ; len(rest) > 0 && len(page)-len(rest) <= offset; number++ {
		line := firstLine(rest)
		rest = rest[len(line):]
		text := textLine{bytes.TrimRight(line, "\n "), number}
		if _, isMarker := artifact.PageNumber(line); !isMarker || !file.Document {
			_, above = o.read(text, rest)
		} else {
			o.openPage(text)
		}
	}
	var text []byte
	for _, line := range above.lines() {
		if line.number < number-1 {
			text = append(append(text, line.text...), '\n')
		}
	}
	if text == nil {
		return ""
	}
	return string(text) + gapMark
}
