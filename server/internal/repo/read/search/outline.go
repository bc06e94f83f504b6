package search

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	maxHeadingBytes = 90
	// A table's title and units are in the maxTitleLines before it, and its header in its first maxHeaderRows.
	maxTitleLines, maxHeaderRows = 3, 3
	maxTitleBytes                = 160
	maxHeaderBytes               = 400
	// maxTableGap is how many labels in a row a table may have between two rows.
	maxTableGap = 2
)

// lineKind is what a line is to a reader.
type lineKind uint8

const (
	blankLine lineKind = iota
	proseLine
	headingLine
	rowLine
)

// textLine is a line of a file, without its line end.
type textLine struct {
	text   []byte
	number int
}

// setting is the lines above a place that a reader needs to understand it.
type setting struct {
	heading textLine
	// table has the title, the units and the header of the table that the place is in. label is the name of its part.
	table []textLine
	label textLine
}

// lines returns the setting's lines in order.
func (s setting) lines() []textLine {
	if s.heading.text == nil && s.table == nil {
		return nil
	}
	all := slices.Concat([]textLine{s.heading}, s.table, []textLine{s.label})
	all = slices.DeleteFunc(all, func(l textLine) bool { return l.text == nil })
	slices.SortFunc(all, func(a, b textLine) int { return a.number - b.number })
	return slices.CompactFunc(all, func(a, b textLine) bool { return a.number == b.number })
}

// outline follows the headings and tables of a page, or of a file without pages.
type outline struct {
	setting
	// parsed is set for a document's text, whose headings have no markup.
	parsed bool
	// recent holds the short lines just above, which may turn out to be a table's title.
	recent []textLine
	// inHeader is set while the table's header may go on. gap counts the lines since its last row.
	inHeader   bool
	headerRows int
	gap        int
	// midSentence is set after a line of prose that runs on.
	midSentence bool
}

// read takes the next line, and returns its kind and its setting. Following is the text after the line.
func (o *outline) read(line textLine, following []byte) (lineKind, setting) {
	kind := o.kindOf(line.text, following)
	o.midSentence = kind == proseLine && !endsSentence(line.text)
	switch kind {
	case blankLine:
	case rowLine:
		o.readRow(line)
		return kind, o.setting
	case headingLine, proseLine:
		o.gap++
		if o.table != nil && o.parsed && o.gap <= maxTableGap && len(line.text) <= maxHeadingBytes && !bytes.HasSuffix(line.text, []byte(".")) {
			o.label = line
		} else {
			o.table, o.label = nil, textLine{}
		}
		o.remember(line, kind)
	}
	return kind, o.setting
}

func (o *outline) remember(line textLine, kind lineKind) {
	if kind == headingLine && o.table == nil {
		o.heading = line
	}
	if len(line.text) > maxTitleBytes {
		o.recent = nil
		if !bytes.HasSuffix(line.text, []byte(":")) {
			return
		}
		line.text = line.text[wordStart(line.text, len(line.text)-maxTitleBytes):]
	} else if kind == proseLine && bytes.HasSuffix(line.text, []byte(".")) {
		o.recent = nil
		return
	}
	o.recent = append(o.recent[max(0, len(o.recent)-maxTitleLines+1):len(o.recent):len(o.recent)], line)
}

func (o *outline) readRow(line textLine) {
	isHeader := !hasFigures(line.text)
	// A header after a gap starts another table, under another title.
	if o.table == nil || isHeader && o.gap > 0 && !o.inHeader {
		if o.table != nil {
			o.heading = textLine{}
		}
		o.table, o.label, o.inHeader, o.headerRows = o.recent, textLine{}, true, 0
	}
	o.inHeader = o.inHeader && o.headerRows < maxHeaderRows && (o.headerRows == 0 || isHeader && (o.parsed || isRuleRow(line.text)))
	if o.inHeader {
		line.text = line.text[:runeStart(line.text, min(len(line.text), maxHeaderBytes))]
		o.table = append(slices.Clip(o.table), line)
		o.headerRows++
	}
	o.recent, o.gap = nil, 0
}

func (o *outline) kindOf(text, following []byte) lineKind {
	trimmed := bytes.TrimSpace(text)
	switch {
	case len(trimmed) == 0:
		return blankLine
	case !o.parsed && bytes.HasPrefix(bytes.TrimLeft(text, "#"), []byte(" ")) && text[0] == '#' && len(text) <= 2*maxHeadingBytes:
		return headingLine
	case isRow(trimmed, o.parsed):
		return rowLine
	case !o.parsed || o.midSentence || len(trimmed) > maxHeadingBytes || endsSentence(trimmed):
		return proseLine
	}
	first, _ := utf8.DecodeRune(trimmed)
	next, _ := utf8.DecodeRune(following)
	if unicode.IsLower(first) || unicode.IsLower(next) || !unicode.IsLetter(first) && !unicode.IsDigit(first) {
		return proseLine
	}
	return headingLine
}

func endsSentence(text []byte) bool {
	last, _ := utf8.DecodeLastRune(bytes.TrimRight(text, ` "'”’」`))
	return last == ':' || last == ')' || last == ']' || unicode.Is(unicode.Sentence_Terminal, last)
}

// isRow knows the rows of parsed tables, of Markdown tables and of CSV, and a label with figures after it.
func isRow(text []byte, parsed bool) bool {
	if text[0] == '|' || bytes.Contains(text, []byte(" | ")) || bytes.IndexByte(text, '\t') > 0 {
		return true
	}
	if !parsed {
		return hasBareSeparator(text, ',') || hasBareSeparator(text, ';')
	}
	for range 2 {
		cut := bytes.LastIndexByte(text, ' ')
		if !isFigure(text[cut+1:]) {
			return false
		}
		text = text[:max(cut, 0)]
	}
	return true
}

// hasBareSeparator looks for a separator that neither prose nor a number would have: no space or closing quote follows it.
func hasBareSeparator(text []byte, separator byte) bool {
	for {
		at := bytes.IndexByte(text, separator)
		if at < 0 || at+1 == len(text) {
			return false
		}
		next, inNumber := text[at+1], at > 0 && isDigit(text[at-1]) && isDigit(text[at+1]) && bytes.IndexByte(text, ' ') >= 0
		if !inNumber && (isDigit(next) || next|0x20 >= 'a' && next|0x20 <= 'z' || next == '"' && at+2 < len(text) && text[at+2] != ' ') {
			return true
		}
		text = text[at+1:]
	}
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isFigure(word []byte) bool {
	word = bytes.Trim(word, "$€£¥()%+-−")
	return len(word) > 0 && isDigit(word[0]) && isDigit(word[len(word)-1]) && len(bytes.Trim(word, "0123456789,.")) == 0
}

// hasFigures reports whether a row has a cell with a number that is not a year, a day or its own row number.
func hasFigures(row []byte) bool {
	if number, rest, ok := bytes.Cut(row, []byte(": ")); ok && isFigure(number) {
		row = rest
	}
	cells := bytes.Split(row, []byte("|"))
	if len(cells) == 1 {
		cells = bytes.Fields(row)
	}
	return slices.ContainsFunc(cells, func(cell []byte) bool {
		cell = bytes.Trim(cell, " $")
		isYear := len(cell) == 4 && (bytes.HasPrefix(cell, []byte("19")) || bytes.HasPrefix(cell, []byte("20")))
		return isFigure(cell) && !isYear
	})
}

// isRuleRow knows the row under a Markdown table's header.
func isRuleRow(row []byte) bool { return len(bytes.Trim(row, "|-: ")) == 0 }
