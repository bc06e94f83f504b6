package html

import (
	"golang.org/x/net/html"

	"bothy.example/bothy/worker/internal/numbering"
)

func (r *reader) list(node *html.Node) {
	level := numbering.Level{Style: numbering.Bullet}
	if node.Data == "ol" {
		level = numbering.Level{Style: numbering.Symbol(attribute(node, "type")), Start: number(node, "start", 1), Template: "%1."}
	}
	list := numbering.List{Levels: [numbering.Levels]numbering.Level{level}}
	r.lists++
	for item := range node.ChildNodes() {
		switch {
		case item.Type == html.TextNode:
			r.w.Text(item.Data)
		case item.Type != html.ElementNode:
		case item.Data == "li":
			if value := number(item, "value", -1); value >= 0 {
				list.Restart(0, value)
			}
			r.w.Paragraph()
			r.w.Prefix(2*(r.lists-1), list.Next(0))
			r.styled(item, func() { r.children(item) })
			r.w.Paragraph()
		default:
			r.styled(item, func() { r.element(item) })
		}
	}
	r.lists--
}
