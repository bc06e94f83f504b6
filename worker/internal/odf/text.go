package odf

import (
	"cmp"
	"strings"

	"bothy.example/bothy/worker/internal/archive"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
)

func (r *reader) blocks(parent markup.Element) {
	for element := range parent.Children() {
		r.block(element)
	}
}

// block writes one element. It descends into elements that it does not know, such as sections,
// frames, shapes and indexes.
func (r *reader) block(element markup.Element) {
	switch element.Name {
	case "h", "p":
		r.number(element)
		r.inline(element)
		r.w.Paragraph()
	case "list":
		r.writeList(element)
	case "table":
		r.table(element, false)
	case "annotation":
		r.comment(element, document.CommentLabel)
	case "notes":
		r.w.Aside("notes", func() { r.blocks(element) })
	case "object":
		r.object(element)
	case "tracked-changes": // Deleted text is kept there.
	default:
		r.blocks(element)
	}
}

func (r *reader) inline(parent markup.Element) {
	for element := range parent.Content(r.w.Text) {
		switch element.Name {
		case "s", "tab":
			r.w.Text(" ")
		case "span":
			r.w.Raise(r.raised[element.Attr("style-name")])
			r.inline(element)
			r.w.Raise(false)
		case "line-break":
			r.w.Break()
		case "note":
			r.aside(cmp.Or(element.Attr("note-class"), "footnote"), element)
		case "annotation":
			r.comment(element, document.CommentLabel)
		case "ruby-text", "number", "script", "event-listeners":
		case "page-number", "page-count", "sheet-name", "date", "time", "title", "file-name":
			// In a header or footer these fields hold only a sample of what will be printed.
			if !r.inMargin && (element.Name != "page-number" || r.pages == 0) {
				r.inline(element)
			}
		default:
			if strings.Contains(element.Space, ":drawing:") {
				r.aside("text box", element)
			} else {
				r.inline(element)
			}
		}
	}
}

// aside writes an element that is anchored in a paragraph. Its content is not part of that
// paragraph's list.
func (r *reader) aside(label string, element markup.Element) {
	outer := r.list
	r.list = listState{}
	r.w.Aside(label, func() { r.blocks(element) })
	r.list = outer
}

func (r *reader) comment(annotation markup.Element, label func(author string) string) {
	author := ""
	text := r.w.Capture(func() {
		for element := range annotation.Children() {
			if element.Name == "creator" {
				author = element.Text()
			} else {
				r.block(element)
			}
		}
	})
	r.w.Note(label(author), text)
}

// object writes the titles and data of an embedded chart.
func (r *reader) object(element markup.Element) {
	if r.inObject || element.Attr("href") == "" {
		return
	}
	r.inObject = true
	r.files.XML(archive.Resolve("/", element.Attr("href"))+"/content.xml", func(root markup.Element) {
		for body := range root.Find("body") {
			for content := range body.Children() {
				label := "object"
				if content.Name == "chart" {
					label = "chart"
				}
				r.w.Aside(label, func() { r.blocks(content) })
			}
		}
	})
	r.inObject = false
}
