package prose

import (
	"strings"

	"bothy.example/bothy/internal/content"
)

const (
	tabWidth = 4
	// codeIndent is the indentation that makes a block code in Markdown.
	codeIndent = 4
)

// nesting is where some lines stand. Their Start is after the markers of the quotes and items around them.
type nesting struct {
	// prefix is what a new line there starts with.
	prefix string
	depth  int
	inItem bool
}

func (p *parser) lineGap(in nesting) string { return p.ending + in.prefix }

func (p *parser) blockGap(in nesting) string {
	return p.ending + strings.TrimRight(in.prefix, " \t") + p.lineGap(in)
}

// trimmed returns a line without its outer spaces, and the width of those at its start.
func (p *parser) trimmed(l line) (body line, indent int) {
	for ; l.Start < l.End && isSpace(p.source[l.Start]); l.Start++ {
		indent++
		if p.source[l.Start] == '\t' {
			indent += tabWidth - 1
		}
	}
	for l.End > l.Start && isSpace(p.source[l.End-1]) {
		l.End--
	}
	return l, indent
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func (p *parser) body(l line) string {
	l, _ = p.trimmed(l)
	return p.text(l)
}

// outdented takes up to a width of indentation off a line.
func (p *parser) outdented(l line, width int) line {
	for ; width > 0 && l.Start < l.End && isSpace(p.source[l.Start]); l.Start++ {
		width--
		if p.source[l.Start] == '\t' {
			width -= tabWidth - 1
		}
	}
	return l
}

func (p *parser) blocks(all []line, in nesting) (found []content.Span) {
	if in.depth > content.MaxDepth {
		p.err = content.ErrTooComplex
	}
	for len(all) > 0 && p.err == nil {
		if p.body(all[0]) == "" {
			all = all[1:]
			continue
		}
		block, used := p.block(all, in)
		found, all = append(found, block), all[used:]
		p.count(1)
	}
	return found
}

// block reads the block that starts at the first line, and returns how many lines it has.
func (p *parser) block(all []line, in nesting) (block content.Span, used int) {
	first, indent := p.trimmed(all[0])
	text := p.text(first)
	switch {
	case fenceOf(text) != "":
		used = p.fencedLines(all, fenceOf(text))
		return p.code(append([]line{first}, all[1:used]...), "", in), used
	case p.markdown && indent >= codeIndent && markerWidth(text) == 0:
		used = p.indentedLines(all)
		return p.code(all[:used], "", in), used
	case headingLevel(text) > 0:
		return p.heading(first, headingLevel(text), strings.Trim(text, "# \t")), 1
	case isRule(text):
		return content.Span{Start: first.Start, Unit: content.Sealed(content.Unit{Kind: content.Sentence, OwnLine: true, Text: text, Value: "---"})}, 1
	case text[0] == '>':
		return p.quote(all, in)
	case markerWidth(text) > 0:
		return p.list(all, in)
	case p.startsTable(all):
		return p.table(all, in)
	case len(all) > 1 && underlineLevel(text, p.body(all[1])) > 0:
		underline, _ := p.trimmed(all[1])
		return p.heading(line{Start: first.Start, End: underline.End}, underlineLevel(text, p.text(underline)), text), 2
	}
	for used = 1; used < len(all) && !p.endsParagraph(all[used:], in); {
		used++
	}
	sentences := p.sentences(all[:used], in)
	paragraph := content.Unit{Kind: content.Paragraph, Joint: p.lineGap(in)}
	return content.Container(paragraph, p.source, first.Start, sentences[len(sentences)-1].End(), sentences), used
}

func (p *parser) endsParagraph(rest []line, in nesting) bool {
	text := p.body(rest[0])
	if text == "" || text[0] == '>' || fenceOf(text) != "" || headingLevel(text) > 0 || isRule(text) || p.startsTable(rest) {
		return true
	}
	// A wrapped sentence may put a year and its full stop at the start of a line.
	const shortNumber = len("10.")
	width := markerWidth(text)
	return width > 0 && (width <= shortNumber || in.inItem && width == shortNumber+1)
}

func (p *parser) heading(l line, level int, title string) content.Span {
	unit := content.Unit{Kind: content.Heading, Key: "heading", Level: level, Text: p.text(l), Value: strings.Join(strings.Fields(title), " ")}
	return content.Span{Start: l.Start, Unit: content.Sealed(unit)}
}

func headingLevel(text string) int {
	const deepest = 6
	level := len(text) - len(strings.TrimLeft(text, "#"))
	if level > deepest || level < len(text) && !isSpace(text[level]) {
		return 0
	}
	return level
}

// underlineLevel is the level that a line gives to the title above it, or 0. Three dashes under a longer line are a rule.
func underlineLevel(title, underline string) int {
	switch {
	case len(underline) < len("==="):
		return 0
	case strings.Trim(underline, "=") == "":
		return 1
	case strings.Trim(underline, "-") == "" && (len(underline) > len("---") || len(title) <= len("---")):
		return 2
	}
	return 0
}

func isRule(text string) bool {
	return strings.IndexByte("-*_", text[0]) >= 0 && strings.Trim(text, text[:1]+" ") == "" && strings.Count(text, text[:1]) >= len("---")
}

// fenceOf returns the fence that a line opens, or "".
func fenceOf(text string) string {
	if text == "$$" {
		return text
	}
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	rest := strings.TrimLeft(text, text[:1])
	if strings.Contains(rest, text[:1]) {
		return ""
	}
	return text[:len(text)-len(rest)]
}

func closesFence(text, fence string) bool {
	return strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]) == ""
}

func (p *parser) fencedLines(all []line, fence string) int {
	last := 0
	for i := 1; i < len(all); i++ {
		text := p.body(all[i])
		if closesFence(text, fence) {
			return i + 1
		} else if text != "" {
			last = i
		}
	}
	return last + 1
}

func (p *parser) indentedLines(all []line) (used int) {
	for i, l := range all {
		if body, indent := p.trimmed(l); body.Start < body.End && indent < codeIndent {
			break
		} else if body.Start < body.End {
			used = i + 1
		}
	}
	return used
}

func (p *parser) code(all []line, key string, in nesting) content.Span {
	children := make([]content.Span, len(all))
	for i, l := range all {
		children[i] = content.Span{Start: l.Start, Unit: content.Leaf(content.Line, p.text(l), p.text(l))}
	}
	p.count(len(all))
	unit := content.Unit{Kind: content.Code, Key: key, Unique: key != "", Joint: p.lineGap(in)}
	return content.Container(unit, p.source, all[0].Start, all[len(all)-1].End, children)
}

func (p *parser) quote(all []line, in nesting) (content.Span, int) {
	var inside []line
	first, _ := p.trimmed(all[0])
	end := first.End
	for _, l := range all {
		body, _ := p.trimmed(l)
		if !strings.HasPrefix(p.text(body), ">") {
			break
		}
		inside, end = append(inside, p.outdented(line{Start: body.Start + 1, End: l.End}, 1)), body.End
	}
	inner := nesting{prefix: in.prefix + "> ", depth: in.depth + 1}
	children := p.blocks(inside, inner)
	if len(children) > 0 {
		end = max(end, children[len(children)-1].End())
	}
	return content.Container(content.Unit{Kind: content.Quote, Joint: p.blockGap(inner)}, p.source, first.Start, end, children), len(inside)
}
