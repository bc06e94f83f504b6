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
		r.styled("paragraph", element.Attr("style-name"), func() { r.inline(element) })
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
	case "object-ole":
		r.objects = append(r.objects, archive.Resolve("/", element.Attr("href")))
	case "tracked-changes":
		r.changes(element)
	case "a", "event-listener":
		r.w.Link(element.Attr("href"))
		r.blocks(element)
	default:
		r.container(element)
	}
}

func (r *reader) inline(parent markup.Element) {
	for element := range parent.Content(r.w.Text) {
		switch element.Name {
		case "s", "tab":
			r.w.Text(" ")
		case "span":
			r.styled("text", element.Attr("style-name"), func() { r.inline(element) })
		case "a":
			r.w.Link(element.Attr("href"))
			r.styled("text", element.Attr("style-name"), func() { r.inline(element) })
		case "hidden-text":
			r.w.Styled(document.Format{Hidden: new(r.w.Style().Hidden || element.Bool("is-hidden", false))}, func() { r.w.Text(cmp.Or(element.Text(), element.Attr("string-value"))) })
		case "hidden-paragraph":
			r.w.SetStyle(r.w.Style().With(document.Format{Hidden: new(r.w.Style().Hidden || element.Bool("is-hidden", false))}))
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
	r.w.Aside(label, func() { r.block(element) })
	r.list = outer
}

func (r *reader) comment(annotation markup.Element, label func(author string) string) {
	author := ""
	text := r.w.Hold(func() {
		for element := range annotation.Children() {
			if element.Name == "creator" {
				author = element.Text()
			} else {
				r.block(element)
			}
		}
	})
	r.w.HeldNote(label(author), text)
}

// object writes an embedded chart or document, which is a folder in the package with styles of its own.
func (r *reader) object(element markup.Element) {
	if r.inObject || element.Attr("href") == "" {
		return
	}
	folder := archive.Resolve("/", element.Attr("href"))
	inner := &reader{w: r.w, files: r.files, styles: newStyles(), inObject: true}
	r.files.XML(folder+"/styles.xml", inner.readStyles)
	r.files.XML(folder+"/content.xml", func(root markup.Element) {
		for part := range root.Children() {
			if part.Name != "body" {
				inner.readStyles(part)
				continue
			}
			for content := range part.Children() {
				label := "embedded file"
				if content.Name == "chart" {
					label = "chart"
				}
				r.w.Aside(label, func() { inner.blocks(content) })
			}
		}
	})
}
