package ppt

import (
	"cmp"
	"strings"
	"unicode/utf16"

	"bothy.example/bothy/worker/internal/codepage"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/ole"
)

// writeText writes a text record, with the formatting and links in the records that follow it.
func (r *reader) writeText(text record, following []record) {
	units := text.data.Units(text.kind == recordWideText)
	if len(units) == 1 && units[0] == '*' { // This is the placeholder for a slide number or a date.
		return
	}
	lineAt := make([]int, len(units)+1)
	for i, unit := range units {
		lineAt[i+1] = lineAt[i]
		if unit == '\r' || unit == '\v' || unit == '\n' {
			units[i] = '\n'
			lineAt[i+1]++
		}
	}
	var formatting ole.Bytes
	links, target := map[int][]string{}, ""
	for _, next := range following {
		switch next.kind {
		case recordTextStyle:
			formatting = next.data
		case recordAction:
			target = r.linkOf(next)
		case recordActionRange:
			line := lineAt[min(next.data.U32(0), len(units))]
			links[line] = append(links[line], target)
		}
	}
	r.w.Break()
	for i, line := range strings.Split(r.marked(units, formatting), "\n") {
		for _, target := range links[i] {
			r.w.Link(target)
		}
		r.w.Text(line)
		r.w.Break()
	}
}

func (r *reader) linkOf(action record) string {
	return r.links[action.child(recordActionInfo).data.U32(4)]
}

// marked applies a text's formatting, which is runs of paragraphs and then runs of characters.
func (r *reader) marked(units []uint16, formatting ole.Bytes) string {
	for covered := 0; covered <= len(units) && len(formatting) > 0; formatting = formatting.From(6 + paragraphFormatSize(formatting.From(6))) {
		covered += formatting.U32(0)
	}
	var line document.Line
	for len(units) > 0 {
		count := len(units)
		if len(formatting) > 0 {
			count = min(count, formatting.U32(0))
		}
		line.Style, formatting = r.characterFormat(formatting.From(4))
		line.Add(string(utf16.Decode(units[:count])))
		units = units[count:]
	}
	return line.Take()
}

// paragraphFormatSize measures a TextPFException, whose mask says which of its fields are stored.
func paragraphFormatSize(format ole.Bytes) int {
	const bulletColor, tabStops = 0x20, 0x100000
	mask, size := format.U32(0), 4
	for _, field := range []int{0xf, 0x80, 0x10, 0x40, bulletColor, bulletColor, 0x800, 0x1000, 0x2000, 0x4000, 0x100, 0x400, 0x8000, tabStops, 0x10000, 0xe0000, 0x200000} {
		if mask&field&tabStops != 0 {
			size += 4 * format.U16(size)
		}
		if mask&field != 0 {
			size += 2
		}
	}
	return size
}

// characterFormat reads a TextCFException.
func (r *reader) characterFormat(format ole.Bytes) (style document.Style, rest ole.Bytes) {
	// PowerPoint 2003 cannot strike text out, but LibreOffice can, with a spare flag.
	const struck = 0x100
	const flags, font, asianFont, latinFont, symbolFont, size, color, position = 0xffff, 0x10000, 0x200000, 0x400000, 0x800000, 0x20000, 0x40000, 0x80000
	mask, rest := format.U32(0), format.From(4)
	for _, field := range []int{flags, font, asianFont, latinFont, symbolFont, size, color, color, position} {
		if mask&field == 0 {
			continue
		}
		switch value := rest.U16(0); field {
		case flags:
			style.Struck = mask&value&struck != 0
		case font:
			style.Font = r.fonts[value]
		case symbolFont:
			style.SymbolFont = r.fonts[value]
		case position:
			style.Shift = document.Shift(cmp.Compare(int16(value), 0))
		}
		rest = rest.From(2)
	}
	return style, rest
}

func readFonts(root record) map[int]codepage.Font {
	fonts := map[int]codepage.Font{}
	for font := range root.child(recordEnvironment).child(recordFonts).children() {
		if font.kind == recordFont {
			fonts[font.instance] = codepage.FontNamed(font.data.Slice(0, 64).Terminated(true))
		}
	}
	return fonts
}
