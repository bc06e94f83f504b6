package data

import (
	"fmt"
	"strings"
)

// cursor is a place in a file's text.
type cursor struct {
	text string
	at   int
	// newline is the file's first line end.
	newline string
}

func newCursor(text string) cursor {
	first, _, found := strings.Cut(text, "\n")
	if found && strings.HasSuffix(first, "\r") {
		return cursor{text: text, newline: "\r\n"}
	}
	return cursor{text: text, newline: "\n"}
}

// peek returns the next byte, or 0 at the end.
func (c *cursor) peek() byte { return c.byteAt(c.at) }

func (c *cursor) byteAt(offset int) byte {
	if offset >= len(c.text) {
		return 0
	}
	return c.text[offset]
}

// take moves past a token if it comes next.
func (c *cursor) take(token string) bool {
	found := strings.HasPrefix(c.text[c.at:], token)
	if found {
		c.at += len(token)
	}
	return found
}

// pastBlanks returns the first offset from the given one that is not a space or a tab.
func (c *cursor) pastBlanks(offset int) int {
	for c.byteAt(offset) == ' ' || c.byteAt(offset) == '\t' {
		offset++
	}
	return offset
}

// pastSpace is like pastBlanks, but passes line ends too.
func (c *cursor) pastSpace(offset int) int {
	for isSpace(c.byteAt(offset)) {
		offset++
	}
	return offset
}

// until returns the offset of the next of some bytes, or the end of the text.
func (c *cursor) until(offset int, stops string) int {
	length := strings.IndexAny(c.text[offset:], stops)
	if length < 0 {
		return len(c.text)
	}
	return offset + length
}

// pastQuoted returns the offset after the one-line or multi-line string whose quote is at the given offset.
func (c *cursor) pastQuoted(offset int) int {
	quote := c.text[offset]
	for offset++; offset < len(c.text) && c.text[offset] != quote; offset++ {
		if quote == '"' && c.text[offset] == '\\' {
			offset++
		}
	}
	return min(offset+1, len(c.text))
}

func (c *cursor) errorAt(offset int, problem string) error {
	return fmt.Errorf("line %d: %s", 1+strings.Count(c.text[:offset], "\n"), problem)
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }

// lastLine returns the last line end in some white space and the indentation after it, or "" if it has no line end.
func lastLine(space string) string {
	start := strings.LastIndexByte(space, '\n')
	if start < 0 {
		return ""
	}
	if start > 0 && space[start-1] == '\r' {
		start--
	}
	return space[start:]
}

// column counts the bytes before an offset on its line.
func (c *cursor) column(offset int) int {
	return offset - 1 - strings.LastIndexByte(c.text[:offset], '\n')
}
