package data

import (
	"bothy.example/bothy/internal/content"
)

// tail is the comma and the comment that follow an item on its line.
type tail struct {
	item part
	end  int
	note string
}

// bracketed reads a YAML or TOML collection in [] or {}, from its opening bracket. It calls item for each member or element.
//
// Commas are normally in the gaps. But a comment comes after its item's comma and must stay with
// that item, so in a collection that has comments each item holds its own comma.
func (b *builder) bracketed(s slot, item func(slot) (part, error)) (part, error) {
	kind, closer, start := content.Array, "]", b.at
	if b.peek() == '{' {
		kind, closer = content.Map, "}"
	}
	b.at++
	var children []part
	var tails []tail
	commented, strayComma := false, false
	for {
		comments := b.comments(anyColumn)
		children = append(children, comments...)
		commented = commented || len(comments) > 0
		b.at = b.pastSpace(b.at)
		if b.take(closer) {
			break
		}
		if b.take(",") {
			strayComma = true
			continue
		}
		child, err := item(slot{start: b.at, depth: s.depth + 1})
		if err != nil {
			return part{}, err
		}
		after := b.tail(child)
		children, tails = append(children, child), append(tails, after)
		commented = commented || after.note != ""
	}
	if commented && strayComma {
		return b.leaf(s, scalar{value: b.text[start:b.at]}), nil
	}
	joint := b.separator(start, children)
	if !commented {
		return b.container(s, content.Unit{Kind: kind, Joint: "," + joint}, children)
	}
	for _, after := range tails {
		b.extend(after.item, after.end, after.note)
	}
	if joint == " " {
		joint = b.newline + "  "
	}
	return b.container(s, content.Unit{Kind: kind, Joint: joint}, children)
}

func (b *builder) tail(item part) tail {
	if comma := b.pastBlanks(b.at); b.byteAt(comma) == ',' {
		b.at = comma + 1
	}
	note := b.trailingComment()
	return tail{item, b.at, note}
}

// separator returns the white space that comes before an item of the collection whose bracket is at start.
func (b *builder) separator(start int, children []part) string {
	if len(children) == 0 {
		return " "
	}
	if len(children) > 1 {
		start = children[len(children)-2].End()
	}
	if line := lastLine(b.text[start:children[len(children)-1].Start]); line != "" {
		return line
	}
	return " "
}
