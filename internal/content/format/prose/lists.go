package prose

import (
	"strings"
	"unicode/utf8"

	"bothy.example/bothy/internal/content"
)

// markerWidth is the length of the bullet or number that starts a list item, or 0.
func markerWidth(text string) int {
	const maxDigits = 9
	width := len(text) - len(strings.TrimLeft(text, "0123456789"))
	switch {
	case text == "":
		return 0
	case width > 0 && width <= maxDigits && width < len(text) && (text[width] == '.' || text[width] == ')'):
		width++
	case strings.IndexByte("-*+", text[0]) >= 0:
		width = 1
	case strings.HasPrefix(text, "•"):
		width = len("•")
	default:
		return 0
	}
	if width < len(text) && !isSpace(text[width]) {
		return 0
	}
	return width
}

func (p *parser) list(all []line, in nesting) (content.Span, int) {
	var items []content.Span
	first, _ := p.trimmed(all[0])
	in.prefix += p.source[all[0].Start:first.Start]
	used := 0
	for next := 0; next < len(all) && p.err == nil; {
		text := p.body(all[next])
		if text == "" {
			next++
			continue
		}
		if markerWidth(text) == 0 || isRule(text) {
			break
		}
		item, count := p.item(all[next:], in)
		items, used = append(items, item), next+count
		next = used
	}
	return content.Container(content.Unit{Kind: content.List, Joint: p.lineGap(in)}, p.source, first.Start, items[len(items)-1].End(), items), used
}

// item reads one list item. Its marker is layout, so numbering a list again edits nothing.
func (p *parser) item(all []line, in nesting) (content.Span, int) {
	first, indent := p.trimmed(all[0])
	text, _ := p.trimmed(line{Start: first.Start + markerWidth(p.text(first)), End: first.End})
	width := min(utf8.RuneCountInString(p.source[first.Start:text.Start]), markerWidth(p.text(first))+codeIndent)
	inside := []line{{Start: text.Start, End: all[0].End}}
	used := 1
	for i := 1; i < len(all); i++ {
		body, depth := p.trimmed(all[i])
		if body.Start < body.End {
			if depth <= indent+1 && (depth <= indent || markerWidth(p.text(body)) > 0) && (used < i || !p.continuesLazily(all[i-1], all[i:], in)) {
				break
			}
			used = i + 1
		}
		inside = append(inside, p.outdented(all[i], indent+width))
	}
	inner := nesting{prefix: in.prefix + strings.Repeat(" ", width), depth: in.depth + 1, inItem: true}
	children := p.blocks(inside[:used], inner)
	end := first.End
	if len(children) > 0 {
		end = children[len(children)-1].End()
		children = append(sentencesOf(children[0]), children[1:]...)
	}
	p.count(1)
	return content.Container(content.Unit{Kind: content.Item, Joint: p.lineGap(inner)}, p.source, first.Start, end, children), used
}

// continuesLazily reports whether a line that is not indented goes on with the sentence above it.
func (p *parser) continuesLazily(above line, rest []line, in nesting) bool {
	text := p.body(rest[0])
	return above.End-above.Start >= fullLine && !p.endsParagraph(rest, in) && markerWidth(text) == 0 && !isRecord(text) &&
		!endsSentence(p.body(above)) && (startsLower(text) || endsSentence(text))
}

// sentencesOf returns a paragraph's sentences, or any other block as it is.
func sentencesOf(block content.Span) []content.Span {
	if block.Unit.Kind != content.Paragraph {
		return []content.Span{block}
	}
	sentences := make([]content.Span, len(block.Unit.Children))
	at := block.Start
	for i, sentence := range block.Unit.Children {
		if i > 0 {
			at += len(block.Unit.Gaps[i-1])
		}
		sentences[i] = content.Span{Start: at, Unit: sentence}
		at += len(sentence.Text)
	}
	return sentences
}
