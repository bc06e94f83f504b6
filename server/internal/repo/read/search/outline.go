package search

import (
	"bytes"
	"path"
	"slices"
	"strings"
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
	headings []textLine
	// table has the title, the units and the header of the table that the place is in. labels name its part.
	table, labels []textLine
}

// lines returns the setting's lines in order.
func (s setting) lines() []textLine {
	all := slices.Concat(s.headings, s.table, s.labels)
	slices.SortFunc(all, func(a, b textLine) int { return a.number - b.number })
	return slices.CompactFunc(all, func(a, b textLine) bool { return a.number == b.number })
}

// outline follows the headings and tables of a page, or of a file without pages.
type outline struct {
	headings      headings
	table, labels []textLine
	// parsed is set for a document's text, whose headings have no markup, and delimited for a CSV file.
	parsed, delimited bool
	// labelHeadings are the labels since the last row that are headings, if it turns out that the table has ended.
	labelHeadings []textLine
	// recent holds the short lines just above, which may turn out to be a table's title.
	recent []textLine
	// inHeader is set while the table's header may go on. gap counts the lines since its last row.
	inHeader   bool
	headerRows int
	gap        int
	// midSentence is set after a line of prose that runs on.
	midSentence bool
	// inCode is set within a block of code, and inCell within a quoted cell that has several lines.
	inCode, inCell bool
}

func newOutline(file File) outline {
	return outline{parsed: file.Document, delimited: !file.Document && strings.EqualFold(path.Ext(file.Path), ".csv")}
}

// openPage starts afresh at a page's marker, which may have the name of a sheet.
func (o *outline) openPage(marker textLine) {
	*o = outline{parsed: true}
	if bytes.IndexByte(marker.text, ':') >= 0 {
		o.headings.open(marker, sheetLevel)
	}
}

// read takes the next line, and returns its kind and its setting. Following is the text after the line.
func (o *outline) read(line textLine, following []byte) (lineKind, setting) {
	kind := o.kindOf(line.text, following)
	o.midSentence = kind == proseLine && !endsSentence(line.text) && !startsItem(line.text)
	switch {
	case kind == rowLine:
		o.readRow(line)
		o.inCell = o.delimited && o.inCell != (bytes.Count(line.text, []byte(`"`))%2 == 1)
	case o.parsed && kind != blankLine:
		o.readInDocument(line, kind)
	case !o.parsed && (!o.delimited || kind != blankLine):
		o.readInText(line, kind, following)
	}
	return kind, setting{o.headings.lines, o.table, o.labels}
}

func (o *outline) readInText(line textLine, kind lineKind, following []byte) {
	o.table = nil
	switch {
	case kind == headingLine:
		o.recent = nil
		if level := markedLevel(line.text, following); level > 0 {
			o.headings.open(line, level)
		}
	case isFence(bytes.TrimSpace(line.text)):
		o.inCode = !o.inCode
	case kind == proseLine:
		o.remember(line, kind)
	}
}

// readInDocument takes a short line after a row for a label within the table, until what follows shows otherwise.
func (o *outline) readInDocument(line textLine, kind lineKind) {
	if o.gap++; o.gap == 1 {
		o.labels = nil
	}
	if kind == headingLine {
		o.labelHeadings = append(o.labelHeadings, line)
	}
	if o.table != nil && o.gap <= maxTableGap && len(line.text) <= maxHeadingBytes && !bytes.HasSuffix(line.text, []byte(".")) {
		o.labels = append(slices.Clip(o.labels), line)
	} else {
		o.table, o.labels = nil, nil
		o.openLabelHeadings()
	}
	o.remember(line, kind)
}

func (o *outline) openLabelHeadings() {
	for _, heading := range o.labelHeadings {
		o.headings.openInDocument(heading)
	}
	o.labelHeadings = nil
}

func (o *outline) remember(line textLine, kind lineKind) {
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
			o.headings.close(documentLevel)
			o.openLabelHeadings()
		}
		o.table, o.labels, o.inHeader, o.headerRows = o.recent, nil, true, 0
	}
	o.inHeader = o.inHeader && o.headerRows < maxHeaderRows && (o.headerRows == 0 || isHeader && (o.parsed || isRuleRow(line.text)))
	if o.inHeader {
		line.text = line.text[:runeStart(line.text, min(len(line.text), maxHeaderBytes))]
		o.table = append(slices.Clip(o.table), line)
		o.headerRows++
	}
	o.recent, o.labelHeadings, o.gap = nil, nil, 0
}

func (o *outline) kindOf(text, following []byte) lineKind {
	trimmed := bytes.TrimSpace(text)
	switch {
	case len(trimmed) == 0:
		return blankLine
	case !o.parsed && o.isMarkedHeading(text, following):
		return headingLine
	case o.inCell || o.delimited && bytes.ContainsAny(text, ",;") || isRow(trimmed, o.parsed):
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

// isMarkedHeading also takes the line under a heading for a part of it. In a CSV file, # starts a comment above the header.
func (o *outline) isMarkedHeading(text, following []byte) bool {
	if o.inCode || o.delimited && (o.table != nil || text[0] != '#') {
		return false
	}
	return underlineLevel(text) > 0 || markedLevel(text, following) > 0 && (text[0] == '#' || !o.midSentence && !isRow(bytes.TrimSpace(text), false))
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
