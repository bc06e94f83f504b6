// Package pptx reads PowerPoint presentations.
package pptx

import (
	"bothy.example/bothy/internal/artifact"
	"bothy.example/bothy/worker/internal/document"
	"bothy.example/bothy/worker/internal/markup"
	"bothy.example/bothy/worker/internal/ooxml"
)

type reader struct {
	w        *document.Writer
	embedded document.Embedded
	authors  map[string]string
	// layouts holds the layouts and masters that have been read, by name.
	layouts map[string]ooxml.Placeholders
}

// Extract writes the slides in the order that they are shown, each with its notes and comments.
// Layouts and masters hold only placeholder prompts, and are left out.
func Extract(main ooxml.Part, w *document.Writer, embedded document.Embedded) (artifact.Metadata, error) {
	metadata := ooxml.Metadata(main, "pptx")
	metadata.Pages = 0
	r := reader{w: w, embedded: embedded, authors: map[string]string{}, layouts: map[string]ooxml.Placeholders{}}
	for _, kind := range []string{"commentAuthors", "authors"} {
		main.Each(kind, func(_ ooxml.Part, root markup.Element) {
			for author := range root.Children() {
				r.authors[author.Attr("id")] = author.Attr("name")
			}
		})
	}
	main.XML(func(root markup.Element) {
		for entry := range root.Find("sldId", "extLst") { // Sections, in extLst, list the slides again.
			if entry.Name == "sldId" {
				metadata.Pages++
				w.Slide(metadata.Pages)
				r.slide(main.Linked(entry.Relation("id")))
			}
		}
	})
	return metadata, main.Archive.Err()
}

func (r reader) slide(slide ooxml.Part) {
	if !slide.Archive.Require(slide.Name) {
		return
	}
	placeholders := r.placeholders(slide, "slideLayout")
	slide.XML(func(root markup.Element) {
		if !root.Bool("show", true) {
			r.w.Line("[hidden slide]")
		}
		(&ooxml.Drawing{Part: slide, W: r.w, Placeholders: placeholders}).Write(root)
	})
	slide.Each("notesSlide", func(notes ooxml.Part, root markup.Element) {
		r.w.Aside("notes", func() { (&ooxml.Drawing{Part: notes, W: r.w}).Write(root) })
	})
	slide.Each("comments", func(part ooxml.Part, root markup.Element) {
		for comment := range root.Find("cm") {
			r.comment(part, comment)
		}
	})
	slide.Embedded(r.embedded)
}

// placeholders returns the formats that a slide gets from its layout, or a layout from its master.
func (r reader) placeholders(part ooxml.Part, kind string) ooxml.Placeholders {
	names := part.Related(kind)
	if len(names) == 0 {
		return nil
	}
	read, ok := r.layouts[names[0]]
	if !ok {
		source := ooxml.Open(part.Archive, names[0])
		if kind == "slideLayout" {
			read = r.placeholders(source, "slideMaster")
		}
		source.XML(func(root markup.Element) { read = ooxml.ReadPlaceholders(root, read) })
		r.layouts[names[0]] = read
	}
	return read
}

// comment reads both the old kind, which has plain text, and the threaded kind.
func (r reader) comment(part ooxml.Part, comment markup.Element) {
	r.w.Aside(document.CommentLabel(r.authors[comment.Attr("authorId")]), func() {
		var replies [][2]string
		for element := range comment.Find("text", "txBody", "reply") {
			drawing := ooxml.Drawing{Part: part, W: r.w}
			switch element.Name {
			case "text":
				r.w.Text(element.Text())
			case "txBody":
				drawing.Write(element)
			case "reply": // Replies are stored before the comment that they answer.
				replies = append(replies, [2]string{element.Attr("authorId"), r.w.Capture(func() { drawing.Write(element) })})
			}
		}
		for _, reply := range replies {
			r.w.Note(document.CommentLabel(r.authors[reply[0]]), reply[1])
		}
	})
}
