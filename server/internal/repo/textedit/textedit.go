// Package textedit appends to and edits a file's text, so that new text follows the file's
// line ends, byte order mark and Unicode normal form. Every other byte stays as it is.
package textedit

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"bothy.example/bothy/internal/textcode"
)

// The reasons for which text cannot be written into a file. Each follows the file's name in a message.
var (
	ErrUTF16           = errors.New("is UTF-16, so it cannot be appended to or edited in place")
	ErrUnknownEncoding = errors.New("is not UTF-8 and its encoding is unknown, so text outside ASCII cannot be found in it or added to it")
	ErrInsideCharacter = errors.New("is not UTF-8 and its encoding is unknown, and the edit starts at a byte that may be the second half of a character")
)

// The reasons for which an edit has no one place.
var (
	ErrNotFound = errors.New(`does not have the "old" text`)
	ErrRepeated = errors.New(`has the "old" text more than once: add the lines around it, so that it occurs once`)
)

// Editor changes files. Its zero value is ready to use.
type Editor struct {
	// Work is what the changes have cost, counted in bytes of a plain search, so that a caller can bound it.
	Work int
}

// Append adds text at the end of content, on a line of its own. Like the built-in append, it may use content's spare capacity.
func (e *Editor) Append(content []byte, text string) ([]byte, error) {
	if len(content) == 0 || text == "" {
		return append(content, text...), nil
	}
	text = strings.TrimPrefix(text, textcode.ByteOrderMark)
	if err := e.CheckEncoding(content, text); err != nil {
		return nil, err
	}
	added := e.inFormOf([]byte(text), content)
	end := e.lineEnd(content)
	if end == "" {
		end = e.lineEnd(added)
	} else {
		added = withLineEnds(unifyLineEnds(added, end == cr), end)
	}
	return append(append(content, separator(content, added, end)...), added...), nil
}

// separator returns what must come between content and added for added to start a line.
func separator(content, added []byte, end string) string {
	last := string(content[len(content)-1:])
	switch {
	case len(added) == 0, string(content) == textcode.ByteOrderMark, last == lf, last == cr && end == cr:
		return ""
	case end == "", last == cr && end == crlf:
		return lf
	case bytes.HasPrefix(added, []byte(end)):
		return ""
	}
	return end
}

// CheckEncoding returns an error if the texts have no certain spelling in the encoding of content.
func (e *Editor) CheckEncoding(content []byte, texts ...string) error {
	if textcode.IsUTF16(content) {
		return ErrUTF16
	}
	for _, text := range texts {
		if !textcode.IsASCII(text) {
			e.Work += len(content) / 4
			if !textcode.Of(content).Certain() {
				return ErrUnknownEncoding
			}
			break
		}
	}
	return nil
}

// Replace returns a copy of content with the one occurrence of old replaced.
// Line ends and normal form do not count in finding it.
func (e *Editor) Replace(content []byte, old, with string) ([]byte, error) {
	if err := e.CheckEncoding(content, old, with); err != nil {
		return nil, err
	}
	found, err := e.find(content, old)
	if errors.Is(err, ErrNotFound) && strings.HasSuffix(old, cr) {
		// A line that was cut from a CRLF file at its LF keeps the CR.
		with = strings.TrimSuffix(with, cr) + lf
		found, err = e.find(content, old+lf)
	}
	if err != nil {
		return nil, err
	}
	start, end, text := e.change(content, found, old, with)
	if mayBeSecondByte(content, start) && !textcode.Of(content).Certain() {
		return nil, ErrInsideCharacter
	}
	return bytes.Join([][]byte{content[:start], text, content[end:]}, nil), nil
}

// change narrows a match to the bytes that really change, and returns what replaces them.
// The text that old only repeats to find the place then keeps its bytes, even in a file of mixed styles.
func (e *Editor) change(content []byte, found match, old, with string) (start, end int, text []byte) {
	start, end = found.in.offset(found.start), found.in.offset(found.end)
	before := found.in.text[found.start:found.end]
	after := e.fold([]byte(with), found.in.loneCR).text
	if string(content[start:end]) == old && bytes.Equal(withoutMark(before), withoutMark(after)) && (start == 0 || !hasMark(after)) {
		// The edit spells out a change of style, and asks for nothing else.
		return start, end, []byte(with)
	}
	if start == 0 && hasMark(before) {
		before = withoutMark(before)
		found.start += len(textcode.ByteOrderMark)
	}
	replacement := e.fold(withoutMark([]byte(with)), found.in.loneCR)
	prefix, suffix := commonEnds(before, replacement.text)
	start, end = found.in.offset(found.start+prefix), found.in.offset(found.end-suffix)
	text = withoutMark([]byte(with))[replacement.offset(prefix):replacement.offset(len(replacement.text)-suffix)]
	text = e.inFormOf(text, linesAround(content, start, end), content)
	return start, end, e.withLineEndsOf(text, content[start:end], content)
}

// commonEnds returns the lengths of the whole characters with which both texts start, and end.
func commonEnds(a, b []byte) (prefix, suffix int) {
	shorter := min(len(a), len(b))
	for prefix < shorter && a[prefix] == b[prefix] {
		prefix++
	}
	for !textcode.IsBoundary(a, prefix) || !textcode.IsBoundary(b, prefix) {
		prefix--
	}
	for prefix+suffix < shorter && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	for !textcode.IsBoundary(a, len(a)-suffix) || !textcode.IsBoundary(b, len(b)-suffix) {
		suffix--
	}
	return prefix, suffix
}

// mayBeSecondByte reports whether a byte could end a character of Shift JIS, GBK or Big5, whose second bytes include ASCII from @ up.
func mayBeSecondByte(content []byte, at int) bool {
	return at > 0 && at < len(content) && content[at-1] >= utf8.RuneSelf && content[at] >= '@'
}

func hasMark(text []byte) bool { return bytes.HasPrefix(text, []byte(textcode.ByteOrderMark)) }

func withoutMark(text []byte) []byte { return bytes.TrimPrefix(text, []byte(textcode.ByteOrderMark)) }

func linesAround(content []byte, start, end int) []byte {
	rest, _, _ := bytes.Cut(content[end:], []byte(lf))
	return content[bytes.LastIndexByte(content[:start], '\n')+1 : end+len(rest)]
}
