package lines

import (
	"strings"

	"bothy.example/bothy/internal/content"
)

// ParseIndented is like Parse, but a line and the lines indented under it are one item. An undo
// needs that to tell which function or entry a line such as a closing brace belongs to.
func ParseIndented(text string) (*content.Unit, error) {
	all, err := Split(text)
	if err != nil {
		return nil, err
	}
	p := outliner{text: text, ending: Ending(text), rest: all, indents: make([]int, len(all))}
	// A blank line is as deep as the next line that is not blank.
	for i, next := len(all)-1, 0; i >= 0; i-- {
		if line := text[all[i].Start:all[i].End]; strings.TrimSpace(line) != "" {
			next = len(line) - len(strings.TrimLeft(line, " \t"))
		}
		p.indents[i] = next
	}
	var children []content.Span
	for len(p.rest) > 0 {
		children = append(children, p.block(0))
	}
	return content.Container(content.Unit{Kind: content.Document, Joint: p.ending}, text, 0, len(text), children).Unit, nil
}

type outliner struct {
	text, ending string
	// rest holds the lines that have not been read, and indents their depths.
	rest    []Line
	indents []int
}

func (p *outliner) line() content.Span {
	at := p.rest[0]
	p.rest, p.indents = p.rest[1:], p.indents[1:]
	value := p.text[at.Start:at.End]
	return content.Span{Start: at.Start, Unit: content.Leaf(content.Line, value, value)}
}

func (p *outliner) block(depth int) content.Span {
	indent := p.indents[0]
	first := p.line()
	if depth >= content.MaxDepth || strings.TrimSpace(first.Unit.Text) == "" {
		return first
	}
	var under []content.Span
	for len(p.rest) > 0 {
		if p.indents[0] > indent {
			under = append(under, p.block(depth+1))
		} else if len(under) > 0 && p.indents[0] == indent && closes(p.text[p.rest[0].Start:p.rest[0].End]) {
			under = append(under, p.line())
		} else {
			break
		}
	}
	if len(under) == 0 {
		return first
	}
	return content.Container(content.Unit{Kind: content.Item, Joint: p.ending}, p.text, first.Start, under[len(under)-1].End(), append([]content.Span{first}, under...))
}

func closes(line string) bool {
	line = strings.TrimSpace(line)
	return strings.IndexAny(line, ")]}") == 0 || strings.HasPrefix(line, "</") || line == "end" || line == "fi" || line == "done" || line == "esac"
}
