package textedit

import (
	"bytes"

	"golang.org/x/text/unicode/norm"
)

const (
	lf   = "\n"
	cr   = "\r"
	crlf = "\r\n"
	// Checking a byte's normal form, and changing it, cost about this many times as much as searching it.
	checkCost, normalizeCost = 8, 64
)

// lineEnd returns the line end that content uses, or "" if it has none. A lone CR is one only where there is no LF.
func (e *Editor) lineEnd(content []byte) string {
	first := bytes.IndexByte(content, '\n')
	if first < 0 {
		e.Work += len(content) / 4
		if bytes.Contains(content, []byte(cr)) {
			return cr
		}
		return ""
	}
	last := bytes.LastIndexByte(content, '\n')
	e.Work += first/4 + len(content) - last
	end := lineEndAt(content, first)
	if end == lineEndAt(content, last) {
		return end
	}
	e.Work += len(content)
	withCR := bytes.Count(content, []byte(crlf))
	switch withoutCR := bytes.Count(content, []byte(lf)) - withCR; {
	case withCR > withoutCR:
		return crlf
	case withCR < withoutCR:
		return lf
	}
	return end
}

// lineEndAt returns the line end whose LF is at an offset.
func lineEndAt(content []byte, at int) string {
	if at > 0 && content[at-1] == '\r' {
		return crlf
	}
	return lf
}

func unifyLineEnds(text []byte, loneCR bool) []byte {
	text = bytes.ReplaceAll(text, []byte(crlf), []byte(lf))
	if loneCR {
		return bytes.ReplaceAll(text, []byte(cr), []byte(lf))
	}
	return text
}

func withLineEnds(text []byte, end string) []byte {
	return bytes.ReplaceAll(text, []byte(lf), []byte(end))
}

// withLineEndsOf gives text the line ends of the part of content that it replaces, if they are as many, or else
// the usual one of content. A spreadsheet ends its rows with CRLF, and the lines within a cell with LF.
func (e *Editor) withLineEndsOf(text, replaced, content []byte) []byte {
	if !bytes.ContainsAny(text, crlf) {
		return text
	}
	end := e.lineEnd(content)
	if end == "" {
		return text
	}
	text = unifyLineEnds(text, end == cr)
	if bytes.Count(text, []byte(lf)) != bytes.Count(replaced, []byte(lf)) {
		return withLineEnds(text, end)
	}
	var result []byte
	for line := range bytes.Lines(replaced) {
		if last := len(line) - 1; line[last] == '\n' {
			own, rest, _ := bytes.Cut(text, []byte(lf))
			result = append(append(result, own...), lineEndAt(line, last)...)
			text = rest
		}
	}
	return append(result, text...)
}

// inFormOf returns text in the normal form of the first sample that is in just one of NFC and NFD.
func (e *Editor) inFormOf(text []byte, samples ...[]byte) []byte {
	if norm.NFC.IsNormal(text) && norm.NFD.IsNormal(text) {
		return text
	}
	for _, sample := range samples {
		decomposed := e.isNormal(norm.NFD, sample)
		if !decomposed && norm.NFC.IsNormal(text) {
			// This is the usual case, and the first accented letter has settled it.
			return text
		}
		switch composed := e.isNormal(norm.NFC, sample); {
		case composed && !decomposed:
			return inForm(norm.NFC, text)
		case decomposed && !composed:
			return inForm(norm.NFD, text)
		}
	}
	return text
}

func (e *Editor) isNormal(form norm.Form, text []byte) bool {
	quick := form.QuickSpan(text)
	e.Work += checkCost * quick
	if quick == len(text) {
		return true
	}
	if form == norm.NFD || !form.IsNormal(text[quick:][:form.NextBoundary(text[quick:], true)]) {
		return false
	}
	e.Work += normalizeCost * (len(text) - quick)
	return form.IsNormal(text[quick:])
}

// inForm leaves the characters that are in neither form, since normalizing would lose them:
// for example, the variants of Han characters in which some names are written.
func inForm(form norm.Form, text []byte) (result []byte) {
	for len(text) > 0 {
		size := max(norm.NFC.NextBoundary(text, true), 1)
		character := text[:size]
		if norm.NFC.IsNormal(character) || norm.NFD.IsNormal(character) {
			character = form.Bytes(character)
		}
		result = append(result, character...)
		text = text[size:]
	}
	return result
}
