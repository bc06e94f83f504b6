package textedit

import (
	"bytes"
	"errors"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"bothy.example/bothy/internal/textcode"
)

// maxRejectedBytes bounds the comparisons spent on matches that would split a character.
const maxRejectedBytes = 64 << 20

// folded is a file as search shows it: in NFC, with LF line ends.
type folded struct {
	text []byte
	// loneCR says that the file ends its lines with CR alone.
	loneCR bool
	// shifts has the end of each part whose length folding changed.
	shifts []shift
}

type shift struct{ folded, original int32 }

// offset returns where a boundary between the characters of the text is in the file.
func (f folded) offset(at int) int {
	after := sort.Search(len(f.shifts), func(i int) bool { return int(f.shifts[i].folded) > at })
	if after == 0 {
		return at
	}
	last := f.shifts[after-1]
	return at + int(last.original-last.folded)
}

func (e *Editor) fold(content []byte, loneCR bool) folded {
	e.Work += checkCost * len(content)
	f := folded{loneCR: loneCR, text: make([]byte, 0, len(content))}
	for at := 0; at < len(content); {
		line, _, hasCR := bytes.Cut(content[at:], []byte(cr))
		e.addNormalized(&f, line, at)
		at += len(line)
		if !hasCR {
			break
		}
		at++
		switch {
		case bytes.HasPrefix(content[at:], []byte(lf)):
			at++
			f.text = append(f.text, '\n')
			f.shifts = append(f.shifts, shift{int32(len(f.text)), int32(at)})
		case loneCR:
			f.text = append(f.text, '\n')
		default:
			f.text = append(f.text, '\r')
		}
	}
	return f
}

// addNormalized adds the part of the file that starts at an offset.
func (e *Editor) addNormalized(f *folded, part []byte, offset int) {
	for at := 0; at < len(part); {
		normal := norm.NFC.QuickSpan(part[at:])
		f.text = append(f.text, part[at:at+normal]...)
		at += normal
		if at == len(part) {
			return
		}
		size := max(norm.NFC.NextBoundary(part[at:], true), 1)
		character := norm.NFC.Bytes(part[at : at+size])
		f.text = append(f.text, character...)
		at += size
		e.Work += normalizeCost * size
		if len(character) != size {
			f.shifts = append(f.shifts, shift{int32(len(f.text)), int32(offset + at)})
		}
	}
}

// match is the place of an edit's old text in the folded file.
type match struct {
	in         folded
	start, end int
}

// Has reports whether old occurs in content at all, as Replace looks for it.
func (e *Editor) Has(content []byte, old string) bool {
	_, err := e.find(content, old)
	return !errors.Is(err, ErrNotFound)
}

func (e *Editor) find(content []byte, old string) (match, error) {
	e.Work += len(content)
	hasCR := bytes.Contains(content, []byte(cr))
	loneCR := hasCR && !bytes.Contains(content, []byte(lf))
	// Most edits are of ASCII that no line end touches, and folding would only slow them.
	if textcode.IsASCII(old) && !strings.Contains(old, cr) && (!hasCR || !strings.Contains(old, lf)) {
		found, err := only(folded{text: content, loneCR: loneCR}, []byte(old))
		if !errors.Is(err, ErrNotFound) {
			return found, err
		}
	}
	return only(e.fold(content, loneCR), e.fold([]byte(old), loneCR).text)
}

// only returns the one occurrence of old that splits no character.
func only(in folded, old []byte) (match, error) {
	var found []match
	for from, rejected := 0, 0; len(found) < 2; {
		at := bytes.Index(in.text[from:], old)
		if at < 0 {
			break
		}
		start := from + at
		if isBoundary(in.text, start) && isBoundary(in.text, start+len(old)) {
			found = append(found, match{in, start, start + len(old)})
		} else {
			rejected += len(old) + normalizeCost
		}
		if rejected > maxRejectedBytes {
			return match{}, ErrRepeated
		}
		from = start + 1
	}
	switch len(found) {
	case 0:
		return match{}, ErrNotFound
	case 1:
		return found[0], nil
	}
	return match{}, ErrRepeated
}

// isBoundary also serves a file that is not UTF-8, where any byte may start a character.
func isBoundary(text []byte, at int) bool {
	r, _ := utf8.DecodeRune(text[at:])
	return r == utf8.RuneError || textcode.IsBoundary(text, at)
}
